#pragma once

#include <memory>
#include <utility>
#include <vector>

namespace voxstage {

template <class T>
struct UninitialisedAllocator : std::allocator<T> {
    template <class U, class... Args>
    void construct(U* place, Args&&... args) {
        if constexpr (sizeof...(Args) > 0) std::construct_at(place, std::forward<Args>(args)...);
    }
};

/// A vector of plain data whose resize() writes nothing, so that gigabytes can be filled in parallel and
/// their pages are touched only once.
template <class T>
using RawVector = std::vector<T, UninitialisedAllocator<T>>;

}  // namespace voxstage
