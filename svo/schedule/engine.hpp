#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "voxstage/engine.hpp"

namespace voxstage {

struct ScheduleInfo {
    Schedule schedule;
    std::string_view name;
    std::string_view summary;
};

inline constexpr std::array<ScheduleInfo, 6> kSchedules{{
    {Schedule::host, "host", "trace passes, with the survivors compacted by the CPU between them"},
    {Schedule::device, "device", "trace passes, with the survivors compacted on the GPU"},
    {Schedule::single, "single", "one kernel with one thread per ray"},
    {Schedule::refill, "refill", "one kernel of persistent warps that refill their idle lanes"},
    {Schedule::automatic, "auto", "whichever of the others is fastest at present"},
    {Schedule::mega, "mega", "one kernel that takes a pixel through the whole sample"},
}};

constexpr std::string_view name(Schedule schedule) {
    return kSchedules[static_cast<int>(schedule)].name;
}

inline constexpr int kMaxPasses = 8;
inline constexpr int kMaxSlices = 8;
inline constexpr int kMaxInFlight = 8;
inline constexpr std::uint32_t kUnlimited = 0xFFFF'FFFF;

/// Throws UsageError if a setting is out of range.
void check_engine(const Engine& engine);

}  // namespace voxstage
