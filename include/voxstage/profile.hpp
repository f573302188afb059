#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "voxstage/export.hpp"

namespace voxstage {

/// `sample` is all of a sample's rays at once, in the one kernel of Schedule::mega, or all that a few paths
/// have left. The next three are the passes of Temporal.
enum class StageKind : std::uint8_t {
    camera,
    shadow,
    occlusion,
    bounce,
    medium,
    film,
    raycast,
    sample,
    reproject,
    denoise,
    blend,
    bloom
};

/// One kind of ray within a frame, with the work before and after it.
struct Stage {
    StageKind kind = StageKind::camera;
    std::uint8_t bounce = 0;

    friend bool operator==(Stage, Stage) = default;
};

enum class Step : std::uint8_t { generate, trace, download, compact, upload, scatter, shade, present };

enum class Where : std::uint8_t { cpu, gpu };

VOXSTAGE_API std::string_view name(StageKind kind);
VOXSTAGE_API std::string_view name(Step step);
VOXSTAGE_API std::string_view name(Where where);

/// What the 32 lanes did while a warp issued instructions. The three shares add up to 1.
struct LaneUse {
    float active = 0;   // The warp efficiency.
    float ended = 0;    // The lane had no ray, or its ray had ended.
    float waiting = 0;  // Its ray was in another phase of the loop.
    double issued = 0;  // Warp instructions: the cost of the pass, and its weight in a mean.
};

/// One row of `--timing`.
struct StepRecord {
    Stage stage;
    Step step = Step::trace;
    Where where = Where::cpu;
    int pass = 0;
    int slice = 0;        // On the GPU, the stream that the step's wave ran on.
    double start_ms = 0;  // From the start of the frame.
    double duration_ms = 0;
    std::uint64_t rays_in = 0;
    std::uint64_t rays_out = 0;  // Of a trace pass: the rays that go on to the next.
    std::optional<LaneUse> lanes{};
    /// Of the same steps of the same rays, had every ray stayed in the lane where its sample began.
    std::optional<LaneUse> uncompacted_lanes{};
    /// Of a trace pass on the GPU: the share of a multiprocessor's warps that its kernel can have resident.
    float occupancy = 0;
};

/// How many of a stage's rays took how many steps.
struct StepHistogram {
    static constexpr int kBinWidth = 4;
    static constexpr int kBins = 64;  // The last takes all that are longer.

    Stage stage;
    std::array<std::uint32_t, kBins> rays{};
};

/// A Renderer or a RayCaster appends the steps of its work to this. Its clock starts when it is made.
struct VOXSTAGE_API FrameProfile {
    /// Asks for lanes and histograms, which costs a counted replay. The clock stands still during that.
    bool count_lanes = false;
    int frame = 0;
    std::vector<StepRecord> steps{};
    /// The CPU has no warps to count. It gives the trace passes of a model of the GPU, without times.
    std::vector<StepRecord> modelled_passes{};
    std::vector<StepHistogram> histograms{};
    std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
    /// How many samples per pixel a Renderer's steps add up to.
    std::uint32_t samples = 0;

    double now_ms() const {
        return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }

    /// When the last step ended.
    double wall_ms() const;

    /// Over the counted or modelled passes of one stage, or of all.
    std::optional<LaneUse> mean_lanes(std::optional<Stage> stage = {}) const;
};

/// Writes the CSV of `--timing`, and numbers the frames from 0.
VOXSTAGE_API void write_timing(const std::filesystem::path& path, std::span<const FrameProfile> frames);

}  // namespace voxstage
