#pragma once

#include <array>
#include <istream>
#include <string>
#include <string_view>
#include <vector>

#include "app/files/ray_io.hpp"

namespace voxstage {

/// Parses rows "ox,oy,oz,dx,dy,dz" from a stream of any length. The first row settles the separator. If it
/// holds those six names, they say which columns to take. Errors give the line but not the file.
class RayCsvParser {
public:
    explicit RayCsvParser(std::istream& stream) : stream_(stream) {}

    /// False at the end.
    bool next(PreciseRay& ray);

    std::uint64_t bytes_parsed() const { return bytes_read_ - rest_.size(); }

private:
    bool next_line(std::string_view& line);
    void refill();
    bool parse_line(std::string_view line, PreciseRay& ray);
    void parse_comment(std::string_view text);
    void parse_header();
    double parse_field(std::string_view field) const;

    std::istream& stream_;
    std::string buffer_;
    std::string_view rest_;  // The part of the buffer that is not parsed yet.
    std::uint64_t bytes_read_ = 0;
    std::uint64_t line_number_ = 0;

    bool has_rays_ = false;
    std::uint64_t empty_row_ = 0;  // The first line after a ray that has separators and nothing else.
    char separator_ = 0;
    std::size_t column_count_ = 6;
    std::array<std::size_t, 6> columns_{0, 1, 2, 3, 4, 5};
    std::vector<std::string_view> fields_;
};

}  // namespace voxstage
