#include "app/viewer/measure/analysis.hpp"

#include <algorithm>

#include "svo/schedule/profile.hpp"

namespace voxstage::viewer {
namespace {

bool belongs_to_a_pass(Step step) {
    return step >= Step::trace && step <= Step::scatter;
}

Span span_of(const StepRecord& record) {
    return {record.start_ms, record.start_ms + record.duration_ms};
}

std::vector<Span> union_of(std::vector<Span> spans) {
    std::ranges::sort(spans, {}, &Span::start_ms);
    std::vector<Span> merged;
    for (const Span span : spans) {
        if (merged.empty() || span.start_ms > merged.back().end_ms) merged.push_back(span);
        merged.back().end_ms = std::max(merged.back().end_ms, span.end_ms);
    }
    return merged;
}

/// Slices overlap, so a step's time is not the sum of theirs.
void time_passes(StageSummary& stage, const FrameProfile& profile) {
    std::vector<std::array<std::vector<Span>, kStepKinds>> spans(stage.passes.size());
    for (const StepRecord& record : profile.steps) {
        if (record.stage != stage.stage || record.pass >= std::ssize(spans)) continue;
        spans[record.pass][static_cast<int>(record.step)].push_back(span_of(record));
    }
    for (std::size_t pass = 0; pass < spans.size(); ++pass) {
        for (int step = 0; step < kStepKinds; ++step)
            stage.passes[pass].step_ms[step] = total_ms(union_of(std::move(spans[pass][step])));
    }
}

}  // namespace

std::vector<StageSummary> summarise_stages(const FrameProfile& profile) {
    const auto& records = profile.modelled_passes.empty() ? profile.steps : profile.modelled_passes;
    std::vector<StageSummary> stages;
    const auto find = [&](Stage stage) { return std::ranges::find(stages, stage, &StageSummary::stage); };
    for (const StepRecord& record : records) {
        if (record.step != Step::trace) continue;
        if (find(record.stage) == stages.end()) stages.push_back({record.stage});
        std::vector<PassSummary>& passes = find(record.stage)->passes;
        if (std::ssize(passes) <= record.pass) passes.resize(record.pass + 1);
        PassSummary& pass = passes[record.pass];
        pass.rays_in += record.rays_in;
        pass.rays_out += record.rays_out;
        if (record.lanes) add_lanes(pass.lanes, *record.lanes);
    }
    for (StageSummary& stage : stages) time_passes(stage, profile);
    return stages;
}

std::vector<Span> busy_spans(const FrameProfile& profile,
                             const std::function<bool(const StepRecord&)>& chosen) {
    std::vector<Span> spans;
    for (const StepRecord& record : profile.steps) {
        if (chosen(record)) spans.push_back(span_of(record));
    }
    return union_of(std::move(spans));
}

std::vector<Span> gaps_between(const std::vector<Span>& spans, double end_ms) {
    std::vector<Span> gaps;
    double from = 0;
    for (const Span span : spans) {
        if (span.start_ms > from) gaps.push_back({from, span.start_ms});
        from = span.end_ms;
    }
    if (end_ms > from) gaps.push_back({from, end_ms});
    return gaps;
}

double total_ms(const std::vector<Span>& spans) {
    double total = 0;
    for (const Span span : spans) total += span.end_ms - span.start_ms;
    return total;
}

double covered_share(const FrameProfile& profile) {
    return total_ms(busy_spans(profile, [](const StepRecord&) { return true; })) / profile.wall_ms();
}

std::vector<std::pair<Stage, Span>> stage_spans(const FrameProfile& profile) {
    std::vector<StepRecord> steps = profile.steps;
    std::ranges::sort(steps, {}, &StepRecord::start_ms);
    std::vector<std::pair<Stage, Span>> spans;
    for (const StepRecord& record : steps) {
        if (record.step != Step::trace && record.stage.kind != StageKind::film) continue;
        if (std::ranges::count(spans, record.stage, &std::pair<Stage, Span>::first) > 0) continue;
        if (!spans.empty()) spans.back().second.end_ms = record.start_ms;
        spans.emplace_back(record.stage, Span{spans.empty() ? 0 : record.start_ms, profile.wall_ms()});
    }
    return spans;
}

double tracing_ms(const FrameProfile& profile, std::optional<Stage> stage) {
    return total_ms(busy_spans(profile, [&](const StepRecord& record) {
        return belongs_to_a_pass(record.step) && (!stage || record.stage == *stage);
    }));
}

}  // namespace voxstage::viewer
