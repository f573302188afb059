#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "svo/tree/scene.hpp"
#include "svo/util/progress.hpp"

namespace voxstage {

enum class UpAxis { y, z };

struct LoadOptions {
    int resolution = 1024;             // Meshes, points and built-ins: cells on the longest side.
    std::optional<double> voxel_size;  // In the source's units. Replaces `resolution`.
    std::optional<UpAxis> up;          // By default, the format's custom.
    bool solid = false;                // Meshes: fill the inside.
    std::string grid;                  // .vdb: a name or an index; by default the first grid.
    double threshold = 0;              // .vdb fog volumes: the density that a voxel must exceed.
};

/// Loads a file, by its extension, or `builtin:NAME`. An Error's message starts with `source`.
Scene load_scene(const std::string& source, const LoadOptions& options, Progress& progress);

/// Writes the format that the extension names. On any failure `path` is left as it was.
void save_scene(const Scene& scene, const std::filesystem::path& path, Progress& progress);

}  // namespace voxstage
