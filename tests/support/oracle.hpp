#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "svo/build/builder.hpp"
#include "svo/trace/ray.hpp"

// Judges hits by brute force in double precision. It shares no code with the walk, and never reads the tree.
namespace voxstage::test {

struct OracleScene {
    std::string name;
    std::vector<Voxel> voxels;  // Distinct, with their tight box at the origin.
    std::shared_ptr<const SceneData> scene;
    bool is_edited = false;  // Its tree may then be a level deeper, and half as precise.
};

/// Seeded scenes with two materials: empty, full, dense and sparse, with sides from 1 to 65,536. Some are
/// stamped together.
const std::vector<OracleScene>& oracle_scenes();

/// Seeded rays of every awkward kind, then bundles like a camera's and a sun's.
std::vector<Ray> oracle_rays(const OracleScene& scene, std::uint32_t seed);

/// Traces a batch that lies in host memory. `view` is the scene's own, with the cone for Query::coarse.
using Tracer =
    std::function<void(const std::shared_ptr<const SceneData>&, const TraceScene& view, const RayBatch&)>;

/// Runs `tracer` over all scenes and rays. Returns what reproduces the first wrong hit, or nothing.
std::string check_tracer(Query query, const Tracer& tracer, std::uint32_t seed = 0);

/// Shoots rays at the edges and corners of rooms whose walls meet only along edges, from both sides, in trees
/// of up to 16 levels. Returns the first that gets through, or whose bounce would start beyond the wall.
std::string check_shells(Query query, const Tracer& tracer);

/// Enough to reproduce a ray, and what it hit.
std::string describe(const Ray& ray, const WalkHit& hit);

/// What is wrong with `hit`, or nothing. With Query::any it is enough that it is found or not.
std::string judge(const OracleScene& scene, Query query, const Ray& ray, const WalkHit& hit, float cone = 0);

/// What is wrong with the first bad one of the public answers to `rays`, faces included, or nothing.
std::string judge_answers(const OracleScene& scene, std::span<const Ray> rays,
                          std::span<const PreciseHit> hits, std::span<const std::uint8_t> flags);

}  // namespace voxstage::test
