#include "svo/trace/face.hpp"

#include "svo/trace/host_view.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {

TEST_CASE("a walk finds the face by which brute force comes in") {
    const std::uint32_t seed = GENERATE(0, 1);
    for (const OracleScene& oracle : oracle_scenes()) {
        const WalkScene scene(host_view(*oracle.scene));
        const std::vector<Ray> rays = oracle_rays(oracle, seed);
        std::vector<PreciseHit> hits;
        std::vector<std::uint8_t> flags;
        for (const Ray& ray : rays) {
            Walk<Query::face> walk(scene);
            bool walking = walk.start(ray) && walk.resume(0);
            while (walking) walking = walk.step();
            const Hit hit = public_hit(walk, scene.space, [&] { return ray; });
            hits.push_back({hit.t, hit.cell, hit.normal});
            flags.push_back(hit.found() ? 1 : 0);
        }
        REQUIRE_THAT(judge_answers(oracle, rays, hits, flags), kNoFault);
    }
}

TEST_CASE("a closed shell leaks no ray that looks for its face") {
    const auto trace = [](const auto& /*scene*/, const TraceScene& view, const RayBatch& batch) {
        const WalkScene scene(view);
        for (std::uint32_t i = 0; i < batch.count; ++i) {
            Walk<Query::face> walk(scene);
            bool walking = walk.start(batch.rays[i]) && walk.resume(0);
            while (walking) walking = walk.step();
            const Hit hit = public_hit(walk, scene.space, [&] { return batch.rays[i]; });
            batch.hits[i] = {.t = hit.t, .place = WalkHit::pack(hit.cell)};
        }
    };
    CHECK_THAT(check_shells(Query::closest, trace), kNoFault);
}

}  // namespace voxstage::test
