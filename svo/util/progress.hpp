#pragma once

#include <atomic>
#include <string_view>

#include "svo/util/error.hpp"

namespace voxstage {

/// How long work talks to whoever started it. This base class is silent; the terminal and the viewer each
/// derive their own. Every member may be called from any thread.
class Progress {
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
