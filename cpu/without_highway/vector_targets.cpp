// Takes the place of simd/vector_targets.cpp in a build without Highway.

#include "cpu/simd/vector_targets.hpp"

#include <vector>

#include "cpu/simd/targets.hpp"

std::vector<voxstage::SimdTarget> voxstage::vector_targets() {
    return {};
}
