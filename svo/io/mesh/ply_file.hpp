#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "svo/io/core/stream_reader.hpp"

namespace voxstage {

/// The container of a .ply file: tables ("elements") of rows of numbers, as text or binary.
class PlyFile {
public:
    enum class Type : std::uint8_t {
        int8,
        uint8,
        int16,
        uint16,
        int32,
        uint32,
        int64,
        uint64,
        float32,
        float64
    };

    struct Property {
        std::string name;  // In lower case.
        Type type{};
        std::optional<Type> length_type;  // Set for a list.
    };

    struct Element {
        std::string name;
        std::uint64_t rows = 0;
        std::vector<Property> properties;

        /// The first property that has one of `names`.
        std::optional<std::size_t> find(std::initializer_list<std::string_view> names,
                                        bool list = false) const;
    };

    /// By property: a number, or the items of a list.
    struct Row {
        std::vector<double> numbers;
        std::vector<std::vector<double>> lists;
    };

    /// Reads the header, and throws if the rest is too short for the rows that it claims.
    explicit PlyFile(const InputFile& bytes);

    std::span<const Element> elements() const { return elements_; }

    /// From MeshLab's `comment TextureFile NAME`.
    std::span<const std::string> texture_names() const { return texture_names_; }

    /// All rows of all elements must be read, in order. A copy of the file reads on from the same place.
    void read_row(const Element& element, Row& row);

    /// After the last row, throws if more than padding is left.
    void require_end();

    double fraction_read() const { return reader_.fraction_read(); }

private:
    enum class Encoding : std::uint8_t { unknown, text, little_endian, big_endian };

    void read_header_line(std::string_view line);
    void check_row_counts() const;
    std::size_t least_bytes(Type type) const;
    double read_number(Type type);
    double read_text_number();

    StreamReader reader_;
    Encoding encoding_ = Encoding::unknown;
    std::vector<Element> elements_;
    std::vector<std::string> texture_names_;
};

}  // namespace voxstage
