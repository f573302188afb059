#pragma once

#include <array>
#include <string_view>

#include "svo/scene/scene_data.hpp"
#include "voxstage/settings.hpp"

namespace voxstage {

enum class NamedLook : std::uint8_t { plain, day, studio, golden_hour, night, clay, file };

struct LookInfo {
    std::string_view name;
    std::string_view summary;
};

inline constexpr std::array<LookInfo, 7> kLooks{{
    {"plain", "the defaults"},
    {"day", "a clear noon, with haze in the distance"},
    {"studio", "soft light, and a shadow on a pale backdrop"},
    {"golden-hour", "a low, warm sun and long shadows"},
    {"night", "moonlight, and the scene's own lamps"},
    {"clay", "one matte material, to judge the form"},
    {"file", "the render settings of a .vox file"},
}};

/// Sets all but the camera, the size, the cutaway, an environment and how samples are taken. The sun goes by
/// `render.camera`, so that any view is lit well. Throws UsageError if the scene has no look of its own to
/// give.
void apply_look(NamedLook look, const SceneData& scene, RenderSettings& render, DevelopSettings& develop);

}  // namespace voxstage
