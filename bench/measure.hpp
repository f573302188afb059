#pragma once

#include "bench/method.hpp"

namespace voxstage::bench {

struct Result {
    std::string_view scene;
    int resolution = 0;
    Where backend = Where::cpu;
    std::string_view rays;
    MethodInfo method;
    double median_ms = 0;
    double mrays_per_s = 0;
    double differs_pct = 0;
};

/// Times each method on `set`, and fills in the rest of a copy of `heading` for the fastest variant of each.
/// The methods take turns, so that a noisy machine slows all alike.
std::vector<Result> measure(const Methods& methods, const RaySet& set, int repeats, const Result& heading);

}  // namespace voxstage::bench
