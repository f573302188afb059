#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/viewer/input/navigator.hpp"
#include "svo/render/settings.hpp"

namespace voxstage::viewer {

struct SavedView {
    std::string name;
    Camera camera;

    friend bool operator==(const SavedView&, const SavedView&) = default;
};

/// How the picture looked when the window was last closed.
struct Look {
    std::optional<glm::ivec2> window_size{};
    Shading shading = Shading::lit;
    Lighting lighting{};  // Its environment is not kept.
    float exposure = 0;
    ToneMap tone_map = ToneMap::neutral;
    bool denoise = false;

    friend bool operator==(const Look&, const Look&) = default;
};

/// What the viewer remembers from one run to the next.
struct Preferences {
    static constexpr float kSmallestScale = 0.5F;
    static constexpr float kLargestScale = 3;

    Look look{};
    std::vector<std::string> panels{};  // Those that are open.
    Navigation navigation = Navigation::fly;
    float interface_scale = 1;  // On top of the monitor's.
    bool vsync = true;
    bool reload_on_change = true;
    std::vector<std::string> recent{};                      // The latest first.
    std::map<std::string, std::vector<SavedView>> views{};  // By scene.

    friend bool operator==(const Preferences&, const Preferences&) = default;
};

/// voxstage/viewer.json in the user's config folder; empty if the user has none.
std::filesystem::path preferences_path();

/// A file that is not there gives the defaults. Throws Error, naming the file, if it cannot be understood.
Preferences read_preferences(const std::filesystem::path& path);
void write_preferences(const std::filesystem::path& path, const Preferences& preferences);

/// The user's settings file, which other windows may share. One that cannot be understood is left alone.
class SettingsFile {
public:
    SettingsFile(std::filesystem::path path, bool read_only);

    /// As read, or as last given to save().
    const Preferences& saved() const { return saved_; }
    /// Why the file is not used, if it is not.
    const std::string& complaint() const { return complaint_; }

    /// Keeps the views that other windows have saved meanwhile. Throws Error.
    void save(const Preferences& preferences);

private:
    std::filesystem::path path_;
    bool read_only_;
    Preferences saved_;
    std::string complaint_;
};

}  // namespace voxstage::viewer
