#include "app/viewer/edit/editor.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "api/internals.hpp"
#include "app/viewer/window/clock.hpp"

namespace voxstage::viewer {
namespace {

constexpr double kSecondsBetweenVersions = 0.01;  // So that a long stroke is seen as it goes.

/// Of a scene and its edit. One that changes nothing, such as erasing in the air, keeps the root.
bool have_same_voxels(const Scene& before, const Scene& after) {
    const auto root = [](const Scene& scene) { return Internals::data(scene).tree.view().root; };
    return before.voxel_count() == after.voxel_count() && root(before) == root(after);
}

}  // namespace

void Editor::Job::run(const Scene& from) {
    const double end = now() + kSecondsBetweenVersions;
    Scene scene = frame ? from.frame(*frame) : from;
    while (!dabs.empty()) {
        scene = dabs.front().applied_to(scene);
        dabs.pop_front();
        if (now() > end) break;
    }
    if (frame ? *frame != from.frame_number() : !have_same_voxels(from, scene))
        result = std::make_shared<const Scene>(scene);
}

void Editor::reset(std::shared_ptr<const Scene> scene) {
    if (job_ != nullptr) abandoned_.push_back(std::move(job_));
    queue_.clear();
    history_ = History();
    scene_ = std::move(scene);
}

void Editor::begin_stroke() {
    ++strokes_;
    if (frame_to_come() != scene_->frame_number()) show_frame(scene_->frame_number());
}

void Editor::add(const Dab& dab) {
    queue_.emplace_back(Touch{dab, strokes_});
}

void Editor::show_frame(int number) {
    if (!queue_.empty() && std::holds_alternative<ShowFrame>(queue_.back())) queue_.pop_back();
    queue_.emplace_back(ShowFrame{number});
}

void Editor::cancel() {
    queue_.clear();
    if (job_ != nullptr) job_->is_cancelled = true;
}

int Editor::frame_to_come() const {
    int number = job_ != nullptr && job_->frame ? *job_->frame : scene_->frame_number();
    for (const Command& command : queue_) {
        if (const auto* show = std::get_if<ShowFrame>(&command)) number = show->number;
    }
    return number;
}

bool Editor::is_editing() const {
    const auto is_edit = [](const Command& command) { return !std::holds_alternative<ShowFrame>(command); };
    return (job_ != nullptr && !job_->frame) || std::ranges::any_of(queue_, is_edit);
}

void Editor::update() {
    std::erase_if(abandoned_, [](const auto& job) { return job->task->done(); });
    if (job_ != nullptr && job_->task->done()) finish(*std::exchange(job_, nullptr));
    while (job_ == nullptr && !queue_.empty()) start_next();
}

void Editor::finish(Job& job) {
    if (job.task->failure()) {
        cancel();
        std::rethrow_exception(job.task->failure());
    }
    if (job.is_cancelled) job.dabs.clear();
    for (; !job.dabs.empty(); job.dabs.pop_back()) queue_.emplace_front(Touch{job.dabs.back(), job.stroke});
    if (job.result == nullptr) return;
    if (!job.frame) history_.add(job.stroke, scene_, job.result);
    scene_ = job.result;
}

void Editor::start_next() {
    const Command command = queue_.front();
    const bool undoes = std::holds_alternative<Undo>(command);
    if (undoes || std::holds_alternative<Redo>(command)) {
        queue_.pop_front();
        if (History::Version version = undoes ? history_.undo() : history_.redo())
            scene_ = std::move(version);
        return;
    }
    job_ = std::make_unique<Job>();
    if (const auto* show = std::get_if<ShowFrame>(&command)) {
        job_->frame = show->number;
        queue_.pop_front();
    } else {
        job_->stroke = std::get<Touch>(command).stroke;
        for (; !queue_.empty(); queue_.pop_front()) {
            const auto* touch = std::get_if<Touch>(&queue_.front());
            if (touch == nullptr || touch->stroke != job_->stroke) break;
            job_->dabs.push_back(touch->dab);
        }
    }
    job_->task.emplace("the edit", [job = job_.get(), from = scene_](Progress&) { job->run(*from); }, wake_);
}

}  // namespace voxstage::viewer
