#pragma once

#include <cstdint>
#include <span>

#include "app/viewer/actions.hpp"
#include "svo/io/scene_io.hpp"

namespace voxstage::viewer {

/// Each shows one panel at a time.
enum class Dock : std::uint8_t { left, right, bottom };

struct Panel {
    const char* name;  // On its button, and in the settings.
    const char* title;
    Key key;
    Dock dock;
    void (*draw)(Session&);
    bool counts_lanes = false;  // While it is open, a frame is counted now and then.
};

// Each is defined in a file of its own.
extern const Panel kScenePanel, kCameraPanel, kLightPanel, kEnginePanel, kWarpsPanel, kRaysPanel,
    kTimelinePanel, kComparePanel, kPixelPanel;

std::span<const Panel* const> panels();

/// Null if the dock is empty.
const Panel* open_panel(const Session& session, Dock dock);
void show_panel(Session& session, const Panel& panel);
void toggle_panel(Session& session, const Panel& panel);
/// Whether the user can see a panel that counts lanes.
bool shows_lanes(const Session& session);

/// The Scene panel and the open dialog share these controls.
void edit_load_options(LoadOptions& options);

constexpr Key function_key(int number) {
    constexpr int kF1 = 290;  // GLFW_KEY_F1
    return {kF1 + number - 1};
}

}  // namespace voxstage::viewer
