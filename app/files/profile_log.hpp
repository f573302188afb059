#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "app/files/trace_writer.hpp"
#include "svo/io/native/timing_writer.hpp"
#include "svo/render/settings.hpp"
#include "svo/scene/scene_data.hpp"
#include "svo/schedule/engine.hpp"

namespace voxstage {

/// Such as "voxstage 0.1.0 (Release, GNU 12.2.0, CUDA 13.0)".
std::string describe_build();

RunInfo describe_run(const BackendInfo& device, const Engine& engine, std::string_view source,
                     const SceneData& scene, const RenderSettings& settings);

/// `--timing` and `--trace`. Either may be empty.
struct ProfilePaths {
    std::filesystem::path timing;
    std::filesystem::path trace;

    bool any() const { return !timing.empty() || !trace.empty(); }
};

/// Writes frames to whichever of the two files was asked for, and numbers them from 0.
class ProfileLog {
public:
    ProfileLog(const ProfilePaths& paths, const RunInfo& run, TimingKind kind = TimingKind::plain);

    void add(FrameProfile profile, const ComparedCall& call = {});
    void commit();

private:
    std::optional<TimingWriter> timing_;
    std::optional<TraceWriter> trace_;
    int frames_ = 0;
};

}  // namespace voxstage
