#include "app/viewer/actions.hpp"

#include <algorithm>
#include <cmath>

#include <GLFW/glfw3.h>

#include "app/viewer/clock.hpp"
#include "app/viewer/command_line.hpp"
#include "app/viewer/outputs.hpp"
#include "app/viewer/panels/panels.hpp"
#include "app/viewer/session.hpp"

namespace voxstage::viewer {
namespace {

constexpr float kExposureStep = 0.25F;
constexpr double kCutawaySteps = 64;  // Across the scene.

const SceneData& scene_of(const Session& session) {
    if (session.document.scene == nullptr) throw failure("there is no scene yet");
    return *session.document.scene;
}

std::optional<PickedVoxel> pick_centre(const Session& session) {
    return pick(scene_of(session), session.render, session.render.size / 2);
}

void toggle(Session& session, bool& setting, std::string_view what) {
    setting = !setting;
    session.messages.hint(fmt::format("{} {}", what, setting ? "on" : "off"));
}

void change_exposure(Session& session, float stops) {
    session.develop.exposure = std::clamp(session.develop.exposure + stops, -32.0F, 32.0F);
    session.messages.hint(fmt::format("exposure {:+.2f} stops", session.develop.exposure));
}

void move_cutaway(Session& session, int steps) {
    if (!session.render.cutaway.enabled) return action::toggle_cutaway(session);
    session.render.cutaway.offset +=
        static_cast<float>(steps * std::ceil(session.document.longest_side() / kCutawaySteps));
}

void turn_sun(Session& session, float radians) {
    glm::vec3& sun = session.render.lighting.sun_direction;
    const auto [sine, cosine] = std::pair(std::sin(radians), std::cos(radians));
    sun = {sun.x * cosine - sun.y * sine, sun.x * sine + sun.y * cosine, sun.z};
}

void next_view(Session& session) {
    const std::vector<SavedView> views = session.views();
    if (views.empty()) return session.messages.hint("no views yet: B saves this one");
    const SavedView& view = views[session.next_view++ % views.size()];
    session.render.camera = view.camera;
    session.messages.hint(view.name);
}

void next_schedule(Session& session) {
    const std::size_t next = (static_cast<std::size_t>(session.engine.schedule) + 1) % kSchedules.size();
    session.engine.schedule = kSchedules[next].schedule;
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
    session.screenshot = Screenshot::window;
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

template <class Body>
void report_errors(Session& session, const Body& body) {
    try {
        body();
    } catch (const Error& error) {
        session.messages.problem(error.what());
    }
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
    {"Camera", {'M'}, "Look without a button", [](Session& s) { toggle(s, s.mouse_captured, "mouse-look"); }},
    {"Camera", {'P'}, "Perspective or orthographic", action::toggle_orthographic},
    {"Camera", {'Z'}, "Focus on the centre", action::focus_on_centre},
    {"Camera", {'B'}, "Save this view", action::save_view},
    {"Camera", {'V'}, "Next view", next_view},
    {"Camera", {'R'}, "Record a path, or stop", action::toggle_recording},

    {"Picture", {'-'}, "Darker", [](Session& s) { change_exposure(s, -kExposureStep); }, true},
    {"Picture", {'='}, "Brighter", [](Session& s) { change_exposure(s, kExposureStep); }, true},
    {"Picture", {','}, "Turn the sun clockwise", [](Session& s) { turn_sun(s, -0.1F); }, true},
    {"Picture", {'.'}, "Turn it back", [](Session& s) { turn_sun(s, 0.1F); }, true},
    {"Picture", {'N'}, "Denoise", [](Session& s) { toggle(s, s.develop.denoise, "denoiser"); }},
    {"Picture", {'L'}, "Level of detail", [](Session& s) { toggle(s, s.render.level_of_detail, "level of detail"); }},
    {"Picture", {'U'}, "Ground plane", [](Session& s) { toggle(s, s.render.ground.enabled, "ground"); }},
    {"Picture", {'X'}, "Cut away", action::toggle_cutaway},
    {"Picture", {'['}, "Cut more", [](Session& s) { move_cutaway(s, -1); }, true},
    {"Picture", {']'}, "Cut less", [](Session& s) { move_cutaway(s, 1); }, true},

    {"Measure", {'C'}, "CPU only, or GPU", action::toggle_cpu},
    {"Measure", {'G'}, "Next schedule", next_schedule},
    {"Measure", {'K'}, "Compare the schedules", action::compare},
    {"Measure", {'I'}, "Inspect the centre pixel", [](Session& s) { inspect_pixel(s, s.render.size / 2); }},
    {"Measure", {'J'}, "Heat of bounce rays", [](Session& s) { toggle(s, s.render.heat_of_bounce, "heat of bounce rays"); }},
    {"Measure", {'Y'}, "Hold the timeline", action::hold_timeline},
    {"Measure", {'T'}, "Save timing as CSV", action::save_timing},
    {"Measure", {'T', kShift}, "Save timing as JSON", action::save_timing_json},
    {"Measure", {'T', kControl}, "Save a Perfetto trace", action::save_trace},

    {"Window", {GLFW_KEY_F1}, "This help", action::toggle_help},
    {"Window", {GLFW_KEY_TAB}, "Hide the interface", [](Session& s) { s.show_interface = !s.show_interface; }},
    {"Window", {GLFW_KEY_ESCAPE}, "Cancel or dismiss", action::cancel},
    {"Window", {'Q', kControl}, "Quit", [](Session& s) { s.closing = true; }},
};
// clang-format on

}  // namespace

std::string name(Key key) {
    const std::string modifier = key.modifiers == kControl ? "Ctrl+"
                                 : key.modifiers == kShift ? "Shift+"
                                                           : "";
    if (key.code >= GLFW_KEY_F1) return fmt::format("{}F{}", modifier, key.code - GLFW_KEY_F1 + 1);
    if (key.code == GLFW_KEY_TAB) return modifier + "Tab";
    if (key.code == GLFW_KEY_ESCAPE) return modifier + "Esc";
    return modifier + static_cast<char>(key.code);
}

std::span<const Action> actions() {
    return kActions;
}

const Action& action_of(Action::Run run) {
    return *std::ranges::find(kActions, run, &Action::run);
}

void perform(Session& session, Action::Run run) {
    report_errors(session, [&] { run(session); });
}

void open_or_report(Session& session, const std::string& source) {
    report_errors(session,
                  [&] { session.open(source, session.dialog ? session.dialog->options : LoadOptions()); });
    session.dialog.reset();
}

void inspect_pixel(Session& session, glm::ivec2 pixel) {
    if (session.document.scene == nullptr) return;
    session.inspection = inspect(*session.document.scene, session.render, pixel);
    show_panel(session, kPixelPanel);
}

void action::open(Session& session) {
    std::error_code ignored;
    const std::filesystem::path scene = session.document.key();
    const std::filesystem::path folder =
        scene.is_absolute() ? scene.parent_path() : std::filesystem::current_path(ignored);
    session.dialog = {.path = (folder / "").string()};
    session.mouse_captured = false;
}

void action::reload(Session& session) {
    if (session.document.scene != nullptr) session.open(session.document.source, session.document.options);
}

void action::cancel(Session& session) {
    if (session.dialog) return session.dialog.reset();
    if (std::exchange(session.show_help, false) || std::exchange(session.mouse_captured, false)) return;
    if (const auto loading = session.loader.status()) {
        session.loader.cancel();
        return session.messages.note("cancelled loading " + loading->source);
    }
    session.messages.dismiss();
    session.show_interface = true;
}

void action::save_picture(Session& session) {
    session.screenshot = Screenshot::picture;
}

void action::copy_command(Session& session) {
    scene_of(session);
    copy(render_command({.source = session.document.source,
                         .load = session.document.options,
                         .render = session.render,
                         .develop = session.develop,
                         .environment = session.environment_file,
                         .engine = session.engine,
                         .spp = session.samples > 0 ? std::optional(session.samples) : std::nullopt}));
    session.messages.hint("copied the command that renders this picture");
}

void action::frame_scene(Session& session) {
    Camera& camera = session.render.camera;
    const bool orthographic = camera.ortho_height > 0;
    camera = frame_box(scene_of(session).tree.size(), session.aspect(), camera.fov_degrees);
    if (orthographic) toggle_projection(camera);
}

void action::toggle_orbit(Session& session) {
    Navigation& navigation = session.preferences.navigation;
    navigation = navigation == Navigation::fly ? Navigation::orbit : Navigation::fly;
    session.messages.hint(navigation == Navigation::fly ? "flying" : "orbiting");
    const std::optional<PickedVoxel> voxel = pick_centre(session);
    if (voxel && navigation == Navigation::orbit) set_pivot(session.render.camera, voxel->surface.t);
}

void action::toggle_orthographic(Session& session) {
    toggle_projection(session.render.camera);
}

void action::focus_on_centre(Session& session) {
    const std::optional<PickedVoxel> voxel = pick_centre(session);
    if (!voxel) return session.messages.hint("there is nothing at the centre");
    session.render.camera.focus_distance = voxel->surface.t;
    session.messages.hint(fmt::format("focused at {:.1f} cells", voxel->surface.t));
}

void action::save_view(Session& session) {
    scene_of(session);
    std::vector<SavedView>& views = session.preferences.views[session.document.key()];
    std::string name;
    for (int number = 1; name.empty() || std::ranges::count(views, name, &SavedView::name) > 0; ++number) {
        name = fmt::format("View {}", number);
    }
    views.push_back({name, session.render.camera});
    session.messages.note("saved " + name);
}

void action::toggle_recording(Session& session) {
    if (!session.recording) {
        session.recording = {.path = {{{0, session.render.camera}}}, .started_at = now()};
        return session.messages.note("recording a camera path; R stops");
    }
    session.update_recording(true);
    const std::filesystem::path file = unused_path("path", ".json");
    write_camera_path(session.recording->path, file);
    session.messages.note(fmt::format("saved {}: {} frames for `voxstage render --path`", file.string(),
                                      session.recording->path.frame_count()));
    session.recording.reset();
}

void action::toggle_cutaway(Session& session) {
    Cutaway& cutaway = session.render.cutaway;
    if (cutaway == Cutaway())
        cutaway.offset = std::ceil(static_cast<float>(scene_of(session).tree.size().z) / 2);
    toggle(session, cutaway.enabled, "cutaway");
}

void action::toggle_cpu(Session& session) {
    session.frames.switch_to(session.frames.where() == Where::cpu ? Where::gpu : Where::cpu);
}

void action::compare(Session& session) {
    session.comparing = session.document.scene != nullptr;
    show_panel(session, kComparePanel);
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
    if (session.held_frame || session.instruments.log.empty()) return session.held_frame.reset();
    session.held_frame = session.instruments.log.back();
}

void action::toggle_help(Session& session) {
    session.show_help = !session.show_help;
}

}  // namespace voxstage::viewer
