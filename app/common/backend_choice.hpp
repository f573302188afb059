#pragma once

#include <cstdint>
#include <memory>

#include "svo/render/backend.hpp"
#include "svo/util/progress.hpp"

namespace voxstage {

enum class BackendChoice : std::uint8_t { automatic, gpu, cpu };

/// Where there is no usable GPU, `automatic` gives the CPU and says why through `progress`; `gpu` throws.
std::unique_ptr<Backend> make_backend(BackendChoice choice, const Engine& engine, Progress& progress);

}  // namespace voxstage
