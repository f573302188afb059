#include "app/viewer/settings/preferences.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include <nlohmann/json.hpp>

#include "app/common/utf8.hpp"
#include "svo/util/error.hpp"
#include "svo/util/output_file.hpp"

namespace voxstage::viewer {
namespace {

using Json = nlohmann::json;

constexpr int kVersion = 1;

/// Marks a path that is not UTF-8, and so is escaped. Any other starts with "/" or "builtin:".
constexpr std::string_view kEscapedPath = "bytes:";

std::string write_path(const std::string& path) {
    return as_utf8(path) == path ? path : std::string(kEscapedPath) + escape_bytes(path);
}

std::string read_path(const std::string& text) {
    return text.starts_with(kEscapedPath) ? unescape_bytes(text.substr(kEscapedPath.size())) : text;
}

template <int kCount, class T>
Json list(glm::vec<kCount, T> vector) {
    return std::vector<T>(&vector[0], &vector[0] + kCount);
}

// Each reader leaves `to` as it is if the member is missing, so that later versions can add members.

template <class T>
void read(const Json& object, const char* key, T& to) {
    if (object.contains(key)) object[key].get_to(to);
}

template <class T>
void read(const Json& object, const char* key, T& to, double least, double most) {
    if (object.contains(key)) to = static_cast<T>(std::clamp(object[key].get<double>(), least, most));
}

template <int kCount, class T>
void read(const Json& object, const char* key, glm::vec<kCount, T>& to, double least, double most) {
    for (int i = 0; i < kCount && object.contains(key); ++i) {
        to[i] = static_cast<T>(std::clamp(object[key].at(i).get<double>(), least, most));
    }
}

template <class Choice, class Table>
void read_choice(const Json& object, const char* key, Choice& to, const Table& table) {
    const std::string name = object.value(key, "");
    for (std::size_t i = 0; i < table.size(); ++i) {
        if (table[i].name == name) to = static_cast<Choice>(i);
    }
}

Look read_look(const Json& json) {
    Look look;
    if (json.contains("window_size"))
        read(json, "window_size", look.window_size.emplace(), 120, kMaxImageSide);
    read_choice(json, "shading", look.shading, kShadings);
    read_choice(json, "tone_map", look.tone_map, kToneMaps);
    read(json, "exposure", look.exposure, -32, 32);
    read(json, "denoise", look.denoise);
    Lighting& light = look.lighting;
    read(json, "sun", light.sun_direction, -1e6, 1e6);
    if (light.sun_direction == glm::vec3(0)) light.sun_direction = Lighting().sun_direction;
    read(json, "sun_size", light.sun_size_degrees, 0, 90);
    read(json, "sun_strength", light.sun_strength, 0, 1e6);
    read(json, "sky_strength", light.sky_strength, 0, 1e6);
    read(json, "emission_strength", light.emission_strength, 0, 1e6);
    return look;
}

Json write_look(const Look& look) {
    Json json;
    if (look.window_size) json["window_size"] = list(*look.window_size);
    json["shading"] = info(look.shading).name;
    json["tone_map"] = info(look.tone_map).name;
    json["exposure"] = look.exposure;
    json["denoise"] = look.denoise;
    json["sun"] = list(look.lighting.sun_direction);
    json["sun_size"] = look.lighting.sun_size_degrees;
    json["sun_strength"] = look.lighting.sun_strength;
    json["sky_strength"] = look.lighting.sky_strength;
    json["emission_strength"] = look.lighting.emission_strength;
    return json;
}

SavedView read_view(const Json& json) {
    constexpr double kFar = 1e12;
    SavedView view;
    read(json, "name", view.name);
    read(json, "eye", view.camera.eye, -kFar, kFar);
    read(json, "target", view.camera.target, -kFar, kFar);
    read(json, "fov", view.camera.fov_degrees, 0.001, 179);
    read(json, "ortho", view.camera.ortho_height, 0, kFar);
    read(json, "aperture", view.camera.aperture, 0, kFar);
    read(json, "focus", view.camera.focus_distance, 0, kFar);
    if (view.camera.eye == view.camera.target) throw failure("the view '{}' looks at its own eye", view.name);
    return view;
}

Json write_view(const SavedView& view) {
    const Camera& camera = view.camera;
    return {{"name", view.name},
            {"eye", list(camera.eye)},
            {"target", list(camera.target)},
            {"fov", camera.fov_degrees},
            {"ortho", camera.ortho_height},
            {"aperture", camera.aperture},
            {"focus", camera.focus_distance}};
}

Preferences parse(const Json& json) {
    if (json.at("version").get<int>() > kVersion) throw failure("it was written by a later voxstage");
    Preferences preferences;
    if (json.contains("look")) preferences.look = read_look(json["look"]);
    read(json, "panels", preferences.panels);
    if (json.value("navigation", "") == "orbit") preferences.navigation = Navigation::orbit;
    read(json, "interface_scale", preferences.interface_scale, Preferences::kSmallestScale,
         Preferences::kLargestScale);
    read(json, "vsync", preferences.vsync);
    read(json, "reload_on_change", preferences.reload_on_change);
    read(json, "recent", preferences.recent);
    for (std::string& path : preferences.recent) path = read_path(path);
    const Json views = json.value("views", Json::object());
    for (const auto& scene : views.items()) {
        for (const Json& view : scene.value())
            preferences.views[read_path(scene.key())].push_back(read_view(view));
    }
    return preferences;
}

}  // namespace

std::filesystem::path preferences_path() {
    const auto folder = [](const char* variable) {
        const char* value = std::getenv(variable);
        return std::filesystem::path(value != nullptr ? value : "");
    };
    if (folder("XDG_CONFIG_HOME").is_absolute()) return folder("XDG_CONFIG_HOME") / "voxstage/viewer.json";
    return folder("HOME").empty() ? "" : folder("HOME") / ".config/voxstage/viewer.json";
}

Preferences read_preferences(const std::filesystem::path& path) {
    try {
        return std::filesystem::exists(path) ? parse(Json::parse(std::ifstream(path))) : Preferences();
    } catch (const std::exception& error) {
        throw failure("{}: {}", path.string(), error.what());
    }
}

void write_preferences(const std::filesystem::path& path, const Preferences& preferences) {
    Json json;
    json["version"] = kVersion;
    json["look"] = write_look(preferences.look);
    json["panels"] = preferences.panels;
    json["navigation"] = preferences.navigation == Navigation::orbit ? "orbit" : "fly";
    json["interface_scale"] = preferences.interface_scale;
    json["vsync"] = preferences.vsync;
    json["reload_on_change"] = preferences.reload_on_change;
    json["recent"] = Json::array();
    for (const std::string& scene : preferences.recent) json["recent"].push_back(write_path(scene));
    for (const auto& [scene, views] : preferences.views) {
        for (const SavedView& view : views) json["views"][write_path(scene)].push_back(write_view(view));
    }

    std::error_code ignored;  // OutputFile will say what is wrong.
    std::filesystem::create_directories(path.parent_path(), ignored);
    OutputFile file(path);
    file.write(json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
    file.commit();
}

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
    for (const auto& [scene, ours] : preferences.views) {
        std::vector<SavedView>& all = merged.views[scene];
        for (const SavedView& view : before.views[scene]) {
            if (std::ranges::count(ours, view) == 0) std::erase(all, view);
        }
        for (const SavedView& view : ours) {
            if (std::ranges::count(all, view) == 0) all.push_back(view);
        }
    }
    write_preferences(path_, merged);
}

}  // namespace voxstage::viewer
