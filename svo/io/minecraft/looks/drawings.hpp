#pragma once

#include <string_view>

#include "svo/io/minecraft/looks/model.hpp"
#include "voxstage/voxel.hpp"

namespace voxstage::minecraft {

/// Our own texture of that name, from assets/minecraft/textures.txt. It has `colour` unless that file says
/// otherwise.
Sprite draw_sprite(std::string_view name, Attribute colour);

}  // namespace voxstage::minecraft
