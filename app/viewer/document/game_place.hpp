#pragma once

#include <string>
#include <string_view>

#include "svo/scene/scene_data.hpp"
#include "voxstage/settings.hpp"

// Places in a scene of Minecraft's blocks, as the game's debug screen gives them.
namespace voxstage::viewer {

/// Where the feet of a player with that eye are.
glm::dvec3 game_position(const SceneData& scene, const Camera& camera);

/// Such as "oak_stairs[facing=east] at 12 70 -4". Empty if the pixel shows no block.
std::string describe_block(const SceneData& scene, const RenderSettings& settings, glm::ivec2 pixel);

/// The camera moved to "X Y Z", or to the ground at "X Z". Other words are passed over, so that a /tp command
/// will do. Throws Error.
Camera gone_to(Camera camera, const SceneData& scene, std::string_view place);

}  // namespace voxstage::viewer
