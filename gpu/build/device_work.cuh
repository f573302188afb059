#pragma once

#include <span>
#include <vector>

#include "gpu/cuda/resources.hpp"
#include "svo/util/host_device.hpp"

// The parallel steps that a build is made of. They run in the order of one stream.
namespace voxstage {

/// Uninitialised at first. Freeing it waits for the kernels that use it.
template <class T>
class DeviceArray {
public:
    DeviceArray() = default;
    explicit DeviceArray(std::uint32_t size) : size_(size) {
        if (size > 0) items_.reset(static_cast<T*>(cuda::allocate(size * sizeof(T), cuda::Place::device)));
    }

    T* data() const { return items_.get(); }
    std::uint32_t size() const { return size_; }

private:
    struct Free {
        void operator()(T* items) const noexcept { cuda::release(items, cuda::Place::device); }
    };

    std::unique_ptr<T, Free> items_;
    std::uint32_t size_ = 0;
};

namespace detail {

inline constexpr std::uint32_t kBuildBlock = 256;
inline constexpr std::uint32_t kWordBits = 32;

template <class Body>
__global__ void for_each_index(std::uint32_t count, Body body) {
    const std::uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) body(i);
}

/// Each warp writes a word of the mask, and how many bits that has.
template <class Keeps>
__global__ void mark_kept(std::uint32_t count, Keeps keeps, std::uint32_t* mask, std::uint32_t* counts) {
    const std::uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    const std::uint32_t word = __ballot_sync(0xFFFF'FFFF, i < count && keeps(i));
    if (i % kWordBits != 0 || i >= count) return;
    mask[i / kWordBits] = word;
    counts[i / kWordBits] = __popc(word);
}

}  // namespace detail

class DeviceWork {
public:
    /// On the current device.
    explicit DeviceWork(cudaStream_t stream) : stream_(stream) {}

    /// With every bit set.
    template <class T>
    DeviceArray<T> ones(std::uint32_t size) const {
        DeviceArray<T> items(size);
        cuda::check(cudaMemsetAsync(items.data(), 0xFF, size * sizeof(T), stream_), "clearing an array");
        return items;
    }

    template <class T>
    DeviceArray<T> upload(std::span<const T> host) const {
        DeviceArray<T> items(static_cast<std::uint32_t>(host.size()));
        copy(items.data(), host.data(), host.size_bytes());
        return items;
    }

    /// Waits, like the next.
    template <class T>
    void download(const T* from, std::size_t count, T* to) const {
        copy(to, from, count * sizeof(T));
    }
    template <class T>
    std::vector<T> download(const DeviceArray<T>& items) const {
        std::vector<T> host(items.size());
        download(items.data(), host.size(), host.data());
        return host;
    }

    /// Calls `body(i)` for each i below `count`.
    template <class Body>
    void for_each(std::uint32_t count, Body body) const {
        if (count == 0) return;
        detail::for_each_index<<<blocks_for(count), detail::kBuildBlock, 0, stream_>>>(count, body);
        cuda::check(cudaGetLastError(), "launching a step of a build");
    }

    /// The i below `count`, which is not 0, for which `keeps(i)`, in order.
    template <class Keeps>
    DeviceArray<std::uint32_t> select(std::uint32_t count, Keeps keeps) const {
        const std::uint32_t words = divide_up(count, detail::kWordBits);
        const DeviceArray<std::uint32_t> mask(words);
        const DeviceArray<std::uint32_t> counts(words + 1);
        detail::mark_kept<<<blocks_for(count), detail::kBuildBlock, 0, stream_>>>(count, keeps, mask.data(),
                                                                                  counts.data());
        cuda::check(cudaGetLastError(), "launching a step of a build");
        return list_bits(mask, counts);
    }

    /// Replaces each count with the sum of those before it, and returns the last sum. So the last count means
    /// nothing.
    std::uint32_t sum_up(const DeviceArray<std::uint32_t>& counts) const;

    /// By the lowest `bits` of the keys. Equal keys keep their order.
    void sort(DeviceArray<std::uint64_t>& keys, DeviceArray<std::uint32_t>& values, int bits) const;

    /// Public only because nvcc allows no kernel's lambda in a private member.
    DeviceArray<std::uint32_t> list_bits(const DeviceArray<std::uint32_t>& mask,
                                         const DeviceArray<std::uint32_t>& counts) const;

private:
    static std::uint32_t blocks_for(std::uint32_t count) { return divide_up(count, detail::kBuildBlock); }
    void copy(void* to, const void* from, std::size_t bytes) const;

    cudaStream_t stream_;
};

}  // namespace voxstage
