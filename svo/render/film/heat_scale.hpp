#pragma once

#include <algorithm>
#include <string_view>

#include <glm/common.hpp>

#include "svo/render/settings.hpp"

namespace voxstage {

/// A heat map's legend. Values run linearly from `cold` to `hot`, and hot is always the costly end.
struct HeatScale {
    float cold = 0;
    float hot = 1;
    std::string_view unit;
};

constexpr HeatScale heat_scale(Shading shading, const DevelopSettings& settings) {
    if (shading == Shading::warp) return {100, 0, "% of lanes active"};
    if (shading == Shading::pass) return {0, static_cast<float>(std::max(settings.last_pass, 1)), "pass"};
    return {0, static_cast<float>(std::max(settings.most_steps, 1)), "steps"};
}

/// The sRGB colour, each channel 0 to 1, from cold (0) to hot (1): indigo through red to pale yellow. It
/// grows lighter all the way, so it reads in grey and to colour-blind eyes.
SVO_HOST_DEVICE glm::vec3 heat_colour(float heat) {
    const auto ramp = [&](float quarter) { return glm::clamp(4 * heat - quarter, 0.0F, 1.0F); };
    glm::vec3 colour(0.07F, 0.06F, 0.27F);
    colour = glm::mix(colour, glm::vec3(0.40F, 0.11F, 0.52F), ramp(0));
    colour = glm::mix(colour, glm::vec3(0.78F, 0.23F, 0.38F), ramp(1));
    colour = glm::mix(colour, glm::vec3(0.98F, 0.56F, 0.12F), ramp(2));
    return glm::mix(colour, glm::vec3(0.99F, 0.98F, 0.65F), ramp(3));
}

}  // namespace voxstage
