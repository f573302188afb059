#pragma once

#include <atomic>
#include <string_view>

#include "voxstage/error.hpp"

namespace voxstage {

/// How long work talks to whoever started it. This base class is silent: derive from it, and override
/// show() and warn(). Every member may be called from any thread.
class VOXSTAGE_API Progress {
public:
    Progress() = default;
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    virtual ~Progress() = default;

    /// Says that `task` is `fraction` done. Throws Cancelled once cancel() has been called.
    void report(std::string_view task, double fraction) {
        if (cancelled_) throw Cancelled();
        show(task, fraction);
    }

    /// Something the user should know that does not stop the work.
    virtual void warn(std::string_view /*message*/) {}

    /// Safe in a signal handler.
    void cancel() noexcept { cancelled_ = true; }

private:
    virtual void show(std::string_view /*task*/, double /*fraction*/) {}

    std::atomic<bool> cancelled_ = false;
};

}  // namespace voxstage
