#pragma once

#include <span>
#include <string>

#include "bench/measure.hpp"

namespace voxstage::bench {

void print_heading();
void print_rows(std::span<const Result> results);

/// For one backend: each method's geometric mean over the scenes, and its speed against its rivals.
void print_means(std::span<const Result> results);

std::string to_csv(std::span<const Result> results);

}  // namespace voxstage::bench
