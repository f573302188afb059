#pragma once

#include <functional>

#include "svo/build/grid.hpp"
#include "svo/scene/scene_data.hpp"
#include "voxstage/load_options.hpp"
#include "voxstage/progress.hpp"

namespace voxstage {

struct CloudPoint {
    glm::dvec3 position{0};
    glm::vec<3, std::uint8_t> colour{Attribute().r};
    Label label = 0;
};

using TakePoint = std::function<void(const CloudPoint&)>;

/// The cells for `count` points. Those that are `missing` are not in the box: depth cameras write NaN or
/// infinity where they saw nothing. Throws Error if none is left, or if the scene would not fit.
Grid cloud_grid(const SourceBox& box, std::uint64_t count, std::uint64_t missing, const LoadOptions& options,
                Progress& progress);

/// Each cell that holds points gets their mean colour and their commonest label. Memory follows the cells.
///
/// `read` is called twice, and gives all the points each time. The first time only their positions count, so
/// a reader can learn then what its colours mean.
SceneData voxelize_cloud(const std::function<void(const TakePoint&)>& read, const LoadOptions& options,
                         Progress& progress);

}  // namespace voxstage
