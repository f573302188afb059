#pragma once

#include <atomic>
#include <cstddef>
#include <functional>

#include "voxstage/engine.hpp"

namespace voxstage {

// TBB stays behind these functions, because its headers cost seconds in every file that includes them.

/// Calls `body(begin, end)` on all threads for ranges of about `grain` items that cover [0, count).
/// The first exception stops the rest and is rethrown.
void parallel_ranges(std::size_t count, std::size_t grain,
                     const std::function<void(std::size_t, std::size_t)>& body);

/// Calls `body(i)` on all threads for each i in [0, count). For items that each take microseconds or more.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// Calls `make(i)` on all threads for each i in [0, count), and after each `take(i)`, one at a time and in
/// order. Only a few items per thread are ever made and not yet taken.
void parallel_in_order(std::size_t count, const std::function<void(std::size_t)>& make,
                       const std::function<void(std::size_t)>& take);

/// How many threads a parallel loop runs on at present.
int thread_count();

/// Inside a parallel loop: an index below thread_slots() that no other thread of that loop has.
int thread_slot();
int thread_slots();

/// For as long as it lives, the parallel loops that this thread starts throw Cancelled once `flag` is set.
class CancelScope {
public:
    explicit CancelScope(const std::atomic<bool>& flag);
    CancelScope(const CancelScope&) = delete;
    CancelScope& operator=(const CancelScope&) = delete;
    ~CancelScope();

private:
    const std::atomic<bool>* outer_;
};

}  // namespace voxstage
