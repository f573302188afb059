#include "app/viewer/session.hpp"

#include <algorithm>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "app/viewer/clock.hpp"
#include "app/viewer/window.hpp"
#include "voxstage/settings.hpp"

namespace voxstage::viewer {
namespace {

constexpr std::size_t kMostRecent = 8;
constexpr double kPollSeconds = 0.25;
constexpr double kSecondsToCross = 4;  // The whole scene, at the speed that a flight starts with.
constexpr int kShimmersAbove = 4096;   // Cells on the longest side.
constexpr double kPathFramesPerSecond = 30;
constexpr int kFramesPerKeyframe = 6;

// Timed frames to keep: for the timing button, and for --timing and --trace.
constexpr std::size_t kShortLog = 100;
constexpr std::size_t kLongLog = 10'000;

/// A scene's cells count from the corner of its tight box, which an edit may move.
Camera carry_over(Camera camera, const SceneData& from, const SceneData& to) {
    if (from.source_from_cells == to.source_from_cells) return camera;
    const glm::dmat4 change = glm::inverse(to.source_from_cells) * from.source_from_cells;
    const double scale = glm::length(glm::dvec3(change[2]));
    camera.eye = change * glm::dvec4(camera.eye, 1);
    camera.target = change * glm::dvec4(camera.target, 1);
    camera.ortho_height *= scale;
    camera.aperture *= scale;
    camera.focus_distance *= scale;
    return camera;
}

}  // namespace

std::string Document::key() const {
    std::error_code ignored;
    return source.starts_with("builtin:")
               ? source
               : std::filesystem::absolute(source, ignored).lexically_normal().string();
}

double Document::longest_side() const {
    const glm::ivec3 size = scene != nullptr ? scene->tree.size() : glm::ivec3(1);
    return std::max({size.x, size.y, size.z, 1});
}

Session::Session(const ViewerOptions& viewer_options, Preferences saved)
    : options(viewer_options),
      preferences(std::move(saved)),
      loader(MainWindow::wake),
      frames(options.backend, messages, MainWindow::wake),
      instruments(options.profile.any() ? kLongLog : kShortLog),
      render(options.render),
      develop(options.develop),
      engine(options.engine),
      samples(options.spp.value_or(0)),
      environment_file(options.environment) {
    open(options.source, options.load);
}

void Session::open(const std::string& source, const LoadOptions& load) {
    if (document.scene != nullptr && is_environment(source)) {
        render.lighting.environment = load_environment(source);
        environment_file = source;
        return messages.note("lit by " + source);
    }
    loading_watch_ = FileWatch(source);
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
    const bool as_called = std::exchange(first_load_, false) && result.source == options.source;
    for (std::string& warning : result.warnings) messages.note(std::move(warning));
    if (result.scene == nullptr) {
        if (as_called) std::rethrow_exception(result.failure);
        return messages.problem(result.error);
    }

    const Document old =
        std::exchange(document, {result.source, result.options, result.scene, loading_watch_});
    const bool reloaded = old.scene != nullptr && old.key() == document.key();
    if (reloaded) {
        render.camera = carry_over(render.camera, *old.scene, *document.scene);
        speed *= document.longest_side() / old.longest_side();
    } else {
        render.camera = choose_camera(*document.scene, document.source, aspect(),
                                      as_called ? options.camera : CameraChoice());
        render.cutaway = as_called ? options.render.cutaway : Cutaway();
        speed = document.longest_side() / kSecondsToCross;
        next_view = 0;
    }
    if (document.longest_side() > kShimmersAbove && !options.frames) render.level_of_detail = true;
    inspection.reset();
    instruments.measurement.reset();
    instruments.comparison.reset();

    std::erase(preferences.recent, document.key());
    preferences.recent.insert(preferences.recent.begin(), document.key());
    preferences.recent.resize(std::min(preferences.recent.size(), kMostRecent));
    messages.note(fmt::format("{} {}: {} voxels", reloaded ? "reloaded" : "loaded", document.name(),
                              document.scene->tree.voxel_count()));
}

void Session::receive(FrameReport report) {
    if (report.request.compare && std::exchange(comparing, false)) {
        messages.note(report.comparison ? "compared the schedules"
                                        : "the view changed, so the comparison stopped");
    }
    instruments.add(std::move(report));
}

void Session::update_recording(bool last) {
    if (!recording) return;
    std::vector<Keyframe>& keyframes = recording->path.keyframes;
    const int frame = static_cast<int>((now() - recording->started_at) * kPathFramesPerSecond);
    if (last || frame >= keyframes.back().frame + kFramesPerKeyframe) {
        keyframes.push_back({std::max(frame, keyframes.back().frame + 1), render.camera});
    }
}

std::uint32_t Session::samples_wanted() const {
    return samples > 0 ? samples : info(render.shading).samples;
}

bool Session::picture_is_current() const {
    const FrameReport& last = instruments.last;
    return !last.preview && last.where == frames.where() && last.request.scene == document.scene &&
           last.request.render == render && last.request.develop == develop && last.request.engine == engine;
}

std::vector<SavedView> Session::views() const {
    std::vector<SavedView> all;
    if (document.scene == nullptr) return all;
    for (const SceneCamera& stored : document.scene->cameras) {
        all.push_back(
            {stored.name.empty() ? fmt::format("Camera {}", all.size()) : stored.name, to_camera(stored)});
    }
    if (const auto own = preferences.views.find(document.key()); own != preferences.views.end()) {
        all.insert(all.end(), own->second.begin(), own->second.end());
    }
    return all;
}

void Session::write_log(const ProfilePaths& paths) const {
    if (instruments.log.empty()) throw failure("no frame has been timed yet");
    ProfileLog log(paths,
                   describe_run(frames.tracer().info(), engine, document.source, *document.scene, render));
    for (const FrameProfile& profile : instruments.log) log.add(profile);
    log.commit();
}

}  // namespace voxstage::viewer
