#pragma once

#include <span>
#include <string>
#include <string_view>

#include <glm/vec2.hpp>

namespace voxstage::viewer {

struct Session;

struct Key {
    int code = 0;  // GLFW's, and so the place on a US keyboard.
    int modifiers = 0;

    friend bool operator==(Key, Key) = default;
};

/// Such as "Ctrl+O".
std::string name(Key key);

/// Something the user can do with a key. Buttons run the same functions, and the help lists this table.
struct Action {
    using Run = void (*)(Session&);

    std::string_view group;
    Key key;
    std::string_view summary;
    Run run;
    bool repeats = false;  // While the key is held.
};

std::span<const Action> actions();
const Action& action_of(Action::Run run);

/// An Error becomes a message.
void perform(Session& session, Action::Run run);
void open_or_report(Session& session, const std::string& source);

/// `pixel` is in the picture at its full size.
void inspect_pixel(Session& session, glm::ivec2 pixel);

namespace action {

void open(Session& session);
void reload(Session& session);
void cancel(Session& session);
void save_picture(Session& session);
void copy_command(Session& session);

void frame_scene(Session& session);
void toggle_orbit(Session& session);
void toggle_orthographic(Session& session);
void focus_on_centre(Session& session);
void save_view(Session& session);
void toggle_recording(Session& session);
void toggle_cutaway(Session& session);

void toggle_cpu(Session& session);
void compare(Session& session);
void save_timing(Session& session);
void save_timing_json(Session& session);
void save_trace(Session& session);
void hold_timeline(Session& session);

void toggle_help(Session& session);

}  // namespace action
}  // namespace voxstage::viewer
