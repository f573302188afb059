#pragma once

#include <cmath>

#include <glm/vec3.hpp>

#include "svo/util/host_device.hpp"

namespace voxstage {

SVO_HOST_DEVICE float srgb_to_linear(float encoded) {
    return encoded <= 0.04045F ? encoded / 12.92F : powf((encoded + 0.055F) / 1.055F, 2.4F);
}

SVO_HOST_DEVICE float linear_to_srgb(float linear) {
    return linear <= 0.0031308F ? linear * 12.92F : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
}

SVO_HOST_DEVICE glm::vec3 srgb_to_linear(glm::vec3 encoded) {
    return {srgb_to_linear(encoded.r), srgb_to_linear(encoded.g), srgb_to_linear(encoded.b)};
}

SVO_HOST_DEVICE glm::vec3 linear_to_srgb(glm::vec3 linear) {
    return {linear_to_srgb(linear.r), linear_to_srgb(linear.g), linear_to_srgb(linear.b)};
}

SVO_HOST_DEVICE float luminance(glm::vec3 linear) {
    return 0.2126F * linear.r + 0.7152F * linear.g + 0.0722F * linear.b;
}

/// The brightest channel.
SVO_HOST_DEVICE float peak(glm::vec3 colour) {
    const float red_or_green = colour.r > colour.g ? colour.r : colour.g;
    return red_or_green > colour.b ? red_or_green : colour.b;
}

}  // namespace voxstage
