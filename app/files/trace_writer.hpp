#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <set>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "svo/io/native/timing_writer.hpp"
#include "svo/util/output_file.hpp"
#include "voxstage/profile.hpp"

namespace voxstage {

/// Writes frames as they come in Chrome's trace format, which Perfetto opens: a track for the frames, one for
/// the CPU, and one for each stream.
class TraceWriter {
public:
    TraceWriter(const std::filesystem::path& path, const RunInfo& run);

    /// `schedule` is empty unless the frames differ in it.
    void add(const FrameProfile& profile, std::string_view schedule = {});
    void commit();

private:
    void write_span(int track, std::string_view title, double start_ms, double duration_ms,
                    const nlohmann::ordered_json& arguments);

    OutputFile file_;
    std::optional<std::chrono::steady_clock::time_point> origin_;
    std::set<int> named_tracks_;
};

}  // namespace voxstage
