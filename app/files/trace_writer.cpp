#include "app/files/trace_writer.hpp"

#include <cmath>

#include <fmt/format.h>

namespace voxstage {
namespace {

constexpr int kFrameTrack = 1;
constexpr int kCpuTrack = 2;
constexpr int kFirstStreamTrack = 3;

std::string track_name(int track) {
    if (track == kFrameTrack) return "Frames";
    if (track == kCpuTrack) return "CPU";
    return fmt::format("GPU stream {}", track - kFirstStreamTrack);
}

std::string arguments_of(const StepRecord& record) {
    std::string text =
        fmt::format(R"("bounce":{},"pass":{},"slice":{},"rays_in":{},"rays_out":{})", record.stage.bounce,
                    record.pass, record.slice, record.rays_in, record.rays_out);
    if (record.lanes) {
        text += fmt::format(R"(,"warp_efficiency":{:.4f},"lanes_ended":{:.4f},"lanes_waiting":{:.4f})",
                            record.lanes->active, record.lanes->ended, record.lanes->waiting);
    }
    return text;
}

}  // namespace

TraceWriter::TraceWriter(const std::filesystem::path& path, const RunInfo& run) : file_(path) {
    file_.write(fmt::format("{{\"otherData\":{{{}}},\n\"traceEvents\":[\n", json_members(run)));
    file_.write(R"({"ph":"M","pid":1,"name":"process_name","args":{"name":"voxstage"}})");
}

void TraceWriter::add(const FrameProfile& profile) {
    if (!origin_) origin_ = profile.start;
    const double start_ms = std::chrono::duration<double, std::milli>(profile.start - *origin_).count();
    write_span(kFrameTrack, "frame", start_ms, profile.wall_ms(),
               fmt::format(R"("frame":{})", profile.frame));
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
                             std::string_view arguments) {
    if (named_tracks_.insert(track).second) {
        file_.write(",\n");
        file_.write(
            fmt::format(R"({{"ph":"M","pid":1,"tid":{},"name":"thread_name","args":{{"name":"{}"}}}})", track,
                        track_name(track)));
    }
    // Both ends are rounded alike, so that spans that abut do not overlap, which a track does not allow.
    const auto nanoseconds = [](double ms) { return std::round(ms * 1e6); };
    const double start_ns = nanoseconds(start_ms);
    const double duration_ns = nanoseconds(start_ms + duration_ms) - start_ns;
    file_.write(",\n");
    file_.write(
        fmt::format(R"({{"ph":"X","pid":1,"tid":{},"name":"{}","ts":{:.3f},"dur":{:.3f},"args":{{{}}}}})",
                    track, title, start_ns / 1e3, duration_ns / 1e3, arguments));
}

}  // namespace voxstage
