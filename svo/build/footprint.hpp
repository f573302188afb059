#pragma once

#include <cstdint>
#include <functional>
#include <optional>

namespace voxstage {

/// An estimate of a scene that is yet to be built.
struct Footprint {
    double bytes = 0;    // When it is finished.
    double regions = 0;  // Each takes memory while it is built, however well they share.
    double scratch = 0;  // Any other bytes that building takes.
};

using Estimate = std::function<Footprint(double resolution)>;

/// Whether a scene of `resolution` cells on its longest side is within the limits, can be built in the
/// available memory, and fits in `gpu_memory` bytes.
bool would_fit(double resolution, const Estimate& estimate, std::optional<std::uint64_t> gpu_memory);

/// If not, throws an Error that names a resolution that would.
void require_fit(double resolution, const Estimate& estimate, std::optional<std::uint64_t> gpu_memory);

}  // namespace voxstage
