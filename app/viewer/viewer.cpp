#include "app/viewer/viewer.hpp"

#include <GLFW/glfw3.h>

#include "app/common/signals.hpp"
#include "app/viewer/input/input.hpp"
#include "app/viewer/output/outputs.hpp"
#include "app/viewer/session.hpp"
#include "app/viewer/ui/gui.hpp"
#include "app/viewer/ui/layout.hpp"
#include "app/viewer/window/clock.hpp"
#include "svo/io/image/png.hpp"

namespace voxstage::viewer {
namespace {

constexpr int kDrawsToSettle = 3;     // ImGui sizes a window by what it held in the frame before.
constexpr double kIdleSeconds = 0.3;  // Between looks at the scene's file, the messages' age and signals.
constexpr double kBusySeconds = 0.1;  // Between draws of a progress bar.
// Between moves of the camera, should no frame come sooner. The GPU must find a new view when it ends a
// frame.
constexpr double kCpuFlightSeconds = 0.02;
constexpr double kGpuFlightSeconds = 0.002;
constexpr double kEditHoldSeconds = 0.008;

/// The main loop. It sleeps unless an event or a new picture needs it.
class Viewer {
public:
    Viewer(const ViewerOptions& options, SettingsFile& settings, bool scale_to_monitor)
        : settings_(settings),
          window_(options.picture.render.size, scale_to_monitor),
          session_(options, settings.saved()),
          input_(window_, {session_.picture.render, session_.controls, session_.preferences, session_.ui,
                           session_.messages, session_.actions}) {
        if (!settings.complaint().empty()) session_.messages.problem(settings.complaint());
    }

    void run() {
        while (!session_.ui.closing && !has_deferred_signal()) {
            if (glfwWindowShouldClose(window_.handle()) != 0) ask_to_close();
            fit_to_window();
            if (session_.update_document()) draws_due_ = kDrawsToSettle;
            if (visible_) {
                step();
            } else {
                session_.update_version();
                session_.frames.pause();
            }
            if (session_.controls.recording) session_.controls.recording->add(session_.picture.render.camera);
            // Views are saved at once, so that a crash does not lose them.
            if (session_.preferences.views != settings_.saved().views) save_settings();
            MainWindow::wait_for_events(seconds_to_sleep());
        }
    }

    /// Before it is destroyed, which may wait long for an edit or a cancelled load.
    void hide() { glfwHideWindow(window_.handle()); }

    /// Writes the settings, and what the command line asked for.
    void finish() {
        session_.abandon_saving();
        save_settings();
        const ViewerOptions& options = session_.options;
        if (session_.controls.recording) session_.actions.perform(action::toggle_recording);
        if (options.profile.any()) session_.write_log(options.profile);
        if (options.frames) report_frame_rate();
        if (options.screenshot.empty()) return;
        session_.messages.dismiss();
        for (int i = 0; i < kDrawsToSettle; ++i) {
            gui_->begin_frame();
            draw_interface(session_);
            draw();
        }
        const Image image = Presenter::read_window(session_.picture.render.size);
        write_png(options.screenshot, image.size, image.pixels);
    }

private:
    Request request() const {
        const ViewerOptions& options = session_.options;
        return {
            .scene = session_.document.scene,
            .render = session_.picture.render,
            .develop = session_.picture.develop,
            .engine = session_.picture.engine,
            .samples =
                options.frames && !options.picture.samples ? kUnlimited : session_.picture.samples_wanted(),
            .count_lanes = !options.profile.timing.empty() || shows_lanes(session_.preferences, session_.ui),
            .time_all = options.profile.any(),
            .compare = session_.instruments.comparing,
            .endless = options.frames.has_value(),
            .document = session_.loads(),
            .version = session_.version(),
            .editing = is_editing(session_.preferences),
            .playing = session_.editing.playback.is_playing()};
    }

    void ask_to_close() {
        glfwSetWindowShouldClose(window_.handle(), GLFW_FALSE);
        session_.actions.perform(action::quit);
        if (!session_.ui.closing && !visible_) glfwRestoreWindow(window_.handle());
        draws_due_ = kDrawsToSettle;
    }

    /// A fresh edit's picture is about to come, and would have to wait for a swap of the old one.
    double seconds_to_hold() const {
        const EditLatency& edit = session_.instruments.edit_latency;
        if (!edit.began_at() || edit.is_in(session_.instruments.last.request.version)) return 0;
        return *edit.began_at() + kEditHoldSeconds - now();
    }

    void fit_to_window() {
        const glm::ivec2 pixels = glm::min(window_.pixels(), kMaxImageSide);
        visible_ = pixels.x > 0 && pixels.y > 0;
        if (visible_ && std::exchange(session_.picture.render.size, pixels) != pixels)
            draws_due_ = kDrawsToSettle;

        const GuiScale scale = gui_scale(window_, session_.preferences.interface_scale);
        if (!gui_ || (visible_ && gui_->scale() != scale)) {
            gui_.emplace(window_, scale);
            draws_due_ = kDrawsToSettle;
        }
    }

    void step() {
        window_.set_vsync(session_.preferences.vsync);
        gui_->begin_frame();
        input_.apply();
        const double read_at = now();
        session_.update_version();
        const bool new_picture = update_picture();
        Instruments& instruments = session_.instruments;
        instruments.latency.read(session_.picture.render.camera, read_at, instruments.pictures_shown);
        if (input_.take_disturbance() || has_queued_input()) draws_due_ = kDrawsToSettle;
        draw_interface(session_);
        if (session_.messages.update()) draws_due_ = kDrawsToSettle;
        window_.set_title(title());

        const bool shoot = session_.ui.screenshot != Screenshot::none && session_.picture_is_current();
        if (new_picture) draws_due_ = std::max(draws_due_, 1);
        if (seconds_to_hold() > 0 || (!shoot && draws_due_ == 0 && !is_busy())) return gui_->skip_frame();
        draw();
        if (shoot && draws_due_ <= 1) session_.actions.perform(save_screenshot);
        window_.swap_buffers();
        const Request& shown = instruments.last.request;
        instruments.edit_latency.show(shown.version, now());
        if (new_picture) instruments.latency.show(shown.render.camera, now(), instruments.pictures_shown);
        draws_due_ = std::max(draws_due_ - 1, 0);
    }

    bool update_picture() {
        std::vector<FrameReport> reports;
        try {
            reports = session_.frames.update(request());
        } catch (const std::exception& error) {
            if (session_.options.frames) throw;
            session_.instruments.comparing = false;
            session_.messages.problem(fmt::format("cannot render: {}", error.what()));
        }
        for (FrameReport& report : reports) {
            // New figures may change the size of a panel.
            if (report.profile || report.comparison) draws_due_ = std::max(draws_due_, 2);
            if (report.request.compare && std::exchange(session_.instruments.comparing, false))
                session_.messages.note(report.comparison ? "compared the schedules"
                                                         : "the view changed, so the comparison stopped");
            session_.instruments.add(std::move(report));
        }
        if (reports.empty()) return false;
        session_.instruments.add_shown_picture();
        if (first_frame_at_ == 0) {
            first_frame_at_ = now();
            first_totals_ = session_.instruments.totals;
        }
        const std::optional<int> last = session_.options.frames;
        if (last && std::cmp_greater_equal(session_.instruments.frames, *last)) session_.ui.closing = true;
        return true;
    }

    void draw() {
        session_.frames.presenter().draw(session_.picture.render.size);
        gui_->draw_frame();
    }

    static void save_screenshot(Session& session) {
        const bool whole_window =
            std::exchange(session.ui.screenshot, Screenshot::none) == Screenshot::window;
        const Image image = whole_window ? Presenter::read_window(session.picture.render.size)
                                         : session.frames.presenter().read_picture();
        const std::filesystem::path path = unused_path(whole_window ? "window" : "picture", ".png");
        write_png(path, image.size, image.pixels);
        session.messages.note("saved " + path.string());
    }

    void save_settings() {
        // Half of a named look would be an odd start for the next scene.
        session_.preferences.look.window_size = window_.size();
        if (session_.picture.look == NamedLook::plain)
            session_.preferences.look = {.window_size = window_.size(),
                                         .shading = session_.picture.render.shading,
                                         .lighting = session_.picture.render.lighting,
                                         .exposure = session_.picture.develop.exposure,
                                         .tone_map = session_.picture.develop.tone_map,
                                         .denoise = session_.picture.develop.denoise};
        try {
            settings_.save(session_.preferences);
        } catch (const Error& error) {
            session_.messages.problem(fmt::format("the settings were not saved: {}", error.what()));
        }
    }

    bool is_busy() const {
        return session_.loader.status() || session_.saving_status() || session_.edit_is_slow() ||
               session_.controls.recording;
    }

    double seconds_to_sleep() const {
        if (session_.ui.closing) return 0;
        if (!visible_) return kIdleSeconds;
        if (!session_.frames.has_seen(request())) return 0;
        if (const double hold = seconds_to_hold(); hold > 0) return hold;
        if (draws_due_ > 0) return 0;
        if (input_.flying())
            return session_.frames.where() == Where::gpu ? kGpuFlightSeconds : kCpuFlightSeconds;
        const Editing& editing = session_.editing;
        if (is_busy() || editing.editor.is_busy()) return std::min(kBusySeconds, seconds_to_next_frame());
        return std::min(kIdleSeconds, seconds_to_next_frame());
    }

    /// If it is overdue, it waits for work whose end wakes the loop.
    double seconds_to_next_frame() const {
        const Playback& playback = session_.editing.playback;
        return playback.is_playing() ? std::max(playback.next_due() - now(), kGpuFlightSeconds) : kNever;
    }

    std::string title() const {
        const std::optional<FileDialog>& dialog = session_.ui.dialog;
        if (dialog && dialog->replaces) return "Replace a file - voxstage";
        if (dialog && dialog->ready)
            return dialog->saves ? "Save the scene - voxstage" : "Open a scene - voxstage";
        if (session_.document.scene == nullptr) return "voxstage";
        return fmt::format("{}{} - voxstage ({})", session_.editing.editor.has_unsaved_edits() ? "*" : "",
                           session_.document.name(), session_.frames.where() == Where::gpu ? "GPU" : "CPU");
    }

    void report_frame_rate() const {
        const Instruments& instruments = session_.instruments;
        if (instruments.frames < 2) return;
        const double ms = (now() - first_frame_at_) * 1000 / static_cast<double>(instruments.frames - 1);
        print_message(
            fmt::format("{:.3f} ms per frame after the first, over {} frames of which {} were counted", ms,
                        instruments.frames, instruments.counted_frames));
        const WorkTotals& totals = instruments.totals;
        const double seconds = totals.until - first_totals_.until;
        print_message(
            fmt::format("{:.3f} ms per sample, with the renderer at work for {:.1f}% of the time",
                        1000 * seconds / static_cast<double>(totals.samples - first_totals_.samples),
                        100 * (totals.seconds - first_totals_.seconds) / seconds));
    }

    SettingsFile& settings_;
    MainWindow window_;
    Session session_;
    Input input_;
    std::optional<Gui> gui_;
    bool visible_ = true;
    int draws_due_ = kDrawsToSettle;
    double first_frame_at_ = 0;
    WorkTotals first_totals_;
};

ViewerOptions with_look(ViewerOptions options, const Look& look) {
    const GivenOptions& given = options.given;
    PictureSettings& picture = options.picture;
    if (!given.contains("--size")) picture.render.size = look.window_size.value_or(picture.render.size);
    if (!given.contains("--shading")) picture.render.shading = look.shading;
    if (!given.contains("Light")) picture.render.lighting = look.lighting;
    if (!given.contains("--denoise"))
        picture.develop.denoise = look.denoise && !given.contains("--no-denoise");
    if (!given.contains("--exposure") && !given.contains("--tone-map")) {
        picture.develop.exposure = look.exposure;
        picture.develop.tone_map = look.tone_map;
    }
    return options;
}

}  // namespace
}  // namespace voxstage::viewer

namespace voxstage {

void run_viewer(const ViewerOptions& options) {
    using namespace viewer;
    // A script gets the picture that it asks for, whatever was on the screen last time.
    const bool scripted = options.frames.has_value();
    SettingsFile settings(preferences_path(), scripted);
    const Look look = settings.saved().look;
    const ViewerOptions chosen = scripted ? options : with_look(options, look);
    Viewer viewer(chosen, settings, !scripted && !options.given.contains("--size") && !look.window_size);
    defer_signals();
    viewer.run();
    try {
        viewer.finish();
    } catch (const Error& error) {
        if (!has_deferred_signal()) throw;
        print_message(error.what());
    }
    end_by_deferred_signal();  // Now, since destroying `viewer` may wait long for a cancelled load.
    viewer.hide();
}

}  // namespace voxstage
