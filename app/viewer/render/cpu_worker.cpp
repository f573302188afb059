#include "app/viewer/render/cpu_worker.hpp"

#include "app/viewer/clock.hpp"
#include "svo/util/error.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage::viewer {

CpuWorker::CpuWorker(std::unique_ptr<Backend> backend, std::function<void()> on_frame)
    : tracer_(std::move(backend)), on_frame_(std::move(on_frame)), thread_([this] { work(); }) {}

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
    failed_ = false;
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
    while (!closing_) {
        // Whoever counts or times the frames wants each of them presented.
        const bool held = failed_ || (!reports_.empty() && (request_.endless || request_.time_all));
        const double delay = held ? kNever : tracer_.next_work(request_) - now();
        if (delay <= 0) return true;
        if (delay == kNever) {
            changed_.wait(lock);
        } else {
            changed_.wait_for(lock, std::chrono::duration<double>(delay));
        }
    }
    return false;
}

void CpuWorker::work() {
    const CancelScope cancel(abandon_);
    Image picture;
    std::unique_lock lock(mutex_);
    while (wait_for_work(lock)) {
        const Request request = request_;
        may_abandon_ = !tracer_.is_moving(request);
        abandon_ = false;
        lock.unlock();
        try {
            FrameReport report =
                tracer_.render(request, [&](Accumulator& accumulator, const DevelopSettings& develop,
                                            glm::ivec2 size, FrameProfile* profile) {
                    picture.resize(size);
                    accumulator.read_pixels(develop, picture.pixels, profile);
                });
            lock.lock();
            reports_.push_back(std::move(report));
            std::swap(picture, picture_);
        } catch (const Cancelled&) {
            lock.lock();
            continue;
        } catch (...) {
            lock.lock();
            error_ = std::current_exception();
            failed_ = request == request_;
        }
        on_frame_();
    }
}

}  // namespace voxstage::viewer
