#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace voxstage::viewer {

/// What the file dialog offers for a path that is being typed.
struct FolderListing {
    struct Entry {
        std::string name;
        bool is_folder = false;
        std::uintmax_t bytes = 0;
    };

    std::string typed;
    std::filesystem::path folder;
    std::vector<Entry> entries;  // Folders first, then by name.
    std::string error;
};

/// In any letter case.
bool has_extension(const std::filesystem::path& file, std::string_view extension);

/// Whether the name is that of an image of the sky, and not of a scene.
bool is_environment(const std::filesystem::path& file);
bool is_resource_pack(const std::filesystem::path& path);

/// For a world, that is its folder, however it was named.
std::filesystem::path scene_path(const std::filesystem::path& source);
inline std::string scene_name(const std::filesystem::path& source) {
    return scene_path(source).filename().string();
}

/// The folders and the readable files that begin, in any letter case, with what follows the last slash.
FolderListing list_folder(const std::string& typed);

}  // namespace voxstage::viewer
