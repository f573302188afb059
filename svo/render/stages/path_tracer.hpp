#pragma once

#include <utility>

#include "svo/render/scratch.hpp"
#include "svo/render/stages/path_arrive.hpp"
#include "svo/render/stages/path_medium.hpp"
#include "svo/render/stages/path_scatter.hpp"
#include "svo/render/stages/path_shadow.hpp"
#include "voxstage/profile.hpp"

namespace voxstage {

/// The working arrays of a batch of paths. A path never splits and casts at most one shadow ray at a time, so
/// a place for each pixel is enough in all of them.
struct PathBuffers {
    static constexpr std::size_t kBytesPerPixel = sizeof(Quad) + 2 * sizeof(Path) + 4 * sizeof(Ray) +
                                                  2 * sizeof(WalkHit) + sizeof(Beam) + sizeof(Attribute) +
                                                  4 * sizeof(std::uint32_t);

    PathBuffers(Scratch& scratch, std::uint32_t count, bool has_glass)
        : light(scratch.take<Quad>(count)),
          wave{scratch.take<Path>(count), scratch.take<Ray>(count), scratch.take<WalkHit>(count),
               has_glass ? scratch.take<std::uint32_t>(count) : nullptr},
          next{scratch.take<Path>(count), scratch.take<Ray>(count), wave.hits, wave.media},
          kept(scratch.take<std::uint32_t>(count)),
          beams(scratch.take<Beam>(count)),
          beam_rays(scratch.take<Ray>(count)),
          panes(scratch.take<Attribute>(count)),
          queue{scratch.take<Ray>(count), scratch.take<WalkHit>(count), scratch.take<std::uint32_t>(count)},
          spare_owners(scratch.take<std::uint32_t>(count)) {}

    Quad* light;
    Wave wave;
    Wave next;
    std::uint32_t* kept;
    Beam* beams;
    Ray* beam_rays;
    Attribute* panes;
    ShadowQueue queue;  // Between shadows, it serves the paths that are in glass.
    std::uint32_t* spare_owners;
};

/// `path`, a wave at a time: all live paths are traced to their next vertex, and the survivors packed.
template <class Executor>
class PathTracer {
public:
    PathTracer(Executor& executor, const SampleJob& job, PixelBatch pixels, Scratch& scratch)
        : executor_(executor), job_(job), pixels_(pixels), at_(scratch, pixels.count, job.has_glass) {}

    void run() {
        constexpr Stage kCamera{StageKind::camera};
        std::uint32_t count = pixels_.count;
        executor_.for_each(kCamera, Step::generate, count,
                           StartPaths{job_, pixels_, at_.wave.paths, at_.light, at_.wave.rays});
        for (std::uint8_t depth = 0; count > 0; ++depth) count = advance(depth, count);
        executor_.for_each({StageKind::film}, Step::shade, pixels_.count,
                           FinishPaths{job_, pixels_, at_.light});
    }

private:
    /// Returns how many paths go on.
    std::uint32_t advance(std::uint8_t depth, std::uint32_t count) {
        const Stage stage{depth == 0 ? StageKind::camera : StageKind::bounce, depth};
        const bool only_sky_matters =
            depth > 0 && depth >= job_.bounces && !job_.has_glass && !job_.has_emission;
        executor_.trace(
            stage, job_.scene,
            {only_sky_matters ? Query::any : Query::closest, at_.wave.rays, at_.wave.hits, count});
        if (job_.has_glass) cross_media(depth, count);

        count = executor_.select(stage, count, Arrive{job_, pixels_, at_.wave, at_.light, !only_sky_matters},
                                 at_.kept);
        if (count == 0) return 0;
        executor_.for_each(stage, Step::shade, count,
                           Scatter{job_, pixels_, at_.wave, at_.kept, at_.next, at_.beam_rays, at_.beams});
        cast_shadows(depth, count);
        std::swap(at_.wave, at_.next);
        return count;
    }

    void cross_media(std::uint8_t depth, std::uint32_t count) {
        const Stage stage{StageKind::medium, depth};
        count = executor_.select(stage, count, FindMedia{job_, at_.wave}, at_.kept);
        if (count == 0) return;
        executor_.for_each(stage, Step::generate, count, GatherRays{at_.wave.rays, at_.kept, at_.queue.rays});
        executor_.trace(stage, job_.scene, {Query::leave, at_.queue.rays, at_.queue.hits, count});
        executor_.for_each(stage, Step::shade, count, CrossMedia{job_, at_.wave, at_.kept, at_.queue.hits});
    }

    void cast_shadows(std::uint8_t depth, std::uint32_t count) {
        const Stage stage{StageKind::shadow, depth};
        ShadowQueue& queue = at_.queue;
        count = executor_.select(stage, count, KeepBeams{at_.beams}, queue.owners);
        if (count == 0) return;
        executor_.for_each(stage, Step::generate, count, GatherRays{at_.beam_rays, queue.owners, queue.rays});
        if (!job_.has_glass) {
            executor_.trace(stage, job_.scene, {Query::any, queue.rays, queue.hits, count});
            return executor_.for_each(stage, Step::shade, count, AddUnshadowed{queue, at_.beams, at_.light});
        }
        const Stage medium{StageKind::medium, depth};
        for (int pane = 0;; ++pane) {
            executor_.trace(stage, job_.scene, {Query::closest, queue.rays, queue.hits, count});
            count = executor_.select(stage, count,
                                     EnterPanes{job_, queue, at_.beams, at_.light, at_.beam_rays, at_.panes},
                                     at_.kept);
            if (count == 0 || pane == kMaxPanes) return;
            std::swap(queue.owners, at_.spare_owners);
            executor_.for_each(medium, Step::generate, count,
                               GatherShadowRays{at_.spare_owners, at_.kept, at_.beam_rays, queue});
            executor_.trace(medium, job_.scene, {Query::leave, queue.rays, queue.hits, count});
            executor_.for_each(medium, Step::shade, count, LeavePanes{job_, queue, at_.beams, at_.panes});
        }
    }

    Executor& executor_;
    const SampleJob& job_;
    PixelBatch pixels_;
    PathBuffers at_;
};

}  // namespace voxstage
