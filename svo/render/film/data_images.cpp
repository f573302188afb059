#include "svo/render/film/data_images.hpp"

#include "svo/render/camera/cutaway.hpp"
#include "svo/scene/palette.hpp"
#include "svo/scene/smooth_normal.hpp"
#include "svo/trace/host_view.hpp"
#include "svo/trace/precise.hpp"
#include "svo/trace/surface.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

using Line = Projection<double>::Line;

/// How far a ray can go before it might meet the box [0, size).
double distance_to_spare(const Line& line, glm::dvec3 size) {
    return std::max(glm::dot(size / 2.0 - line.origin, line.direction) - glm::length(size) / 2 - 1, 0.0);
}

/// The ray in floats, from `t` on.
Ray narrow(const Line& line, double t) {
    Ray ray{.direction = line.direction};
    for (int a = 0; a < 3; ++a) ray.origin[a] = narrow_within_cell(line.origin[a] + t * line.direction[a]);
    return ray;
}

std::vector<WalkHit> trace_from_host(Backend& backend, const TraceScene& scene, std::span<const Ray> rays,
                                     FrameProfile* profile) {
    std::vector<WalkHit> hits(rays.size());
    const Memory rays_there = backend.share(std::as_bytes(rays));
    const Memory hits_there = backend.allocate(hits.size() * sizeof(WalkHit));
    backend.trace(scene,
                  {Query::closest, static_cast<const Ray*>(rays_there.get()),
                   static_cast<WalkHit*>(hits_there.get()), static_cast<std::uint32_t>(rays.size())},
                  profile);
    backend.download(std::as_writable_bytes(std::span(hits)), hits_there.get());
    return hits;
}

}  // namespace

// Only the walk is in floats. The rays and the depths are in double, so a far eye loses nothing.
DataImages trace_data_images(Backend& backend, const ResidentScene& scene, const RenderSettings& settings,
                             Space space, Normals normals, FrameProfile* profile) {
    check(settings);
    const Window window = settings.film_window();
    const Projection<double> camera = camera_rays<double>(settings.camera, settings.size);
    const TraceScene host = host_view(scene.host());
    const auto for_each_pixel = [&](auto visit) {
        parallel_for(window.size.y, [&](std::size_t y) {
            for (int x = 0; x < window.size.x; ++x) {
                const Line line = camera.line(glm::dvec2(window.origin + glm::ivec2(x, y)) + 0.5);
                visit(y * window.size.x + x, line, distance_to_spare(line, host.tree.size));
            }
        });
    };

    const std::size_t count = static_cast<std::size_t>(window.size.x) * window.size.y;
    const Cutaway cutaway = prepared(settings.cutaway);
    std::vector<Ray> rays(count);
    for_each_pixel([&](std::size_t i, const Line& line, double skipped) {
        rays[i] = clip(cutaway, narrow(line, skipped));
    });
    const std::vector<WalkHit> hits = trace_from_host(backend, scene.view(), rays, profile);

    DataImages images{window.size,
                      std::vector(count, kInfinity),
                      std::vector(count, glm::vec3(0)),
                      std::vector(count, glm::vec3(0)),
                      std::vector(count, glm::ivec3(-1)),
                      std::vector(count, kInfinity),
                      std::vector(count, Label{0})};
    const UserSpace user(scene.host(), space);
    const glm::dvec3 axis = glm::normalize(user.vector_from_cells(camera.forward));
    const Palette palette{.linear = srgb_table().data()};
    for_each_pixel([&](std::size_t i, const Line& line, double skipped) {
        if (!hits[i].found()) return;
        const Surface<double> surface =
            find_surface(host, line.origin, line.direction, skipped + rays[i].t_min, hits[i]);
        const glm::dvec3 direction = user.vector_from_cells(line.direction);
        images.depth[i] =
            static_cast<float>(surface.t * (space == Space::cells ? 1 : glm::length(direction)));
        images.z[i] = static_cast<float>(surface.t * glm::dot(direction, axis));
        images.normal[i] = user.normal_from_cells(normals == Normals::smooth
                                                      ? smooth_normal(host.tree, surface.cell, surface.normal)
                                                      : glm::dvec3(surface.normal));
        images.label[i] = scene.host().attributes.label(surface.voxel);
        images.albedo[i] = palette.colour(host.attributes[surface.voxel]);
        images.cell[i] = surface.cell;
    });
    return images;
}

Ray pixel_ray(const RenderSettings& settings, glm::ivec2 pixel) {
    return clip(prepared(settings.cutaway),
                camera_rays(settings.camera, settings.size).through(glm::vec2(pixel) + 0.5F));
}

}  // namespace voxstage
