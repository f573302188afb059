#pragma once

#include <array>
#include <string_view>

#include <glm/vec4.hpp>

#include "svo/render/camera/camera.hpp"
#include "voxstage/image.hpp"
#include "voxstage/settings.hpp"

namespace voxstage {

struct ShadingInfo {
    Shading shading;
    std::string_view name;
    int samples;  // How many a finished picture takes by default.
    std::string_view summary;
};

inline constexpr std::array<ShadingInfo, 8> kShadings{{
    {Shading::flat, "flat", 1, "the voxels' own colours"},
    {Shading::lit, "lit", 16, "sun shadows, ambient occlusion, sky and emission"},
    {Shading::path, "path", 64, "path tracing, with metal, glass and lamps"},
    {Shading::normal, "normal", 1, "the direction of each face"},
    {Shading::depth, "depth", 1, "near is bright, far is dark"},
    {Shading::steps, "steps", 1, "how many steps each ray took"},
    {Shading::warp, "warp", 1, "the efficiency of the warps that carried each ray"},
    {Shading::pass, "pass", 1, "the trace pass that each ray ended in"},
}};

constexpr const ShadingInfo& info(Shading shading) {
    return kShadings[static_cast<int>(shading)];
}

/// Whether the film holds light, to which exposure, tone mapping and the denoiser apply.
constexpr bool shows_light(Shading shading) {
    return shading == Shading::lit || shading == Shading::path;
}

constexpr bool is_heat_map(Shading shading) {
    return shading == Shading::steps || shading == Shading::warp || shading == Shading::pass;
}

/// Throws UsageError if a setting is out of range.
void check(const RenderSettings& settings);
void check(const DevelopSettings& settings);

struct ToneMapInfo {
    ToneMap tone_map;
    std::string_view name;
    std::string_view summary;
};

inline constexpr std::array<ToneMapInfo, 3> kToneMaps{{
    {ToneMap::neutral, "neutral", "keeps the palette's colours and rolls off the highlights"},
    {ToneMap::filmic, "filmic", "more contrast, like a photograph"},
    {ToneMap::linear, "linear", "clips at white"},
}};

constexpr const ToneMapInfo& info(ToneMap tone_map) {
    return kToneMaps[static_cast<int>(tone_map)];
}

}  // namespace voxstage
