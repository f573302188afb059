#pragma once

#include "svo/schedule/lanes.hpp"

/// A batch is not done before its longest ray, and a ray that grazes a wall takes thousands of steps, each
/// waiting on memory. So the last rays are walked by teams of lanes, a stretch each.
///
/// Lane 0 resumes where the ray stands. Lane k starts k stretches further on, which is only a guess, and
/// notes the t of its first step: its joint. Since a walk's course depends only on t, a lane that arrives at
/// exactly the next one's joint proves that lane's walk to be the ray's own. The first lane that does not is
/// the ray's true front: it has the hit, or the t from which the next round goes on. Hits are thus bit for
/// bit those of one thread.
namespace voxstage {

/// Before anything is known about a ray but that it took a budget of steps to reach `t`.
SVO_HOST_DEVICE float first_stretch(float t) {
    return t / 8;
}

/// From the distance that the front covered in a whole round. Shorter, so that most lanes reach their joints.
SVO_HOST_DEVICE float next_stretch(float covered) {
    return covered / 2;
}

}  // namespace voxstage
