// The scenes and rays that the oracle judges.

#include <array>
#include <cmath>
#include <map>
#include <random>
#include <set>

#include <fmt/format.h>
#include <glm/common.hpp>

#include "svo/build/edit/edit.hpp"
#include "tests/support/oracle.hpp"

namespace voxstage::test {
namespace {

class Dice {
public:
    explicit Dice(std::uint32_t seed) : engine_(seed) {}

    int below(int limit) { return static_cast<int>(engine_() % limit); }
    float unit() { return static_cast<float>(engine_() >> 8) * 0x1p-24F; }
    glm::vec3 in_cube() { return {unit(), unit(), unit()}; }
    glm::vec3 direction() { return in_cube() * 2.0F - 1.0F; }
    glm::ivec3 cell(glm::ivec3 size) { return {below(size.x), below(size.y), below(size.z)}; }

private:
    std::mt19937 engine_;
};

/// `clusters` boxes of up to `spread` cells a side, each with `count` random cells, and two opposite corners.
OracleScene make_scene(glm::ivec3 size, int clusters, glm::ivec3 spread, int count) {
    Dice dice(size.x + count);
    spread = glm::min(spread, size);
    std::set<std::array<int, 3>> cells;
    if (size.x > 0) cells = {{0, 0, 0}, {size.x - 1, size.y - 1, size.z - 1}};
    for (int cluster = 0; cluster < clusters; ++cluster) {
        const glm::ivec3 corner = cluster == 1 ? size - spread : dice.cell(size - spread + 1);
        for (int n = 0; n < count; ++n) {
            const glm::ivec3 cell = corner + dice.cell(spread);
            cells.insert({cell.x, cell.y, cell.z});
        }
    }
    std::vector<Voxel> voxels;
    voxels.reserve(cells.size());
    for (const auto& [x, y, z] : cells) {
        const auto byte = [&](int limit) { return static_cast<std::uint8_t>(dice.below(limit)); };
        voxels.push_back(
            {{x, y, z}, {byte(256), byte(256), byte(256), static_cast<std::uint8_t>(byte(8) / 7)}});
    }
    Progress silent;
    auto scene = std::make_shared<SceneData>(build_scene(voxels, silent));
    scene->materials.resize(2);
    return {fmt::format("{}x{}x{} with {} voxels", size.x, size.y, size.z, voxels.size()), voxels, scene};
}

/// Copies of `part`, each `step` below the one before. The tree shares them where they align, and its nodes
/// do not align with the cells.
OracleScene stamp_copies(const OracleScene& part, int copies, glm::ivec3 step) {
    SceneData scene = *part.scene;
    scene.materials[1].roughness = 1;  // Equal materials would be merged.
    const SceneData stamp = scene;
    Store store(scene.tree.nodes(), scene.attributes);
    std::map<std::array<int, 3>, Attribute> cells;
    for (int copy = 0; copy < copies; ++copy) {
        if (copy > 0) scene = with_stamp(store, scene, stamp, -step);
        for (const Voxel& voxel : part.voxels) {
            const glm::ivec3 cell = voxel.cell + step * (copies - 1 - copy);
            cells[{cell.x, cell.y, cell.z}] = voxel.attribute;
        }
    }
    std::vector<Voxel> voxels;
    voxels.reserve(cells.size());
    for (const auto& [cell, attribute] : cells) voxels.push_back({{cell[0], cell[1], cell[2]}, attribute});
    return {fmt::format("{} copies of {}", copies, part.name), voxels, std::make_shared<SceneData>(scene),
            true};
}

Ray awkward_ray(int kind, Dice& dice, glm::vec3 cell, float side) {
    const glm::vec3 inside = cell + dice.in_cube();
    const glm::vec3 corner = cell + glm::vec3(dice.cell(glm::ivec3(2)));
    const glm::vec3 lattice = dice.cell(glm::ivec3(3)) - 1;
    const glm::vec3 anywhere = (dice.in_cube() * 2.0F - 0.5F) * side;
    const glm::vec3 near = inside + dice.direction() * 6.0F;
    const auto steps = static_cast<float>(dice.below(12));
    const int axis = dice.below(3);
    glm::vec3 direction = dice.direction();
    const auto towards = [](glm::vec3 from, glm::vec3 to) {
        return Ray{.origin = from, .direction = to - from};
    };
    switch (kind) {
        case 0:
            return towards(anywhere, inside);
        case 1:
            return towards(anywhere, corner);
        case 2:
            return towards(near, corner);
        case 3:  // From inside a cell.
            return {.origin = inside, .direction = direction};
        case 4:  // Along edges and diagonals, and sometimes nowhere.
            return {.origin = corner - lattice * steps, .direction = lattice};
        case 5:  // In the plane of a face.
            direction[axis] = dice.below(2) == 0 ? 0.0F : -0.0F;
            return {.origin = corner - direction * steps, .direction = direction};
        case 6:  // Grazing.
            direction[axis] *= std::pow(10.0F, static_cast<float>(-dice.below(30)));
            return {.origin = corner - direction * steps, .direction = direction};
        case 7:
            return towards(inside + direction * 1e6F, inside);
        case 8:
            return {.origin = corner - lattice * 1e6F, .direction = lattice};
        case 9:  // Very short and very long directions.
            return {.origin = near, .direction = (inside - near) * (axis == 0 ? 1e-25F : 1e25F)};
        case 10:
            return {near, dice.unit() * 1.2F, inside - near, dice.unit() * 2};
        case 11:
            return {inside, dice.unit() * 0.3F, direction, dice.unit() * 4};
        default: {
            Ray ray = towards(near, inside);
            const std::array<float*, 3> parts{&ray.origin[axis], &ray.direction[axis], &ray.t_min};
            *parts[dice.below(3)] = dice.below(2) == 0 ? std::nanf("") : kInfinity;
            return ray;
        }
    }
}

}  // namespace

const std::vector<OracleScene>& oracle_scenes() {
    using glm::ivec3;
    static const std::vector<OracleScene> scenes{
        make_scene(ivec3(0), 0, ivec3(0), 0),
        make_scene(ivec3(1), 0, ivec3(1), 0),
        make_scene(ivec3(2), 1, ivec3(2), 2),
        make_scene(ivec3(2), 1, ivec3(2), 200),  // Full, as are the next two.
        make_scene(ivec3(5), 1, ivec3(5), 3000),
        make_scene(ivec3(8), 1, ivec3(8), 9000),
        make_scene(ivec3(5), 1, ivec3(5), 20),
        make_scene(ivec3(16), 1, ivec3(16), 300),
        make_scene({100, 37, 1}, 1, ivec3(100), 400),
        make_scene({61, 90, 200}, 6, ivec3(12), 80),
        make_scene(ivec3(2048), 8, ivec3(9), 60),
        make_scene({4096, 300, 1000}, 4, {12, 12, 1}, 400),
        make_scene(ivec3(65'536), 0, ivec3(1), 0),
        make_scene(ivec3(65'536), 8, ivec3(5), 90),
        stamp_copies(make_scene(ivec3(16), 1, ivec3(16), 100), 5, {16, 0, 16}),
        stamp_copies(make_scene({100, 37, 9}, 3, ivec3(9), 60), 4, {3, 21, 5}),
        stamp_copies(make_scene(ivec3(9), 1, ivec3(9), 150), 3, {20'001, 7, 30'000}),
    };
    return scenes;
}

std::vector<Ray> oracle_rays(const OracleScene& scene, std::uint32_t seed) {
    constexpr int kKinds = 13;
    Dice dice(seed);
    const glm::ivec3 size = scene.scene->tree.size();
    const auto side = static_cast<float>(std::max(std::max(size.x, size.y), std::max(size.z, 1)));
    const auto some_cell = [&] {
        if (scene.voxels.empty()) return glm::vec3(0);
        return glm::vec3(scene.voxels[dice.below(static_cast<int>(scene.voxels.size()))].cell);
    };

    std::vector<Ray> rays;
    rays.reserve(1024 + 16 * 64);
    for (int n = 0; n < 1024; ++n) rays.push_back(awkward_ray(n % kKinds, dice, some_cell(), side));
    for (int bundle = 0; bundle < 16; ++bundle) {
        const glm::vec3 target = some_cell();
        glm::vec3 direction = dice.direction() * (bundle % 4 < 2 ? side : 20);
        if (bundle >= 12) direction[bundle % 3] = 0;
        for (int n = 0; n < 64; ++n) {
            const glm::vec3 offset = glm::vec3(n % 8 - 3, n / 8 - 3, n % 8 - n / 8) * 0.25F;
            rays.push_back(bundle % 2 == 0
                               ? Ray{.origin = target - direction, .direction = direction + offset}
                               : Ray{.origin = target - direction + offset, .direction = direction});
        }
    }
    return rays;
}

}  // namespace voxstage::test
