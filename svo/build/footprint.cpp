#include "svo/build/footprint.hpp"

#include <algorithm>
#include <string>

#include "svo/tree/octree_view.hpp"
#include "svo/util/error.hpp"
#include "svo/util/memory.hpp"

namespace voxstage {
namespace {

constexpr double kPeakPerFinishedByte = 2;

}  // namespace

Footprint sheet_footprint(double voxels, int attribute_bytes) {
    // A sheet puts about 16 cells in a leaf, and 16 leaves under a parent.
    return {.voxels = voxels, .bytes = voxels * (kNodeBytes / 15 + attribute_bytes)};
}

Footprint solid_footprint(double voxels, int attribute_bytes) {
    return {.voxels = voxels, .bytes = voxels * (kNodeBytes / 63 + attribute_bytes)};
}

void require_fit(double resolution, const std::function<Footprint(double)>& estimate,
                 std::optional<std::uint64_t> gpu_memory) {
    if (!(resolution >= 1)) throw wrong_call("--resolution must be from 1 to {}", kMaxSide);
    const auto available = static_cast<double>(available_memory());
    const auto obstacle = [&](double side, double margin) -> std::string {
        if (side > kMaxSide) return fmt::format("is past the limit of {} cells per axis", kMaxSide);
        const Footprint scene = estimate(side);
        const double peak = kPeakPerFinishedByte * scene.bytes;
        if (scene.voxels * margin > kMaxVoxels) {
            return fmt::format("gives about {:.1f} billion voxels in {}, past the limit of {} voxels",
                               scene.voxels / 1e9, format_bytes(scene.bytes), kMaxVoxels);
        }
        if (peak * margin > available) {
            return fmt::format("needs about {} of memory to build, but only {} is available",
                               format_bytes(peak), format_bytes(available));
        }
        if (gpu_memory && scene.bytes * margin > static_cast<double>(*gpu_memory)) {
            return fmt::format("needs about {} of GPU memory, but only {} is free", format_bytes(scene.bytes),
                               format_bytes(static_cast<double>(*gpu_memory)));
        }
        return {};
    };
    const std::string problem = obstacle(resolution, 1);
    if (problem.empty()) return;

    constexpr double kMargin = 1.15;  // The advice should hold although estimates err and free memory drifts.
    int advice = static_cast<int>(std::min<double>(resolution, kMaxSide));
    while (advice > 1 && !obstacle(advice, kMargin).empty()) {
        const int step = std::max(static_cast<int>(std::bit_floor(unsigned(advice - 1))) / 16, 1);
        advice = (advice - 1) / step * step;
    }
    throw failure("resolution {:.7g} {}; --resolution {} would fit", resolution, problem, advice);
}

}  // namespace voxstage
