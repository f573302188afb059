#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "voxstage/progress.hpp"

namespace voxstage::viewer {

/// Work on a thread of its own, which the window watches. Destroying it cancels the work, and waits.
class Task final : public Progress {
public:
    struct Status {
        std::string subject;  // Such as a file's name.
        std::string step{};
        double fraction = 0;
    };

    /// `on_done` is called on the task's thread, once done() is true.
    Task(std::string subject, std::function<void(Progress&)> work, std::function<void()> on_done);
    ~Task() override { cancel(); }

    Status status() const;
    bool done() const { return done_; }

    /// These two, and whatever the work wrote, may be read once it is done. A failure is always an Error.
    const std::vector<std::string>& warnings() const { return warnings_; }
    const std::exception_ptr& failure() const { return failure_; }

private:
    void warn(std::string_view message) override;
    void show(std::string_view step, double fraction) override;

    mutable std::mutex mutex_;
    Status status_;
    std::vector<std::string> warnings_;
    std::exception_ptr failure_;
    std::atomic<bool> done_ = false;
    std::jthread thread_;  // Last, so that it is joined before the rest is destroyed.
};

}  // namespace voxstage::viewer
