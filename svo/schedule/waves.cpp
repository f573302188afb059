#include "svo/schedule/waves.hpp"

#include <algorithm>

#include "svo/util/host_device.hpp"

namespace voxstage {
namespace {

// Sizes are in fills: the items that the device has threads for at once.
/// Smaller waves cost the CPU more launches than it can make in time. Larger ones are no faster.
constexpr std::uint64_t kMostFillsPerWave = 16;
/// A call with fewer waves than slots is cut finer, down to this.
constexpr std::uint64_t kLeastFillsPerWave = 5;
/// A lone batch's wave of this size takes longer than a compaction and its last pass.
constexpr std::uint32_t kFillsPerLoneWave = 8;
/// Waves start on a block of pixels, and on a whole warp of rays.
constexpr std::uint32_t kWaveAlignment = 64;

std::uint64_t fill(const DeviceSize& device) {
    constexpr std::uint64_t kLargestFill = kMostItemsPerWave / 64;
    return std::min(std::uint64_t{device.resident_warps} * kWarpSize, kLargestFill);
}

int most_in_flight(const Engine& engine) {
    return engine.in_flight > 0 ? engine.in_flight : kMaxInFlight;
}

Waves cut_into(std::uint64_t count, std::uint32_t total, int in_flight) {
    const auto size =
        divide_up<std::uint64_t>(std::max(total, 1U), std::max<std::uint64_t>(count, 1) * kWaveAlignment) *
        kWaveAlignment;
    Waves waves{total, static_cast<std::uint32_t>(size)};
    waves.in_flight = static_cast<int>(std::clamp<std::uint32_t>(waves.count(), 1, in_flight));
    return waves;
}

}  // namespace

std::uint32_t Waves::count() const {
    return divide_up(total, size);
}

Slice Waves::slice(std::uint32_t wave) const {
    return {wave * size, std::min(size, total - wave * size)};
}

Plan Waves::adapt(Plan plan, std::uint32_t wave, std::uint32_t rays) const {
    const bool is_last = wave + 1 == count();
    for (PassPlan& how : plan.passes) {
        if (is_lone && count() > 1 && plan.pass_count > 1) {
            if (how.kind == PassKind::refill) how.quarters = 3;
            if (how.kind == PassKind::teams && !is_last) how.quarters = 1;
        }
        // Fewer warps take more rays each, so they spend less of their time thinning out at the end.
        if (!is_lone && in_flight > 4 && how.kind == PassKind::refill) how.quarters = 2;
    }
    if ((has_cover && is_last) || rays < plan.fewest_rays_to_pause) {
        plan.pass_count = 1;
        plan.passes[0].budget = kUnlimited;
    }
    return plan;
}

Waves cut_image(const DeviceSize& device, const Engine& engine, std::uint32_t pixels,
                std::uint32_t sample_bits, std::size_t bytes_per_item) {
    const int in_flight = most_in_flight(engine);
    const std::uint64_t items = std::uint64_t{pixels} << sample_bits;
    const std::uint64_t largest = std::min(
        kMostFillsPerWave * fill(device),
        std::max<std::uint64_t>(most_wave_memory(device.memory_bytes) / in_flight / bytes_per_item, 1));
    const std::uint64_t to_overlap =
        std::min<std::uint64_t>(in_flight, divide_up(items, kLeastFillsPerWave * fill(device)));
    const std::uint64_t wanted = engine.slices > 0 ? engine.slices : to_overlap;
    return cut_into(std::max(wanted, divide_up(items, largest)), pixels, in_flight);
}

bool is_lone_batch(const DeviceSize& device, std::uint32_t rays) {
    return rays < 2 * kMostFillsPerWave * fill(device);
}

Waves cut_batch(const DeviceSize& device, const Engine& engine, Schedule schedule, std::uint32_t rays,
                std::uint32_t survivors) {
    if (!is_lone_batch(device, rays)) {
        const std::uint64_t count = divide_up<std::uint64_t>(rays, kMostFillsPerWave * fill(device));
        return cut_into(std::max<std::uint64_t>(count, engine.slices), rays, most_in_flight(engine));
    }
    // Only the CPU's compaction has a round trip to hide.
    constexpr std::uint32_t kFewestRaysToCut = 2048;
    constexpr std::uint32_t kSurvivorsPerWarp = 16;
    const bool has_passes = engine.budgets.empty() || engine.budgets.front() != kUnlimited;
    std::uint64_t count = 1;
    if (schedule == Schedule::host && has_passes && rays >= kFewestRaysToCut && engine.in_flight != 1) {
        const std::uint64_t by_rays = divide_up<std::uint64_t>(rays, kFillsPerLoneWave * fill(device));
        const std::uint64_t by_survivors =
            1 + divide_up(survivors, kSurvivorsPerWarp * device.resident_warps);
        count = std::clamp<std::uint64_t>(std::max(by_rays, by_survivors), 2, 4);
    }
    if (engine.slices > 0 && (schedule == Schedule::host || schedule == Schedule::device))
        count = engine.slices;
    Waves waves = cut_into(count, rays, most_in_flight(engine));
    waves.is_lone = true;
    waves.has_cover = schedule == Schedule::host && engine.budgets.empty() && waves.count() > 1;
    return waves;
}

void run_waves(const Waves& waves, const std::function<Task(std::uint32_t wave, int slot)>& start) {
    std::array<Task, kMaxInFlight> tasks;
    const std::uint32_t count = waves.count();
    std::uint32_t next = 0;
    // A pass takes microseconds, so sleeping would cost more than the pass.
    for (bool busy = true; busy;) {
        busy = false;
        for (int slot = 0; slot < waves.in_flight; ++slot) {
            const bool is_free = tasks[slot].advance();
            if (is_free && next == count) continue;
            if (is_free) tasks[slot] = start(next++, slot);
            busy = true;
        }
    }
}

}  // namespace voxstage
