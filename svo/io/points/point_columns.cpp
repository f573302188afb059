#include "svo/io/points/point_columns.hpp"

#include <algorithm>

#include "svo/io/core/text.hpp"

namespace voxstage {

std::optional<PointColumns> PointColumns::named(std::span<const std::string_view> names) {
    const auto find = [&](std::initializer_list<std::string_view> best_first) -> std::optional<std::size_t> {
        for (const std::string_view wanted : best_first) {
            for (std::size_t i = 0; i < names.size(); ++i) {
                if (lower_case(trim(names[i].substr(0, names[i].find_first_of("([")))) == wanted) return i;
            }
        }
        return std::nullopt;
    };
    const auto x = find({"x", "easting"});
    const auto y = find({"y", "northing"});
    const auto z = find({"z", "elevation", "height"});
    const auto red = find({"r", "red", "rf"});
    const auto green = find({"g", "green", "gf"});
    const auto blue = find({"b", "blue", "bf"});
    if (!x || !y || !z) return std::nullopt;
    return PointColumns{{*x, *y, *z},
                        red && green && blue ? std::optional(Three{*red, *green, *blue}) : std::nullopt,
                        find({"label", "classification", "class"})};
}

std::vector<std::size_t> PointColumns::used() const {
    std::vector<std::size_t> all(position.begin(), position.end());
    for (std::size_t i = 0; colour && i < 3; ++i) all.push_back((*colour)[i]);
    if (label) all.push_back(*label);
    return all;
}

void ColumnSurvey::include(std::span<const double> row) {
    columns_.resize(row.size());
    for (std::size_t i = 0; i < row.size(); ++i) {
        if (!std::isfinite(row[i])) continue;
        Column& column = columns_[i];
        column = {std::min(column.least, row[i]), std::max(column.most, row[i]),
                  column.is_whole && row[i] == std::floor(row[i])};
    }
    const double length = row.size() >= 6 ? std::hypot(row[3], row[4], row[5]) : 0;
    if (length != 0 && std::abs(length - 1) > 0.01) may_have_normals_ = false;
}

bool ColumnSurvey::are_whole(std::size_t first) const {
    return std::ranges::all_of(std::span(columns_).subspan(first, 3), &Column::is_whole);
}

bool ColumnSurvey::may_be_colour(std::size_t first) const {
    const auto fits = [](const Column& column) {
        return column.least >= 0 && column.most <= (column.is_whole ? 65535 : 255);
    };
    return first + 3 <= columns_.size() && std::ranges::all_of(std::span(columns_).subspan(first, 3), fits);
}

std::optional<PointColumns::Three> ColumnSurvey::guess_colour(bool is_pts, Progress& progress) const {
    const std::size_t count = columns_.size();
    const auto from = [&](std::size_t first) {
        return may_be_colour(first) ? std::optional(PointColumns::Three{first, first + 1, first + 2})
                                    : std::nullopt;
    };
    if (count >= 6 && may_have_normals_ && (!are_whole(3) || count >= 9)) return from(6);
    if (count % 3 == 0 || !may_be_colour(4)) return from(3);
    if (is_pts || !may_be_colour(3)) return from(4);
    // Either the fourth number is an intensity, or the seventh is an alpha or some other value.
    if (are_whole(3) != are_whole(4)) return from(are_whole(3) ? 3 : 4);
    const Column& seventh = columns_[6];
    if (seventh.least == seventh.most && (seventh.most == 255 || seventh.most == 1)) return from(3);
    progress.warn("the columns are taken to be x, y, z, intensity, r, g, b; a header can say otherwise");
    return from(4);
}

}  // namespace voxstage
