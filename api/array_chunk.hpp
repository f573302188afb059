#pragma once

#include <vector>

#include "svo/render/backend.hpp"
#include "voxstage/array_caster.hpp"

namespace voxstage {

/// Some items of an ArrayCaster's call. It gives their part of each array, where the work can reach it.
class ArrayChunk {
public:
    /// `copier` is the GPU that host arrays must be copied to, and `holder` the one that must already have
    /// the arrays. Either may be null.
    ArrayChunk(std::size_t first, std::size_t count, Backend* copier, const BackendInfo* holder)
        : first_(first), count_(count), copier_(copier), holder_(holder) {}

    /// Items of other arrays, which are copied if these are.
    struct Range {
        std::size_t first, count;
    };
    Range range() const { return {first_, count_}; }
    bool copies() const { return copier_ != nullptr; }

    RayArrays input(RayArrays rays);
    template <class T>
    const T* input(const T* array, std::size_t extra = 0) {
        return static_cast<const T*>(
            input(std::as_bytes(std::span(array + first_, count_ + extra)), alignof(T)));
    }

    template <class T>
    T* output(T* array, Range items) {
        return static_cast<T*>(
            output(std::as_writable_bytes(std::span(array + items.first, items.count)), alignof(T)));
    }
    RealArray output(RealArray array, Range items);
    template <class Array>
    Array output(Array array) {
        return output(array, range());
    }

    /// Brings back the outputs that were copies.
    void finish();

private:
    const void* input(std::span<const std::byte> bytes, std::size_t alignment);
    void* output(std::span<std::byte> bytes, std::size_t alignment);

    std::size_t first_;
    std::size_t count_;
    Backend* copier_;
    const BackendInfo* holder_;
    std::vector<Memory> inputs_;
    std::vector<std::pair<std::span<std::byte>, Memory>> outputs_;
};

}  // namespace voxstage
