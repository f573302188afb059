#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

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
    double real() const;
    std::string_view text() const;

    /// A list, or an array of ints, of just that many.
    template <int kCount>
    glm::vec<kCount, double> numbers() const {
        glm::vec<kCount, double> all;
        read_numbers({&all.x, kCount});
        return all;
    }
    void read_numbers(std::span<double> to) const;

    /// The big-endian items of an array of type `expected`.
    std::string_view array(Type expected) const;

    void for_each_item(const std::function<void(const Tag&)>& visit) const;
};

class Compound {
public:
    explicit Compound(const Tag& tag);

    const std::vector<Tag>& members() const { return members_; }
    const Tag* find(std::string_view name) const;
    /// For a tag that the game has renamed.
    const Tag* find_any(std::initializer_list<std::string_view> names) const;
    const Tag& operator[](std::string_view name) const;

    /// The length of a list, or 0 if there is no list of that name.
    std::size_t count_items(std::string_view name) const;

private:
    std::vector<Tag> members_;
};

Compound root(std::string_view bytes);

}  // namespace voxstage::nbt
