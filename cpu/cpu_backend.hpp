#pragma once

#include <memory>

#include "cpu/simd/targets.hpp"
#include "svo/render/backend.hpp"

namespace voxstage {

/// Renders cache-sized tiles on all threads, with the best of simd_targets().
std::unique_ptr<Backend> make_cpu_backend();

std::unique_ptr<Backend> make_cpu_backend_for(const SimdTarget& target);

}  // namespace voxstage
