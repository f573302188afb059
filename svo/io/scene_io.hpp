#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "svo/tree/scene.hpp"
#include "svo/util/progress.hpp"

namespace voxstage {

class OutputFile;

enum class UpAxis { y, z };

struct LoadOptions {
    int resolution = 1024;             // Meshes, points and built-ins: cells on the longest side.
    std::optional<double> voxel_size;  // In the source's units. Replaces `resolution`.
    std::optional<UpAxis> up;          // By default, the format's custom.
    bool solid = false;                // Meshes: fill the inside.
    std::string grid;                  // .vdb: a name or an index; by default the first grid.
    double threshold = 0;              // .npy and .vdb fog: the value that a voxel must exceed.

    /// The bytes that the finished scene may take on the GPU. Meshes, points and built-ins check before they
    /// build.
    std::optional<std::uint64_t> gpu_memory;
};

struct Format {
    std::string_view extension;  // In lower case, with its dot.
    std::string_view name;
    UpAxis up;
    /// `options.up` is always set. Errors need not name the file.
    Scene (*read)(const std::filesystem::path& path, const LoadOptions& options, Progress& progress);
    /// Null if the format is only read. The caller commits the file.
    void (*write)(const Scene& scene, OutputFile& file, Progress& progress) = nullptr;
};

std::span<const Format> formats();

/// The format that the extension of `path` names, in any letter case, or null.
const Format* find_format(const std::filesystem::path& path);

/// Lists for messages and help, such as ".svo .vox .txt".
std::string readable_extensions();
std::string writable_extensions();

/// Throws UsageError unless save_scene() knows the extension, so that a caller can ask before a long load.
void require_writable(const std::filesystem::path& path);

/// Loads a file, by its extension, or `builtin:NAME`. An Error's message starts with `source`.
Scene load_scene(const std::string& source, const LoadOptions& options, Progress& progress);

/// Writes the format that the extension names. On any failure `path` is left as it was.
void save_scene(const Scene& scene, const std::filesystem::path& path, Progress& progress);

}  // namespace voxstage
