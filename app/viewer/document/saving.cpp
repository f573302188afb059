#include "app/viewer/document/saving.hpp"

#include <algorithm>

#include "app/viewer/document/folder_listing.hpp"
#include "svo/io/scene_io.hpp"
#include "svo/util/error.hpp"

namespace voxstage::viewer {

std::filesystem::path suggested_path(const Document& document) {
    const std::filesystem::path key = document.key();
    if (key.is_absolute()) return key.parent_path() / (key.stem().string() + ".svo");
    std::error_code ignored;
    return std::filesystem::current_path(ignored) /
           (document.source.substr(document.source.find(':') + 1) + ".svo");
}

std::filesystem::path path_to_save(std::filesystem::path typed, const Document& document) {
    if (!typed.has_extension()) typed += ".svo";
    require_writable(typed);
    const bool loses_frames =
        document.has_more_frames || (document.is_animated() && !has_extension(typed, ".svo"));
    if (std::error_code absent; loses_frames && std::filesystem::equivalent(typed, document.source, absent))
        throw wrong_call("{} would lose all frames but one: choose another name", document.name());
    return typed;
}

bool can_hold(const std::filesystem::path& path, const Scene& scene) {
    return has_extension(path, ".svo") || (scene.frame_count() == 1 && !has_extension(path, ".ply"));
}

void move_to_file(Document& document, const std::filesystem::path& path, Preferences& preferences) {
    std::vector<SavedView> views = document.views(preferences);
    views.erase(views.begin(), views.begin() + std::ssize(document.scene->cameras()));

    document.source = path.string();
    document.options = {.gpu_memory = document.options.gpu_memory};
    document.watch = FileWatch(path);
    document.source_from_file_cells = document.scene->source_from_cells();
    document.file_lacks_source_space = !has_extension(path, ".svo");
    document.has_more_frames = false;

    for (const SavedView& view : views) {
        std::vector<SavedView>& own = preferences.views[document.key()];
        std::erase_if(own, [&](const SavedView& old) { return old.name == view.name; });
        own.push_back(view);
    }
}

}  // namespace voxstage::viewer
