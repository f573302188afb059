#include "svo/build/builder.hpp"
#include "svo/build/builtin/builtin.hpp"
#include "svo/build/builtin/noise.hpp"

// The Menger sponge, to as many levels as leave its smallest holes a cell wide. A cell is in a hole if two of
// its coordinates have a 1 in the same place in base three.

namespace voxstage {
namespace {

int levels_for(double side) {
    int levels = 0;
    for (int thirds = 3; thirds <= side; thirds *= 3) ++levels;
    return levels;
}

/// For each coordinate, a bit for each level at which it is in a middle third.
std::vector<std::uint32_t> middle_thirds(int side) {
    std::vector<std::uint32_t> middles(side);
    for (int cell = 0; cell < side; ++cell) {
        std::int64_t centre = 2 * cell + 1;  // As a fraction of twice the side.
        for (int level = 0; level < levels_for(side); ++level) {
            if (centre * 3 / (2 * side) == 1) middles[cell] |= 1U << level;
            centre = centre * 3 % (2 * side);
        }
    }
    return middles;
}

/// For each block of a region seen along the third axis, the cells that axes `a` and `b` leave standing.
using Carpet = std::array<std::array<std::uint64_t, kBlocksPerSide>, kBlocksPerSide>;

Carpet carpet(const std::vector<std::uint32_t>& middles, glm::ivec3 low, int a, int b) {
    constexpr std::array<std::uint64_t, 3> kLineAlong{0xF, 0x1111, 0x0001'0001'0001'0001};
    const glm::ivec3 room = static_cast<int>(middles.size()) - low;
    Carpet masks{};
    for (int i = 0; i < std::min(room[a], kRegionSide); ++i) {
        for (int j = 0; j < std::min(room[b], kRegionSide); ++j) {
            if ((middles[low[a] + i] & middles[low[b] + j]) != 0) continue;
            masks[i / 4][j / 4] |= kLineAlong[3 - a - b] << ((i % 4 << 2 * a) + (j % 4 << 2 * b));
        }
    }
    return masks;
}

Footprint estimate_menger(double side) {
    const double voxels = side * side * side * std::pow(20.0 / 27, levels_for(side));
    const bool repeats_exactly = side >= 2187 && side == std::pow(3, levels_for(side));
    return {.bytes = (repeats_exactly ? 0.08 : 0.42) * voxels, .regions = std::pow(side / kRegionSide, 3)};
}

SceneData build_menger(int side, Progress& progress) {
    const std::vector<std::uint32_t> middles = middle_thirds(side);
    const Attribute sandstone = builtin::attribute_of(builtin::rgb(0xE2C49A));
    const auto fill = [&](std::size_t, Region& region) {
        const Carpet xy = carpet(middles, region.low(), 0, 1);
        const Carpet yz = carpet(middles, region.low(), 1, 2);
        const Carpet xz = carpet(middles, region.low(), 0, 2);
        for (int z = 0; z < kBlocksPerSide; ++z) {
            for (int y = 0; y < kBlocksPerSide; ++y) {
                for (int x = 0; x < kBlocksPerSide; ++x) {
                    const std::uint64_t mask = xy[x][y] & yz[y][z] & xz[x][z];
                    if (mask != 0) region.set_block(region.low() + 4 * glm::ivec3(x, y, z), mask, sandstone);
                }
            }
        }
    };
    return build_scene(regions_in_box(glm::ivec3(side)), fill, progress);
}

}  // namespace

const Builtin kMenger{.name = "menger", .estimate = estimate_menger, .build = build_menger};

}  // namespace voxstage
