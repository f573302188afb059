#pragma once

// The whole library. Space is right-handed with Z up and one unit per cell.

#include "voxstage/array_caster.hpp"
#include "voxstage/error.hpp"
#include "voxstage/gpu_builder.hpp"
#include "voxstage/ray_caster.hpp"
#include "voxstage/renderer.hpp"
#include "voxstage/scene.hpp"
