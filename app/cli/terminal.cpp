#include "app/cli/terminal.hpp"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstring>

#include <sys/ioctl.h>
#include <unistd.h>

#include "svo/util/error.hpp"

namespace voxstage {
namespace {

using namespace std::chrono_literals;

constexpr auto kQuietStart = 300ms;  // Short work shows no bar.
constexpr auto kRedrawInterval = 100ms;
constexpr int kBarWidth = 24;

std::size_t terminal_columns() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

TerminalProgress::TerminalProgress()
    : is_terminal_(isatty(STDERR_FILENO) != 0), next_draw_(Clock::now() + kQuietStart) {}

TerminalProgress::~TerminalProgress() {
    cancel_at_signal(nullptr);
    erase_bar();
}

void TerminalProgress::warn(std::string_view message) {
    const std::lock_guard lock(mutex_);
    erase_bar();
    std::fputs(fmt::format("voxstage: {}\n", message).c_str(), stderr);
}

void TerminalProgress::clear() {
    const std::lock_guard lock(mutex_);
    erase_bar();
}

void TerminalProgress::defer_signals() {
    cancel_at_signal(this);
    voxstage::defer_signals();
}

void TerminalProgress::show(std::string_view task, double fraction) {
    if (!is_terminal_) return;
    const std::lock_guard lock(mutex_);
    const Clock::time_point now = Clock::now();
    if (task != task_) task_ = task, task_start_ = now;
    if (now < next_draw_) return;
    next_draw_ = now + kRedrawInterval;

    fraction = std::clamp(fraction, 0.0, 1.0);
    std::string line =
        fmt::format("{} [{:<{}}] {:3.0f}%", task, std::string(std::lround(fraction * kBarWidth), '#'),
                    kBarWidth, 100 * fraction);
    if (const double spent = std::chrono::duration<double>(now - task_start_).count();
        spent > 1 && fraction > 0) {
        line += fmt::format("  {} left", format_duration(spent * (1 - fraction) / fraction));
    }
    line.resize(std::min(line.size(), terminal_columns() - 1));  // A line that wraps cannot be redrawn.
    std::fprintf(stderr, "\r%s\033[K", line.c_str());
    bar_shown_ = true;
}

void TerminalProgress::erase_bar() {
    if (std::exchange(bar_shown_, false)) std::fputs("\r\033[K", stderr);
}

void flush_standard_output() {
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
        throw failure("standard output: cannot write: {}", std::strerror(errno));
    }
}

std::string format_duration(double seconds) {
    const long whole = std::lround(std::ceil(seconds));
    if (whole < 60) return fmt::format("{} s", whole);
    if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
    return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace voxstage
