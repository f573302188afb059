#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>
#include <utility>

#include "svo/util/host_device.hpp"

namespace voxstage {

/// Hands out a batch's working arrays from one block, so that nothing is allocated inside a frame.
class Scratch {
public:
    static constexpr std::size_t kAlignment = 256;

    /// The block that serves `count` pixels at `bytes_per_pixel`, with room to align 64 arrays.
    static constexpr std::size_t bytes_for(std::size_t count, std::size_t bytes_per_pixel) {
        return count * bytes_per_pixel + 64 * kAlignment;
    }

    Scratch(void* block, std::size_t bytes) : rest_(static_cast<std::byte*>(block), bytes) {}

    /// Uninitialised.
    template <class T>
    T* take(std::size_t count) {
        const std::size_t bytes = divide_up(count * sizeof(T), kAlignment) * kAlignment;
        if (bytes > rest_.size()) throw std::logic_error("a stage took more scratch memory than it declared");
        return reinterpret_cast<T*>(std::exchange(rest_, rest_.subspan(bytes)).data());
    }

private:
    std::span<std::byte> rest_;
};

}  // namespace voxstage
