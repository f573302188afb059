#include "app/viewer/measure/analysis.hpp"

#include <algorithm>
#include <utility>

#include "svo/schedule/profile.hpp"

namespace voxstage::viewer {
namespace {

bool is_compaction(Step step) {
    return step >= Step::download && step <= Step::scatter;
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

/// Each step's time, with every moment split equally among the GPU's steps that are under way.
std::vector<double> shared_ms(const std::vector<StepRecord>& steps) {
    struct Edge {
        double ms;
        std::size_t step;
        int change;  // In the number under way.
    };
    std::vector<double> shares(steps.size());
    std::vector<Edge> edges;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        if (steps[i].where == Where::cpu) {
            shares[i] = steps[i].duration_ms;
        } else {
            edges.push_back({span_of(steps[i]).start_ms, i, 1});
            edges.push_back({span_of(steps[i]).end_ms, i, -1});
        }
    }
    std::ranges::sort(edges, {}, &Edge::ms);
    double earned = 0;  // By a step that had been under way all along.
    double since = 0;
    int under_way = 0;
    for (const Edge& edge : edges) {
        if (under_way > 0) earned += (edge.ms - since) / under_way;
        since = edge.ms;
        under_way += edge.change;
        shares[edge.step] -= edge.change * earned;
    }
    return shares;
}

void time_passes(std::vector<StageSummary>& stages, const FrameProfile& profile) {
    const std::vector<double> shares = shared_ms(profile.steps);
    for (std::size_t i = 0; i < shares.size(); ++i) {
        const StepRecord& record = profile.steps[i];
        const auto stage = std::ranges::find(stages, record.stage, &StageSummary::stage);
        if (stage == stages.end() || record.pass >= std::ssize(stage->passes)) continue;
        PassSummary* pass = &stage->passes[record.pass];
        pass->step_ms[static_cast<int>(record.step)] += shares[i];
        if (record.where == Where::cpu || !is_compaction(record.step)) continue;

        // The pass that gains from a compaction pays for it.
        if (record.pass + 1 < std::ssize(stage->passes)) {
            pass = &stage->passes[record.pass + 1];
        } else if (stage + 1 != stages.end()) {
            pass = &stage[1].passes.front();
        }
        pass->packing_ms += shares[i];
    }
}

/// A small pass lasts as long as its longest ray while other waves fill the GPU, so its own time says little
/// about what an instruction costs. The whole frame's does.
void estimate_gains(std::vector<StageSummary>& stages) {
    const PassSummary whole = sum_of(stages);
    if (!whole.lanes) return;
    const double ms_per_instruction = whole.ms(Step::trace) / whole.lanes->issued;
    for (StageSummary& stage : stages) {
        for (PassSummary& pass : stage.passes) {
            if (!pass.lanes || !pass.uncompacted) continue;
            pass.won_ms =
                (pass.uncompacted->issued - pass.lanes->issued) * ms_per_instruction - pass.packing_ms;
        }
    }
}

}  // namespace

std::vector<StageSummary> summarise_stages(const FrameProfile& profile) {
    const bool modelled = !profile.modelled_passes.empty();
    std::vector<StageSummary> stages;
    const auto find = [&](Stage stage) { return std::ranges::find(stages, stage, &StageSummary::stage); };
    for (const StepRecord& record : modelled ? profile.modelled_passes : profile.steps) {
        if (record.step != Step::trace) continue;
        if (find(record.stage) == stages.end()) stages.push_back({record.stage});
        std::vector<PassSummary>& passes = find(record.stage)->passes;
        if (std::ssize(passes) <= record.pass) passes.resize(record.pass + 1);
        PassSummary& pass = passes[record.pass];
        pass.rays_in += record.rays_in;
        pass.rays_out += record.rays_out;
        pass.occupancy = std::max(pass.occupancy, record.occupancy);
        if (record.lanes) add_lanes(pass.lanes, *record.lanes);
        if (record.uncompacted_lanes) add_lanes(pass.uncompacted, *record.uncompacted_lanes);
    }
    if (modelled) return stages;
    time_passes(stages, profile);
    estimate_gains(stages);
    return stages;
}

PassSummary sum_of(std::span<const StageSummary> stages) {
    PassSummary sum;
    for (const StageSummary& stage : stages) {
        sum.rays_in += stage.passes.front().rays_in;
        for (const PassSummary& pass : stage.passes) {
            if (pass.lanes) add_lanes(sum.lanes, *pass.lanes);
            if (pass.uncompacted) add_lanes(sum.uncompacted, *pass.uncompacted);
            for (int step = 0; step < kStepKinds; ++step) sum.step_ms[step] += pass.step_ms[step];
            sum.packing_ms += pass.packing_ms;
            if (pass.won_ms) sum.won_ms = sum.won_ms.value_or(0) + *pass.won_ms;
        }
    }
    return sum;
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

std::vector<Span> gpu_spans(const FrameProfile& profile) {
    return busy_spans(profile, [](const StepRecord& record) { return record.where == Where::gpu; });
}

double gpu_share(const FrameProfile& profile) {
    const std::vector<Span> spans = gpu_spans(profile);
    return spans.empty() ? 0 : total_ms(spans) / std::max(spans.back().end_ms, 1e-9);
}

std::vector<std::pair<Stage, Span>> stage_spans(const FrameProfile& profile) {
    std::vector<StepRecord> steps = profile.steps;
    std::ranges::sort(steps, {}, &StepRecord::start_ms);
    std::vector<std::pair<Stage, Span>> spans;
    for (const StepRecord& record : steps) {
        const bool develops =
            record.stage.kind == StageKind::film || record.stage.kind >= StageKind::reproject;
        if (record.step != Step::trace && !develops) continue;
        if (std::ranges::count(spans, record.stage, &std::pair<Stage, Span>::first) > 0) continue;
        if (!spans.empty()) spans.back().second.end_ms = record.start_ms;
        spans.emplace_back(record.stage, Span{spans.empty() ? 0 : record.start_ms, profile.wall_ms()});
    }
    return spans;
}

}  // namespace voxstage::viewer
