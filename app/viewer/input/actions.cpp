#include "app/viewer/input/actions.hpp"

#include <algorithm>
#include <cmath>

#include <GLFW/glfw3.h>

#include "app/viewer/document/saving.hpp"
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

void next_look(Session& session) {
    const std::size_t count = kLooks.size() - (require_scene(session).look ? 0 : 1);
    const std::size_t next = (static_cast<std::size_t>(session.picture.look) + 1) % count;
    session.choose_look(static_cast<NamedLook>(next));
    session.messages.hint(fmt::format("{}: {}", kLooks[next].name, kLooks[next].summary));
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

void step_frame(Session& session, int frames) {
    require_scene(session);
    const int count = session.document.scene->frame_count();
    if (count == 1) return session.messages.hint("the scene has one frame");
    session.show_frame((session.editing.editor.frame_to_come() + frames + count) % count);
}

constexpr int kControl = GLFW_MOD_CONTROL;
constexpr int kShift = GLFW_MOD_SHIFT;

// clang-format off
constexpr Action kActions[]{
    {"Files", {'O', kControl}, "Open a scene", action::open},
    {"Files", {GLFW_KEY_F5}, "Reload it", action::reload},
    {"Files", {'S', kControl}, "Save the scene as", action::save_as},
    {"Files", {GLFW_KEY_F12}, "Save the picture", action::save_picture},
    {"Files", {GLFW_KEY_F12, kShift}, "Save it with the panels", save_window},
    {"Files", {'C', kControl}, "Copy as command line", action::copy_command},
    {"Files", {'I', kControl}, "Copy the viewer's state", action::copy_state},

    {"Camera", {'F'}, "Frame the scene", action::frame_scene},
    {"Camera", {'O'}, "Fly or orbit", action::toggle_orbit},
    {"Camera", {'M'}, "Look without a button", [](Session& s) { toggle(s, s.controls.mouse_captured, "mouse-look"); }},
    {"Camera", {'P'}, "Perspective or orthographic", action::toggle_orthographic},
    {"Camera", {'Z'}, "Focus on the centre", action::focus_on_centre},
    {"Camera", {'G', kControl}, "Go to X Y Z in a world", action::go_to},
    {"Camera", {'B'}, "Save this view", action::save_view},
    {"Camera", {'V'}, "Next view", next_view},
    {"Camera", {'R'}, "Record a path, or stop", action::toggle_recording},

    {"Picture", {'/'}, "Next look", next_look},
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

    {"Edit", {';'}, "Fill, erase or paint", action::next_tool},
    {"Edit", {'\''}, "Sphere or box", action::toggle_brush_shape},
    {"Edit", {'9'}, "Smaller brush", [](Session& s) { s.actions.resize_brush(-1); }, true},
    {"Edit", {'0'}, "Larger brush", [](Session& s) { s.actions.resize_brush(1); }, true},
    {"Edit", {'Z', kControl}, "Undo", action::undo, true},
    {"Edit", {'Y', kControl}, "Redo", action::redo, true},
    {"Edit", {'Z', kControl | kShift}, "Redo", action::redo, true},
    {"Edit", {'D', kControl}, "Discard edits, when asked", action::discard},

    {"Animation", {GLFW_KEY_SPACE}, "Play or pause", action::toggle_playing},
    {"Animation", {GLFW_KEY_PAGE_UP}, "Previous frame", [](Session& s) { step_frame(s, -1); }, true},
    {"Animation", {GLFW_KEY_PAGE_DOWN}, "Next frame", [](Session& s) { step_frame(s, 1); }, true},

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
    {"Window", {'Q', kControl}, "Quit", action::quit},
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
    const LoadOptions load = session_->ui.dialog ? session_->ui.dialog->options : LoadOptions();
    if (session_->ui.is_asking()) session_->ui.guard.cancel();
    perform([&](Session& s) { s.open(std::string(source), load); });  // `source` may be the dialog's.
    session_->ui.dialog.reset();
}

void Actions::save(const std::filesystem::path& path) const {
    session_->save(path);
    session_->ui.dialog.reset();
}

void Actions::inspect(glm::ivec2 pixel) const {
    if (session_->document.scene == nullptr) return;
    const RenderSettings& render = session_->picture.render;
    session_->instruments.inspection = {render, pixel, pick(session_->document.data(), render, pixel)};
    show_panel(session_->preferences, session_->ui, panel_named("Pixel"));
}

void Actions::give_material(Attribute colour, const Material& material) const {
    colour.material = 0;
    LoadOptions load = session_->document.options;
    std::erase_if(load.materials,
                  [&](const MaterialChoice& old) { return old.entry == decltype(old.entry)(colour); });
    load.materials.push_back({colour, material});
    perform([&](Session& s) { s.open(std::string(s.document.source), load); });
}

void Actions::take_colour(glm::ivec2 pixel) const {
    if (session_->document.scene == nullptr) return;
    const std::optional<PickedVoxel> voxel = pick(session_->document.data(), session_->picture.render, pixel);
    if (!voxel) return;
    const Attribute taken = session_->editing.brush.attribute = voxel->attribute;
    session_->messages.hint(
        fmt::format("colour {:02x}{:02x}{:02x}, {}", taken.r, taken.g, taken.b, describe(voxel->material)));
}

void Actions::resize_brush(int steps) const {
    session_->editing.brush.resize(steps);
    session_->messages.hint(fmt::format("brush radius {}", session_->editing.brush.radius));
}

void Actions::begin_stroke() const {
    if (!session_->interrupt_editing()) return;
    session_->editing.stroke.emplace(session_->document.scene);
    session_->editing.editor.begin_stroke();
}

void Actions::move_stroke(glm::ivec2 pixel) const {
    Session& session = *session_;
    Editing& editing = session.editing;
    if (!session.can_edit()) editing.stroke.reset();
    if (!editing.stroke) return;
    const double time = now();
    for (const Dab& dab :
         editing.stroke->move_to(pixel, editing.brush, *session.document.scene, session.picture.render)) {
        editing.editor.add(dab);
        session.instruments.edit_latency.begin(time);
    }
}

void Actions::end_stroke() const {
    session_->editing.stroke.reset();
}

void action::open(Session& session) {
    std::error_code ignored;
    const std::filesystem::path scene = session.document.key();
    const std::filesystem::path folder =
        scene.is_absolute() ? scene.parent_path() : std::filesystem::current_path(ignored);
    session.ui.dialog = {.path = (folder / "").string()};
    session.ui.guard.cancel();
    session.controls.mouse_captured = false;
}

void action::reload(Session& session) {
    if (session.document.scene != nullptr) session.open(session.document.source, session.document.options);
}

void action::save_as(Session& session) {
    require_scene(session);
    if (session.saving_status()) return;
    session.loader.cancel();  // Or the scene to save might be gone before it has a name.
    const std::filesystem::path path = suggested_path(session.document);
    session.ui.dialog = {.path = path.string(), .saves = true, .name = path.filename().string()};
    session.ui.guard.save();
    session.controls.mouse_captured = false;
}

void action::discard(Session& session) {
    if (session.ui.guard.question() != nullptr) session.ui.guard.discard();
}

void action::quit(Session& session) {
    session.ask_before({fmt::format("Save the edits to {} before quitting?", session.document.name()),
                        [&session] { session.ui.closing = true; }});
}

void action::cancel(Session& session) {
    if (session.ui.dialog && std::exchange(session.ui.dialog->replaces, {})) return;
    if (session.ui.is_asking()) {
        session.ui.dialog.reset();
        return session.ui.guard.cancel();
    }
    if (std::exchange(session.ui.show_help, false) || std::exchange(session.controls.mouse_captured, false))
        return;
    if (const auto loading = session.loader.status()) {
        session.loader.cancel();
        return session.messages.note("cancelled loading " + loading->subject);
    }
    if (session.saving_status()) return session.cancel_saving();
    if (session.editing.editor.is_editing()) {
        session.editing.stroke.reset();
        return session.editing.editor.cancel();
    }
    session.messages.dismiss();
    session.ui.show_interface = true;
}

void action::save_picture(Session& session) {
    session.ui.screenshot = Screenshot::picture;
}

void action::copy_command(Session& session) {
    require_scene(session);
    if (session.editing.editor.has_unsaved_edits()) {
        throw failure("no command can render edits that are not saved: {} saves them",
                      name(action_of(save_as).key));
    }
    LoadOptions load = session.document.options;
    const Scene& scene = *session.document.scene;
    load.scene_frame = scene.frame_count() > 1 ? std::optional(scene.frame_number()) : std::nullopt;
    copy(render_command({.source = session.document.source, .load = load, .picture = session.picture}));
    session.messages.hint("copied the command that renders this picture");
}

void action::copy_state(Session& session) {
    copy(describe_state(session));
    session.messages.hint("copied the viewer's state");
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

void action::go_to(Session& session) {
    if (!session.document.has_blocks()) return session.messages.hint("this scene is not from Minecraft");
    show_panel(session.preferences, session.ui, panel_named("Camera"));
    session.ui.asks_place = true;
    session.controls.mouse_captured = false;
}

void action::save_view(Session& session) {
    require_scene(session);
    std::vector<SavedView>& views = session.preferences.views[session.document.key()];
    std::string name;
    for (int number = 1; name.empty() || std::ranges::count(views, name, &SavedView::name) > 0; ++number) {
        name = fmt::format("View {}", number);
    }
    views.push_back({name, session.document.in_file_cells(session.picture.render.camera)});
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

void action::next_tool(Session& session) {
    Tool& tool = session.editing.brush.tool;
    tool = static_cast<Tool>((static_cast<std::size_t>(tool) + 1) % kToolNames.size());
    session.messages.hint(kToolNames[static_cast<int>(tool)]);
}

void action::toggle_brush_shape(Session& session) {
    session.editing.brush.is_box = !session.editing.brush.is_box;
}

void action::undo(Session& session) {
    if (session.interrupt_editing()) session.editing.editor.undo();
}

void action::redo(Session& session) {
    if (session.interrupt_editing()) session.editing.editor.redo();
}

void action::toggle_playing(Session& session) {
    require_scene(session);
    Playback& playback = session.editing.playback;
    if (playback.is_playing()) return playback.pause();
    if (!session.document.is_animated()) return session.messages.hint("the scene has one frame");
    session.editing.stroke.reset();
    if (!session.document.has_more_frames) return playback.play(now());
    LoadOptions load = session.document.options;
    load.animate = true;
    session.open(session.document.source, load);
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
