#pragma once

#include <cstdint>
#include <span>

#include "app/viewer/document/discard_guard.hpp"
#include "app/viewer/document/document.hpp"
#include "app/viewer/document/folder_listing.hpp"
#include "app/viewer/edit/editing.hpp"
#include "app/viewer/input/actions.hpp"
#include "app/viewer/measure/instruments.hpp"
#include "app/viewer/render/frame_source.hpp"
#include "app/viewer/viewer.hpp"

namespace voxstage::viewer {

/// Asks for a scene to open, or a name to save under.
struct FileDialog {
    std::string path;  // As typed: a folder to list, or a scene.
    LoadOptions options{};
    FolderListing listing{};
    int generation = 0;     // Of the path field, which is made anew when a click changes the path.
    bool ready = false;     // The path field has the keyboard.
    bool accepted = false;  // By the Enter key.
    bool saves = false;
    std::string name{};     // To save under. It stays when the user enters a folder.
    std::string problem{};  // With the last name that was accepted.
    std::optional<std::filesystem::path> replaces{};  // The user is being asked whether to.
};

enum class Screenshot : std::uint8_t { none, picture, window };

/// What the interface is showing. Which panels are open is in the Preferences, to outlast the run.
struct UiState {
    std::optional<FileDialog> dialog;
    DiscardGuard guard;
    std::optional<glm::ivec2> cursor;        // The pixel of the picture that the mouse points at.
    std::optional<FrameProfile> held_frame;  // The timeline shows it in place of the latest.
    std::optional<double> timeline_ms;  // What the timeline's width stands for, once the user has zoomed.
    std::optional<std::pair<Stage, std::size_t>> explained_pass;  // The last that the mouse was over.
    Stage plotted_stage;
    Material material;                         // That the Pixel panel is about to give.
    bool asks_place = false;                   // The Camera panel's field is to take the keyboard.
    Screenshot screenshot = Screenshot::none;  // Waiting for the picture to be current.
    bool show_help = false;
    bool show_interface = true;
    bool closing = false;

    /// Whether the keys and the mouse are for a dialog or a question, and not for the scene.
    bool is_asking() const { return dialog || guard.question() != nullptr; }
};

/// An edge of the window, which shows one panel at a time.
enum class Dock : std::uint8_t { left, right, bottom };

struct Panel {
    const char* name;  // On its button, and in the settings.
    const char* title;
    Key key;
    Dock dock;
    void (*draw)(Session&);     // Hands the panel its parts of the session.
    bool counts_lanes = false;  // While it is open, a frame is counted now and then.
    float ems = 20;             // Its width, in a dock at the side.
};

std::span<const Panel> panels();
const Panel& panel_named(std::string_view name);

/// Null if the dock is empty.
const Panel* open_panel(const Preferences& preferences, Dock dock);
void show_panel(Preferences& preferences, UiState& ui, const Panel& panel);
void toggle_panel(Preferences& preferences, UiState& ui, const Panel& panel);
/// Whether the user can see a panel that counts lanes.
bool shows_lanes(const Preferences& preferences, const UiState& ui);
/// The left button is the brush for as long as the Edit panel is open.
bool is_editing(const Preferences& preferences);

// Each panel has a file of its own.
void draw_scene_panel(Document& document, RenderSettings& render, Preferences& preferences, Actions actions);
void draw_camera_panel(Camera& camera, CameraControls& controls, const Document& document,
                       Preferences& preferences, UiState& ui, Actions actions);
void draw_light_panel(PictureSettings& picture);
void draw_engine_panel(Engine& engine, const FrameSource& frames, Preferences& preferences, Actions actions);
void draw_edit_panel(Editing& editing, const Document& document, Actions actions);
void draw_warps_panel(const Instruments& instruments, UiState& ui, Actions actions);
void draw_rays_panel(const Instruments& instruments, UiState& ui);
void draw_timeline_panel(const Instruments& instruments, UiState& ui, Actions actions);
void draw_compare_panel(const Instruments& instruments, Actions actions);
void draw_pixel_panel(const Instruments& instruments, const Document& document, UiState& ui, Actions actions);

/// Such as "glass, glowing".
std::string describe(const Material& material);

/// The Scene panel and the open dialog share these controls.
void edit_load_options(LoadOptions& options);

}  // namespace voxstage::viewer
