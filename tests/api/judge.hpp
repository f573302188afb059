#pragma once

#include "tests/support/oracle.hpp"
#include "tests/support/test.hpp"
#include "voxstage/voxstage.hpp"

namespace voxstage::test {

inline bool has_gpu() {
    static const bool found = find_backend().where == Where::gpu;
    return found;
}

#define SKIP_WITHOUT_GPU() SKIP_UNLESS_GPU(::voxstage::test::has_gpu())

inline Scene public_scene(const OracleScene& oracle) {
    return Scene::from_voxels(oracle.voxels, std::vector<Material>(2));
}

/// Every schedule, and plans that pause rays at every step.
inline std::vector<Engine> gpu_engines() {
    return {{Schedule::host},
            {Schedule::device},
            {Schedule::single},
            {Schedule::refill},
            {Schedule::automatic},
            {Schedule::mega},
            {.slices = 5, .in_flight = 2},
            {Schedule::host, {1, 2}, 3, 32, true},
            {Schedule::host, {1}, 1, 0, false},
            {Schedule::device, {1, 2}, 3, 0, true}};
}

inline bool same_hit(const Hit& a, const Hit& b) {
    return a.t == b.t && a.cell == b.cell && a.normal == b.normal;
}

}  // namespace voxstage::test
