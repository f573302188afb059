#include "cpu/compaction/compaction.hpp"

#include <algorithm>

#include "svo/schedule/waves.hpp"
#include "svo/util/host_device.hpp"

// The GPU waits for this loop, so it is built for each generation of x86 and chosen when the program loads.
#if defined(__x86_64__) && !defined(__clang__)
#define SVO_CLONED [[gnu::target_clones("default", "arch=x86-64-v3", "arch=x86-64-v4")]]
#else
#define SVO_CLONED
#endif

namespace voxstage {
namespace {

/// Adds neighbouring fields of 1, 2, 4 and 8 bits. Unlike popcount, this vectorises everywhere.
SVO_HOST_DEVICE std::uint32_t sideways_sum(std::uint32_t bits) {
    bits -= (bits >> 1) & 0x5555'5555;
    bits = (bits & 0x3333'3333) + ((bits >> 2) & 0x3333'3333);
    bits = (bits + (bits >> 4)) & 0x0F0F'0F0F;
    bits += bits >> 8;
    return (bits + (bits >> 16)) & 0xFF;
}

SVO_CLONED void scan_groups(const std::uint32_t* mask, std::uint32_t words, Compaction& result) {
    std::uint32_t survivors = 0;
    std::uint32_t words_with_survivors = 0;
    for (std::uint32_t group = 0; group < result.groups; ++group) {
        result.offsets[group] = survivors;
        const std::size_t begin = group * result.words_per_group;
        const std::size_t end = std::min<std::size_t>(begin + result.words_per_group, words);
        for (std::size_t word = begin; word < end; ++word) {
            survivors += sideways_sum(mask[word]);
            words_with_survivors += mask[word] != 0 ? 1 : 0;
        }
    }
    result.survivors = survivors;
    result.words_with_survivors = words_with_survivors;
}

}  // namespace

static_assert(kMostItemsPerWave <= Compaction::kMaxGroups * Compaction::kMostWordsPerGroup * kWarpSize);

void compact(std::span<const std::uint32_t> mask, Compaction& result) {
    const auto words = static_cast<std::uint32_t>(mask.size());
    result.words_per_group = 32 * std::max(1U, divide_up(words, 32 * Compaction::kMaxGroups));
    result.groups = divide_up(words, result.words_per_group);
    scan_groups(mask.data(), words, result);
}

}  // namespace voxstage
