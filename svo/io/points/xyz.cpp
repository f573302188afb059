// Points as rows of text: x, y and z, and then whatever else the writer had. Leica's .pts adds lines of
// counts.

#include <algorithm>
#include <cmath>

#include "svo/build/point_cloud.hpp"
#include "svo/io/core/formats.hpp"
#include "svo/io/core/stream_reader.hpp"
#include "svo/io/core/text.hpp"
#include "svo/io/mesh/vertices.hpp"
#include "svo/io/points/point_columns.hpp"
#include "svo/util/error_context.hpp"

namespace voxstage {
namespace {

class PointTable {
public:
    PointTable(const InputFile& file, bool is_pts, Progress& progress)
        : file_(file), is_pts_(is_pts), progress_(progress) {}

    /// The first call finds out what the columns are.
    void read(const TakePoint& take) {
        for_each_row([&] {
            const auto three = [&](const PointColumns::Three& at) {
                return glm::dvec3(row_[at[0]], row_[at[1]], row_[at[2]]);
            };
            CloudPoint point{.position = three(columns_.position), .label = label_of_row()};
            if (!is_surveyed_) survey_.include(row_);
            if (is_surveyed_ && columns_.colour) point.colour = range_.to_bytes(three(*columns_.colour));
            take(point);
        });
        if (!std::exchange(is_surveyed_, true) && !row_.empty()) end_survey();
    }

private:
    /// The last line above the rows that named x, y and z.
    struct Header {
        PointColumns columns;
        std::size_t count;
        std::uint64_t line;
        bool is_comment;
    };

    template <class Visit>
    void for_each_row(Visit visit) {
        StreamReader reader(file_);
        char separator = 0;          // Until the first row.
        std::uint64_t promised = 0;  // By the last count, and still to come.
        const auto read_line = [&](std::string_view line) {
            const std::size_t mark = trim(line).starts_with("//") ? 2 : (is_comment(trim(line)) ? 1 : 0);
            if (mark > 0) line = trim(line).substr(mark);
            char found = separator != 0 ? separator : find_separator(line);
            split_fields(line, found, fields_);
            if (fields_.empty()) return;
            const auto count = fields_.size() == 1 ? parse_number<std::uint64_t>(fields_[0]) : std::nullopt;
            if (count && mark == 0 && (separator == 0 || (is_pts_ && promised == 0))) {
                promised = *count;
            } else if (mark > 0 || (separator == 0 && is_heading(fields_, found, 3))) {
                if (row_.empty()) read_header(reader.line_number(), mark > 0);
            } else {
                // Without names, tabs may only line the numbers up.
                if (found == '\t' && !header_) {
                    found = ' ';
                    split_fields(line, found, fields_);
                }
                separator = found;
                if (row_.empty())
                    start_rows(separator == ' ' ? fields_.size() : std::ranges::count(line, separator) + 1);
                parse_row(separator);
                promised -= promised > 0 ? 1 : 0;
                visit();
            }
        };
        for (std::string_view line; reader.next_line(line);) {
            try {
                read_line(line);
            } catch (const Error&) {
                rethrow_with_context(fmt::format("line {}", reader.line_number()));
            }
        }
        if (promised > 0)
            throw failure("the file is cut short: {} of the points that it counts are missing", promised);
    }

    void read_header(std::uint64_t line, bool is_comment) {
        if (fields_[0].ends_with(':')) fields_.erase(fields_.begin());  // As in "Columns: x y z".
        if (const auto columns = PointColumns::named(fields_))
            header_ = Header{*columns, fields_.size(), line, is_comment};
    }

    /// `cells` counts the empty ones at the end of the first row too.
    void start_rows(std::size_t cells) {
        if (header_ && header_->count != cells && header_->count != fields_.size()) {
            const std::string mismatch = fmt::format("line {} has {} names for {} columns", header_->line,
                                                     header_->count, fields_.size());
            if (!header_->is_comment) throw Error(mismatch);
            progress_.warn(mismatch + ", and is taken for a comment");
            header_.reset();
        }
        if (header_) columns_ = header_->columns;
        row_.resize(header_ ? header_->count : std::max<std::size_t>(fields_.size(), 3));
        parsed_ = columns_.used();
        while (!header_ && parsed_.size() < row_.size()) parsed_.push_back(parsed_.size());
        const auto is_own_number = [&](std::size_t i) {
            return i < fields_.size() && fields_[i] == std::to_string(i);
        };
        if (!header_ && std::ranges::all_of(parsed_, is_own_number))
            progress_.warn(
                "the first row, 0, 1, 2 and so on, is taken for a point; if it is a header, name the "
                "columns");
    }

    void parse_row(char separator) {
        if (fields_.size() > row_.size() || (!header_ && fields_.size() < row_.size()))
            throw failure("expected {} columns, found {}", row_.size(), fields_.size());
        fields_.resize(row_.size());
        for (const std::size_t i : parsed_) {
            std::optional<double> value = parse_number<double>(fields_[i]);
            if (!value &&
                separator == ';') {  // Spreadsheets use semicolons where the comma is the decimal mark.
                std::string with_point(fields_[i]);
                std::ranges::replace(with_point, ',', '.');
                value = parse_number<double>(with_point);
            }
            const bool is_missing = fields_[i].empty() && separator != ' ';  // As pandas writes NaN.
            if (!value && !is_missing) throw failure("\"{}\" is not a number", excerpt(fields_[i]));
            row_[i] = value.value_or(NAN);
        }
    }

    Label label_of_row() {
        const double label = columns_.label ? row_[*columns_.label] : 0;
        if (label >= 0 && (label > 65535 || label != std::floor(label)))
            throw failure("the label {} is not a whole number up to 65535", label);
        if (label >= 0) return static_cast<Label>(label);
        unlabelled_ += is_surveyed_ ? 0 : 1;
        return 0;
    }

    void end_survey() {
        if (!header_) columns_.colour = survey_.guess_colour(is_pts_, progress_);
        for (std::size_t i = 0; columns_.colour && i < 3; ++i) {
            const ColumnSurvey::Column& column = survey_[(*columns_.colour)[i]];
            range_.include(glm::dvec3(column.most, column.is_whole ? 0 : 0.5, 0));
        }
        if (const std::size_t unused = row_.size() - columns_.used().size(); unused > 0)
            progress_.warn(fmt::format("left out: {} of the {} columns, such as intensities or normals",
                                       unused, row_.size()));
        if (unlabelled_ > 0)
            progress_.warn(
                fmt::format("{} points have a negative or missing label, which is read as 0", unlabelled_));
    }

    const InputFile& file_;
    bool is_pts_;
    Progress& progress_;
    std::vector<std::string_view> fields_;
    std::vector<double> row_;          // Empty until the first.
    std::vector<std::size_t> parsed_;  // The columns that may matter.

    std::optional<Header> header_;
    PointColumns columns_;
    ColumnSurvey survey_;
    bool is_surveyed_ = false;
    std::uint64_t unlabelled_ = 0;
    ColourRange range_{true};
};

SceneData read_point_table(PointTable table, const LoadOptions& options, Progress& progress) {
    return voxelize_cloud([&](const TakePoint& take) { table.read(take); }, options, progress);
}

}  // namespace

SceneData read_xyz(const InputFile& file, const LoadOptions& options, Progress& progress) {
    return read_point_table({file, false, progress}, options, progress);
}

SceneData read_pts(const InputFile& file, const LoadOptions& options, Progress& progress) {
    return read_point_table({file, true, progress}, options, progress);
}

}  // namespace voxstage
