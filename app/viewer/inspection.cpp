#include "app/viewer/inspection.hpp"

#include "svo/render/data_images.hpp"
#include "svo/trace/walk.hpp"

namespace voxstage::viewer {

std::optional<PickedVoxel> pick(const Scene& scene, const RenderSettings& settings, glm::ivec2 pixel) {
    const TraceScene view{scene.tree.view(), scene.attributes.view()};
    const Ray ray = pixel_ray(settings, pixel);
    const Hit hit = trace_ray<Query::closest>(view, ray);
    if (!hit.found()) return std::nullopt;
    const Surface<float> surface = find_surface(view, ray, hit);
    const Attribute attribute = view.attributes[surface.voxel];
    return PickedVoxel{surface, attribute, scene.materials[attribute.material]};
}

Inspection inspect(const Scene& scene, const RenderSettings& settings, glm::ivec2 pixel) {
    return {.settings = settings, .pixel = pixel, .voxel = pick(scene, settings, pixel)};
}

}  // namespace voxstage::viewer
