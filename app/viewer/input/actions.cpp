#include "app/viewer/input/actions.hpp"

#include <algorithm>
#include <cmath>

#include <GLFW/glfw3.h>

#include "app/viewer/output/command_line.hpp"
#include "app/viewer/output/outputs.hpp"
#include "app/viewer/session.hpp"
#include "app/viewer/window/clock.hpp"
#include "svo/util/error_context.hpp"

namespace voxstage::viewer {
namespace {

constexpr float kExposureStep = 0.25F;
constexpr double kCutawaySteps = 64;  // Across the scene.

/// Throws if no scene has loaded.
SceneData require_scene(const Session& session) {
    if (session.document.scene == nullptr) throw failure("there is no scene yet");
    return session.document.data();
}

std::optional<PickedVoxel> pick_centre(const Session& session) {
    return pick(require_scene(session), session.picture.render, session.picture.render.size / 2);
}

void toggle(Session& session, bool& setting, std::string_view what) {
    setting = !setting;
    session.messages.hint(fmt::format("{} {}", what, setting ? "on" : "off"));
}

void change_exposure(Session& session, float stops) {
    session.picture.develop.exposure = std::clamp(session.picture.develop.exposure + stops, -32.0F, 32.0F);
    session.messages.hint(fmt::format("exposure {:+.2f} stops", session.picture.develop.exposure));
}

void move_cutaway(Session& session, int steps) {
    if (!session.picture.render.cutaway.enabled) return action::toggle_cutaway(session);
    session.picture.render.cutaway.offset +=
        static_cast<float>(steps * std::ceil(session.document.longest_side() / kCutawaySteps));
}

void turn_sun(Session& session, float radians) {
    glm::vec3& sun = session.picture.render.lighting.sun_direction;
    const float sine = std::sin(radians);
    const float cosine = std::cos(radians);
    sun = {sun.x * cosine - sun.y * sine, sun.x * sine + sun.y * cosine, sun.z};
}

void next_view(Session& session) {
    const std::vector<SavedView> views = session.document.views(session.preferences);
    if (views.empty())
        return session.messages.hint(
            fmt::format("no views yet: {} saves this one", name(action_of(action::save_view).key)));
    const SavedView& view = views[session.controls.next_view++ % views.size()];
    session.picture.render.camera = view.camera;
    session.messages.hint(view.name);
}

void next_schedule(Session& session) {
    const std::size_t next =
        (static_cast<std::size_t>(session.picture.engine.schedule) + 1) % kSchedules.size();
    session.picture.engine.schedule = kSchedules[next].schedule;
    session.messages.hint(fmt::format("{}: {}", kSchedules[next].name, kSchedules[next].summary));
}

void save_log(Session& session, std::string_view kind, std::string_view extension) {
    const std::filesystem::path path = unused_path(kind, extension);
    session.write_log(kind == "trace" ? ProfilePaths{{}, path} : ProfilePaths{path, {}});
    session.messages.note(
        fmt::format("saved {}: the last {} timed frames", path.string(), session.instruments.log.size()));
}

void save_window(Session& session) {
    session.messages.dismiss();
    session.ui.screenshot = Screenshot::window;
}

void copy(const std::string& text) {
    glfwSetClipboardString(glfwGetCurrentContext(), text.c_str());
    fmt::print("{}\n", text);
    std::fflush(stdout);
}

void copy_state(Session& session) {
    copy(describe_state(session));
    session.messages.hint("copied the viewer's state");
}

constexpr int kControl = GLFW_MOD_CONTROL;
constexpr int kShift = GLFW_MOD_SHIFT;

// clang-format off
constexpr Action kActions[]{
    {"Files", {'O', kControl}, "Open a scene", action::open},
    {"Files", {GLFW_KEY_F5}, "Reload it", action::reload},
    {"Files", {GLFW_KEY_F12}, "Save the picture", action::save_picture},
    {"Files", {GLFW_KEY_F12, kShift}, "Save it with the panels", save_window},
    {"Files", {'C', kControl}, "Copy as command line", action::copy_command},
    {"Files", {'I', kControl}, "Copy the viewer's state", copy_state},

    {"Camera", {'F'}, "Frame the scene", action::frame_scene},
    {"Camera", {'O'}, "Fly or orbit", action::toggle_orbit},
    {"Camera", {'M'}, "Look without a button", [](Session& s) { toggle(s, s.controls.mouse_captured, "mouse-look"); }},
    {"Camera", {'P'}, "Perspective or orthographic", action::toggle_orthographic},
    {"Camera", {'Z'}, "Focus on the centre", action::focus_on_centre},
    {"Camera", {'B'}, "Save this view", action::save_view},
    {"Camera", {'V'}, "Next view", next_view},
    {"Camera", {'R'}, "Record a path, or stop", action::toggle_recording},

    {"Picture", {'-'}, "Darker", [](Session& s) { change_exposure(s, -kExposureStep); }, true},
    {"Picture", {'='}, "Brighter", [](Session& s) { change_exposure(s, kExposureStep); }, true},
    {"Picture", {','}, "Turn the sun clockwise", [](Session& s) { turn_sun(s, -0.1F); }, true},
    {"Picture", {'.'}, "Turn it back", [](Session& s) { turn_sun(s, 0.1F); }, true},
    {"Picture", {'N'}, "Denoise", [](Session& s) { toggle(s, s.picture.develop.denoise, "denoiser"); }},
    {"Picture", {'L'}, "Level of detail", [](Session& s) { toggle(s, s.picture.render.level_of_detail, "level of detail"); }},
    {"Picture", {'U'}, "Ground plane", [](Session& s) { toggle(s, s.picture.render.ground.enabled, "ground"); }},
    {"Picture", {'X'}, "Cut away", action::toggle_cutaway},
    {"Picture", {'['}, "Cut more", [](Session& s) { move_cutaway(s, -1); }, true},
    {"Picture", {']'}, "Cut less", [](Session& s) { move_cutaway(s, 1); }, true},

    {"Measure", {'C'}, "CPU only, or GPU", action::toggle_cpu},
    {"Measure", {'G'}, "Next schedule", next_schedule},
    {"Measure", {'K'}, "Compare the schedules", action::compare},
    {"Measure", {'I'}, "Inspect the centre pixel", [](Session& s) { s.actions.inspect(s.picture.render.size / 2); }},
    {"Measure", {'J'}, "Heat of bounce rays", [](Session& s) { toggle(s, s.picture.render.heat_of_bounce, "heat of bounce rays"); }},
    {"Measure", {'Y'}, "Hold the timeline", action::hold_timeline},
    {"Measure", {'T'}, "Save timing as CSV", action::save_timing},
    {"Measure", {'T', kShift}, "Save timing as JSON", action::save_timing_json},
    {"Measure", {'T', kControl}, "Save a Perfetto trace", action::save_trace},

    {"Window", {GLFW_KEY_F1}, "This help", action::toggle_help},
    {"Window", {GLFW_KEY_TAB}, "Hide the interface", [](Session& s) { s.ui.show_interface = !s.ui.show_interface; }},
    {"Window", {GLFW_KEY_ESCAPE}, "Cancel or dismiss", action::cancel},
    {"Window", {'Q', kControl}, "Quit", [](Session& s) { s.ui.closing = true; }},
};
// clang-format on

}  // namespace

std::span<const Action> all_actions() {
    return kActions;
}

const Action& action_of(Action::Run run) {
    return *std::ranges::find(kActions, run, &Action::run);
}

void Actions::perform(const std::function<void(Session&)>& run) const {
    try {
        run(*session_);
    } catch (const Error& error) {
        session_->messages.problem(error.what());
    }
}

void Actions::press(Key key, bool repeated) const {
    for (const Action& action : kActions) {
        if (action.key == key && (!repeated || action.repeats)) return perform(action.run);
    }
    if (repeated || key.modifiers != 0) return;
    for (const Panel& panel : panels()) {
        if (panel.key == key) return toggle_panel(session_->preferences, session_->ui, panel);
    }
    if (const auto index = static_cast<std::size_t>(key.code - '1'); index < kShadings.size()) {
        session_->picture.render.shading = kShadings[index].shading;
        session_->messages.hint(fmt::format("{}: {}", kShadings[index].name, kShadings[index].summary));
    }
}

void Actions::open(const std::string& source) const {
    perform([&](Session& s) { s.open(source, s.ui.dialog ? s.ui.dialog->options : LoadOptions()); });
    session_->ui.dialog.reset();
}

void Actions::inspect(glm::ivec2 pixel) const {
    if (session_->document.scene == nullptr) return;
    const RenderSettings& render = session_->picture.render;
    session_->instruments.inspection = {render, pixel, pick(session_->document.data(), render, pixel)};
    show_panel(session_->preferences, session_->ui, panel_named("Pixel"));
}

void action::open(Session& session) {
    std::error_code ignored;
    const std::filesystem::path scene = session.document.key();
    const std::filesystem::path folder =
        scene.is_absolute() ? scene.parent_path() : std::filesystem::current_path(ignored);
    session.ui.dialog = {.path = (folder / "").string()};
    session.controls.mouse_captured = false;
}

void action::reload(Session& session) {
    if (session.document.scene != nullptr) session.open(session.document.source, session.document.options);
}

void action::cancel(Session& session) {
    if (session.ui.dialog) return session.ui.dialog.reset();
    if (std::exchange(session.ui.show_help, false) || std::exchange(session.controls.mouse_captured, false))
        return;
    if (const auto loading = session.loader.status()) {
        session.loader.cancel();
        return session.messages.note("cancelled loading " + loading->source);
    }
    session.messages.dismiss();
    session.ui.show_interface = true;
}

void action::save_picture(Session& session) {
    session.ui.screenshot = Screenshot::picture;
}

void action::copy_command(Session& session) {
    require_scene(session);
    copy(render_command(
        {.source = session.document.source, .load = session.document.options, .picture = session.picture}));
    session.messages.hint("copied the command that renders this picture");
}

void action::frame_scene(Session& session) {
    Camera& camera = session.picture.render.camera;
    const bool orthographic = camera.ortho_height > 0;
    camera = frame_box(require_scene(session).tree.size(), session.picture.aspect(), camera.fov_degrees);
    if (orthographic) toggle_projection(camera);
}

void action::toggle_orbit(Session& session) {
    Navigation& navigation = session.preferences.navigation;
    navigation = navigation == Navigation::fly ? Navigation::orbit : Navigation::fly;
    session.messages.hint(navigation == Navigation::fly ? "flying" : "orbiting");
    const std::optional<PickedVoxel> voxel = pick_centre(session);
    if (voxel && navigation == Navigation::orbit) set_pivot(session.picture.render.camera, voxel->surface.t);
}

void action::toggle_orthographic(Session& session) {
    toggle_projection(session.picture.render.camera);
}

void action::focus_on_centre(Session& session) {
    const std::optional<PickedVoxel> voxel = pick_centre(session);
    if (!voxel) return session.messages.hint("there is nothing at the centre");
    session.picture.render.camera.focus_distance = voxel->surface.t;
    session.messages.hint(fmt::format("focused at {:.1f} cells", voxel->surface.t));
}

void action::save_view(Session& session) {
    require_scene(session);
    std::vector<SavedView>& views = session.preferences.views[session.document.key()];
    std::string name;
    for (int number = 1; name.empty() || std::ranges::count(views, name, &SavedView::name) > 0; ++number) {
        name = fmt::format("View {}", number);
    }
    views.push_back({name, session.picture.render.camera});
    session.messages.note("saved " + name);
}

void action::toggle_recording(Session& session) {
    if (!session.controls.recording) {
        session.controls.recording = {.path = {{{0, session.picture.render.camera}}}, .started_at = now()};
        return session.messages.note(
            fmt::format("recording a camera path; {} stops", name(action_of(toggle_recording).key)));
    }
    session.controls.recording->add(session.picture.render.camera, true);
    const std::filesystem::path file = unused_path("path", ".json");
    write_camera_path(session.controls.recording->path, file);
    session.messages.note(fmt::format("saved {}: {} frames for `voxstage render --path`", file.string(),
                                      session.controls.recording->path.frame_count()));
    session.controls.recording.reset();
}

void action::toggle_cutaway(Session& session) {
    Cutaway& cutaway = session.picture.render.cutaway;
    if (cutaway == Cutaway())
        cutaway.offset = std::ceil(static_cast<float>(require_scene(session).tree.size().z) / 2);
    toggle(session, cutaway.enabled, "cutaway");
}

void action::toggle_cpu(Session& session) {
    if (session.frames.where() == Where::gpu) return session.frames.choose_backend(BackendChoice::cpu);
    with_context("staying on the CPU", [&] { session.frames.choose_backend(BackendChoice::gpu); });
}

void action::compare(Session& session) {
    session.instruments.comparing = session.document.scene != nullptr;
    show_panel(session.preferences, session.ui, panel_named("Compare"));
}

void action::save_timing(Session& session) {
    save_log(session, "timing", ".csv");
}

void action::save_timing_json(Session& session) {
    save_log(session, "timing", ".json");
}

void action::save_trace(Session& session) {
    save_log(session, "trace", ".json");
}

void action::hold_timeline(Session& session) {
    if (session.ui.held_frame || session.instruments.log.empty()) return session.ui.held_frame.reset();
    session.ui.held_frame = session.instruments.log.back();
}

void action::toggle_help(Session& session) {
    session.ui.show_help = !session.ui.show_help;
}

}  // namespace voxstage::viewer
