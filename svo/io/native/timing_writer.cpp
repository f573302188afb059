#include "svo/io/native/timing_writer.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

#include "svo/io/core/text.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

using TimingRow = nlohmann::ordered_json;

TimingRow rounded_figure(double value) {
    return std::nearbyint(value * 1e4) / 1e4;
}

TimingRow lane_share(const std::optional<LaneUse>& lanes, float LaneUse::* part) {
    return lanes ? rounded_figure(*lanes.*part) : nullptr;
}

TimingRow lane_instructions(const std::optional<LaneUse>& lanes) {
    return lanes ? TimingRow(std::llrint(lanes->issued)) : nullptr;
}

/// The columns of both formats. A figure that was not taken is null.
TimingRow timing_row(TimingKind kind, int frame, const StepRecord& record, const ComparedCall& call,
                     bool modelled) {
    TimingRow row{{"frame", frame},
                  {"stage", name(record.stage.kind)},
                  {"pass", record.pass},
                  {"slice", record.slice},
                  {"step", name(record.step)},
                  {"where", name(record.where)},
                  {"start_ms", rounded_figure(record.start_ms)},
                  {"duration_ms", rounded_figure(record.duration_ms)},
                  {"rays_in", record.rays_in},
                  {"rays_out", record.rays_out},
                  {"warp_efficiency", lane_share(record.lanes, &LaneUse::active)},
                  {"bounce", record.stage.bounce},
                  {"lanes_ended", lane_share(record.lanes, &LaneUse::ended)},
                  {"lanes_waiting", lane_share(record.lanes, &LaneUse::waiting)},
                  {"warp_instructions", lane_instructions(record.lanes)}};
    if (kind == TimingKind::plain) return row;
    row["uncompacted_efficiency"] = lane_share(record.uncompacted_lanes, &LaneUse::active);
    row["uncompacted_ended"] = lane_share(record.uncompacted_lanes, &LaneUse::ended);
    row["uncompacted_waiting"] = lane_share(record.uncompacted_lanes, &LaneUse::waiting);
    row["uncompacted_instructions"] = lane_instructions(record.uncompacted_lanes);
    row["occupancy"] = record.occupancy > 0 ? rounded_figure(record.occupancy) : nullptr;
    row["samples"] = call.samples;
    row["schedule"] = call.schedule;
    row["modelled"] = modelled;
    return row;
}

/// The row's values, or with `heading` the names of its columns.
std::string csv_line(const TimingRow& row, bool heading) {
    std::string line;
    for (const auto& [column, value] : row.items()) {
        if (heading || value.is_string()) {
            line += heading ? column : value.get<std::string>();
        } else if (!value.is_null()) {
            line += value.is_number_float() ? fmt::format("{:.4f}", value.get<double>()) : value.dump();
        }
        line += ',';
    }
    line.back() = '\n';
    return line;
}

bool is_json(const std::filesystem::path& path) {
    const std::string extension = lower_case(path.extension().string());
    if (extension != ".csv" && extension != ".json") {
        throw wrong_call("{}: timings can be written as .csv or .json", path.string());
    }
    return extension == ".json";
}

}  // namespace

std::string json_members(const RunInfo& run) {
    using Json = nlohmann::ordered_json;
    const auto number = [](double value) {  // Counts are written as 4, not 4.0.
        return value == std::trunc(value) && std::abs(value) < 1e15 ? Json(std::llround(value)) : Json(value);
    };
    Json settings = Json::object();
    for (const auto& [key, value] : run.settings) {
        Json& setting = settings[key] = Json::array();
        if (const auto* text = std::get_if<std::string>(&value)) setting = *text;
        if (const auto* single = std::get_if<double>(&value)) setting = number(*single);
        if (const auto* list = std::get_if<std::vector<double>>(&value)) {
            for (const double item : *list) setting.push_back(number(item));
        }
    }
    const Json object{{"card", run.card},
                      {"driver", run.driver},
                      {"build", run.build},
                      {"scene", run.scene},
                      {"settings", settings}};
    const std::string text = object.dump(-1, ' ', false, Json::error_handler_t::replace);
    return text.substr(1, text.size() - 2);
}

TimingWriter::TimingWriter(const std::filesystem::path& path, const RunInfo& run, TimingKind kind)
    : json_(is_json(path)), kind_(kind), file_(path) {
    file_.write(json_ ? '{' + json_members(run) + ",\n\"steps\":["
                      : csv_line(timing_row(kind, 0, {}, {}, false), /*heading=*/true));
}

void TimingWriter::add(const FrameProfile& profile, const ComparedCall& call) {
    const auto write = [&](const StepRecord& record, std::uint32_t samples, bool modelled) {
        const TimingRow row = timing_row(kind_, profile.frame, record, {call.schedule, samples}, modelled);
        file_.write(json_ ? (empty_ ? "\n" : ",\n") + row.dump() : csv_line(row, /*heading=*/false));
        empty_ = false;
    };
    for (const StepRecord& record : profile.steps) write(record, profile.samples, /*modelled=*/false);
    if (kind_ == TimingKind::plain) return;
    for (const StepRecord& record : profile.modelled_passes) write(record, call.samples, /*modelled=*/true);
}

void TimingWriter::commit() {
    if (json_) file_.write("\n]}\n");
    file_.commit();
}

void write_timing(const std::filesystem::path& path, std::span<const FrameProfile> frames) {
    if (lower_case(path.extension().string()) != ".csv")
        throw wrong_call("{}: expected a .csv file", path.string());
    TimingWriter writer(path, {});
    for (int number = 0; FrameProfile frame : frames) {
        frame.frame = number++;
        writer.add(frame);
    }
    writer.commit();
}

}  // namespace voxstage
