#pragma once

#include "voxstage/progress.hpp"

// Ctrl-C, SIGTERM and SIGHUP end the program at once, unless it defers them to put its files in order first.
namespace voxstage {

void defer_signals();

/// A deferred signal cancels `progress`, until this is called with null.
void cancel_at_signal(Progress* progress);

bool has_deferred_signal();

/// Stops deferring. If a signal has come, it now ends the program, so that a calling shell loop stops too.
void end_by_deferred_signal();

}  // namespace voxstage
