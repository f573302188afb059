#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "voxstage/voxel.hpp"

namespace voxstage {

enum class UpAxis : std::uint8_t { y, z };

/// Gives a material to an entry of a .vox palette, from 1 to 255, or to all voxels of one colour.
struct MaterialChoice {
    std::variant<int, Attribute> entry;  // The Attribute's own material does not count.
    Material material{};

    friend bool operator==(const MaterialChoice&, const MaterialChoice&) = default;
};

/// How a file or a mesh becomes cells. Messages name these by their flags, such as --voxel-size.
struct LoadOptions {
    int resolution = 1024;               // Meshes, points and built-ins: cells on the longest side.
    std::optional<double> voxel_size{};  // In the source's units. Replaces `resolution`.
    std::optional<UpAxis> up{};          // By default the format's custom, and Z for a mesh in memory.
    bool solid = false;                  // Meshes: fill the inside.
    std::string grid{};                  // .vdb: a name or an index; by default the first grid.
    double threshold = 0;                // .npy and .vdb fog: the value that a voxel must exceed.

    /// The bytes that the finished scene may take on the GPU. Meshes, points and built-ins check it first.
    std::optional<std::uint64_t> gpu_memory{};

    /// A source that has no use for `resolution` warns if it is not the default, or if this is set.
    bool resolution_was_given = false;

    /// Animated files: the frame to show, in the box around all frames. Without `animate`, it alone is kept.
    std::optional<int> scene_frame{};
    /// Keeps every frame. Otherwise a .vox gives its first, in a box of its own, and a .svo all that it has.
    bool animate = false;

    /// Minecraft: the cells along a block, 1, 4 or 16. By default 16 for a world or with a pack, otherwise 1.
    std::optional<int> block_cells{};
    std::vector<std::filesystem::path> resource_packs{};  // Zips, jars or folders. Later ones win.
    std::optional<std::array<int, 4>> area{};     // X0, Z0, X1, Z1 in the game's blocks, ends included.
    std::optional<std::array<int, 2>> heights{};  // Y0, Y1, likewise.
    std::string dimension{};  // "overworld", "nether", "end" or a mod's. By default the player's.

    std::vector<MaterialChoice> materials{};  // Later ones win.
};

}  // namespace voxstage
