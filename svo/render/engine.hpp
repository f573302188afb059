#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace voxstage {

/// How the GPU keeps its warps full.
enum class Schedule : std::uint8_t { host, device, single, refill, automatic };

struct ScheduleInfo {
    Schedule schedule;
    std::string_view name;
    std::string_view summary;
};

inline constexpr std::array<ScheduleInfo, 5> kSchedules{{
    {Schedule::host, "host", "trace passes, with the survivors compacted by the CPU between them"},
    {Schedule::device, "device", "trace passes, with the survivors compacted on the GPU"},
    {Schedule::single, "single", "one kernel with one thread per ray"},
    {Schedule::refill, "refill", "one kernel of persistent warps that refill their idle lanes"},
    {Schedule::automatic, "auto", "for each stage, whichever of the others is fastest at present"},
}};

constexpr std::string_view name(Schedule schedule) {
    return kSchedules[static_cast<int>(schedule)].name;
}

inline constexpr int kMaxPasses = 8;
inline constexpr int kMaxSlices = 8;
inline constexpr std::uint32_t kUnlimited = 0xFFFF'FFFF;

/// How a backend goes about its work. No setting changes a hit beyond the stated precision.
struct Engine {
    Schedule schedule = Schedule::host;
    /// The steps a ray may take in each pass but the last, which is unlimited. Empty: the schedule chooses.
    std::vector<std::uint32_t> budgets{};
    int slices = 0;      // 1 to kMaxSlices; 0: the schedule chooses.
    int block_size = 0;  // Threads per block, a multiple of 32 up to 256; 0: chosen for the device.
    /// Whether the staged passes refill their idle lanes. By default they do for rays that diverge.
    std::optional<bool> refill{};

    friend bool operator==(const Engine&, const Engine&) = default;
};

/// Throws UsageError if a setting is out of range.
void check_engine(const Engine& engine);

}  // namespace voxstage
