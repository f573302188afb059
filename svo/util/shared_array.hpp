#pragma once

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <memory>
#include <new>
#include <span>

#include "svo/util/memory.hpp"

namespace voxstage {

/// An array of plain data that only grows. Copies share the items, and none sees what another appends, so a
/// copy is a snapshot that other threads can read. The longest copy appends in place while there is room.
template <class T>
class SharedArray {
public:
    const T* data() const { return block_ ? block_->items : nullptr; }
    std::size_t size() const { return size_; }
    std::size_t bytes() const { return size_ * sizeof(T); }
    bool empty() const { return size_ == 0; }
    const T& operator[](std::size_t index) const { return block_->items[index]; }
    std::span<const T> span() const { return {data(), size_}; }

    /// Adds `count` items for the caller to write, before the array is copied. It may move the others.
    T* grow(std::size_t count) {
        make_room(count);
        std::size_t end = size_;
        if (!block_->used.compare_exchange_strong(end, size_ + count)) return grow(count);
        size_ += count;
        return block_->items + end;
    }

    void append(std::span<const T> items) { std::ranges::copy(items, grow(items.size())); }
    void push_back(const T& item) { *grow(1) = item; }

    /// Then grow(count) cannot fail, unless another copy grows first.
    void make_room(std::size_t count) {
        if (block_ && block_->used == size_ && size_ + count <= block_->capacity) return;
        const std::size_t more = std::max(count, size_);
        require_memory(static_cast<double>(more * sizeof(T)), "a larger scene");
        move_to(size_ + more);
    }

    /// Room that is not used costs only addresses.
    void reserve(std::size_t capacity) {
        if (!block_ || capacity > block_->capacity) move_to(capacity);
    }

private:
    struct Block {
        T* items = nullptr;
        std::size_t capacity = 0;
        std::atomic<std::size_t> used = 0;  // By the longest copy.

        ~Block() { std::free(items); }
    };

    /// With realloc(), which moves large blocks without copying them.
    void move_to(std::size_t capacity) {
        // Copying the pointer orders us after the other threads that have let go of it.
        const std::shared_ptr<Block> old = block_;
        const bool is_ours = old.use_count() == 2;
        const std::shared_ptr<Block> block = is_ours ? old : std::make_shared<Block>();
        void* items = std::realloc(block->items, std::max<std::size_t>(capacity, 1) * sizeof(T));
        if (items == nullptr) throw std::bad_alloc();
        block->items = static_cast<T*>(items);
        block->capacity = capacity;
        block->used = size_;
        if (!is_ours) std::copy_n(data(), size_, block->items);
        block_ = block;
    }

    std::shared_ptr<Block> block_;
    std::size_t size_ = 0;
};

}  // namespace voxstage
