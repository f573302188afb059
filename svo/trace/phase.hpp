#pragma once

#include <cstdint>

#include "svo/util/host_device.hpp"

namespace voxstage {

/// The parts of a trace kernel that a lane enters or skips. Warp efficiency is counted by them.
enum class Phase : std::uint8_t {
    launch,   // A thread's own set-up, ray or no ray.
    start,    // Reading a ray and preparing it.
    enter,    // Moving an origin from outside to the scene's box.
    root,     // Taking up a walk at the root.
    turn,     // The loop's own tests and branches.
    advance,  // Finding the far side of an empty box.
    pop,      // Moving there, and up to the node that holds the new position.
    descend,  // Seeing whether an occupied child ends the walk.
    push,     // Finding that child's index, and loading it.
    finish,   // Writing a hit, or pausing.
    refill,   // Handing new rays to idle lanes.
    regroup,  // Dealing a warp's lanes out among its rays.
};
inline constexpr int kPhases = 12;

/// A walk tells its probe each phase that it enters. This one costs nothing.
struct NoProbe {
    SVO_HOST_DEVICE void operator()(Phase /*phase*/) const {}
};

}  // namespace voxstage
