#include "app/viewer/document/folder_listing.hpp"

#include <algorithm>

#include "svo/io/core/text.hpp"
#include "svo/io/scene_io.hpp"

namespace voxstage::viewer {

bool has_extension(const std::filesystem::path& file, std::string_view extension) {
    return lower_case(file.extension().string()) == extension;
}

bool is_environment(const std::filesystem::path& file) {
    return has_extension(file, ".hdr") || has_extension(file, ".exr");
}

bool is_resource_pack(const std::filesystem::path& path) {
    std::error_code ignored;
    return has_extension(path, ".zip") || has_extension(path, ".jar") ||
           exists(path / "pack.mcmeta", ignored);
}

std::filesystem::path scene_path(const std::filesystem::path& source) {
    const bool is_in_folder = !source.has_filename() || source.filename() == "level.dat";
    return is_in_folder && source.has_parent_path() ? source.parent_path() : source;
}

FolderListing list_folder(const std::string& typed) {
    namespace fs = std::filesystem;
    const fs::path path = typed;
    FolderListing listing{typed, path.has_parent_path() ? path.parent_path() : ".", {}, {}};
    const std::string start = lower_case(path.filename().string());

    std::error_code error;
    for (fs::directory_iterator it(listing.folder, error); !error && it != fs::directory_iterator();
         it.increment(error)) {
        const std::string name = it->path().filename().string();
        if (!lower_case(name).starts_with(start) || (start.empty() && name.starts_with('.'))) continue;
        std::error_code unreadable;
        if (it->is_directory(unreadable)) {
            listing.entries.push_back({name, true});
        } else if (find_format(name) != nullptr || is_environment(name) || is_resource_pack(name)) {
            const std::uintmax_t bytes = it->file_size(unreadable);
            if (!unreadable) listing.entries.push_back({name, false, bytes});
        }
    }
    if (error) listing.error = error.message();
    std::ranges::sort(listing.entries, {},
                      [](const auto& entry) { return std::pair(!entry.is_folder, lower_case(entry.name)); });
    return listing;
}

}  // namespace voxstage::viewer
