#include "svo/util/parallel.hpp"

#include <algorithm>

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include "svo/util/error.hpp"

namespace voxstage {
namespace {

// A thread that waits for a loop must take no task from outside it, ours or the user's: that task might want
// the same slot, or a lock that the thread holds.
using tbb::this_task_arena::isolate;

thread_local const std::atomic<bool>* cancel_flag = nullptr;

}  // namespace

CancelScope::CancelScope(const std::atomic<bool>& flag) : outer_(std::exchange(cancel_flag, &flag)) {}

CancelScope::~CancelScope() {
    cancel_flag = outer_;
}

void parallel_ranges(std::size_t count, std::size_t grain,
                     const std::function<void(std::size_t, std::size_t)>& body) {
    using Range = tbb::blocked_range<std::size_t>;
    const std::atomic<bool>* cancelled = cancel_flag;
    const auto run = [&](const Range& range) {
        if (cancelled != nullptr && *cancelled) throw Cancelled();
        body(range.begin(), range.end());
    };
    isolate([&] { tbb::parallel_for(Range(0, count, grain), run, tbb::simple_partitioner()); });
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
    parallel_ranges(count, 1, [&](std::size_t index, std::size_t) { body(index); });
}

void parallel_in_order(std::size_t count, const std::function<void(std::size_t)>& make,
                       const std::function<void(std::size_t)>& take) {
    const std::atomic<bool>* cancelled = cancel_flag;
    std::size_t next = 0;
    const auto number = [&](tbb::flow_control& flow) {
        if (cancelled != nullptr && *cancelled) throw Cancelled();
        if (next == count) flow.stop();
        return next++;
    };
    const auto make_one = [&](std::size_t index) {
        make(index);
        return index;
    };
    using tbb::filter_mode;
    const auto steps = tbb::make_filter<void, std::size_t>(filter_mode::serial_in_order, number) &
                       tbb::make_filter<std::size_t, std::size_t>(filter_mode::parallel, make_one) &
                       tbb::make_filter<std::size_t, void>(filter_mode::serial_in_order, take);
    isolate([&] { tbb::parallel_pipeline(4 * static_cast<std::size_t>(thread_count()), steps); });
}

int thread_count() {
    const auto limit = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    return std::min(thread_slots(), static_cast<int>(limit));
}

int thread_slot() {
    return tbb::this_task_arena::current_thread_index();
}

int thread_slots() {
    return tbb::this_task_arena::max_concurrency();
}

struct ThreadLimit::Control : tbb::global_control {
    using global_control::global_control;
};

ThreadLimit::ThreadLimit(int threads) {
    if (threads < 1) throw wrong_call("there must be at least one thread, not {}", threads);
    control_ = std::make_unique<Control>(tbb::global_control::max_allowed_parallelism, threads);
}

ThreadLimit::~ThreadLimit() = default;

}  // namespace voxstage
