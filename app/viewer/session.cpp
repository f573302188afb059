#include "app/viewer/session.hpp"

#include <algorithm>

#include "app/viewer/document/saving.hpp"
#include "app/viewer/window/clock.hpp"
#include "app/viewer/window/window.hpp"
#include "gpu/gpu_backend.hpp"

namespace voxstage::viewer {
namespace {

constexpr std::size_t kMostRecent = 8;
constexpr double kPollSeconds = 0.25;
constexpr double kSecondsToCross = 4;    // The whole scene, at the speed that a flight starts with.
constexpr double kBlocksPerSecond = 11;  // As a player flies.
constexpr int kShimmersAbove = 4096;     // A scene with a longer side starts with level of detail on.
constexpr double kBrushesAcross = 64;    // The scene, at the size that the brush starts with.
constexpr double kSlowEditSeconds = 0.2;

// Timed frames to keep: for the timing button, and for --timing and --trace.
constexpr std::size_t kShortLog = 100;
constexpr std::size_t kLongLog = 10'000;

bool is_world(const std::filesystem::path& source) {
    std::error_code ignored;
    return is_directory(source, ignored) || source.filename() == "level.dat";
}

}  // namespace

Session::Session(const ViewerOptions& viewer_options, Preferences saved)
    : options(viewer_options),
      preferences(std::move(saved)),
      loader(MainWindow::wake),
      editing(MainWindow::wake),
      picture(options.picture),
      frames(options.backend, options.picture.engine.device, messages, MainWindow::wake),
      instruments(options.profile.any() ? kLongLog : kShortLog) {
    std::erase(preferences.panels, "Edit");  // A first click must not carve.
    open(options.source, options.load);
}

void Session::open(const std::string& source, const LoadOptions& load) {
    if (document.scene != nullptr && is_environment(source)) {
        picture.render.lighting.environment = load_environment(source);
        picture.environment = source;
        return messages.note("lit by " + source);
    }
    if (document.scene != nullptr && is_resource_pack(source)) {
        LoadOptions dressed = document.options;
        std::erase(dressed.resource_packs, source);
        dressed.resource_packs.emplace_back(source);
        return open(std::string(document.source), dressed);
    }
    const char* step = source == document.source ? "loading it again" : "opening another scene";
    ask_before({fmt::format("Save the edits to {} before {}?", document.name(), step),
                [=, this] { loader.start(source, is_world(source) ? for_world(load) : load); }});
}

/// A world that is opened later keeps the packs of the last, and opens no more than the GPU can hold.
LoadOptions Session::for_world(LoadOptions load) const {
    if (load.resource_packs.empty()) load.resource_packs = document.options.resource_packs;
    if (frames.where() == Where::gpu) load.gpu_memory = free_gpu_memory(picture.engine.device) / 2;
    return load;
}

void Session::ask_before(DiscardGuard::Step step) {
    ui.dialog.reset();
    ui.guard.ask(std::move(step), saving_ || editing.editor.has_unsaved_edits());
    if (saving_) ui.guard.save();
    if (!ui.is_asking()) return;
    controls.mouse_captured = ui.show_help = false;
    print_message(*ui.guard.question());
}

std::optional<Task::Status> Session::saving_status() const {
    if (!saving_) return std::nullopt;
    return saving_->task ? saving_->task->status() : Task::Status{saving_->path.string()};
}

void Session::cancel_saving() {
    ui.guard.cancel();
    if (saving_->task) return saving_->task->cancel();
    saving_.reset();
}

bool Session::update_saving() {
    if (saving_ && !saving_->task && !editing.editor.is_busy()) {
        const auto write = [scene = document.scene, path = saving_->path](Progress& progress) {
            scene->save(path, &progress);
        };
        saving_->task.emplace(saving_->path.string(), write, MainWindow::wake);
    }
    if (!saving_ || !saving_->task || !saving_->task->done()) return false;

    const std::filesystem::path path = saving_->path;
    const std::vector<std::string> warnings = saving_->task->warnings();
    const std::exception_ptr failure = saving_->task->failure();
    saving_.reset();
    for (const std::string& warning : warnings) messages.problem(warning);
    try {
        if (failure) std::rethrow_exception(failure);
        take_saved(path, warnings.empty());
    } catch (const Error& error) {
        messages.problem(fmt::format("the scene was not saved: {}", error.what()));
    }
    // Whoever was about to quit or open another scene should first see what went wrong.
    if (failure || !warnings.empty() || editing.editor.has_unsaved_edits()) ui.guard.cancel();
    ui.guard.saved();
    return true;
}

void Session::take_saved(const std::filesystem::path& path, bool without_warnings) {
    History& history = editing.editor.history();
    if (without_warnings && can_hold(path, *document.scene)) {
        if (document.has_more_frames)
            messages.problem("the other frames of " + document.name() + " are left out");
        move_to_file(document, path, preferences);
        history.mark_saved();
        remember_file();
        return messages.note(
            fmt::format("saved {}: {} voxels", path.string(), document.scene->voxel_count()));
    }
    if (std::error_code ignored; std::filesystem::equivalent(path, document.source, ignored)) {
        document.watch = FileWatch(path);
        history.forget_saved();
    }
    messages.note(
        fmt::format("exported {}, which would not open as this scene; a .svo would", path.string()));
}

bool Session::can_edit() const {
    return document.scene != nullptr && !loader.status() && !saving_ && !ui.is_asking();
}

bool Session::interrupt_editing() {
    editing.stroke.reset();
    editing.playback.pause();
    return can_edit();
}

bool Session::edit_is_slow() const {
    return editor_busy_since_ && now() > *editor_busy_since_ + kSlowEditSeconds;
}

void Session::show_frame(int number) {
    if (interrupt_editing()) editing.editor.show_frame(number);
}

void Session::update_playback() {
    const bool picture_is_wanted = ui.screenshot != Screenshot::none || instruments.comparing;
    if (editing.editor.is_busy() || saving_ || picture_is_wanted) return;
    if (const int steps = editing.playback.advance(now()); steps > 0)
        editing.editor.show_frame((document.scene->frame_number() + steps) % document.scene->frame_count());
}

void Session::update_version() {
    if (document.scene == nullptr) return;
    Editor& editor = editing.editor;
    update_playback();
    actions.perform([&](Session&) { editor.update(); });
    if (editor.scene() != document.scene) {
        const glm::dmat4 old_cells = std::exchange(document.scene, editor.scene())->source_from_cells();
        follow({old_cells, document.scene->source_from_cells()});
        instruments.edit_latency.made(++versions_, now());
        editor_busy_since_.reset();
    }
    editor_busy_since_ = editor.is_busy() ? std::optional(editor_busy_since_.value_or(now())) : std::nullopt;
    if (!editor.is_busy()) instruments.edit_latency.rest();
}

/// Keeps all that is held in cells in its place, for a new `document.scene`.
void Session::follow(const CellChange& change) {
    picture.render = change(picture.render);
    if (controls.recording) {
        for (Keyframe& keyframe : controls.recording->path.keyframes)
            keyframe.camera = change(keyframe.camera);
    }
    if (std::optional<Inspection>& inspection = instruments.inspection) {
        inspection->settings = change(inspection->settings);
        inspection->voxel = pick(document.data(), inspection->settings, inspection->pixel);
    }
    instruments.comparison.reset();
}

bool Session::update_document() {
    if (std::optional<SceneLoader::Result> result = loader.take_result()) {
        adopt(std::move(*result));
        return true;
    }
    if (update_saving()) return true;
    if (!preferences.reload_on_change || !can_edit() || editing.stroke || now() < polled_at_ + kPollSeconds)
        return false;
    polled_at_ = now();
    if (!document.watch.poll()) return false;
    // The reload may fail or be cancelled, and then the edits are in no file.
    const bool has_edits = editing.editor.has_unsaved_edits() || editing.editor.history().undoable() > 0;
    ask_before(
        {.question = fmt::format("{} has changed on disk. Save the edits, or discard them and load it again?",
                                 document.name()),
         .take = [this] { loader.start(document.source, document.options); },
         .follows_saving = false});
    if (has_edits) editing.editor.history().forget_saved();
    return true;
}

void Session::adopt(SceneLoader::Result result) {
    const bool from_command_line =
        std::exchange(first_load_, false) && result.document.source == options.source;
    for (std::string& warning : result.warnings) messages.note(std::move(warning));
    try {
        if (result.failure) std::rethrow_exception(result.failure);
    } catch (const Error& error) {
        if (from_command_line) throw;
        return messages.problem(error.what());
    }

    RenderSettings& render = picture.render;
    const Document old = std::exchange(document, std::move(result.document));
    const bool reloaded = old.scene != nullptr && old.key() == document.key();
    editing.editor.reset(document.scene);
    editing.stroke.reset();
    ui.guard.cancel();  // Any question was about the old scene.
    ++loads_;
    ++versions_;
    const int frame_count = document.scene->frame_count();
    if (reloaded) {
        follow(old.change_to(document));
        if (old.scene->frame_count() > 1 && old.scene->frame_number() < frame_count)
            editing.editor.show_frame(old.scene->frame_number());
        controls.speed *= document.longest_side() / old.longest_side();
    } else {
        CameraChoice choice = from_command_line ? options.camera : CameraChoice();
        choice.fills_picture |= !options.frames;
        render.camera = choose_camera(document.data(), document.source, picture.aspect(), choice);
        if (from_command_line && options.first_look) {
            options.first_look(document.data(), picture);
        } else if (picture.look != NamedLook::plain) {
            choose_look(picture.look == NamedLook::file && !document.data().look ? NamedLook::studio
                                                                                 : picture.look);
        }
        render.camera.cell_shape = glm::dmat3(1);  // The viewer flies, edits and records in cubic cells.
        render.cutaway = from_command_line ? options.picture.render.cutaway : Cutaway();
        controls.speed = document.longest_side() / kSecondsToCross;
        if (document.has_blocks())
            controls.speed = std::min(controls.speed, kBlocksPerSecond * document.data().blocks->cells);
        controls.next_view = 0;
        editing.brush.radius = std::clamp(std::round(document.longest_side() / kBrushesAcross / 2), 1.0,
                                          BrushSettings::kMostRadius);
        editing.brush.attribute.material = 0;
    }
    if (editing.brush.attribute.material >= document.scene->materials().size())
        editing.brush.attribute.material = 0;
    const bool was_animated = reloaded && old.scene->frame_count() > 1;
    if (!was_animated || frame_count == 1) editing.playback.pause();
    if (!was_animated && frame_count > 1 && document.options.animate) editing.playback.play(now());
    if (document.longest_side() > kShimmersAbove && !options.frames) render.level_of_detail = true;
    instruments.inspection.reset();
    instruments.measurement.reset();
    instruments.comparison.reset();

    remember_file();
    messages.note(fmt::format("{} {}: {} voxels", reloaded ? "reloaded" : "loaded", document.name(),
                              document.scene->voxel_count()));
}

void Session::choose_look(NamedLook look) {
    apply_look(look, document.data(), picture.render, picture.develop);
    picture.look = look;
}

void Session::remember_file() {
    std::erase(preferences.recent, document.key());
    preferences.recent.insert(preferences.recent.begin(), document.key());
    preferences.recent.resize(std::min(preferences.recent.size(), kMostRecent));
}

bool Session::is_current(const Request& frame) const {
    return frame.version == versions_ && frame.render == picture.render && frame.engine == picture.engine;
}

bool Session::picture_is_current() const {
    const FrameReport& last = instruments.last;
    return !last.preview && last.request.where == frames.where() && is_current(last.request) &&
           last.request.develop == picture.develop;
}

void Session::write_log(const ProfilePaths& paths) const {
    if (instruments.log.empty()) throw failure("no frame has been timed yet");
    RunInfo run =
        describe_run(frames.backend(), picture.engine, document.source, document.data(), picture.render);
    if (editing.editor.has_unsaved_edits()) run.scene += " (with unsaved edits)";
    ProfileLog log(paths, run);
    for (const FrameProfile& profile : instruments.log) log.add(profile);
    log.commit();
}

}  // namespace voxstage::viewer
