#include "svo/build/footprint.hpp"

#include <algorithm>
#include <string>

#include "svo/tree/octree_view.hpp"
#include "svo/util/error.hpp"
#include "svo/util/memory.hpp"

namespace voxstage {
namespace {

constexpr double kPeakPerFinishedByte = 2;
constexpr double kBytesPerRegion = 150;

/// Empty if there is none.
std::string obstacle(double side, const Estimate& estimate, std::optional<std::uint64_t> gpu_memory,
                     double margin) {
    if (side > kMaxSide) return fmt::format("is past the limit of {} cells per axis", kMaxSide);
    const Footprint scene = estimate(side);
    const double peak = kPeakPerFinishedByte * scene.bytes + kBytesPerRegion * scene.regions + scene.scratch;
    if (const auto available = static_cast<double>(available_memory()); peak * margin > available) {
        return fmt::format("needs about {} of memory to build, but only {} is available", format_bytes(peak),
                           format_bytes(available));
    }
    if (gpu_memory && scene.bytes * margin > static_cast<double>(*gpu_memory)) {
        return fmt::format("needs about {} of GPU memory, but only {} is free", format_bytes(scene.bytes),
                           format_bytes(static_cast<double>(*gpu_memory)));
    }
    return {};
}

}  // namespace

bool would_fit(double resolution, const Estimate& estimate, std::optional<std::uint64_t> gpu_memory) {
    return obstacle(resolution, estimate, gpu_memory, 1).empty();
}

void require_fit(double resolution, const Estimate& estimate, std::optional<std::uint64_t> gpu_memory) {
    if (!(resolution >= 1)) throw wrong_call("--resolution must be from 1 to {}", kMaxSide);
    const std::string problem = obstacle(resolution, estimate, gpu_memory, 1);
    if (problem.empty()) return;

    constexpr double kMargin = 1.15;  // The advice should hold although estimates err and free memory drifts.
    int advice = static_cast<int>(std::min<double>(resolution, kMaxSide));
    while (advice > 1 && !obstacle(advice, estimate, gpu_memory, kMargin).empty()) {
        const int step = std::max(static_cast<int>(std::bit_floor(unsigned(advice - 1))) / 16, 1);
        advice = (advice - 1) / step * step;
    }
    throw failure("resolution {:.7g} {}; --resolution {} would fit", resolution, problem, advice);
}

}  // namespace voxstage
