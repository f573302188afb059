#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "app/common/camera_choice.hpp"
#include "app/files/profile_log.hpp"
#include "svo/io/scene_io.hpp"
#include "svo/render/settings.hpp"
#include "svo/schedule/engine.hpp"
#include "voxstage/profile.hpp"

namespace voxstage {

/// Which options the user gave. These win over the saved settings; the saved settings win over the rest.
struct GivenOptions {
    bool size = false;
    bool shading = false;
    bool lighting = false;
    bool exposure = false;  // Or the tone map.
    bool denoise = false;
};

struct ViewerOptions {
    std::string source = "builtin:island";
    LoadOptions load{};
    CameraChoice camera{};    // For choose_camera(), once the scene has loaded.
    RenderSettings render{};  // Its size is the window's.
    DevelopSettings develop{};
    std::string environment{};  // The file that `render.lighting.environment` came from.
    Engine engine{};
    std::optional<Where> backend{};      // By default the GPU if there is one.
    std::optional<std::uint32_t> spp{};  // Where refining stops; by default the shading chooses.
    std::optional<int> frames{};         // Closes the window after rendering this many.
    std::filesystem::path screenshot{};  // These are written when the window closes, unless empty.
    ProfilePaths profile{};
    GivenOptions given{};
};

/// Opens the window and returns when it is closed. Throws Error if there is no display, if `backend` asks for
/// a GPU that is not there, or if the first scene does not load. Ctrl-C, SIGTERM and SIGHUP close the window
/// too, and end the program once the files are written.
void run_viewer(const ViewerOptions& options);

}  // namespace voxstage
