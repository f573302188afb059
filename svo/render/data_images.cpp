#include "svo/render/data_images.hpp"

#include <algorithm>

#include "svo/render/colour.hpp"
#include "svo/render/cutaway.hpp"
#include "svo/trace/surface.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {

DataImages trace_data_images(Backend& backend, const ResidentScene& scene, const RenderSettings& settings,
                             FrameProfile* profile) {
    const Window window = settings.film_window();
    const std::size_t count = static_cast<std::size_t>(window.size.x) * window.size.y;
    const CameraRays camera = camera_rays(settings.camera, settings.size);
    std::vector<Ray> rays(count);
    for (std::size_t i = 0; i < count; ++i) {
        const glm::ivec2 pixel = window.origin + glm::ivec2(i % window.size.x, i / window.size.x);
        rays[i] = clip(settings.cutaway, camera.through(glm::vec2(pixel) + 0.5F));
    }
    std::vector<Hit> hits(count);
    const Memory rays_there = backend.share(std::as_bytes(std::span(rays)));
    const Memory hits_there = backend.allocate(count * sizeof(Hit));
    backend.trace(scene.view(),
                  {Query::closest, static_cast<const Ray*>(rays_there.get()),
                   static_cast<Hit*>(hits_there.get()), static_cast<std::uint32_t>(count)},
                  profile);
    backend.download(std::as_writable_bytes(std::span(hits)), hits_there.get());

    DataImages images{window.size, std::vector(count, kInfinity), std::vector(count, glm::vec3(0)),
                      std::vector(count, glm::vec3(0)), std::vector(count, glm::ivec3(-1))};
    const TraceScene host{scene.host().tree.view(), scene.host().attributes.view()};
    for (std::size_t i = 0; i < count; ++i) {
        if (!hits[i].found()) continue;
        const Surface<float> surface = find_surface(host, rays[i], hits[i]);
        const Attribute attribute = host.attributes[surface.voxel];
        images.depth[i] = surface.t;
        images.normal[i] = surface.normal;
        images.albedo[i] = srgb_to_linear(glm::vec3(attribute.r, attribute.g, attribute.b) / 255.0F);
        images.cell[i] = surface.cell;
    }
    return images;
}

Ray pixel_ray(const RenderSettings& settings, glm::ivec2 pixel) {
    return clip(settings.cutaway,
                camera_rays(settings.camera, settings.size).through(glm::vec2(pixel) + 0.5F));
}

}  // namespace voxstage
