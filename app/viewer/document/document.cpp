#include "app/viewer/document/document.hpp"

#include <algorithm>
#include <mutex>
#include <thread>

#include "svo/util/error.hpp"

namespace voxstage::viewer {

std::string Document::key() const {
    std::error_code ignored;
    return source.starts_with("builtin:")
               ? source
               : std::filesystem::absolute(source, ignored).lexically_normal().string();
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
        all.insert(all.end(), own->second.begin(), own->second.end());
    }
    return all;
}

class SceneLoader::Job final : public Progress {
public:
    Job(const std::string& source, const LoadOptions& options, const std::function<void()>& on_done)
        : status_{source, "reading"}, result_{{source, options, FileWatch(source)}}, thread_([this, on_done] {
              load();
              done_ = true;
              on_done();
          }) {}

    ~Job() override { cancel(); }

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
        Document& document = result_.document;
        try {
            document.scene =
                std::make_shared<const Scene>(Scene::load(document.source, document.options, this));
        } catch (const Error&) {
            result_.failure = std::current_exception();
        } catch (const std::exception& error) {  // Its message does not name the file.
            result_.failure = std::make_exception_ptr(failure("{}: {}", document.source, error.what()));
        }
    }

    std::mutex mutex_;
    Status status_;
    Result result_;
    std::atomic<bool> done_ = false;
    std::jthread thread_;  // Last, so that it is joined before the rest is destroyed.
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
    if (!seen_ || seen_ != before) return false;
    return std::exchange(reported_, seen_) != seen_;
}

}  // namespace voxstage::viewer
