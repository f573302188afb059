#include "app/viewer/settings_file.hpp"

#include <algorithm>

#include "svo/util/error.hpp"

namespace voxstage::viewer {

SettingsFile::SettingsFile(std::filesystem::path path, bool read_only)
    : path_(std::move(path)), read_only_(read_only || path_.empty()) {
    try {
        saved_ = read_preferences(path_);
    } catch (const Error& error) {
        complaint_ = fmt::format("the settings are neither used nor saved: {}", error.what());
        read_only_ = true;
    }
}

void SettingsFile::save(const Preferences& preferences) {
    Preferences before = std::exchange(saved_, preferences);
    if (read_only_) return;
    Preferences merged = preferences;
    merged.views = read_preferences(path_).views;
    const auto lacks = [](const std::vector<SavedView>& views, const SavedView& view) {
        return std::ranges::find(views, view) == views.end();
    };
    for (const auto& [scene, ours] : preferences.views) {
        std::vector<SavedView>& all = merged.views[scene];
        const std::vector<SavedView>& known = before.views[scene];
        for (const SavedView& view : known) {
            if (lacks(ours, view)) std::erase(all, view);
        }
        for (const SavedView& view : ours) {
            if (lacks(all, view)) all.push_back(view);
        }
    }
    write_preferences(path_, merged);
}

}  // namespace voxstage::viewer
