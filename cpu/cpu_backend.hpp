#pragma once

#include <memory>

#include "svo/render/backend.hpp"

namespace voxstage {

/// Renders cache-sized tiles on all threads.
std::unique_ptr<Backend> make_cpu_backend();

}  // namespace voxstage
