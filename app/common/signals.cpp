#include "app/common/signals.hpp"

#include <atomic>
#include <csignal>

namespace voxstage {
namespace {

std::atomic<Progress*> cancelled_by_signals = nullptr;
std::atomic<int> deferred_signal = 0;

extern "C" void defer_signal(int signal) {
    deferred_signal = signal;
    std::signal(SIGPIPE, SIG_IGN);  // Ctrl-C also ends whoever reads our messages, such as tee.
    if (Progress* progress = cancelled_by_signals) progress->cancel();
}

void handle_signals(void (*handler)(int)) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        // What the caller has us ignore, as nohup does, stays ignored.
        if (std::signal(signal, handler) == SIG_IGN) std::signal(signal, SIG_IGN);
    }
}

}  // namespace

void defer_signals() {
    handle_signals(defer_signal);
}

void cancel_at_signal(Progress* progress) {
    cancelled_by_signals = progress;
}

bool has_deferred_signal() {
    return deferred_signal != 0;
}

void end_by_deferred_signal() {
    handle_signals(SIG_DFL);
    if (has_deferred_signal()) std::raise(deferred_signal);
}

}  // namespace voxstage
