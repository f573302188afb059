#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

/// Minecraft's Named Binary Tag format, read in place.
/// Every look-up throws Error if the tag is missing or of another type.
namespace voxstage::nbt {

enum class Type : std::uint8_t {
    end,
    int8,
    int16,
    int32,
    int64,
    float32,
    float64,
    byte_array,
    string,
    list,
    compound,
    int_array,
    long_array
};

struct Tag {
    Type type;
    std::string_view name;
    std::string_view payload;

    std::int64_t integer() const;
    std::string_view text() const;

    /// The big-endian items of an array of type `expected`.
    std::string_view array(Type expected) const;

    void for_each_item(const std::function<void(const Tag&)>& visit) const;
};

class Compound {
public:
    explicit Compound(const Tag& tag);

    const std::vector<Tag>& members() const { return members_; }
    const Tag* find(std::string_view name) const;
    const Tag& operator[](std::string_view name) const;

    /// The length of a list, or 0 if there is no list of that name.
    std::size_t count_items(std::string_view name) const;

private:
    std::vector<Tag> members_;
};

/// The NBT in a file: its bytes, unpacked if they are gzip.
std::string unpack(std::string_view file);

Compound root(std::string_view bytes);

}  // namespace voxstage::nbt
