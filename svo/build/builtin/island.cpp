#include <glm/common.hpp>

#include "svo/build/builder.hpp"
#include "svo/build/builtin/builtin.hpp"
#include "svo/build/builtin/island_props.hpp"
#include "svo/build/builtin/noise.hpp"
#include "svo/build/region_bins.hpp"

// An island in a disc of sea. All but the water is a skin, so voxels grow with the square of the resolution.

namespace voxstage {
namespace {

using namespace builtin;

/// Limits the depth of the sea in cells, so that rays cross few of them at any resolution.
constexpr int kMaxSeaCells = 8;

class Island {
public:
    explicit Island(int side)
        : side_(side),
          sea_top_(side < 8 ? 0 : std::min(divide_up(side, 128), kMaxSeaCells)),
          placement_{.cells_per_unit = static_cast<float>(side) / kIslandSide,
                     .origin = {0, 0, sea_top_ + 1}} {
        add_buildings(terrain_, props_);
        add_plants(terrain_, props_);
    }

    SceneData build(Progress& progress) const {
        RegionBins bins;
        bin_ground(bins);
        for (std::uint32_t i = 0; i < props_.figures.size(); ++i) {
            const Figure& figure = props_.figures[i];
            const glm::ivec3 low(placement_.to_cells(figure.centre - figure.reach()));
            bins.add_box(glm::max(low, 0),
                         glm::ivec3(placement_.to_cells(figure.centre + figure.reach())) + 1, i + 1);
        }
        const auto fill = [&](std::size_t index, Region& region) {
            bins.for_each_item(index, [&](std::uint32_t item) {
                if (item == kGround) {
                    draw_ground(region);
                } else {
                    draw_figure(props_.figures[item - 1], placement_, region);
                }
            });
        };
        SceneData scene = build_scene(bins.sort(), fill, progress);
        scene.materials = island_materials(sea_top_);
        scene.cameras = {camera("Island", {735, 0, 112}, {596, 420, 56}, 46),
                         camera("Harbour", {578, 250, 30}, {512, 430, 38}, 55),
                         camera("Lighthouse", {905, 150, 62}, {715, 375, 60}, 50),
                         camera("Windmill", {236, 292, 62}, {380, 470, 48}, 55),
                         camera("Summit", {470, 640, 262}, {610, 340, 20}, 60),
                         camera("From above", {760, -380, 740}, {520, 440, 0}, 45)};
        return scene;
    }

private:
    static constexpr std::uint32_t kGround = 0;  // The items of figures follow.

    SceneCamera camera(std::string name, glm::vec3 eye, glm::vec3 target, double fov_degrees) const {
        return {.name = std::move(name),
                .eye = placement_.to_cells(eye),
                .target = placement_.to_cells(target),
                .fov_degrees = fov_degrees};
    }

    glm::vec2 to_units(glm::ivec2 column) const {
        return (glm::vec2(column) + 0.5F) / placement_.cells_per_unit;
    }

    /// The highest cell of ground that has this height.
    int top_cell(float height) const {
        if (height >= 0) return sea_top_ + static_cast<int>(std::lround(height * placement_.cells_per_unit));
        return std::max(static_cast<int>(static_cast<float>(sea_top_) * (1 + height / kSeaDepth) - 0.01F), 0);
    }

    bool in_disc(glm::ivec2 column) const {
        const glm::dvec2 from_centre = glm::dvec2(2 * column + 1 - side_);
        return glm::dot(from_centre, from_centre) <= static_cast<double>(side_) * side_;
    }

    void bin_ground(RegionBins& bins) const {
        for (const glm::ivec3 tile : regions_in_box({side_, side_, 1})) {
            const glm::ivec2 corner = tile * kRegionSide;
            const glm::vec2 range =
                terrain_.height_range(to_units(corner - 1), to_units(corner + kRegionSide));
            bins.add_box({corner, top_cell(range.x)}, {corner + 1, top_cell(range.y) + 1}, kGround);
        }
    }

    void draw_ground(Region& region) const {
        constexpr int kSide = kRegionSide + 2;  // With the neighbours all round.
        const glm::ivec2 corner = glm::ivec2(region.low()) - 1;
        std::vector<Terrain::Sample> samples(std::size_t{kSide} * kSide);
        std::vector<int> tops(samples.size());
        for (int i = 0; i < kSide * kSide; ++i) {
            samples[i] = terrain_.at(to_units(corner + glm::ivec2(i % kSide, i / kSide)));
            tops[i] = top_cell(samples[i].height);
        }
        for (int y = 1; y <= kRegionSide; ++y) {
            for (int x = 1; x <= kRegionSide; ++x) {
                const int i = y * kSide + x;
                const int bottom =
                    std::min({tops[i], tops[i - 1], tops[i + 1], tops[i - kSide], tops[i + kSide]});
                const glm::ivec2 column = corner + glm::ivec2(x, y);
                if (in_disc(column)) draw_column(column, samples[i], bottom, tops[i], region);
            }
        }
    }

    /// Ground from `bottom`, the top of the lowest neighbour, to `top`; then water.
    void draw_column(glm::ivec2 column, const Terrain::Sample& ground, int bottom, int top,
                     Region& region) const {
        const glm::vec2 p = to_units(column);
        for (int z = std::max(bottom, region.low().z); z <= std::min(top, region.high().z - 1); ++z) {
            const float height = ground.height - static_cast<float>(top - z) / placement_.cells_per_unit;
            region.set({column, z}, ground_attribute(ground, p, height, chance(column.x, column.y, z)));
        }
        if (top >= sea_top_ || region.low().z > 0) return;
        const float grain = chance(column.x, column.y);
        const Attribute water = water_attribute(ground, grain);
        for (int z = top + 1; z <= sea_top_; ++z) region.set({column, z}, water);
        if (has_foam(ground, p)) region.set({column, sea_top_}, paint_attribute(Paint::foam, grain));
    }

    int side_;
    int sea_top_;  // The highest cell of water.
    Placement placement_;
    Terrain terrain_;
    Props props_;
};

Footprint estimate_island(double side) {
    return {.bytes = 5.4 * side * side};
}

SceneData build_island(int side, Progress& progress) {
    return Island(side).build(progress);
}

}  // namespace

const Builtin kIsland{.name = "island", .estimate = estimate_island, .build = build_island};

}  // namespace voxstage
