#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "svo/scene/scene_data.hpp"
#include "voxstage/load_options.hpp"
#include "voxstage/progress.hpp"
#include "voxstage/ray.hpp"

namespace voxstage {

class OutputFile;

/// The LoadOptions that only some formats have a use for.
struct OptionUse {
    bool resolution = false;
    bool voxel_size = false;
    bool up = true;
    bool solid = false;
    bool grid = false;
    bool threshold = false;
    bool blocks = false;
    bool dimension = false;
    bool palette = false;
};

struct Format {
    std::string_view extension;  // In lower case, with its dot.
    UpAxis up;
    /// `options.up` is always set. Errors need not name the file.
    SceneData (*read)(const std::filesystem::path& path, const LoadOptions& options, Progress& progress);
    /// Null if the format is only read. The caller commits the file.
    void (*write)(const SceneData& scene, OutputFile& file, Progress& progress) = nullptr;
    OptionUse uses{};
    /// Null if the format can only hold cells.
    decltype(write) write_in_source_space = nullptr;
};

/// The format that the extension of `path` names, in any letter case, or null. A level.dat is a world.
const Format* find_format(const std::filesystem::path& path);

/// Lists for messages and help, such as ".svo .vox .txt".
std::string readable_extensions();
std::string writable_extensions();

/// Throws UsageError unless save_scene() knows the extension, so that a caller can ask before a long load.
void require_writable(const std::filesystem::path& path);

/// Loads a file, by its extension, or `builtin:NAME`. An Error's message starts with `source`.
/// Options that it has no use for get only a warning, since one set of them may serve many files.
SceneData load_scene(const std::string& source, const LoadOptions& options, Progress& progress);

/// Writes the format that the extension names. On any failure `path` is left as it was.
void save_scene(const SceneData& scene, const std::filesystem::path& path, Progress& progress,
                Space space = Space::cells);

}  // namespace voxstage
