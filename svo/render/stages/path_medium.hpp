#pragma once

#include "svo/render/stages/path_state.hpp"

// A path does not remember that it is in glass. Its ray finds a voxel of glass right where it starts, and is
// traced again to where that ends. So an eye under water and a section through a lake need no special case.
namespace voxstage {

/// Keeps the rays that start in glass.
struct FindMedia {
    SampleJob job;
    Wave wave;

    SVO_HOST_DEVICE bool operator()(std::uint32_t i) const {
        const WalkHit hit = wave.hits[i];
        const bool in_glass = hit.t <= wave.rays[i].t_min && hit.found() &&
                              job.palette.is_glass(job.scene.attributes[hit.voxel]);
        wave.media[i] = in_glass ? hit.voxel : kNoVoxel;
        return in_glass;
    }
};

/// Gives those rays their true ends, and the tint of the way there.
struct CrossMedia {
    SampleJob job;
    Wave wave;
    const std::uint32_t* kept;
    const WalkHit* exits;

    SVO_HOST_DEVICE void operator()(std::uint32_t slot) const {
        const std::uint32_t i = kept[slot];
        const WalkHit exit = exits[slot];
        wave.hits[i] = exit;
        wave.paths[i].throughput *=
            job.palette.tint(job.scene.attributes[wave.media[i]], length_in_glass(wave.rays[i], exit));
    }
};

}  // namespace voxstage
