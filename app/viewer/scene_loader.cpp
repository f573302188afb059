#include "app/viewer/scene_loader.hpp"

#include <mutex>
#include <thread>

#include <fmt/format.h>

namespace voxstage::viewer {

class SceneLoader::Job final : public Progress {
public:
    Job(const std::string& source, const LoadOptions& options, const std::function<void()>& on_done)
        : status_{source, "reading"}, result_{source, options}, thread_([this, on_done] {
              load();
              done_ = true;
              on_done();
          }) {}

    ~Job() override {
        cancel();
        thread_.join();
    }

    bool done() const { return done_; }
    Result take_result() { return std::move(result_); }

    Status status() {
        const std::lock_guard lock(mutex_);
        return status_;
    }

    void warn(std::string_view message) override {
        const std::lock_guard lock(mutex_);
        result_.warnings.emplace_back(message);
    }

private:
    void show(std::string_view task, double fraction) override {
        const std::lock_guard lock(mutex_);
        status_.task = task;
        status_.fraction = fraction;
    }

    void load() {
        try {
            result_.scene =
                std::make_shared<const SceneData>(load_scene(result_.source, result_.options, *this));
        } catch (const Error& error) {
            result_.error = error.what();
            result_.failure = std::current_exception();
        } catch (const std::exception& error) {
            result_.error = fmt::format("{}: {}", result_.source, error.what());
            result_.failure = std::make_exception_ptr(Error(result_.error));
        }
    }

    std::mutex mutex_;
    Status status_;
    Result result_;
    std::atomic<bool> done_ = false;
    std::thread thread_;
};

SceneLoader::SceneLoader(std::function<void()> on_done) : on_done_(std::move(on_done)) {}

SceneLoader::~SceneLoader() = default;

void SceneLoader::start(const std::string& source, const LoadOptions& options) {
    cancel();
    job_ = std::make_unique<Job>(source, options, on_done_);
}

void SceneLoader::cancel() {
    if (job_ == nullptr) return;
    job_->cancel();
    cancelled_.push_back(std::move(job_));
}

std::optional<SceneLoader::Status> SceneLoader::status() const {
    return job_ != nullptr ? std::optional(job_->status()) : std::nullopt;
}

std::optional<SceneLoader::Result> SceneLoader::take_result() {
    cancelled_.remove_if([](const auto& job) { return job->done(); });
    if (job_ == nullptr || !job_->done()) return std::nullopt;
    return std::exchange(job_, nullptr)->take_result();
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
    return seen_ && seen_ == before && std::exchange(reported_, seen_) != seen_;
}

}  // namespace voxstage::viewer
