#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "voxstage/progress.hpp"

namespace voxstage {

/// Which columns of a table of points hold what.
struct PointColumns {
    using Three = std::array<std::size_t, 3>;

    Three position{0, 1, 2};
    std::optional<Three> colour{};
    std::optional<std::size_t> label{};

    /// Nothing, unless x, y and z are among the names.
    static std::optional<PointColumns> named(std::span<const std::string_view> names);

    std::vector<std::size_t> used() const;
};

/// What all the numbers of each column are like.
class ColumnSurvey {
public:
    struct Column {
        double least = HUGE_VAL;
        double most = -HUGE_VAL;
        bool is_whole = true;
    };

    void include(std::span<const double> row);
    const Column& operator[](std::size_t index) const { return columns_[index]; }

    /// For a table without names. In a .pts file, a fourth number is always an intensity.
    std::optional<PointColumns::Three> guess_colour(bool is_pts, Progress& progress) const;

private:
    bool are_whole(std::size_t first) const;
    bool may_be_colour(std::size_t first) const;

    std::vector<Column> columns_;
    bool may_have_normals_ = true;  // Right after the position.
};

}  // namespace voxstage
