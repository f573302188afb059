#pragma once

#include <vector>

#include "svo/render/resident_scene.hpp"
#include "svo/render/settings.hpp"

namespace voxstage {

/// The voxel that the centre of each pixel sees, row by row from the top. The cutaway applies; the lens,
/// the level of detail and the ground plane do not.
struct DataImages {
    glm::ivec2 size{0};
    std::vector<float> depth;       // The distance along the ray, in cells; infinite where nothing is hit.
    std::vector<glm::vec3> normal;  // Of the face entered; 0 where nothing is hit or the ray starts inside.
    std::vector<glm::vec3> albedo;  // Linear; 0 where nothing is hit.
    std::vector<glm::ivec3> cell;   // -1 where nothing is hit.
};

DataImages trace_data_images(Backend& backend, const ResidentScene& scene, const RenderSettings& settings,
                             FrameProfile* profile);

/// The ray through the centre of a pixel of the whole image, less what the cutaway takes. For picking.
Ray pixel_ray(const RenderSettings& settings, glm::ivec2 pixel);

}  // namespace voxstage
