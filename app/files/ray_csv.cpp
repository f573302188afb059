#include "app/files/ray_csv.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "svo/io/core/text.hpp"
#include "svo/util/error_context.hpp"

namespace voxstage {
namespace {

constexpr std::array<std::string_view, 6> kColumnNames{"ox", "oy", "oz", "dx", "dy", "dz"};

/// "ox" for such as "OX", "Origin X" or "origin_x (m)", and "tx" for a target. Empty for any other.
std::string column_name(std::string_view field) {
    std::string name = lower_case(field.substr(0, field.find_first_of("([")));
    std::erase_if(name, [](char c) { return c == ' ' || c == '_' || c == '.' || c == '-'; });
    if (name.empty() || name.back() < 'x' || name.back() > 'z') return {};
    for (const std::string_view word : {"o", "orig", "origin", "d", "dir", "direction"}) {
        if (name.substr(0, name.size() - 1) == word) return {word.front(), name.back()};
    }
    for (const std::string_view word : {"target", "end", "to", "dest", "destination"}) {
        if (name.substr(0, name.size() - 1) == word) return {'t', name.back()};
    }
    return {};
}

}  // namespace

bool RayCsvParser::next(PreciseRay& ray) {
    for (std::string_view line; reader_.next_line(line);) {
        try {
            if (parse_line(line, ray)) return true;
        } catch (const Error&) {
            rethrow_with_context(fmt::format("line {}", reader_.line_number()));
        }
    }
    if (!in_table_ && !unless_rays_follow_.empty()) throw Error(unless_rays_follow_);
    return false;
}

bool RayCsvParser::parse_line(std::string_view line, PreciseRay& ray) {
    if (is_comment(trim(line))) {
        if (!in_table_) parse_comment(trim(line).substr(1));
        return false;
    }
    if (!in_table_ && line.size() > 4 && lower_case(line.substr(0, 4)) == "sep=") {
        separator_ = line[4];
        return false;
    }
    const char separator = separator_ != 0 ? separator_ : find_separator(line);
    split_fields(line, separator, fields_);
    if (fields_.empty()) {
        if (has_rays_ && empty_row_ == 0 && !trim(line).empty()) empty_row_ = reader_.line_number();
        return false;
    }
    // An empty row is a spreadsheet's padding, or pandas' ray of NaNs. A wrong guess would shift all hits.
    if (empty_row_ != 0) {
        throw failure(
            "line {} before it has only empty cells: delete it, or write nan in them for a ray that misses",
            empty_row_);
    }
    const auto unexpected = [&] {
        return fmt::format("expected {} columns, found {} in \"{}\"", column_count_, fields_.size(),
                           excerpt(line));
    };
    const bool is_above_rays = !in_table_ && is_heading(fields_, separator, kColumnNames.size());
    if (is_above_rays && !parse_header()) {
        // Six other names are a title or a header, which makes no difference: the columns are taken in order.
        unless_rays_follow_ = fields_.size() == kColumnNames.size()
                                  ? ""
                                  : fmt::format("line {}: {}", reader_.line_number(), unexpected());
        return false;
    }
    in_table_ = true;
    separator_ = separator;
    if (is_above_rays) return false;
    if (fields_.size() > column_count_ || fields_.size() <= *std::ranges::max_element(columns_)) {
        const bool may_lack_names = !has_rays_ && fields_.size() > column_count_;
        throw failure("{}{}", unexpected(),
                      may_lack_names ? "; a header can say which are ox,oy,oz,dx,dy,dz" : "");
    }
    for (int axis = 0; axis < 3; ++axis) {
        ray.origin[axis] = parse_field(fields_[columns_[axis]]);
        ray.direction[axis] = parse_field(fields_[columns_[3 + axis]]);
    }
    if (!std::exchange(has_rays_, true))
        starts_with_column_numbers_ = std::ranges::equal(fields_, std::array{"0", "1", "2", "3", "4", "5"});
    return true;
}

/// NumPy's savetxt writes its header as a comment.
void RayCsvParser::parse_comment(std::string_view text) {
    split_fields(text, find_separator(text), fields_);
    const auto is_column = [](std::string_view field) { return !column_name(field).empty(); };
    if (fields_.size() == kColumnNames.size() && std::ranges::all_of(fields_, is_column)) parse_header();
}

/// False if too few of the fields name a column for this to be a header.
bool RayCsvParser::parse_header() {
    std::vector<std::string> names(fields_.size());
    std::ranges::transform(fields_, names.begin(), column_name);
    if (std::ranges::count(names, "tx") > 0 && std::ranges::count(names, "dx") == 0)
        throw failure(
            "the header names a target, but a ray needs a direction: subtract the origin, as dx,dy,dz");
    if (std::ssize(names) - std::ranges::count(names, "") < (names.size() == 6 ? 1 : 3)) return false;
    column_count_ = names.size();

    bool is_plain = names.size() == 6;  // Such as x,y,z,dx,dy,dz.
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
    return true;
}

double RayCsvParser::parse_field(std::string_view field) {
    std::optional<double> value = parse_number<double>(field);
    if (separator_ == ';' && value) {
        const bool may_be_grouped = field.size() > 4 && field[field.size() - 4] == '.' &&
                                    std::abs(*value) >= 1 && std::abs(*value) < 1000;
        if (may_be_grouped) grouped_ = field;
    } else if (separator_ == ';') {  // Spreadsheets use semicolons where the comma is the decimal mark.
        std::string with_point(field);
        std::replace(with_point.begin(), with_point.end(), ',', '.');
        value = parse_number<double>(with_point);
        has_decimal_comma_ = true;
    }
    if (!value) throw failure("\"{}\" is not a number", excerpt(field));
    if (has_decimal_comma_ && !grouped_.empty()) {
        throw failure(
            "the table has decimal commas, so \"{}\" is ambiguous: save it without marks for thousands",
            excerpt(grouped_));
    }
    return *value;
}

}  // namespace voxstage
