#include "app/files/ray_csv.hpp"

#include <algorithm>

#include "svo/io/core/text.hpp"
#include "svo/util/error_context.hpp"

namespace voxstage {
namespace {

constexpr std::size_t kMaxLineBytes = 1 << 16;
constexpr std::size_t kBlockBytes = 1 << 18;
constexpr std::array<std::string_view, 6> kColumnNames{"ox", "oy", "oz", "dx", "dy", "dz"};

/// Names such as "x1" pass; a row of numbers with a mistake in it does not.
bool is_name(std::string_view field) {
    return !parse_number<double>(field) && field.find_first_of("0123456789+-.") != 0;
}

}  // namespace

bool RayCsvParser::next(PreciseRay& ray) {
    for (std::string_view line; next_line(line);) {
        try {
            if (parse_line(line, ray)) return true;
        } catch (const Error&) {
            rethrow_with_context(fmt::format("line {}", line_number_));
        }
    }
    return false;
}

bool RayCsvParser::next_line(std::string_view& line) {
    // With this much in hand, neither a line nor its CRLF is split between two reads.
    if (rest_.size() < kMaxLineBytes + 2 && stream_) refill();
    if (rest_.empty()) return false;
    line = take_line(rest_);
    if (++line_number_ == 1) line = without_byte_order_mark(line);
    if (line.size() > kMaxLineBytes)
        throw failure("line {} is over {} bytes long", line_number_, kMaxLineBytes);
    return true;
}

void RayCsvParser::refill() {
    const std::size_t kept = rest_.size();
    buffer_.erase(0, buffer_.size() - kept);
    buffer_.resize(kept + kBlockBytes);
    stream_.read(&buffer_[kept], kBlockBytes);
    if (stream_.bad()) throw failure("cannot read");
    buffer_.resize(kept + stream_.gcount());
    bytes_read_ += stream_.gcount();
    rest_ = buffer_;
}

bool RayCsvParser::parse_line(std::string_view line, PreciseRay& ray) {
    const bool is_first = separator_ == 0;
    if (is_comment(trim(line))) {
        if (is_first) parse_comment(trim(line).substr(1));
        return false;
    }
    const char separator = is_first ? find_separator(line) : separator_;
    split_fields(line, separator, fields_);
    if (fields_.empty()) {
        if (has_rays_ && empty_row_ == 0 && !trim(line).empty()) empty_row_ = line_number_;
        return false;
    }
    // An empty row is a spreadsheet's padding, or pandas' ray of NaNs. A wrong guess would shift all hits.
    if (empty_row_ != 0) {
        throw failure(
            "line {} before it has only empty cells: delete it, or write nan in them for a ray that misses",
            empty_row_);
    }
    separator_ = separator;
    if (is_first && std::all_of(fields_.begin(), fields_.end(), is_name)) {
        parse_header();
        return false;
    }
    if (fields_.size() > column_count_ ||
        fields_.size() <= *std::max_element(columns_.begin(), columns_.end())) {
        throw failure("expected {} columns, found {} in \"{}\"", column_count_, fields_.size(),
                      excerpt(line));
    }
    for (int axis = 0; axis < 3; ++axis) {
        ray.origin[axis] = parse_field(fields_[columns_[axis]]);
        ray.direction[axis] = parse_field(fields_[columns_[3 + axis]]);
    }
    has_rays_ = true;
    return true;
}

/// NumPy's savetxt writes its header as a comment.
void RayCsvParser::parse_comment(std::string_view text) {
    split_fields(text, find_separator(text), fields_);
    if (std::is_permutation(fields_.begin(), fields_.end(), kColumnNames.begin(), kColumnNames.end()))
        parse_header();
}

void RayCsvParser::parse_header() {
    std::vector<std::string> names;
    names.reserve(fields_.size());
    for (const std::string_view field : fields_) names.push_back(lower_case(field));
    column_count_ = names.size();

    bool is_plain = names.size() == 6;  // Six columns under other names are taken in order.
    std::string_view missing;
    for (std::size_t i = 0; i < 6; ++i) {
        const auto found = std::find(names.begin(), names.end(), kColumnNames[i]);
        if (found == names.end()) {
            if (missing.empty()) missing = kColumnNames[i];
            continue;
        }
        if (std::count(found, names.end(), *found) > 1) throw failure("the header names {} twice", *found);
        columns_[i] = found - names.begin();
        is_plain = is_plain && columns_[i] == i;
    }
    if (!missing.empty() && !is_plain)
        throw failure("the header lacks {}; expected ox,oy,oz,dx,dy,dz", missing);
}

double RayCsvParser::parse_field(std::string_view field) const {
    if (const auto value = parse_number<double>(field)) return *value;
    if (separator_ == ';') {  // Spreadsheets use semicolons where the comma is the decimal mark.
        std::string with_point(field);
        std::replace(with_point.begin(), with_point.end(), ',', '.');
        if (const auto value = parse_number<double>(with_point)) return *value;
    }
    throw failure("\"{}\" is not a number", excerpt(field));
}

}  // namespace voxstage
