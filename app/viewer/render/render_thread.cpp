#include "app/viewer/render/render_thread.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "app/viewer/window/clock.hpp"
#include "svo/util/error.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage::viewer {

RenderThread::RenderThread(std::function<void()> on_frame)
    : on_frame_(std::move(on_frame)), thread_([this] { work(); }) {}

RenderThread::~RenderThread() {
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
        abandon_ = true;
    }
    changed_.notify_one();
    thread_.join();
}

void RenderThread::submit(const Request& request) {
    const std::lock_guard lock(mutex_);
    if (request == request_) return;
    if (may_abandon_ && !request.shares_film(request_)) abandon_ = true;
    request_ = request;
    changed_.notify_one();
}

void RenderThread::lend(PictureBuffer& picture) {
    const std::lock_guard lock(mutex_);
    unused_.push_back(&picture);
    changed_.notify_one();
}

std::vector<PictureBuffer*> RenderThread::take_unsuitable() {
    const std::lock_guard lock(mutex_);
    const auto is_unsuitable = [&](const PictureBuffer* picture) { return !picture->suits(request_); };
    std::vector<PictureBuffer*> taken;
    std::ranges::copy_if(unused_, std::back_inserter(taken), is_unsuitable);
    std::erase_if(unused_, is_unsuitable);
    return taken;
}

RenderThread::Finished RenderThread::collect() {
    const std::lock_guard lock(mutex_);
    if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
    changed_.notify_one();
    return std::exchange(finished_, {});
}

PictureBuffer* RenderThread::wait_for_work(std::unique_lock<std::mutex>& lock) {
    constexpr double kLongestSleep = 3600;  // A clock cannot count to kNever.
    while (!closing_) {
        const auto found = std::ranges::find_if(
            unused_, [&](const PictureBuffer* picture) { return picture->suits(request_); });
        const double delay = found == unused_.end() ? kNever : pacer_.next_work(request_) - now();
        if (delay <= 0) {
            PictureBuffer* picture = *found;
            unused_.erase(found);
            return picture;
        }
        changed_.wait_for(lock, std::chrono::duration<double>(std::min(delay, kLongestSleep)));
    }
    return nullptr;
}

void RenderThread::publish(std::unique_lock<std::mutex>& lock, FrameReport report, PictureBuffer& picture) {
    // When the user counts or times the frames, each is presented. Otherwise a newer one takes its place.
    if (report.request.endless || report.request.time_all)
        changed_.wait(lock, [&] { return closing_ || finished_.reports.empty(); });
    if (finished_.picture != nullptr) unused_.push_back(finished_.picture);
    finished_.picture = &picture;
    finished_.reports.push_back(std::move(report));
}

void RenderThread::work() {
    const CancelScope cancel(abandon_);
    std::unique_lock lock(mutex_);
    while (PictureBuffer* picture = wait_for_work(lock)) {
        const Request request = request_;
        may_abandon_ = !pacer_.is_moving(request);
        abandon_ = false;
        lock.unlock();
        std::optional<FrameReport> report;
        std::exception_ptr error;
        try {
            report = pacer_.render(request, std::bind_front(&PictureBuffer::develop, picture));
        } catch (const Cancelled&) {
            report.reset();  // A newer request is waiting.
        } catch (...) {
            error = std::current_exception();
            pacer_.give_up(request);
        }
        lock.lock();
        if (error) error_ = error;
        if (report) {
            publish(lock, std::move(*report), *picture);
        } else {
            unused_.push_back(picture);
        }
        on_frame_();
    }
}

}  // namespace voxstage::viewer
