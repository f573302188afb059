#pragma once

#include "svo/render/resident_scene.hpp"
#include "svo/render/settings.hpp"

namespace voxstage {

DataImages trace_data_images(Backend& backend, const ResidentScene& scene, const RenderSettings& settings,
                             Space space, Normals normals, FrameProfile* profile);

/// The ray through the centre of a pixel of the whole image, less what the cutaway takes. For picking.
Ray pixel_ray(const RenderSettings& settings, glm::ivec2 pixel);

}  // namespace voxstage
