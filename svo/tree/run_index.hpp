#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace voxstage {

template <class T>
std::size_t hash_items(std::span<const T> items) {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(items.data()), items.size_bytes()});
}

/// Finds a run of 1 to 64 items again by its content. It is a hash table of only the runs' starts, since the
/// items lie in the caller's arrays, and so takes about 16 bytes a run.
class RunIndex {
public:
    /// Part of a run's hash above its exact length.
    static std::uint32_t tag(std::size_t hash, std::size_t length) {
        return static_cast<std::uint32_t>(hash << 6 | (length - 1));
    }

    /// The start of a run for which `equals(start)` holds. If there is none, `append()` must store the run
    /// and return its start.
    template <class Equals, class Append>
    std::uint32_t find_or_add(std::uint32_t tag, Equals equals, Append append) {
        if (4 * count_ >= 3 * entries_.size()) double_size();
        Entry& entry = probe(tag, equals);
        if (entry.start == kFree) {
            entry = {tag, append()};
            ++count_;
        }
        return entry.start;
    }

    void prefetch(std::uint32_t tag) const {
        if (!entries_.empty()) __builtin_prefetch(&entries_[home(tag)]);
    }

private:
    static constexpr std::uint32_t kFree = UINT32_MAX;

    struct Entry {
        std::uint32_t tag = 0;
        std::uint32_t start = kFree;
    };

    std::size_t home(std::uint32_t tag) const {
        constexpr std::uint64_t kGoldenRatio = 0x9E37'79B9'7F4A'7C15;
        return (tag * kGoldenRatio) >> (64 - std::countr_zero(entries_.size()));
    }

    template <class Equals>
    Entry& probe(std::uint32_t tag, Equals equals) {
        for (std::size_t place = home(tag);; place = (place + 1) & (entries_.size() - 1)) {
            Entry& entry = entries_[place];
            if (entry.start == kFree || (entry.tag == tag && equals(entry.start))) return entry;
        }
    }

    void double_size() {
        constexpr std::size_t kFirstSize = 64;
        const std::size_t size = entries_.empty() ? kFirstSize : 2 * entries_.size();
        for (const Entry entry : std::exchange(entries_, std::vector<Entry>(size))) {
            if (entry.start != kFree) probe(entry.tag, [](std::uint32_t) { return false; }) = entry;
        }
    }

    std::vector<Entry> entries_;
    std::size_t count_ = 0;
};

}  // namespace voxstage
