#pragma once

#include <string>

#include <fmt/format.h>

#include "svo/io/scene_io.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {

/// Writes files into a folder, loads them, and keeps the warnings.
struct Loader : Progress {
    TempFolder folder;
    LoadOptions options;
    std::string warnings;

    Loader() {
        options.resolution = 8;
        options.up = UpAxis::z;
    }
    void warn(std::string_view message) override { warnings.append(message).append("\n"); }

    SceneData load(std::string_view name, std::string_view bytes) {
        return load_scene(folder.write(name, bytes), options, *this);
    }
};

/// As "rrggbb", or "empty".
inline std::string colour_at(const SceneData& scene, glm::ivec3 cell) {
    const std::uint32_t voxel = find_voxel(scene.tree.view(), cell);
    if (voxel == kNoVoxel) return "empty";
    const Attribute attribute = scene.attributes.view()[voxel];
    return fmt::format("{:02x}{:02x}{:02x}", attribute.r, attribute.g, attribute.b);
}

/// The corners of an 8x8 sheet: upper left, upper right, lower left, lower right.
inline std::string corner_colours(const SceneData& scene) {
    return fmt::format("{} {} {} {}", colour_at(scene, {0, 7, 0}), colour_at(scene, {7, 7, 0}),
                       colour_at(scene, {0, 0, 0}), colour_at(scene, {7, 0, 0}));
}

inline const Material& look_at(const SceneData& scene, glm::ivec3 cell) {
    const std::uint32_t voxel = find_voxel(scene.tree.view(), cell);
    REQUIRE(voxel != kNoVoxel);
    return scene.materials.at(scene.attributes.view()[voxel].material);
}

/// A unit square of the material "paint".
inline const std::string kObjQuad =
    "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl paint\nf 1/1 2/2 3/3 4/4\n";

/// A 2x2 TGA image: red and green over blue and a white that is transparent.
inline constexpr std::string_view kImage{
    "\0\0\2\0\0\0\0\0\0\0\0\0\2\0\2\0\x20\x28"
    "\0\0\xFF\xFF\0\xFF\0\xFF\xFF\0\0\xFF\xFF\xFF\xFF\0",
    34};

}  // namespace voxstage::test
