#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include <glm/vec2.hpp>

#include "app/viewer/input/keyboard.hpp"
#include "voxstage/voxel.hpp"

namespace voxstage::viewer {

struct Session;

/// Something the user can do with a key. Buttons run the same functions, and the help lists this table.
struct Action {
    using Run = void (*)(Session&);

    std::string_view group;
    Key key;
    std::string_view summary;
    Run run;
    bool repeats = false;  // While the key is held.
};

std::span<const Action> all_actions();
const Action& action_of(Action::Run run);

/// Lets a button or the input have something done to the session, without seeing into it.
/// An Error on the way becomes a message in the window.
class Actions {
public:
    explicit Actions(Session& session) : session_(&session) {}

    void perform(const std::function<void(Session&)>& run) const;
    /// Does what the key stands for: an action, a panel or a shading.
    void press(Key key, bool repeated) const;
    /// Loads a scene, with the open dialog's options if that is up, and closes the dialog.
    void open(const std::string& source) const;
    /// Saves it, and closes the dialog.
    void save(const std::filesystem::path& path) const;

    /// `pixel` is in the picture at its full size.
    void inspect(glm::ivec2 pixel) const;
    /// Loads the scene again, with that material for the colour.
    void give_material(Attribute colour, const Material& material) const;
    void take_colour(glm::ivec2 pixel) const;
    void resize_brush(int steps) const;
    void begin_stroke() const;
    void move_stroke(glm::ivec2 pixel) const;
    void end_stroke() const;

private:
    Session* session_;
};

namespace action {

void open(Session& session);
void reload(Session& session);
void save_as(Session& session);
void discard(Session& session);
void cancel(Session& session);
void quit(Session& session);
void save_picture(Session& session);
void copy_command(Session& session);
void copy_state(Session& session);

void frame_scene(Session& session);
void toggle_orbit(Session& session);
void toggle_orthographic(Session& session);
void focus_on_centre(Session& session);
void go_to(Session& session);
void save_view(Session& session);
void toggle_recording(Session& session);
void toggle_cutaway(Session& session);

void next_tool(Session& session);
void toggle_brush_shape(Session& session);
void undo(Session& session);
void redo(Session& session);
void toggle_playing(Session& session);

void toggle_cpu(Session& session);
void compare(Session& session);
void save_timing(Session& session);
void save_timing_json(Session& session);
void save_trace(Session& session);
void hold_timeline(Session& session);

void toggle_help(Session& session);

}  // namespace action
}  // namespace voxstage::viewer
