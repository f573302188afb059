#include <algorithm>

#include <glm/common.hpp>

#include "svo/build/builder.hpp"
#include "svo/build/region_bins.hpp"
#include "svo/build/voxelizer.hpp"

namespace voxstage {
namespace {

struct Sample {
    glm::vec<3, std::uint8_t> offset;  // In the region.
    Rgba colour;

    int key() const { return offset.x | offset.y << 8 | offset.z << 16; }
};

void draw_means(std::vector<Sample>& samples, Region& region) {
    std::sort(samples.begin(), samples.end(),
              [](const Sample& a, const Sample& b) { return a.key() < b.key(); });
    for (auto next = samples.begin(); next != samples.end();) {
        const auto first = next;
        glm::dvec3 sum(0);
        for (; next != samples.end() && next->offset == first->offset; ++next)
            sum += glm::dvec3(next->colour);
        const glm::vec<3, std::uint8_t> mean(sum / static_cast<double>(next - first) + 0.5);
        region.set(region.low() + glm::ivec3(first->offset), {.r = mean.r, .g = mean.g, .b = mean.b});
    }
}

}  // namespace

SceneData voxelize_points(const Mesh& points, glm::ivec3 size, Progress& progress) {
    const std::size_t count = points.positions.size();
    const auto cell = [&](std::size_t point) {
        return glm::min(glm::ivec3(points.positions[point]), size - 1);
    };

    RegionBins runs;
    glm::ivec3 previous(-1);
    for (std::uint32_t point = 0; point < count; ++point) {
        const glm::ivec3 region = cell(point) >> kRegionShift;
        if (std::exchange(previous, region) != region) runs.add(region, point);
    }
    const auto fill = [&](std::size_t index, Region& region) {
        std::vector<Sample> samples;
        runs.for_each_item(index, [&](std::size_t point) {
            for (; point < count && region.contains(cell(point)); ++point) {
                if (points.colours.empty()) {
                    region.set(cell(point), Attribute{});
                } else {
                    samples.push_back({cell(point) - region.low(), points.colours[point]});
                }
            }
        });
        draw_means(samples, region);
    };
    return build_scene(runs.sort(), fill, progress);
}

}  // namespace voxstage
