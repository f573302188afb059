#include "app/viewer/viewer.hpp"

#include <GLFW/glfw3.h>

#include "app/common/signals.hpp"
#include "app/viewer/clock.hpp"
#include "app/viewer/input.hpp"
#include "app/viewer/outputs.hpp"
#include "app/viewer/panels/panels.hpp"
#include "app/viewer/session.hpp"
#include "app/viewer/settings_file.hpp"
#include "app/viewer/ui/gui.hpp"
#include "app/viewer/ui/layout.hpp"
#include "svo/io/image/png.hpp"

namespace voxstage::viewer {
namespace {

constexpr int kDrawsToSettle = 3;        // ImGui sizes a window by what it held in the frame before.
constexpr double kIdleSeconds = 0.3;     // Between looks at the scene's file, the messages' age and signals.
constexpr double kBusySeconds = 0.1;     // Between draws of a progress bar.
constexpr double kFlightSeconds = 0.02;  // Between moves of the camera, should no frame come sooner.

/// The main loop. It sleeps unless an event, a new picture or the GPU's next sample needs it.
class Viewer {
public:
    Viewer(const ViewerOptions& options, SettingsFile& settings, bool scale_to_monitor)
        : settings_(settings),
          window_(options.render.size, scale_to_monitor),
          session_(options, settings.saved()),
          input_(window_) {
        if (!settings.complaint().empty()) session_.messages.problem(settings.complaint());
    }

    void run() {
        while (!session_.closing && glfwWindowShouldClose(window_.handle()) == 0 && !has_deferred_signal()) {
            fit_to_window();
            if (session_.update_document()) draws_due_ = kDrawsToSettle;
            if (visible_) {
                step();
            } else {
                session_.frames.update({});
            }
            session_.update_recording();
            // At once, so that a crash does not lose them.
            if (session_.preferences.views != settings_.saved().views) save_settings();
            MainWindow::wait_for_events(seconds_to_sleep());
        }
    }

    /// Writes the settings, and what the command line asked for.
    void finish() {
        save_settings();
        const ViewerOptions& options = session_.options;
        if (session_.recording) perform(session_, action::toggle_recording);
        if (options.profile.any()) session_.write_log(options.profile);
        if (options.frames) report_frame_rate();
        if (options.screenshot.empty()) return;
        session_.messages.dismiss();
        for (int i = 0; i < kDrawsToSettle; ++i) {
            gui_->begin_frame();
            draw_interface(session_);
            draw();
        }
        const Image image = Presenter::read_window(session_.render.size);
        write_png(options.screenshot, image.size, image.pixels);
    }

private:
    Request request() const {
        const ViewerOptions& options = session_.options;
        return {.scene = session_.document.scene,
                .render = session_.render,
                .develop = session_.develop,
                .engine = session_.engine,
                .samples = options.frames && !options.spp ? kUnlimited : session_.samples_wanted(),
                .count_lanes = !options.profile.timing.empty() || shows_lanes(session_),
                .time_all = options.profile.any(),
                .compare = session_.comparing,
                .endless = options.frames.has_value()};
    }

    void fit_to_window() {
        const glm::ivec2 pixels = glm::min(window_.pixels(), kMaxImageSide);
        visible_ = pixels.x > 0 && pixels.y > 0;
        if (visible_ && std::exchange(session_.render.size, pixels) != pixels) draws_due_ = kDrawsToSettle;

        const GuiScale scale = gui_scale(window_, session_.preferences.interface_scale);
        if (!gui_ || (visible_ && gui_->scale() != scale)) {
            gui_.emplace(window_, scale);
            draws_due_ = kDrawsToSettle;
        }
    }

    void step() {
        window_.set_vsync(session_.preferences.vsync);
        gui_->begin_frame();
        input_.apply(session_);
        const bool new_picture = update_picture();
        if (input_.take_disturbance() || has_queued_input()) draws_due_ = kDrawsToSettle;
        draw_interface(session_);
        if (session_.messages.update()) draws_due_ = kDrawsToSettle;
        window_.set_title(title());

        const bool shoot = session_.screenshot != Screenshot::none && session_.picture_is_current();
        if (!new_picture && !shoot && draws_due_ == 0 && !is_busy()) return gui_->skip_frame();
        draw();
        if (shoot && draws_due_ <= 1) perform(session_, save_screenshot);
        glfwSwapBuffers(window_.handle());
        draws_due_ = std::max(draws_due_ - 1, 0);
    }

    bool update_picture() {
        std::vector<FrameReport> reports;
        try {
            reports = session_.frames.update(request());
        } catch (const std::exception& error) {
            if (session_.options.frames) throw;
            session_.comparing = false;
            session_.messages.problem(fmt::format("cannot render: {}", error.what()));
        }
        for (FrameReport& report : reports) {
            // New figures may change the size of a panel.
            if (report.single || report.comparison) draws_due_ = std::max(draws_due_, 2);
            session_.receive(std::move(report));
        }
        if (reports.empty()) return false;
        if (first_frame_at_ == 0) first_frame_at_ = now();
        const std::optional<int> last = session_.options.frames;
        if (last && std::cmp_greater_equal(session_.instruments.frames, *last)) session_.closing = true;
        return true;
    }

    void draw() {
        session_.frames.presenter().draw(session_.render.size);
        gui_->draw_frame();
    }

    static void save_screenshot(Session& session) {
        const bool whole_window = std::exchange(session.screenshot, Screenshot::none) == Screenshot::window;
        const Image image = whole_window ? Presenter::read_window(session.render.size)
                                         : session.frames.presenter().read_picture();
        const std::filesystem::path path = unused_path(whole_window ? "window" : "picture", ".png");
        write_png(path, image.size, image.pixels);
        session.messages.note("saved " + path.string());
    }

    void save_settings() {
        session_.preferences.look = {.window_size = window_.size(),
                                     .shading = session_.render.shading,
                                     .lighting = session_.render.lighting,
                                     .exposure = session_.develop.exposure,
                                     .tone_map = session_.develop.tone_map,
                                     .denoise = session_.develop.denoise};
        try {
            settings_.save(session_.preferences);
        } catch (const Error& error) {
            session_.messages.problem(fmt::format("the settings were not saved: {}", error.what()));
        }
    }

    bool is_busy() const { return session_.loader.status() || session_.recording; }

    double seconds_to_sleep() const {
        if (session_.closing) return 0;
        if (!visible_) return kIdleSeconds;
        if (draws_due_ > 0) return 0;
        const double longest = input_.flying() ? kFlightSeconds : is_busy() ? kBusySeconds : kIdleSeconds;
        return std::min(longest, session_.frames.next_work(request()) - now());
    }

    std::string title() const {
        if (session_.dialog && session_.dialog->ready) return "Open a scene - voxstage";
        if (session_.document.scene == nullptr) return "voxstage";
        return fmt::format("{} - voxstage ({})", session_.document.name(),
                           session_.frames.where() == Where::gpu ? "GPU" : "CPU");
    }

    void report_frame_rate() const {
        const Instruments& instruments = session_.instruments;
        if (instruments.frames < 2) return;
        const double ms = (now() - first_frame_at_) * 1000 / static_cast<double>(instruments.frames - 1);
        print_message(
            fmt::format("{:.3f} ms per frame after the first, over {} frames of which {} were counted", ms,
                        instruments.frames, instruments.counted_frames));
    }

    SettingsFile& settings_;
    MainWindow window_;
    Session session_;
    Input input_;
    std::optional<Gui> gui_;
    bool visible_ = true;
    int draws_due_ = kDrawsToSettle;
    double first_frame_at_ = 0;
};

ViewerOptions with_look(ViewerOptions options, const Look& look) {
    const GivenOptions& given = options.given;
    if (!given.size && look.window_size) options.render.size = *look.window_size;
    if (!given.shading) options.render.shading = look.shading;
    if (!given.lighting) options.render.lighting = look.lighting;
    if (!given.exposure) options.develop.exposure = look.exposure;
    if (!given.exposure) options.develop.tone_map = look.tone_map;
    if (!given.denoise) options.develop.denoise = look.denoise;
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
    Viewer viewer(chosen, settings, !scripted && !options.given.size && !look.window_size);
    defer_signals();
    viewer.run();
    try {
        viewer.finish();
    } catch (const Error& error) {
        if (!has_deferred_signal()) throw;
        print_message(error.what());
    }
    end_by_deferred_signal();  // Before `viewer` waits for a reader that is slow to give up.
}

}  // namespace voxstage
