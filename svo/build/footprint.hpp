#pragma once

#include <cstdint>
#include <functional>
#include <optional>

namespace voxstage {

inline constexpr double kNodeBytes = 12;  // A mask and a link.

/// An estimate of a finished scene.
struct Footprint {
    double voxels = 0;
    double bytes = 0;
};

/// The estimates for surfaces one or two cells thick, and for solids.
Footprint sheet_footprint(double voxels, int attribute_bytes);
Footprint solid_footprint(double voxels, int attribute_bytes);

inline Footprint operator+(Footprint a, Footprint b) {
    return {.voxels = a.voxels + b.voxels, .bytes = a.bytes + b.bytes};
}

/// Throws an Error, which names a resolution that would fit, unless a scene of `resolution` cells on its
/// longest side is within the limits, can be built in the available memory, and fits in `gpu_memory` bytes.
void require_fit(double resolution, const std::function<Footprint(double resolution)>& estimate,
                 std::optional<std::uint64_t> gpu_memory);

}  // namespace voxstage
