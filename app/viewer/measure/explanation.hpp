#pragma once

#include <cstdint>
#include <string>

#include "app/viewer/measure/analysis.hpp"

namespace voxstage::viewer {

/// Why a pass has the lanes that it has, and what compaction did for it, in plain sentences. `items` is how
/// many samples the frame has, over all pixels.
std::string explain_pass(const StageSummary& stage, std::size_t index, std::uint64_t items);

/// Such as "saves 27% of the instructions". Both kinds of lanes must have been counted.
std::string describe_saving(const PassSummary& pass);

}  // namespace voxstage::viewer
