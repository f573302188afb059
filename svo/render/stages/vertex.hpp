#pragma once

#include "svo/render/camera/cutaway.hpp"
#include "svo/render/job.hpp"
#include "svo/scene/prefilter.hpp"
#include "svo/trace/surface.hpp"

namespace voxstage {

/// What a ray came to: a voxel, a whole node, the cutaway's section, the ground, or the air beyond glass.
struct Vertex {
    Surface<float> surface;
    glm::vec3 point;   // Just off the surface, on the ray's side.
    glm::vec3 normal;  // Unit length, towards that side.
    glm::vec3 colour;
    Material material;
};

/// A distance in cells that is well beyond the walk's precision, and too small to see.
SVO_HOST_DEVICE float clearance(const OctreeView& tree) {
    return 0x1p-10F + static_cast<float>(1 << tree.depth) * 0x1p-19F;
}

/// A ray whose direction has less Z than this would meet the ground beyond a float's reach.
inline constexpr float kLevel = 1e-6F;

/// The ground lies under all voxels, so this is asked only of rays that miss them. From below it is unseen.
SVO_HOST_DEVICE bool meets_ground(const SampleJob& job, const Ray& ray) {
    if (!job.ground.enabled) return false;
    if (ray.origin.z > 0) return ray.direction.z < -kLevel;
    // An orthographic camera's rays start on a plane, which may dip into the ground that it looks at.
    return job.camera.orthographic && ray.direction == job.camera.forward && ray.direction.z < kLevel;
}

/// For a ray that starts in the ground, it is behind the origin or, if the ray is level, above it.
SVO_HOST_DEVICE Vertex ground_vertex(const SampleJob& job, const Ray& ray) {
    const float t = ray.direction.z < -kLevel ? -ray.origin.z / ray.direction.z : 0;
    const glm::vec3 point(glm::vec2(ray.origin + ray.direction * t), clearance(job.scene.tree));
    return {{t, glm::ivec3(0), 1, glm::ivec3(0), kNoVoxel}, point, {0, 0, 1}, job.ground.colour, {}};
}

SVO_HOST_DEVICE Vertex vertex_on(const SampleJob& job, const Ray& ray, const Surface<float>& surface,
                                 Attribute attribute) {
    Vertex vertex{surface, spawn_point(job.scene.tree, ray, surface), surface.normal,
                  job.palette.colour(attribute), job.palette.material(attribute)};
    if (surface.normal != glm::ivec3(0)) return vertex;

    // The ray began inside the voxel: at the cutaway, or at an eye that is buried.
    const bool on_section = ray.t_min > 0;
    vertex.normal = on_section ? job.cutaway.normal : -ray.direction;
    if (on_section)
        vertex.point += vertex.normal * (clearance(job.scene.tree) - height_above(job.cutaway, vertex.point));
    return vertex;
}

/// The attribute of the voxel or the whole node that a camera ray stopped at.
SVO_HOST_DEVICE Attribute seen_attribute(const SampleJob& job, const Surface<float>& surface) {
    if (surface.width == 1) return job.scene.attributes[surface.voxel];
    if (surface.width != kLeafWidth) return job.blended[surface.voxel - job.first_blended];
    return blend_leaf(Cursor(job.scene.tree, surface.voxel, kLeafWidth), job.scene.attributes);
}

/// The vertex that a camera ray sees. The ray must have a hit, perhaps of Query::coarse, or meet the ground.
SVO_HOST_DEVICE Vertex seen_vertex(const SampleJob& job, const Ray& ray, const WalkHit& hit) {
    if (!hit.found()) return ground_vertex(job, ray);
    const Surface<float> surface = find_surface(job.scene, ray, hit);
    return vertex_on(job, ray, surface, seen_attribute(job, surface));
}

/// The same, and for most hits far quicker, given find_entry().
SVO_HOST_DEVICE Vertex seen_vertex(const SampleJob& job, const Ray& ray, const WalkHit& hit,
                                   const Entry& entry) {
    if (!hit.found() || (entry.normal.x | entry.normal.y | entry.normal.z) == 0)
        return seen_vertex(job, ray, hit);
    const HitCube cube = HitCube::of(hit);
    const Surface<float> surface{entry.t, cube.cell, cube.width, entry.normal, hit.voxel};
    const Attribute attribute = seen_attribute(job, surface);
    return {surface, entry.point, entry.normal, job.palette.colour(attribute),
            job.palette.material(attribute)};
}

/// The cosine at which `ray` sees the surface, kept above 0 so that callers may divide by it.
SVO_HOST_DEVICE float view_cosine(const Ray& ray, glm::vec3 normal) {
    return glm::clamp(-glm::dot(ray.direction, normal), 1e-4F, 1.0F);
}

/// What lies between the camera and a vertex.
struct Veil {
    float lets_through = 1;
    glm::vec3 light{0};
    bool is_caught = false;  // The vertex is on a ground that shows only its shadows.
};

/// How much of a face's colour is left at the vertex, between the dark rims of its voxel.
SVO_HOST_DEVICE float between_edges(const SampleJob& job, const Vertex& vertex) {
    constexpr float kThinnest = 0.03F;
    if (vertex.surface.voxel == kNoVoxel || vertex.surface.width != 1) return 1;
    const float pixel = job.camera.pixel_width * (job.camera.orthographic ? 1 : vertex.surface.t);
    const glm::vec3 off_middle =
        glm::abs(vertex.point - glm::vec3(vertex.surface.cell) - 0.5F) - glm::abs(vertex.normal);
    if (peak(off_middle) < 0.5F - glm::max(pixel / 2, +kThinnest)) return 1;
    // Voxels of only a few pixels would be all rim.
    return 1 - job.edges * glm::clamp(2 - 5 * pixel, 0.0F, 1.0F);
}

/// Finishes the vertex that a camera ray sees, and tells the denoiser of it.
SVO_HOST_DEVICE Veil show_vertex(const SampleJob& job, const FilmPixel& pixel, const Ray& ray,
                                 Vertex& vertex) {
    constexpr float kMirrorMark = -0x1p-12F;
    if (job.caught_scale > 0 && vertex.surface.voxel == kNoVoxel &&
        vertex.material.kind == MaterialKind::diffuse) {
        vertex.colour = glm::vec3(1);
        pixel.add_guides(glm::vec3(0), vertex.normal, vertex.surface.t);
        return {.is_caught = true};
    }
    if (job.edges > 0) vertex.colour *= between_edges(job, vertex);
    Veil veil;
    if (job.haze.per_cell > 0) {
        veil.lets_through = expf(-job.haze.per_cell * glm::max(vertex.surface.t - job.depth_range.x, 0.0F));
        veil.light =
            (job.haze.has_colour ? job.haze.colour : job.sky.haze(ray.direction)) * (1 - veil.lets_through);
    }
    // Glass shows what is behind it more than its own colour.
    const float clear = vertex.material.kind == MaterialKind::glass ? vertex.material.weight : 0;
    const glm::vec3 glow = vertex.colour * (vertex.material.emission * job.emission_strength);
    pixel.add_guides(
        (glm::mix(vertex.colour, glm::vec3(0.5F), clear) + glow) * veil.lets_through + veil.light,
        vertex.normal, vertex.surface.t, vertex.material.kind != MaterialKind::diffuse ? +kMirrorMark : 0);
    return veil;
}

/// The light of a camera ray that meets nothing, which is also all that the denoiser need know of it.
SVO_HOST_DEVICE glm::vec3 see_background(const SampleJob& job, const FilmPixel& pixel, const Ray& ray) {
    glm::vec3 light = job.transparent_background ? glm::vec3(0) : job.sky.backdrop(ray.direction);
    if (job.haze.over_sky > 0)
        light =
            glm::mix(job.haze.colour, light, expf(-job.haze.over_sky / glm::max(ray.direction.z, +kLevel)));
    pixel.add_guides(light, glm::vec3(0), 0);
    return light;
}

/// Ends a sample that met a surface.
SVO_HOST_DEVICE void add_surface_light(const SampleJob& job, std::uint32_t film_index, glm::vec3 light,
                                       bool is_caught) {
    if (is_caught) return job.film_at(film_index).add_caught(luminance(light) * job.caught_scale);
    job.film_at(film_index).add_light({light, 1});
}

SVO_HOST_DEVICE bool meets_glass(const SampleJob& job, const WalkHit& hit) {
    return hit.found() && job.palette.is_glass(job.scene.attributes[hit.voxel]);
}

}  // namespace voxstage
