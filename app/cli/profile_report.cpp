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
    return result.ms ? fmt::format("{:.3f} ms", result.cost()) : millions(result.cost());
}

void print_line(std::string line) {
    line.erase(line.find_last_not_of(' ') + 1);
    fmt::print("{}\n", line);
}

void print_heading(bool modelled) {
    std::string line = fmt::format("{:<18}{:>10}{:>8}", "", "rays", "passes");
    if (!modelled) line += fmt::format("{:>11}{:>18}", "median ms", "quartiles");
    line += fmt::format("{:>9}{:>8}{:>9}{:>14}", "active", "ended", "waiting", "instructions");
    fmt::print("\n{:>{}}\n{}{:>11}{:>14}\n", "without compaction:", line.size() + 25, line, "active",
               "instructions");
}

void print_row(const std::string& title, const WorkFigures& row, std::size_t passes, bool modelled) {
    const auto count = [](double value) {
        return value > 0 ? fmt::format("{:.0f}", std::max(value, 1.0)) : "";
    };
    std::string line =
        fmt::format("{:<18}{:>10}{:>8}", title, count(row.rays), count(static_cast<double>(passes)));
    if (const auto& ms = row.ms) {
        line += fmt::format("{:>11.3f}{:>18}", ms->median, fmt::format("{:.3f} - {:.3f}", ms->low, ms->high));
    } else if (!modelled) {  // `auto` took another schedule when its steps were timed.
        line += fmt::format("{:>11}{:>18}", "", "");
    }
    if (const auto& lanes = row.lanes) {
        line += fmt::format("{:>9}{:>8}{:>9}{:>14}", percent(lanes->active), percent(lanes->ended),
                            percent(lanes->waiting), millions(lanes->issued));
        if (const auto& without = row.uncompacted_lanes)
            line += fmt::format("{:>11}{:>14}", percent(without->active), millions(without->issued));
    }
    print_line(line);
}

void print_schedules(const Comparison& comparison) {
    const bool modelled = comparison.modelled;
    print_heading(modelled);
    for (const ScheduleResult& result : comparison.schedules) {
        print_row(label(result), result, 0, modelled);
        for (const StageResult& stage : result.stages) {
            print_row("  " + label(stage.stage), stage, stage.passes.size(), modelled);
            for (std::size_t pass = 0; stage.passes.size() > 1 && pass < stage.passes.size(); ++pass)
                print_row(fmt::format("    pass {}", pass), stage.passes[pass], 0, modelled);
        }
    }
}

void print_speeds(std::string_view title, const Comparison& comparison) {
    fmt::print("\n{:<18}{:>14}{:>9}   against {}\n", title, comparison.modelled ? "instructions" : "median",
               "active", label(comparison.reference()));
    for (const ScheduleResult& result : comparison.schedules) {
        const std::optional<double> speed = comparison.speed_of(result);
        print_line(fmt::format("{:<18}{:>14}{:>9}{:>11}", label(result), cost_text(result),
                               result.lanes ? percent(result.lanes->active) : "",
                               speed ? fmt::format("{:.2f}x", *speed) : ""));
    }
}

void print_hit_check(const Comparison& comparison) {
    if (comparison.modelled) return;
    if (comparison.identical()) {
        return fmt::print("\nHits: identical, on {} rays and in every pixel.\n", comparison.checked_hits);
    }
    for (const ScheduleResult& result : comparison.schedules) {
        if (result.differing_hits == 0 && result.differing_pixels == 0) continue;
        fmt::print("\nHits: {} DIFFERS from {} on {} of {} rays and in {} pixels.\n", label(result),
                   label(comparison.schedules.front()), result.differing_hits, comparison.checked_hits,
                   result.differing_pixels);
    }
}

void print_sweep(const Sweep& sweep) {
    const bool modelled = sweep.runs.modelled;
    print_speeds("sweep", sweep.runs);
    const ScheduleResult* even = sweep.break_even();
    fmt::print("\nBreak-even with single{}: {}. Best: {}, at {:.2f}x.\n", modelled ? " (modelled)" : "",
               even != nullptr ? "from " + label(*even) : "none", label(sweep.best()),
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
    fmt::print("All figures are per sample, from calls of {}.\n", report.samples);
    print_schedules(report.comparison);
    print_speeds(report.comparison.modelled ? "ladder (modelled)" : "ladder", report.comparison);
    print_hit_check(report.comparison);
    if (report.sweep) print_sweep(*report.sweep);
}

void print_changes(const ProfileReport& report, const Baseline& baseline) {
    fmt::print("\n{:<18}{:>14}{:>14}{:>9}\n", "", "baseline", "now", "change");
    for (const ScheduleResult& now : report.comparison.schedules) {
        const std::string title = label(now);
        const auto saved = std::ranges::find(baseline.schedules, title, &Baseline::Schedule::label);
        if (saved == baseline.schedules.end() || saved->result.cost() <= 0) {
            fmt::print("{:<18}{:>14}{:>14}\n", title, "none", cost_text(now));
            continue;
        }
        const ScheduleResult& then = saved->result;
        const bool overlaps = now.ms && now.ms->low <= then.ms->high && then.ms->low <= now.ms->high;
        fmt::print("{:<18}{:>14}{:>14}{:>+8.1f}%{}\n", title, cost_text(then), cost_text(now),
                   100 * (now.cost() / then.cost() - 1), overlaps ? "  within the spread" : "");
    }
}

}  // namespace voxstage
