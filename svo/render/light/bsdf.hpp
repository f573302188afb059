#pragma once

#include "svo/render/light/sampling.hpp"
#include "svo/scene/colour.hpp"
#include "svo/tree/attribute.hpp"

// How surfaces scatter light. Directions are in the surface's own basis, with +Z on the viewer's side.
namespace voxstage {

/// The share of light that a smooth boundary reflects. `eta` is the far side's index over the near side's.
SVO_HOST_DEVICE float fresnel(float cos_in, float eta) {
    const float cos_out_squared = 1 - (1 - cos_in * cos_in) / (eta * eta);
    if (cos_out_squared <= 0) return 1;
    const float cos_out = sqrtf(cos_out_squared);
    return (square((cos_in - eta * cos_out) / (cos_in + eta * cos_out)) +
            square((eta * cos_in - cos_out) / (eta * cos_in + cos_out))) /
           2;
}

/// The shares of light that take each way from a surface. For a white one they add up to 1.
struct Lobes {
    glm::vec3 diffuse{0};
    glm::vec3 glossy{0};
    float transmitted = 0;
};

SVO_HOST_DEVICE Lobes lobes_of(glm::vec3 colour, const Material& material, float cos_view, float eta) {
    if (material.kind == MaterialKind::diffuse) return {.diffuse = colour};
    const glm::vec3 diffuse = colour * (1 - material.weight);
    if (material.kind == MaterialKind::metal) {
        const float schlick = square(square(1 - cos_view)) * (1 - cos_view);
        return {diffuse, glm::mix(colour, glm::vec3(1), schlick) * material.weight};
    }
    const float reflected = fresnel(cos_view, eta);
    return {diffuse, glm::vec3(material.weight * reflected), material.weight * (1 - reflected)};
}

/// Light that goes straight through glass is not reflected on its way out, which would trap it.
SVO_HOST_DEVICE float straight_eta(float eta) {
    return glm::max(eta, 1.0F);
}

/// GGX microfacets. What they would reflect into the surface is folded back out of it, in place of being
/// masked. The lobe then equals its own density, so a rough metal loses no light and no sample is wasted.
struct Microfacets {
    float alpha;

    /// Even a mirror keeps a finite density, so that it needs no case of its own.
    SVO_HOST_DEVICE static Microfacets of(float roughness) { return {glm::max(square(roughness), 0.001F)}; }

    /// A facet's normal, by how much of it `view` sees (Dupuy and Benyoub 2023).
    SVO_HOST_DEVICE glm::vec3 visible_normal(glm::vec3 view, glm::vec2 random) const {
        const glm::vec3 stretch(alpha, alpha, 1);
        const glm::vec3 stretched = glm::normalize(view * stretch);
        glm::vec3 normal = (cap_direction(1 + stretched.z, random) + stretched) * stretch;
        normal.z = glm::max(normal.z, 1e-7F);
        return glm::normalize(normal);
    }

    SVO_HOST_DEVICE glm::vec3 reflect(glm::vec3 view, glm::vec2 random) const {
        const glm::vec3 out = glm::reflect(-view, visible_normal(view, random));
        return {out.x, out.y, fabsf(out.z)};
    }

    /// The density of reflect(), for `out` above the surface.
    SVO_HOST_DEVICE float pdf(glm::vec3 view, glm::vec3 out) const {
        const float facets = density(view + out) + density(view + glm::vec3(out.x, out.y, -out.z));
        return facets / (2 * (view.z + sqrtf(glm::mix(square(view.z), 1.0F, square(alpha)))));
    }

    /// Refracts at a random facet, or else as a smooth surface does, which must let `view` through.
    SVO_HOST_DEVICE glm::vec3 refract(glm::vec3 view, float eta, glm::vec2 random) const {
        const glm::vec3 normal = visible_normal(view, random);
        const float cos_in = glm::dot(view, normal);
        const float cos_out_squared = 1 - (1 - cos_in * cos_in) / (eta * eta);
        const glm::vec3 out = (normal * cos_in - view) / eta - normal * safe_sqrt(cos_out_squared);
        if (cos_out_squared > 0 && out.z < 0) return out;
        return {-view.x / eta, -view.y / eta, -safe_sqrt(1 - (1 - view.z * view.z) / (eta * eta))};
    }

private:
    /// The density of facets along `half`, which may have any length.
    SVO_HOST_DEVICE float density(glm::vec3 half) const {
        if (half.z <= 0) return 0;
        const float across = half.x * half.x + half.y * half.y;
        const float along = half.z * half.z;
        return square(alpha * (across + along) / (across + along * alpha * alpha)) / kPi;
    }
};

}  // namespace voxstage
