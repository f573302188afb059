#include "app/cli/profile_report.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

namespace voxstage {
namespace {

std::string percent(float share) {
    return fmt::format("{:.1f}%", 100 * share);
}

std::string millions(double count) {
    return fmt::format("{:.3f} M", count / 1e6);
}

std::string cost_text(const ScheduleResult& result) {
    return result.frame_ms ? fmt::format("{:.3f} ms", result.cost()) : millions(result.cost());
}

void print_heading(bool modelled) {
    fmt::print("\n{:<18}{:>10}{:>8}", "", "rays", "passes");
    if (!modelled) fmt::print("{:>11}{:>18}", "median ms", "quartiles");
    fmt::print("{:>9}{:>8}{:>9}{:>14}\n", "active", "ended", "waiting", "instructions");
}

void print_row(const std::string& title, const StageResult& row) {
    const auto count = [](double value) { return value > 0 ? fmt::format("{:.0f}", value) : ""; };
    fmt::print("{:<18}{:>10}{:>8}", title, count(row.rays), count(row.passes));
    if (row.ms)
        fmt::print("{:>11.3f}{:>18}", row.ms->median,
                   fmt::format("{:.3f} - {:.3f}", row.ms->low, row.ms->high));
    if (const auto& lanes = row.lanes) {
        fmt::print("{:>9}{:>8}{:>9}{:>14}", percent(lanes->active), percent(lanes->ended),
                   percent(lanes->waiting), millions(lanes->issued));
    }
    fmt::print("\n");
}

void print_schedules(const Comparison& comparison) {
    print_heading(comparison.modelled);
    for (const ScheduleResult& result : comparison.schedules) {
        StageResult frame{.stage = {}, .ms = result.frame_ms, .lanes = result.lanes};
        for (const StageResult& stage : result.stages) frame.rays += stage.rays;
        print_row(label(result.engine), frame);
        for (const StageResult& stage : result.stages) print_row("  " + label(stage.stage), stage);
    }
}

void print_hit_check(const Comparison& comparison) {
    if (comparison.modelled) return;
    if (comparison.identical()) {
        return fmt::print("\nHits: identical, on {} rays and in every pixel.\n", comparison.checked_hits);
    }
    for (const ScheduleResult& result : comparison.schedules) {
        if (result.differing_hits == 0 && result.differing_pixels == 0) continue;
        fmt::print("\nHits: {} DIFFERS from {} on {} of {} rays and in {} pixels.\n", label(result.engine),
                   label(comparison.schedules.front().engine), result.differing_hits, comparison.checked_hits,
                   result.differing_pixels);
    }
}

void print_sweep(const Sweep& sweep) {
    const bool modelled = sweep.runs.modelled;
    fmt::print("\n{:<18}{:>14}{:>9}{:>11}\n", "sweep", modelled ? "instructions" : "median", "active",
               "speed-up");
    for (const ScheduleResult& result : sweep.runs.schedules) {
        fmt::print("{:<18}{:>14}{:>9}{:>10.2f}x\n", label(result.engine), cost_text(result),
                   result.lanes ? percent(result.lanes->active) : "", sweep.speed_up(result));
    }
    const ScheduleResult* even = sweep.break_even();
    fmt::print("\nBreak-even with single{}: {}. Best: {}, at {:.2f}x.\n", modelled ? " (modelled)" : "",
               even != nullptr ? "from " + label(even->engine) : "none", label(sweep.best().engine),
               sweep.speed_up(sweep.best()));
    print_hit_check(sweep.runs);
}

}  // namespace

const ScheduleResult& Sweep::best() const {
    return *std::ranges::min_element(std::span(runs.schedules).subspan(1), {}, &ScheduleResult::cost);
}

const ScheduleResult* Sweep::break_even() const {
    const auto found = std::find_if(runs.schedules.begin() + 1, runs.schedules.end(),
                                    [&](const ScheduleResult& result) { return speed_up(result) >= 1; });
    return found == runs.schedules.end() ? nullptr : &*found;
}

void print_report(const ProfileReport& report) {
    fmt::print("{} on {} ({})\n", report.run.scene, report.run.card, report.run.driver);
    if (report.comparison.modelled) {
        fmt::print(
            "MODELLED: 32-lane warps over the real traversal. Times and the check of hits need a GPU.\n");
    }
    print_schedules(report.comparison);
    print_hit_check(report.comparison);
    if (report.sweep) print_sweep(*report.sweep);
}

void print_changes(const ProfileReport& report, const Baseline& baseline) {
    fmt::print("\n{:<18}{:>14}{:>14}{:>9}\n", "", "baseline", "now", "change");
    for (const ScheduleResult& now : report.comparison.schedules) {
        const std::string title = label(now.engine);
        const auto saved = std::ranges::find(baseline.schedules, title, &Baseline::Schedule::label);
        if (saved == baseline.schedules.end() || saved->result.cost() <= 0) {
            fmt::print("{:<18}{:>14}{:>14}\n", title, "none", cost_text(now));
            continue;
        }
        const ScheduleResult& then = saved->result;
        const bool overlaps = now.frame_ms && now.frame_ms->low <= then.frame_ms->high &&
                              then.frame_ms->low <= now.frame_ms->high;
        fmt::print("{:<18}{:>14}{:>14}{:>+8.1f}%{}\n", title, cost_text(then), cost_text(now),
                   100 * (now.cost() / then.cost() - 1), overlaps ? "  within the spread" : "");
    }
}

}  // namespace voxstage
