#include "app/viewer/document/game_place.hpp"

#include <algorithm>

#include "app/viewer/measure/inspection.hpp"
#include "svo/io/core/text.hpp"
#include "svo/io/minecraft/block_state.hpp"
#include "svo/trace/host_view.hpp"
#include "svo/trace/user_space.hpp"
#include "svo/trace/walk.hpp"
#include "svo/util/error.hpp"

namespace voxstage::viewer {
namespace {

constexpr glm::dvec3 kEyeAboveFeet{0, minecraft::kEyeHeight, 0};

glm::dvec3 in_game(const SceneData& scene, glm::dvec3 cells) {
    return scene.source_from_cells * glm::dvec4(cells, 1);
}

}  // namespace

glm::dvec3 game_position(const SceneData& scene, const Camera& camera) {
    return in_game(scene, camera.eye) - kEyeAboveFeet;
}

std::string describe_block(const SceneData& scene, const RenderSettings& settings, glm::ivec2 pixel) {
    const std::optional<PickedVoxel> voxel = pick(scene, settings, pixel);
    const std::string_view name = voxel ? scene.label_name(scene.attributes.label(voxel->surface.voxel)) : "";
    if (name.empty()) return "";
    const glm::ivec3 block = glm::floor(in_game(scene, glm::dvec3(voxel->surface.cell) + 0.5));
    return fmt::format("{} at {} {} {}", minecraft::without_namespace(name), block.x, block.y, block.z);
}

Camera gone_to(Camera camera, const SceneData& scene, std::string_view place) {
    std::string spaced(place);
    std::ranges::replace_if(spaced, [](char c) { return c == ',' || c == ';' || c == '/' || c == '='; }, ' ');
    std::vector<std::string_view> words;
    split_fields(spaced, ' ', words);
    std::vector<double> numbers;
    for (const std::string_view word : words) {
        const std::optional<double> number = parse_number<double>(word);
        if (number && std::abs(*number) < kMaxCoordinate) numbers.push_back(*number);
    }
    if (numbers.size() < 2) throw failure("a place is X Y Z, or X Z for the ground there");

    const UserSpace game(scene, Space::source);
    const bool has_height = numbers.size() > 2;
    glm::dvec3 feet(numbers[0], has_height ? numbers[1] : 0, numbers[has_height ? 2 : 1]);
    for (const int axis : {0, 2})
        feet[axis] += feet[axis] == std::floor(feet[axis]) ? 0.5 : 0;  // A block's middle.
    if (!has_height) {
        const glm::vec3 above(glm::dvec2(game.point_to_cells(feet)), scene.tree.size().z + 1);
        const WalkHit ground = trace_ray<Query::closest>(host_view(scene), {above, 0, {0, 0, -1}});
        if (!ground.found())
            throw failure("the part of the world that is open has no block at {} {}", numbers[0], numbers[1]);
        feet.y = in_game(scene, ground.cell() + 1).y;
    }
    const glm::dvec3 eye = game.point_to_cells(feet + kEyeAboveFeet);
    camera.target += eye - std::exchange(camera.eye, eye);
    return camera;
}

}  // namespace voxstage::viewer
