#pragma once

#include "tests/api/volumes.hpp"

namespace voxstage::test {

/// Rays straight down every column of a volume, whose answers can be read off the array.
struct ColumnRays {
    LabelArray array = LabelArray::random(7, {90, 70, 6}, 40);
    std::vector<float> origins;  // All x, then all y, then all z.
    std::vector<double> t;
    std::vector<Label> labels;
    std::vector<float> lengths;

    ColumnRays() : origins(3 * count(), 10), t(count(), INFINITY), labels(count()), lengths(count()) {
        array.for_each([&](glm::ivec3 cell, Label label) {
            const std::size_t ray = std::size_t(cell.x) * array.size.y + cell.y;
            origins[ray] = static_cast<float>(cell.x);
            origins[count() + ray] = static_cast<float>(cell.y);
            if (label == 0) return;
            t[ray] = (9.5 - cell.z) / 2;
            labels[ray] = label;
            lengths[ray] += 1;
        });
    }

    std::size_t count() const { return std::size_t(array.size.x) * array.size.y; }

    bool has_right_t(const std::vector<double>& found) const {
        return std::ranges::equal(found, t,
                                  [](double a, double b) { return a == b || std::abs(a - b) < 1e-5; });
    }

    /// `own_origins` holds `origins`, wherever the caster wants them.
    RayArrays rays(const float* own_origins) const {
        return {
            count(), Space::source, {own_origins, false, 1, std::ptrdiff_t(count())}, {.same = {0, 0, -2}}};
    }
};

}  // namespace voxstage::test
