#pragma once

#include <functional>

#include "svo/schedule/plan.hpp"
#include "svo/schedule/slice.hpp"
#include "svo/schedule/task.hpp"

namespace voxstage {

/// No wave is larger, on any device.
inline constexpr std::uint32_t kMostItemsPerWave = 1 << 24;

/// What planning needs to know of a GPU. By default, an H100.
struct DeviceSize {
    std::uint32_t resident_warps = 4224;          // Of a trace kernel, on all multiprocessors together.
    std::uint64_t memory_bytes = 80'000'000'000;  // That the scene and the film leave free.
};

/// What the waves in flight may take together, of a card with that much free memory.
constexpr std::uint64_t most_wave_memory(std::uint64_t free_bytes) {
    return free_bytes / 8;
}

/// How a call's pixels or rays are cut into waves. A wave goes through all its stages on one stream, and
/// shares nothing with the others, so their number and order cannot change a result.
struct Waves {
    std::uint32_t total = 0;  // Pixels or rays,
    std::uint32_t size = 1;   // and how many of them each wave but the last takes.
    int in_flight = 1;
    /// A batch of rays so small that its longest ray and its round trips set its time.
    bool is_lone = false;
    /// The last wave of a lone batch may be a cover: one pass without a budget. It keeps the GPU busy while
    /// the others are compacted, and nothing would do that for a compaction of its own.
    bool has_cover = false;

    std::uint32_t count() const;
    Slice slice(std::uint32_t wave) const;
    /// What `wave`, with that many rays in a stage, makes of the stage's plan.
    Plan adapt(Plan plan, std::uint32_t wave, std::uint32_t rays) const;
};

/// For 2^sample_bits samples of each pixel, which take `bytes_per_item` of working memory each.
Waves cut_image(const DeviceSize& device, const Engine& engine, std::uint32_t pixels,
                std::uint32_t sample_bits, std::size_t bytes_per_item);

/// Whether a batch of that many rays is too small to fill the GPU with waves.
bool is_lone_batch(const DeviceSize& device, std::uint32_t rays);

/// `survivors` is how many of them are expected in the last pass.
Waves cut_batch(const DeviceSize& device, const Engine& engine, Schedule schedule, std::uint32_t rays,
                std::uint32_t survivors);

/// The loop over waves. Each of `waves.in_flight` slots has a wave, and takes the next when that has ended.
/// While one waits for the GPU, the others get their turn. Returns when the last has launched all its work.
void run_waves(const Waves& waves, const std::function<Task(std::uint32_t wave, int slot)>& start);

}  // namespace voxstage
