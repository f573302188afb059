#include "app/viewer/session.hpp"

#include <algorithm>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "app/viewer/window/clock.hpp"
#include "app/viewer/window/window.hpp"

namespace voxstage::viewer {
namespace {

constexpr std::size_t kMostRecent = 8;
constexpr double kPollSeconds = 0.25;
constexpr double kSecondsToCross = 4;  // The whole scene, at the speed that a flight starts with.
constexpr int kShimmersAbove = 4096;   // A scene with a longer side starts with level of detail on.

// Timed frames to keep: for the timing button, and for --timing and --trace.
constexpr std::size_t kShortLog = 100;
constexpr std::size_t kLongLog = 10'000;

/// Keeps the camera where it was in the file's own space. Cells count from the corner of the scene's box,
/// which an edit may have moved.
Camera carry_over(Camera camera, const Scene& from, const Scene& to) {
    if (from.source_from_cells() == to.source_from_cells()) return camera;
    const glm::dmat4 change = glm::inverse(to.source_from_cells()) * from.source_from_cells();
    const double scale = glm::length(glm::dvec3(change[2]));
    camera.eye = change * glm::dvec4(camera.eye, 1);
    camera.target = change * glm::dvec4(camera.target, 1);
    camera.ortho_height *= scale;
    camera.aperture *= scale;
    camera.focus_distance *= scale;
    return camera;
}

}  // namespace

Session::Session(const ViewerOptions& viewer_options, Preferences saved)
    : options(viewer_options),
      preferences(std::move(saved)),
      loader(MainWindow::wake),
      picture(options.picture),
      frames(options.backend, options.picture.engine.device, messages, MainWindow::wake),
      instruments(options.profile.any() ? kLongLog : kShortLog) {
    open(options.source, options.load);
}

void Session::open(const std::string& source, const LoadOptions& load) {
    if (document.scene != nullptr && is_environment(source)) {
        picture.render.lighting.environment = load_environment(source);
        picture.environment = source;
        return messages.note("lit by " + source);
    }
    loader.start(source, load);
}

bool Session::update_document() {
    if (std::optional<SceneLoader::Result> result = loader.take_result()) {
        adopt(std::move(*result));
        return true;
    }
    if (!preferences.reload_on_change || loader.status() || now() < polled_at_ + kPollSeconds) return false;
    polled_at_ = now();
    const bool changed = document.watch.poll();
    if (changed) open(document.source, document.options);
    return changed;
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
    if (reloaded) {
        render.camera = carry_over(render.camera, *old.scene, *document.scene);
        controls.speed *= document.longest_side() / old.longest_side();
    } else {
        render.camera = choose_camera(document.data(), document.source, picture.aspect(),
                                      from_command_line ? options.camera : CameraChoice());
        render.cutaway = from_command_line ? options.picture.render.cutaway : Cutaway();
        controls.speed = document.longest_side() / kSecondsToCross;
        controls.next_view = 0;
    }
    if (document.longest_side() > kShimmersAbove && !options.frames) render.level_of_detail = true;
    instruments.inspection.reset();
    instruments.measurement.reset();
    instruments.comparison.reset();

    std::erase(preferences.recent, document.key());
    preferences.recent.insert(preferences.recent.begin(), document.key());
    preferences.recent.resize(std::min(preferences.recent.size(), kMostRecent));
    messages.note(fmt::format("{} {}: {} voxels", reloaded ? "reloaded" : "loaded", document.name(),
                              document.scene->voxel_count()));
}

bool Session::picture_is_current() const {
    const FrameReport& last = instruments.last;
    return !last.preview && last.request.where == frames.where() && last.request.scene == document.scene &&
           last.request.render == picture.render && last.request.develop == picture.develop &&
           last.request.engine == picture.engine;
}

void Session::write_log(const ProfilePaths& paths) const {
    if (instruments.log.empty()) throw failure("no frame has been timed yet");
    ProfileLog log(paths, describe_run(frames.backend(), picture.engine, document.source, document.data(),
                                       picture.render));
    for (const FrameProfile& profile : instruments.log) log.add(profile);
    log.commit();
}

}  // namespace voxstage::viewer
