#pragma once

#include <random>

#include "tests/api/judge.hpp"

namespace voxstage::test {

/// Unequal sides, oblique and mirrored.
inline const glm::dmat4 kSkewedAffine{
    {-0.7, 0.1, 0, 0}, {0.2, 1.1, 0.3, 0}, {0, -0.4, 2.5, 0}, {100, -20, 7, 1}};

/// A dense array to check scenes against.
struct LabelArray {
    glm::ivec3 size;
    std::vector<Label> cells;

    explicit LabelArray(glm::ivec3 sides) : size(sides), cells(std::size_t(sides.x) * sides.y * sides.z) {}

    /// Some boxes of one label each, with noise of up to `kinds` labels between them.
    static LabelArray random(unsigned seed, glm::ivec3 size, int kinds) {
        std::mt19937 dice(seed);
        const auto any_label = [&] { return static_cast<Label>(65'535 - dice() % kinds); };
        LabelArray array(size);
        for (Label& label : array.cells) label = dice() % 16 == 0 ? any_label() : 0;
        for (int box = 0; box < 6; ++box) {
            const glm::ivec3 low{dice() % size.x, dice() % size.y, dice() % size.z};
            const Label label = box % 3 == 0 ? 0 : any_label();
            array.for_each([&](glm::ivec3 cell, Label& value) {
                if (glm::clamp(cell, low, low + 11) == cell) value = label;
            });
        }
        array.cells.front() = array.cells.back() = 1;
        return array;
    }

    template <class Visit>
    void for_each(Visit visit) {
        for (int i = 0; i < std::ssize(cells); ++i)
            visit(glm::ivec3(i / size.z / size.y, i / size.z % size.y, i % size.z), cells[i]);
    }

    Scene scene(const glm::dmat4& affine = glm::dmat4(1)) const {
        return Scene::from_array({cells, size, affine});
    }
};

}  // namespace voxstage::test
