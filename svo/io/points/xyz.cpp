// Points as rows of text: x, y and z, and then whatever else the writer had. Leica's .pts adds lines of
// counts.

#include <algorithm>
#include <cmath>

#include "svo/build/point_cloud.hpp"
#include "svo/io/core/formats.hpp"
#include "svo/io/core/stream_reader.hpp"
#include "svo/io/core/text.hpp"
#include "svo/io/mesh/vertices.hpp"
#include "svo/util/error_context.hpp"

namespace voxstage {
namespace {

/// What all the numbers of a column are like.
struct ColumnSurvey {
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    bool is_whole = true;

    void include(double value) {
        if (!std::isfinite(value)) return;
        least = std::min(least, value);
        most = std::max(most, value);
        is_whole = is_whole && value == std::floor(value);
    }
    bool may_be_colour() const { return least >= 0 && most <= (is_whole ? 65535 : 255); }
};

class PointTable {
public:
    PointTable(const InputFile& file, bool has_counts) : file_(file), has_counts_(has_counts) {}

    /// The first call finds out what the columns are.
    void read(const TakePoint& take, Progress& progress) {
        for_each_row([&] {
            CloudPoint point{{row_[position_[0]], row_[position_[1]], row_[position_[2]]}};
            if (!is_surveyed_) survey_row();
            if (is_surveyed_ && colour_)
                point.colour = range_.to_bytes(
                    glm::dvec3(row_[(*colour_)[0]], row_[(*colour_)[1]], row_[(*colour_)[2]]));
            if (is_surveyed_ && label_) point.label = static_cast<Label>(row_[*label_]);
            take(point);
        });
        if (!std::exchange(is_surveyed_, true) && !columns_.empty()) choose_columns(progress);
    }

private:
    using Three = std::array<std::size_t, 3>;

    template <class Visit>
    void for_each_row(Visit visit) {
        StreamReader reader(file_);
        char separator = 0;
        std::uint64_t promised = 0;  // By the last count, and still to come.
        const auto read_line = [&](std::string_view line) {
            const std::size_t mark = line.starts_with("//") ? 2 : (is_comment(line) ? 1 : 0);
            const char found = separator != 0 ? separator : find_separator(line);
            split_fields(line.substr(mark), found == '\t' ? ' ' : found, fields_);
            if (fields_.empty()) return;
            const auto count = fields_.size() == 1 ? parse_number<std::uint64_t>(fields_[0]) : std::nullopt;
            if (count && mark == 0 && (separator == 0 || (has_counts_ && promised == 0))) {
                promised = *count;
            } else if (mark > 0 || (separator == 0 && is_heading(fields_, found, 3))) {
                if (separator == 0 && !is_surveyed_) read_names();
            } else {
                separator = found;
                parse_row(separator);
                promised -= promised > 0 ? 1 : 0;
                visit();
            }
        };
        for (std::string_view line; reader.next_line(line);) {
            try {
                read_line(trim(line));
            } catch (const Error&) {
                rethrow_with_context(fmt::format("line {}", reader.line_number()));
            }
        }
        if (promised > 0)
            throw failure("the file is cut short: {} of the points that it counts are missing", promised);
    }

    /// A line that names x, y and z says what every column is. Any other is a title.
    void read_names() {
        const auto find = [&](std::initializer_list<std::string_view> names) -> std::optional<std::size_t> {
            for (std::size_t i = 0; i < fields_.size(); ++i) {
                const std::string name =
                    lower_case(trim(fields_[i].substr(0, fields_[i].find_first_of("(["))));
                if (std::ranges::find(names, name) != names.end()) return i;
            }
            return std::nullopt;
        };
        const auto x = find({"x", "easting"});
        const auto y = find({"y", "northing"});
        const auto z = find({"z", "elevation", "height"});
        if (!x || !y || !z) return;
        named_columns_ = fields_.size();
        position_ = {*x, *y, *z};
        const auto red = find({"r", "red", "rf"});
        const auto green = find({"g", "green", "gf"});
        const auto blue = find({"b", "blue", "bf"});
        colour_ = red && green && blue ? std::optional(Three{*red, *green, *blue}) : std::nullopt;
        label_ = find({"label", "class", "classification"});
    }

    void parse_row(char separator) {
        if (columns_.empty())
            columns_.resize(std::max<std::size_t>(named_columns_ > 0 ? named_columns_ : fields_.size(), 3));
        if (fields_.size() != columns_.size())
            throw failure("expected {} columns, found {}", columns_.size(), fields_.size());
        row_.clear();
        for (const std::string_view field : fields_) {
            std::optional<double> value = parse_number<double>(field);
            if (!value &&
                separator == ';') {  // Spreadsheets use semicolons where the comma is the decimal mark.
                std::string with_point(field);
                std::ranges::replace(with_point, ',', '.');
                value = parse_number<double>(with_point);
            }
            if (!value) throw failure("\"{}\" is not a number", excerpt(field));
            row_.push_back(*value);
        }
        if (label_ &&
            !(row_[*label_] >= 0 && row_[*label_] <= 65535 && row_[*label_] == std::floor(row_[*label_])))
            throw failure("the label {} is not a whole number from 0 to 65535", row_[*label_]);
    }

    void survey_row() {
        for (std::size_t i = 0; i < row_.size(); ++i) columns_[i].include(row_[i]);
        if (row_.size() >= 6 && std::abs(std::hypot(row_[3], row_[4], row_[5]) - 1) > 0.01)
            may_have_normals_ = false;
    }

    /// Without names, the colour is the first three columns that could be one and are not a unit normal.
    void guess_colour(Progress& progress) {
        const auto fits = [&](std::size_t first) {
            return first + 3 <= columns_.size() && std::all_of(&columns_[first], &columns_[first] + 3,
                                                               std::mem_fn(&ColumnSurvey::may_be_colour));
        };
        const auto is_fractional = [&](std::size_t first) {
            return !std::all_of(&columns_[first], &columns_[first] + 3, std::mem_fn(&ColumnSurvey::is_whole));
        };
        std::size_t first = 3;
        if (columns_.size() >= 6 && may_have_normals_ && (is_fractional(3) || columns_.size() >= 9))
            first = 6;
        // A fourth number is an intensity before the colour, or an alpha after it.
        if (first == 3 && columns_.size() % 3 == 1 && fits(4)) {
            const bool has_alpha = !has_counts_ && fits(3) && columns_[6].least == columns_[6].most &&
                                   (columns_[6].most == 255 || columns_[6].most == 1);
            if (!has_alpha && !has_counts_ && fits(3))
                progress.warn(
                    "the columns are taken to be x, y, z, intensity, r, g, b; a header can say otherwise");
            first = has_alpha ? 3 : 4;
        }
        if (fits(first)) colour_ = {first, first + 1, first + 2};
    }

    void choose_columns(Progress& progress) {
        if (named_columns_ == 0) guess_colour(progress);
        for (std::size_t i = 0; colour_ && i < 3; ++i) {
            const ColumnSurvey& column = columns_[(*colour_)[i]];
            range_.include(glm::dvec3(column.most, column.is_whole ? 0 : 0.5, 0));
        }
        const std::size_t used = 3 + (colour_ ? 3 : 0) + (label_ ? 1 : 0);
        if (columns_.size() > used)
            progress.warn(fmt::format("left out: {} of the {} columns, such as intensities or normals",
                                      columns_.size() - used, columns_.size()));
    }

    const InputFile& file_;
    bool has_counts_;
    std::vector<std::string_view> fields_;
    std::vector<double> row_;

    bool is_surveyed_ = false;
    std::vector<ColumnSurvey> columns_;
    bool may_have_normals_ = true;  // Right after the position.
    std::size_t named_columns_ = 0;
    Three position_{0, 1, 2};
    std::optional<Three> colour_;
    std::optional<std::size_t> label_;
    ColourRange range_{true};
};

SceneData read_point_table(PointTable table, const LoadOptions& options, Progress& progress) {
    return voxelize_cloud([&](const TakePoint& take) { table.read(take, progress); }, options, progress);
}

}  // namespace

SceneData read_xyz(const InputFile& file, const LoadOptions& options, Progress& progress) {
    return read_point_table({file, false}, options, progress);
}

SceneData read_pts(const InputFile& file, const LoadOptions& options, Progress& progress) {
    return read_point_table({file, true}, options, progress);
}

}  // namespace voxstage
