#include <climits>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "svo/build/builder.hpp"
#include "svo/build/builtin/builtin.hpp"
#include "svo/build/builtin/noise.hpp"
#include "svo/build/region_bins.hpp"
#include "svo/util/parallel.hpp"

// A benchmark scene: loose leaves make neighbouring rays part ways. Changing its cells changes every figure.

namespace voxstage {
namespace {

using namespace builtin;

constexpr double kCellsPerTree = 9000;
constexpr int kLeafTrials = 4000;
constexpr glm::ivec3 kCrownRadii{30, 30, 24};

/// Ground of height R (0.1 + the sum over i of 0.04 * 0.42^i * sin(f x + 1.7 i + sin(0.7 f y)) cos(f y + i)),
/// with f = 7 * 2.1^i. The outer sine splits into factors of x and of y, which are computed once for each.
class Hills {
public:
    explicit Hills(int side) : side_(side), of_x_(side), of_y_(side) {
        for (int cell = 0; cell < side; ++cell) {
            const double t = static_cast<double>(cell) / side;
            for (int i = 0; i < kOctaves; ++i) {
                const double f = 7 * std::pow(2.1, i);
                const double amplitude = 0.04 * std::pow(0.42, i) * std::cos(f * t + i);
                of_x_[cell][i] = {std::sin(f * t + 1.7 * i), std::cos(f * t + 1.7 * i)};
                of_y_[cell][i] =
                    amplitude * glm::dvec2(std::cos(std::sin(0.7 * f * t)), std::sin(std::sin(0.7 * f * t)));
            }
        }
    }

    /// The upper of the ground's two cells.
    int height(int x, int y) const {
        double sum = 0.1;
        for (int i = 0; i < kOctaves; ++i) sum += glm::dot(of_x_[x][i], of_y_[y][i]);
        return static_cast<int>(sum * side_);
    }

private:
    static constexpr int kOctaves = 5;
    int side_;
    std::vector<std::array<glm::dvec2, kOctaves>> of_x_;
    std::vector<std::array<glm::dvec2, kOctaves>> of_y_;
};

class Forest {
public:
    explicit Forest(int side) : side_(side), hills_(side) {}

    SceneData build(Progress& progress) {
        RegionBins bins;
        bin_ground(bins, progress);
        const auto trees = static_cast<std::uint32_t>(static_cast<double>(side_) * side_ / kCellsPerTree);
        for (std::uint32_t number = 0; number < trees; ++number) {
            const Tree tree = plant(number);
            const glm::ivec3 low = tree.foot - glm::ivec3(kCrownRadii.x, kCrownRadii.y, 0);
            bins.add_box(glm::max(low, 0), glm::min(tree.top + kCrownRadii + 1, side_), number);
        }
        const auto fill = [&](std::size_t index, Region& region) {
            bins.for_each_item(index, [&](std::uint32_t item) {
                if (item == kGround) {
                    draw_ground(region);
                } else {
                    draw_tree(plant(item), region);
                }
            });
            for (int axis = 0; axis < 3; ++axis) {
                glm::ivec3 beyond(0);
                beyond[axis] = side_;
                region.clear_box(beyond, region.high());
            }
        };
        return build_scene(bins.sort(), fill, progress);
    }

private:
    static constexpr std::uint32_t kGround = UINT32_MAX;

    struct Tree {
        glm::ivec3 foot;
        glm::ivec3 top;
        Dice dice;
    };

    template <class Visit>
    void for_each_column(glm::ivec3 low, Visit visit) const {
        for (int y = low.y; y < std::min(low.y + kRegionSide, side_); ++y) {
            for (int x = low.x; x < std::min(low.x + kRegionSide, side_); ++x)
                visit(x, y, hills_.height(x, y));
        }
    }

    void bin_ground(RegionBins& bins, Progress& progress) {
        const std::vector<glm::ivec3> tiles = regions_in_box({side_, side_, 1});
        std::vector<glm::ivec2> spans(tiles.size());
        parallel_for(tiles.size(), [&](std::size_t tile) {
            progress.report("planning", 0);
            glm::ivec2 span(INT_MAX, 0);
            for_each_column(tiles[tile] * kRegionSide, [&](int, int, int z) {
                span = {std::min(span.x, z - 1), std::max(span.y, z + 1)};
            });
            spans[tile] = span;
        });
        for (const glm::ivec2 span : spans) lowest_ = std::min(lowest_, span.x);
        for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
            const glm::ivec2 corner = tiles[tile] * kRegionSide;
            bins.add_box({corner, spans[tile].x - lowest_}, {corner + 1, spans[tile].y - lowest_}, kGround);
        }
    }

    void draw_ground(Region& region) const {
        const float unit = 1 / static_cast<float>(side_);
        for_each_column(region.low(), [&](int x, int y, int height) {
            const float dryness = static_cast<float>(height) * unit * 8 - 0.4F + 0.15F * chance(x, y);
            const Attribute grass = attribute_of(blend(rgb(0x4A7A34), rgb(0xB0B060), stepped(dryness, 24)));
            for (const int z : {height - 1 - lowest_, height - lowest_}) {
                if (region.contains({x, y, z})) region.set({x, y, z}, grass);
            }
        });
    }

    Tree plant(std::uint32_t number) const {
        Dice dice(number);
        const auto anywhere = [&] {
            return std::min(static_cast<int>(dice.roll(0, static_cast<float>(side_))), side_ - 1);
        };
        const int x = anywhere();
        const int y = anywhere();
        const glm::ivec3 foot(x, y, hills_.height(x, y) - lowest_);
        const glm::ivec3 top = foot + glm::ivec3(0, 0, dice.roll(50, 101));
        return {.foot = foot, .top = top, .dice = dice};
    }

    static void draw_tree(Tree tree, Region& region) {
        constexpr std::array kFoliage{rgb(0x3F8A3A), rgb(0x5AA040), rgb(0x2F7546), rgb(0x7FB040),
                                      rgb(0x4C9448), rgb(0xE0B030), rgb(0xDC7A28), rgb(0xC04A2A)};
        const glm::vec3 foliage = kFoliage[static_cast<int>(tree.dice.roll(0, kFoliage.size()))];
        for (int trial = 0; trial < kLeafTrials; ++trial) {
            const glm::vec3 p{tree.dice.roll(-1, 1), tree.dice.roll(-1, 1), tree.dice.roll(-1, 1)};
            const glm::ivec3 cell = tree.top - kCrownRadii + glm::ivec3((p + 1.0F) * glm::vec3(kCrownRadii));
            if (glm::dot(p, p) > 1 || !region.contains(cell)) continue;
            region.set(cell, attribute_of(foliage * blend(0.8F, 1.1F, stepped(p.z / 2 + 0.5F, 6))));
        }
        region.set_box(tree.foot - glm::ivec3(1, 1, 0), tree.top + glm::ivec3(2, 2, 0),
                       attribute_of(rgb(0x6B4A32)));
    }

    int side_;
    Hills hills_;
    int lowest_ = INT_MAX;  // The height of the lowest cell, which becomes z = 0.
};

Footprint estimate_forest(double side) {
    const double trees = side * side / kCellsPerTree;
    constexpr double kBytesPerTree = 19'000;
    return {.bytes = 2.8 * side * side + trees * kBytesPerTree};
}

SceneData build_forest(int side, Progress& progress) {
    return Forest(side).build(progress);
}

}  // namespace

const Builtin kForest{.name = "forest", .estimate = estimate_forest, .build = build_forest};

}  // namespace voxstage
