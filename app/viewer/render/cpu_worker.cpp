#include "app/viewer/render/cpu_worker.hpp"

#include "app/viewer/window/clock.hpp"
#include "svo/util/error.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage::viewer {

CpuWorker::CpuWorker(std::function<void()> on_frame)
    : on_frame_(std::move(on_frame)), thread_([this] { work(); }) {}

CpuWorker::~CpuWorker() {
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
        abandon_ = true;
    }
    changed_.notify_one();
    thread_.join();
}

void CpuWorker::submit(const Request& request) {
    const std::lock_guard lock(mutex_);
    if (request == request_) return;
    if (may_abandon_ && !request.shares_film(request_)) abandon_ = true;
    request_ = request;
    changed_.notify_one();
}

std::vector<FrameReport> CpuWorker::collect(Image& picture) {
    const std::lock_guard lock(mutex_);
    if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
    if (!reports_.empty()) std::swap(picture, picture_);
    changed_.notify_one();
    return std::exchange(reports_, {});
}

bool CpuWorker::wait_for_work(std::unique_lock<std::mutex>& lock) {
    constexpr double kLongestSleep = 3600;  // A clock cannot count to kNever.
    while (!closing_) {
        // When frames are counted or timed, each must be presented before the next begins.
        const bool held = !reports_.empty() && (request_.endless || request_.time_all);
        const double delay = held ? kNever : pacer_.next_work(request_) - now();
        if (delay <= 0) return true;
        changed_.wait_for(lock, std::chrono::duration<double>(std::min(delay, kLongestSleep)));
    }
    return false;
}

void CpuWorker::work() {
    const CancelScope cancel(abandon_);
    Image picture;
    std::unique_lock lock(mutex_);
    while (wait_for_work(lock)) {
        const Request request = request_;
        may_abandon_ = !pacer_.is_moving(request);
        abandon_ = false;
        lock.unlock();
        try {
            FrameReport report = pacer_.render(request, std::bind_front(&Image::develop, &picture));
            lock.lock();
            reports_.push_back(std::move(report));
            std::swap(picture, picture_);
        } catch (const Cancelled&) {
            lock.lock();
            continue;
        } catch (...) {
            lock.lock();
            error_ = std::current_exception();
            pacer_.give_up(request);
        }
        on_frame_();
    }
}

}  // namespace voxstage::viewer
