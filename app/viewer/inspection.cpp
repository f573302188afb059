#include "app/viewer/inspection.hpp"

#include "svo/render/film/data_images.hpp"
#include "svo/trace/host_view.hpp"
#include "svo/trace/walk.hpp"

namespace voxstage::viewer {

std::optional<PickedVoxel> pick(const SceneData& scene, const RenderSettings& settings, glm::ivec2 pixel) {
    const TraceScene view = host_view(scene);
    const Ray ray = pixel_ray(settings, pixel);
    const WalkHit hit = trace_ray<Query::closest>(view, ray);
    if (!hit.found()) return std::nullopt;
    const Surface<float> surface = find_surface(view, ray, hit);
    const Attribute attribute = view.attributes[surface.voxel];
    return PickedVoxel{surface, attribute, scene.materials[attribute.material]};
}

Inspection inspect(const SceneData& scene, const RenderSettings& settings, glm::ivec2 pixel) {
    return {.settings = settings, .pixel = pixel, .voxel = pick(scene, settings, pixel)};
}

}  // namespace voxstage::viewer
