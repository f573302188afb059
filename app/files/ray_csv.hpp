#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "app/files/ray_io.hpp"
#include "svo/io/core/stream_reader.hpp"

namespace voxstage {

/// Parses rows "ox,oy,oz,dx,dy,dz" from a stream of any length. Titles and a spreadsheet's "sep=" line may
/// come first. A header that holds those six names says which columns to take. Errors give the line but not
/// the file.
class RayCsvParser {
public:
    explicit RayCsvParser(const InputFile& file) : reader_(file) {}
    explicit RayCsvParser(std::istream& stream) : reader_(stream) {}

    /// False at the end.
    bool next(PreciseRay& ray);

    std::uint64_t bytes_parsed() const { return reader_.position(); }
    /// Whether the first ray was 0,1,2,3,4,5, which is also the header that pandas gives unnamed columns.
    bool starts_with_column_numbers() const { return starts_with_column_numbers_; }

private:
    bool parse_line(std::string_view line, PreciseRay& ray);
    void parse_comment(std::string_view text);
    bool parse_header();
    double parse_field(std::string_view field);

    StreamReader reader_;

    bool in_table_ = false;           // A header or a ray has been read, so no more titles can come.
    std::string unless_rays_follow_;  // What is wrong with the last title.
    bool has_rays_ = false;
    bool starts_with_column_numbers_ = false;
    std::uint64_t empty_row_ = 0;  // The first line after a ray that has separators and nothing else.
    char separator_ = 0;
    bool has_decimal_comma_ = false;
    std::string grouped_;  // A number such as 1.500, whose point may set off the thousands.
    std::size_t column_count_ = 6;
    std::array<std::size_t, 6> columns_{0, 1, 2, 3, 4, 5};
    std::vector<std::string_view> fields_;
};

}  // namespace voxstage
