#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "app/common/camera_choice.hpp"
#include "app/common/looks.hpp"
#include "app/files/profile_log.hpp"
#include "svo/io/scene_io.hpp"
#include "svo/render/settings.hpp"
#include "svo/schedule/engine.hpp"

namespace voxstage {

/// The text of each option that the user gave, under its name, such as "--size", and under its group's title.
/// These win over the saved settings; the saved settings win over the rest.
using GivenOptions = std::map<std::string, std::string>;

/// The picture that the user asks for: first on the command line, then with the keys and the panels.
struct PictureSettings {
    RenderSettings render{};  // Its size is the window's.
    DevelopSettings develop{};
    Engine engine{};
    std::optional<std::uint32_t> samples{};  // Where refining stops; by default the shading chooses.
    std::string environment{};               // The file that `render.lighting.environment` came from.
    NamedLook look = NamedLook::plain;       // The last that was chosen. The settings may have changed since.

    std::uint32_t samples_wanted() const { return samples.value_or(info(render.shading).samples); }
    double aspect() const { return static_cast<double>(render.size.x) / render.size.y; }
};

struct ViewerOptions {
    std::string source = "builtin:island";
    LoadOptions load{};
    CameraChoice camera{};  // For choose_camera(), once the scene has loaded.
    PictureSettings picture{};
    BackendChoice backend = BackendChoice::automatic;
    std::optional<int> frames{};         // Closes the window after rendering this many.
    std::filesystem::path screenshot{};  // These are written when the window closes, unless empty.
    ProfilePaths profile{};
    GivenOptions given{};
    /// Applies --look and the options that change it, once the first scene has its camera.
    std::function<void(const SceneData&, PictureSettings&)> first_look{};
};

/// Opens the window and returns when it is closed. Throws Error if there is no display, if `backend` asks for
/// a GPU that is not there, or if the first scene does not load. Ctrl-C, SIGTERM and SIGHUP close the window
/// too, and end the program once the files are written.
void run_viewer(const ViewerOptions& options);

}  // namespace voxstage
