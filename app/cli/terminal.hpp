#pragma once

#include <chrono>
#include <mutex>
#include <string>

#include "app/common/signals.hpp"
#include "voxstage/progress.hpp"

namespace voxstage {

/// Prints warnings to standard error and, if that is a terminal, a bar with the time left.
class TerminalProgress final : public Progress {
public:
    TerminalProgress();
    ~TerminalProgress() override;

    void warn(std::string_view message) override;

    /// Erases the bar, before results are printed.
    void clear();

    /// Call this before opening output files. From then on Ctrl-C, SIGTERM and SIGHUP cancel the work, so
    /// that the files are removed on the way out. Until then they end the program at once.
    void defer_signals();

private:
    using Clock = std::chrono::steady_clock;

    void show(std::string_view task, double fraction) override;
    void erase_bar();

    std::mutex mutex_;
    bool is_terminal_;
    bool bar_shown_ = false;
    std::string task_;
    Clock::time_point task_start_;
    Clock::time_point next_draw_;
};

/// Throws Error if the results could not be written.
void flush_standard_output();

/// Such as "42 s", "3 min 05 s" or "2 h 10 min".
std::string format_duration(double seconds);

}  // namespace voxstage
