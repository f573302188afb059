#pragma once

#include "svo/render/backend.hpp"

namespace voxstage {

/// Backend memory that only grows.
class Block {
public:
    void* reserve(Backend& backend, std::size_t needed) {
        if (needed > bytes_) {
            *this = {};  // The old and the new need not fit together.
            memory_ = backend.allocate(needed);
            bytes_ = needed;
        }
        return memory_.get();
    }

private:
    Memory memory_;
    std::size_t bytes_ = 0;
};

/// Cuts `count` items off the front of a block. Taking the most aligned first keeps all aligned.
template <class T>
T* carve(void*& block, std::size_t count) {
    T* items = static_cast<T*>(block);
    block = items + count;
    return items;
}

}  // namespace voxstage
