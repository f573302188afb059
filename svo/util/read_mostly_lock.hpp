#pragma once

#include <array>
#include <atomic>
#include <mutex>

namespace voxstage {

/// For reads that are many and short, where a shared mutex would have the cores fight over its cache line.
/// A reader locks its thread's part, and a writer all of them.
class ReadMostlyLock {
public:
    std::mutex& for_reading() {
        static std::atomic<std::size_t> threads = 0;
        thread_local const std::size_t part = threads++ % kParts;
        return parts_[part].mutex;
    }

    void lock() {
        for (Part& part : parts_) part.mutex.lock();
    }
    void unlock() {
        for (Part& part : parts_) part.mutex.unlock();
    }

private:
    static constexpr std::size_t kParts = 32;

    struct alignas(64) Part {
        std::mutex mutex;
    };

    std::array<Part, kParts> parts_;
};

}  // namespace voxstage
