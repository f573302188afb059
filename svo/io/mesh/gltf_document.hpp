#pragma once

#include <map>
#include <optional>
#include <span>

#include <nlohmann/json.hpp>

#include "svo/io/core/stream_reader.hpp"
#include "svo/io/mesh/mesh_file.hpp"

// glTF's containers: JSON, buffers, and the typed arrays in them. Wrong JSON throws the library's exceptions.
namespace voxstage::gltf {

using Json = nlohmann::json;

/// The value under `key`, or null, which has no members and no items.
const Json& member(const Json& object, const char* key);
const Json& extension(const Json& object, const char* name);

/// Throws Error unless it is a count or an index. A missing one is `fallback`, if that is given.
std::uint64_t whole(const Json& value, std::optional<std::uint64_t> fallback = {});
double number(const Json& value, double fallback);

/// `fallback` with its first elements replaced by those of the list.
glm::dvec4 numbers(const Json& list, glm::dvec4 fallback);

enum class Component : std::uint16_t { int8 = 5120, uint8, int16, uint16, uint32 = 5125, float32 };

/// An array of small vectors, read once from front to back.
class Accessor {
public:
    struct Layout {
        Component component = Component::float32;
        int width = 1;
        bool normalised = false;  // Integers stand for fractions of their greatest value.

        std::size_t bytes() const;
    };

    /// Without bytes, all is zero. A stride of 0 means no gaps.
    Accessor(Layout layout, std::uint64_t count, const std::optional<InputFile>& bytes,
             std::uint64_t stride = 0);

    /// Lays `values` over the elements that `indices` lists in rising order.
    void overlay(Accessor indices, Accessor values);

    std::uint64_t count() const { return count_; }
    Layout& layout() { return layout_; }

    /// Throws Error past the last.
    std::span<const double> next();

    /// The same, completed from (0, 0, 0, 1).
    glm::dvec4 next_vector();

private:
    void find_next_replacement();

    Layout layout_;
    std::uint64_t count_;
    std::uint64_t stride_;
    std::uint64_t read_ = 0;
    std::optional<StreamReader> reader_;
    std::array<double, 16> element_{};
    std::vector<Accessor> sparse_;  // The indices and the values, or nothing.
    double replaced_ = -1;          // The next index that they list.
};

class Document {
public:
    explicit Document(MeshFile& file);

    const Json& root() const { return root_; }

    /// From one of the root's lists. Throws Error if it is not there.
    const Json& item(const char* list, const Json& index) const;

    InputFile view(const Json& index);
    Accessor accessor(const Json& index);

private:
    InputFile buffer(const Json& index);

    MeshFile& file_;
    Json root_;
    std::optional<InputFile> binary_chunk_;
    std::map<std::uint64_t, InputFile> buffers_;
};

/// The bytes within a `data:` URI.
InputFile decode_data_uri(std::string_view uri);

/// The attributes of a primitive that Draco has compressed, by name, and its "indices". Nothing for any other
/// primitive, or if this build lacks Draco and the file has the same data uncompressed.
std::map<std::string, Accessor> decode_draco(Document& document, const Json& primitive);

}  // namespace voxstage::gltf
