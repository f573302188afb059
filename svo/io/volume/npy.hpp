#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "svo/io/core/input_file.hpp"
#include "svo/util/output_file.hpp"

namespace voxstage {

/// What the start of a NumPy .npy file says about the array behind it.
struct NpyHeader {
    char kind = 'f';  // 'b' (boolean), 'i', 'u' or 'f'.
    std::size_t item_size = 8;
    bool big_endian = false;
    bool fortran_order = false;
    std::vector<std::uint64_t> shape;
    std::size_t data_offset = 0;

    /// Converts as many items as `values` holds.
    void decode(const char* items, std::span<double> values) const;

    /// As NumPy prints it: "(3, 6)".
    std::string shape_text() const;
};

/// Throws Error unless all of the data is there.
NpyHeader read_npy_header(const InputFile& file);

/// What comes before an array in C order. `type` is NumPy's, such as "<f4" or "|u1". Its length is fixed.
std::string npy_file_header(std::string_view type, std::span<const std::uint64_t> shape);

/// Reads an array from first row to last, whatever its type and order. Errors do not name the file.
class NpyReader {
public:
    explicit NpyReader(const std::filesystem::path& path);

    const NpyHeader& header() const { return header_; }
    std::uint64_t rows_read() const { return rows_read_; }

    /// The next rows of an array of one or two dimensions, end to end; none at its end. Valid until the next
    /// call.
    std::span<const double> read_rows(std::size_t max_rows);

private:
    void read_items(std::uint64_t first, std::span<double> values);

    InputFile file_;
    NpyHeader header_;
    std::uint64_t rows_read_ = 0;
    std::string bytes_;
    std::vector<double> values_;
};

/// Writes an array in C order, whose first dimension is the number of rows appended.
class NpyWriter {
public:
    /// `row_shape` is the shape without its first dimension.
    NpyWriter(const std::filesystem::path& path, std::string_view type, std::vector<std::uint64_t> row_shape);

    void append(const void* rows, std::uint64_t row_count);
    void commit();

private:
    OutputFile file_;
    std::string type_;
    std::vector<std::uint64_t> shape_;
    std::size_t row_bytes_;
};

}  // namespace voxstage
