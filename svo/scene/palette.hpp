#pragma once

#include <span>

#include "svo/scene/colour.hpp"
#include "svo/tree/attribute.hpp"

namespace voxstage {

/// The linear value of each of the 256 sRGB codes.
std::span<const float> srgb_table();

/// Turns attributes into what the shading needs.
struct Palette {
    const float* linear = nullptr;  // srgb_table(), where the stages can read it.
    const Material* materials = nullptr;

    SVO_HOST_DEVICE glm::vec3 colour(Attribute attribute) const {
        return {linear[attribute.r], linear[attribute.g], linear[attribute.b]};
    }

    SVO_HOST_DEVICE const Material& material(Attribute attribute) const {
        return materials[attribute.material];
    }

    SVO_HOST_DEVICE bool is_glass(Attribute attribute) const {
        return material(attribute).kind == MaterialKind::glass;
    }

    SVO_HOST_DEVICE glm::vec3 emission(Attribute attribute) const {
        return colour(attribute) * material(attribute).emission;
    }

    /// What is left of light after `distance` cells of this glass (Beer's law).
    SVO_HOST_DEVICE glm::vec3 tint(Attribute attribute, float distance) const {
        const glm::vec3 base = colour(attribute);
        const float depth = material(attribute).density * distance;
        return {powf(base.r, depth), powf(base.g, depth), powf(base.b, depth)};
    }
};

}  // namespace voxstage
