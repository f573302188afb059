#include "app/viewer/document/document.hpp"

#include <algorithm>

#include "app/viewer/document/folder_listing.hpp"
#include "svo/tree/extent.hpp"
#include "svo/util/error.hpp"

namespace voxstage::viewer {
namespace {

/// The low corner of the box around the first frame alone.
glm::ivec3 corner_of_first_frame(const Octree& tree) {
    const Node root = tree.nodes()[tree.roots().front().id];
    if (root.mask == 0) return glm::ivec3(0);
    return enclose(tree.nodes(), {&root, 1}, tree.tiers() - 1).low - tree.box().low;
}

void load(Document& document, Progress& progress) {
    LoadOptions options = document.options;
    options.animate |= options.scene_frame.has_value();  // So that the user can go on to the others.
    document.scene = std::make_shared<const Scene>(Scene::load(document.source, options, &progress));
    glm::dmat4& file_cells = document.source_from_file_cells;
    file_cells = document.scene->source_from_cells();
    if (document.scene->frame_count() > 1 && !has_extension(document.source, ".svo"))
        file_cells[3] = file_cells * glm::dvec4(corner_of_first_frame(document.data().tree), 1);
}

bool tells_of_animation(const std::string& warning) {
    return warning.find("the animation is left out") != std::string::npos;
}

}  // namespace

std::string Document::key() const {
    std::error_code ignored;
    return source.starts_with("builtin:")
               ? source
               : scene_path(std::filesystem::absolute(source, ignored).lexically_normal()).string();
}

double Document::longest_side() const {
    const glm::ivec3 size = scene != nullptr ? scene->size() : glm::ivec3(1);
    return std::max({size.x, size.y, size.z, 1});
}

std::vector<SavedView> Document::views(const Preferences& preferences) const {
    std::vector<SavedView> all;
    if (scene == nullptr) return all;
    for (const SceneCamera& stored : scene->cameras()) {
        all.push_back(
            {stored.name.empty() ? fmt::format("Camera {}", all.size()) : stored.name, to_camera(stored)});
    }
    if (const auto own = preferences.views.find(key()); own != preferences.views.end()) {
        const CellChange change(source_from_file_cells, scene->source_from_cells());
        for (const SavedView& view : own->second) all.push_back({view.name, change(view.camera)});
    }
    return all;
}

Camera Document::in_file_cells(const Camera& camera) const {
    return CellChange(scene->source_from_cells(), source_from_file_cells)(camera);
}

CellChange Document::change_to(const Document& reloaded) const {
    return {scene->source_from_cells(),
            file_lacks_source_space ? source_from_file_cells : reloaded.scene->source_from_cells()};
}

struct SceneLoader::Job {
    Job(const std::string& source, const LoadOptions& options, const std::function<void()>& on_done)
        : document{source, options, FileWatch(source)},
          task(source, [this](Progress& progress) { load(document, progress); }, on_done) {}

    Document document;
    Task task;
};

SceneLoader::SceneLoader(std::function<void()> on_done) : on_done_(std::move(on_done)) {}

SceneLoader::~SceneLoader() = default;

void SceneLoader::start(const std::string& source, const LoadOptions& options) {
    cancel();
    job_ = std::make_unique<Job>(source, options, on_done_);
}

void SceneLoader::cancel() {
    if (job_ == nullptr) return;
    job_->task.cancel();
    cancelled_.push_back(std::move(job_));
}

std::optional<Task::Status> SceneLoader::status() const {
    return job_ != nullptr ? std::optional(job_->task.status()) : std::nullopt;
}

std::optional<SceneLoader::Result> SceneLoader::take_result() {
    cancelled_.remove_if([](const auto& job) { return job->task.done(); });
    if (job_ == nullptr || !job_->task.done()) return std::nullopt;
    const std::unique_ptr<Job> job = std::move(job_);
    job->document.has_more_frames = has_extension(job->document.source, ".vox") &&
                                    std::ranges::any_of(job->task.warnings(), tells_of_animation);
    return Result{std::move(job->document), job->task.failure(), job->task.warnings()};
}

FileWatch::FileWatch(std::filesystem::path path)
    : path_(std::move(path)), reported_(stamp()), seen_(reported_) {}

FileWatch::Stamp FileWatch::stamp() const {
    std::error_code no_time;
    std::error_code no_size;
    const std::pair stamp(std::filesystem::last_write_time(path_, no_time),
                          std::filesystem::file_size(path_, no_size));
    return no_time || no_size ? Stamp() : stamp;
}

bool FileWatch::poll() {
    const Stamp before = std::exchange(seen_, stamp());
    if (!seen_ || seen_ != before) return false;
    return std::exchange(reported_, seen_) != seen_;
}

}  // namespace voxstage::viewer
