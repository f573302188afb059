#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "bench/method.hpp"

namespace voxstage::bench {

struct Result {
    std::string scene;
    int resolution = 0;
    Where backend = Where::cpu;
    int in_flight = 1;
    std::string_view rays{};
    MethodInfo method{};
    double ms = 0;           // The median run's, for each batch or sample.
    double mrays_per_s = 0;  // For samples, of pixels.
    double differs_pct = 0;  // Rays from the scalar walk, or pixels from the first method's picture.
    std::vector<std::string> notes{};
};

/// Times each method on `work`, and fills in the rest of a copy of `heading` for the fastest variant of each.
/// The methods take turns, so that a noisy machine slows all alike.
std::vector<Result> measure(const Methods& methods, const Workload& work, int repeats, const Result& heading);

}  // namespace voxstage::bench
