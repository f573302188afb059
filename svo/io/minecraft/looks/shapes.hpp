#pragma once

#include "svo/io/minecraft/block_state.hpp"
#include "svo/io/minecraft/looks/model.hpp"

// The shapes of assets/minecraft/shapes.txt. Their textures are named as that file describes.
namespace voxstage::minecraft {

/// Nothing for a name that the table lacks.
std::optional<Model> listed_shape(const BlockState& state);

/// A cube, turned as the state says.
Model cube_shape(const BlockState& state);

}  // namespace voxstage::minecraft
