#include <nlohmann/json.hpp>

#include "app/cli/profile_report.hpp"
#include "svo/io/core/input_file.hpp"
#include "svo/io/core/text.hpp"
#include "svo/util/error_context.hpp"
#include "svo/util/output_file.hpp"

namespace voxstage {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kVersion = 1;

Json run_json(const RunInfo& run) {
    return Json::parse('{' + json_members(run) + '}');
}

void add_figures(Json& object, const WorkFigures& figures) {
    const auto figure = [](const std::optional<LaneUse>& lanes, auto part) {
        return lanes ? Json(*lanes.*part) : nullptr;
    };
    const std::optional<Spread>& ms = figures.ms;
    object["rays"] = figures.rays;
    object["median_ms"] = ms ? Json(ms->median) : nullptr;
    object["quartiles_ms"] = ms ? Json::array({ms->low, ms->high}) : nullptr;
    object["warp_efficiency"] = figure(figures.lanes, &LaneUse::active);
    object["lanes_ended"] = figure(figures.lanes, &LaneUse::ended);
    object["lanes_waiting"] = figure(figures.lanes, &LaneUse::waiting);
    object["warp_instructions"] = figure(figures.lanes, &LaneUse::issued);
    object["uncompacted_efficiency"] = figure(figures.uncompacted_lanes, &LaneUse::active);
    object["uncompacted_ended"] = figure(figures.uncompacted_lanes, &LaneUse::ended);
    object["uncompacted_waiting"] = figure(figures.uncompacted_lanes, &LaneUse::waiting);
    object["uncompacted_instructions"] = figure(figures.uncompacted_lanes, &LaneUse::issued);
}

Json schedule_json(const ScheduleResult& result, const Comparison& comparison) {
    const bool checked = comparison.checked_hits > 0;
    const std::optional<double> speed = comparison.speed_of(result);
    Json object;
    object["label"] = label(result);
    object["schedule"] = result.name;
    object["budgets"] = result.engine.budgets;
    object["speed_up"] = speed ? Json(*speed) : nullptr;
    add_figures(object, result);
    object["differing_hits"] = checked ? Json(result.differing_hits) : nullptr;
    object["differing_pixels"] = checked ? Json(result.differing_pixels) : nullptr;
    object["stages"] = Json::array();
    for (const StageResult& stage : result.stages) {
        Json& row = object["stages"].emplace_back();
        row["stage"] = name(stage.stage.kind);
        row["bounce"] = stage.stage.bounce;
        row["passes"] = stage.passes.size();
        add_figures(row, stage);
        row["by_pass"] = Json::array();
        for (const WorkFigures& pass : stage.passes) add_figures(row["by_pass"].emplace_back(), pass);
    }
    return object;
}

void add_comparison(Json& object, const Comparison& comparison) {
    const bool checked = comparison.checked_hits > 0;
    object["modelled"] = comparison.modelled;
    object["hits_checked"] = comparison.checked_hits;
    object["hits_identical"] = checked ? Json(comparison.identical()) : nullptr;
    object["speed_up_against"] = label(comparison.reference());
    for (const ScheduleResult& result : comparison.schedules)
        object["schedules"].push_back(schedule_json(result, comparison));
}

Baseline baseline_of(Json document) {
    if (document.at("version") != kVersion)
        throw failure("this release reads version {}, and it has another", kVersion);
    // The first release wrote none of these, and ran as they say.
    Json& settings = document["settings"];
    settings.emplace("spp", 1);
    settings.emplace("in_flight", 0);
    settings.emplace("device", 0);
    Baseline baseline{
        document.at("modelled").get<bool>(), document.dump(), settings["spp"].get<std::uint32_t>(), {}};
    for (const Json& saved : document.at("schedules")) {
        ScheduleResult result;
        if (!baseline.modelled) {
            const Json& quartiles = saved.at("quartiles_ms");
            result.ms = {saved.at("median_ms").get<double>(), quartiles.at(0).get<double>(),
                         quartiles.at(1).get<double>()};
        }
        if (const Json& issued = saved.at("warp_instructions"); !issued.is_null())
            result.lanes = {.issued = issued.get<double>()};
        baseline.schedules.push_back({saved.at("label").get<std::string>(), result});
    }
    return baseline;
}

}  // namespace

void write_report(const ProfileReport& report, const std::filesystem::path& path) {
    Json document = run_json(report.run);
    document["version"] = kVersion;
    add_comparison(document, report.comparison);
    if (const auto& sweep = report.sweep) {
        Json& object = document["sweep"];
        object["break_even"] =
            sweep->break_even() != nullptr ? Json(sweep->break_even()->engine.budgets) : nullptr;
        object["best"] = sweep->best().engine.budgets;
        object["best_speed_up"] = sweep->speed_up(sweep->best());
        add_comparison(object, sweep->runs);
    }
    OutputFile file(path);
    file.write(document.dump(2) + '\n');
    file.commit();
}

Baseline read_baseline(const std::filesystem::path& path) {
    try {
        require_file(path);
        return baseline_of(Json::parse(WholeFile(path).bytes()));
    } catch (const Json::exception& error) {
        throw failure("{}: not written by `voxstage profile --json`: {}", path.string(), json_cause(error));
    } catch (const Error&) {
        rethrow_with_context(path.string());
    }
}

std::vector<std::string> differences(const RunInfo& run, const Baseline& baseline) {
    std::vector<std::string> names;
    const auto compare = [&](const Json& now, const Json& then) {
        for (const auto& [key, value] : now.items()) {
            if (!value.is_object() && (!then.contains(key) || then[key] != value)) names.push_back(key);
        }
    };
    const Json now = run_json(run);
    const Json then = Json::parse(baseline.run);
    compare(now, then);
    compare(now["settings"], then.value("settings", Json::object()));
    return names;
}

}  // namespace voxstage
