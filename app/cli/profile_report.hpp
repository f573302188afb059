#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/common/comparison.hpp"
#include "svo/io/native/timing_writer.hpp"

namespace voxstage {

/// One staged schedule with many budgets, against `single`.
struct Sweep {
    Comparison runs;  // `single` first, and then the others in rising order of their first budget.

    double speed_up(const ScheduleResult& result) const { return runs.speed_of(result).value_or(1); }
    const ScheduleResult& best() const;

    /// The smallest first budget that is as fast as `single`, or null.
    const ScheduleResult* break_even() const;
};

struct ProfileReport {
    RunInfo run;
    std::uint32_t samples = 1;  // In each call.
    Comparison comparison;
    std::optional<Sweep> sweep;
};

/// What is needed of a saved report to compare with it.
struct Baseline {
    struct Schedule {
        std::string label;
        ScheduleResult result;  // Its time and its lanes.
    };

    bool modelled = false;
    std::string run;  // A JSON object with the members of RunInfo.
    std::uint32_t samples = 1;
    std::vector<Schedule> schedules;
};

void print_report(const ProfileReport& report);
void print_changes(const ProfileReport& report, const Baseline& baseline);

void write_report(const ProfileReport& report, const std::filesystem::path& path);
Baseline read_baseline(const std::filesystem::path& path);

/// The names of what differs between the two runs, such as "card" and "size".
std::vector<std::string> differences(const RunInfo& run, const Baseline& baseline);

}  // namespace voxstage
