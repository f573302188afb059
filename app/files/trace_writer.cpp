#include "app/files/trace_writer.hpp"

#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace voxstage {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFrameTrack = 1;
constexpr int kCpuTrack = 2;
constexpr int kFirstStreamTrack = 3;

std::string track_name(int track) {
    if (track == kFrameTrack) return "Frames";
    if (track == kCpuTrack) return "CPU";
    return fmt::format("GPU stream {}", track - kFirstStreamTrack);
}

Json arguments_of(const StepRecord& record) {
    Json arguments{{"bounce", record.stage.bounce},
                   {"pass", record.pass},
                   {"slice", record.slice},
                   {"rays_in", record.rays_in},
                   {"rays_out", record.rays_out}};
    const auto four_places = [](double share) { return std::nearbyint(share * 1e4) / 1e4; };
    if (record.occupancy > 0) arguments["occupancy"] = four_places(record.occupancy);
    if (record.uncompacted_lanes)
        arguments["uncompacted_efficiency"] = four_places(record.uncompacted_lanes->active);
    if (!record.lanes) return arguments;
    arguments["warp_efficiency"] = four_places(record.lanes->active);
    arguments["lanes_ended"] = four_places(record.lanes->ended);
    arguments["lanes_waiting"] = four_places(record.lanes->waiting);
    return arguments;
}

/// The event that gives the process or a thread its name.
Json naming(std::string_view kind, std::string_view name) {
    return {{"ph", "M"}, {"pid", 1}, {"name", kind}, {"args", {{"name", name}}}};
}

}  // namespace

TraceWriter::TraceWriter(const std::filesystem::path& path, const RunInfo& run) : file_(path) {
    // A trace may be long, so the events are written one by one into a list that commit() closes.
    file_.write("{\"otherData\":{" + json_members(run) + "},\n\"traceEvents\":[\n");
    file_.write(naming("process_name", "voxstage").dump());
}

void TraceWriter::add(const FrameProfile& profile, std::string_view schedule) {
    if (!origin_) origin_ = profile.start;
    const double start_ms = std::chrono::duration<double, std::milli>(profile.start - *origin_).count();
    Json arguments{{"frame", profile.frame}, {"samples", profile.samples}};
    if (!schedule.empty()) arguments["schedule"] = schedule;
    write_span(kFrameTrack, "frame", start_ms, profile.wall_ms(), arguments);
    for (const StepRecord& record : profile.steps) {
        write_span(record.where == Where::cpu ? kCpuTrack : kFirstStreamTrack + record.slice,
                   fmt::format("{} {}", name(record.stage.kind), name(record.step)),
                   start_ms + record.start_ms, record.duration_ms, arguments_of(record));
    }
}

void TraceWriter::commit() {
    file_.write("\n]}\n");
    file_.commit();
}

void TraceWriter::write_span(int track, std::string_view title, double start_ms, double duration_ms,
                             const Json& arguments) {
    if (named_tracks_.insert(track).second) {
        Json event = naming("thread_name", track_name(track));
        event["tid"] = track;
        file_.write(",\n" + event.dump());
    }
    // Both ends are rounded alike, so that spans that abut do not overlap, which a track does not allow.
    const auto nanoseconds = [](double ms) { return std::round(ms * 1e6); };
    const double start_ns = nanoseconds(start_ms);
    const double duration_ns = nanoseconds(start_ms + duration_ms) - start_ns;
    Json event{{"ph", "X"}, {"pid", 1}, {"tid", track}, {"name", title}, {"args", arguments}};
    event["ts"] = start_ns / 1e3;
    event["dur"] = duration_ns / 1e3;
    file_.write(",\n" + event.dump());
}

}  // namespace voxstage
