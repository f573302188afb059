#pragma once

#include <cstdint>

#include "svo/util/host_device.hpp"

namespace voxstage {

/// The items of a wave that take part in a stage. An item is one sample of one pixel, or one ray of a batch.
/// Its state never moves: compaction only makes shorter lists. A place in a queue is a slot.
struct Queue {
    std::uint32_t* list = nullptr;  // Without one, the items are 0 to count - 1.
    std::uint32_t count = 0;

    SVO_HOST_DEVICE std::uint32_t item(std::uint32_t slot) const {
        return list != nullptr ? list[slot] : slot;
    }
};

/// What an item needs after a stage.
struct Fate {
    bool goes_on = false;
    bool casts_shadow = false;
};

/// The queues that a stage sorts its items into by their Fate. The caller gives the lists, which must have
/// room for the stage's whole queue and differ from its list. One that no item can get into may be null.
struct Kept {
    Queue onward{};
    Queue shadows{};
};

}  // namespace voxstage
