#pragma once

#include "bench/method.hpp"
#include "voxstage/renderer.hpp"

namespace voxstage::bench {

/// Times Renderer::add_samples, with an engine for each variant.
std::unique_ptr<Method> make_sample_method(MethodInfo info, Renderer renderer,
                                           std::vector<Engine> engines = {{}});

}  // namespace voxstage::bench
