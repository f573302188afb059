#include "svo/trace/walk.hpp"

#include "svo/trace/host_view.hpp"
#include "svo/trace/surface.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {
namespace {

void walk_all(const std::shared_ptr<const SceneData>& /*scene*/, const TraceScene& view,
              const RayBatch& batch) {
    with_query(batch.query, [&]<Query kQuery>() {
        for (std::uint32_t i = 0; i < batch.count; ++i)
            batch.hits[i] = trace_ray<kQuery>(view, batch.rays[i]);
    });
}

TEST_CASE("the walk finds what brute force finds") {
    const Query query = GENERATE(Query::closest, Query::any, Query::leave, Query::coarse);
    const std::uint32_t seed = GENERATE(0, 1, 2);
    CAPTURE(query);
    CHECK_THAT(check_tracer(query, walk_all, seed), kNoFault);
}

TEST_CASE("a closed shell leaks no ray") {
    const Query query = GENERATE(Query::closest, Query::any, Query::leave, Query::coarse);
    CAPTURE(query);
    CHECK_THAT(check_shells(query, walk_all), kNoFault);
}

TEST_CASE("a walk that is paused after every step ends in the very same hit") {
    const Query query = GENERATE(Query::closest, Query::any, Query::leave, Query::coarse);
    int differing = 0;
    for (const OracleScene& scene : oracle_scenes()) {
        WalkScene view(host_view(*scene.scene));
        view.cone = 0.05F;
        for (const Ray& ray : oracle_rays(scene, 3)) {
            with_query(query, [&]<Query kQuery>() {
                for (float t = 0;;) {
                    Walk<kQuery> walk(view);
                    if (!(walk.start(ray) && walk.resume(t) && walk.step())) {
                        differing += walk.result() == trace_ray<kQuery>(view, ray) ? 0 : 1;
                        return;
                    }
                    t = walk.t();
                }
            });
        }
    }
    CAPTURE(query);
    CHECK(differing == 0);
}

TEST_CASE("the oracle rejects wrong hits") {
    const OracleScene& full = oracle_scenes()[4];
    const Ray ray{.origin = {-1, 0.5F, 0.5F}, .direction = {1, 0, 0}};
    const WalkHit right = trace_ray<Query::closest>(host_view(*full.scene), ray);
    REQUIRE(right.cell() == glm::ivec3(0));
    CHECK_THAT(judge(full, Query::closest, ray, right), kNoFault);
    CHECK_THAT(judge(full, Query::closest, ray, WalkHit{}), !kNoFault);
    CHECK_THAT(judge(full, Query::closest, ray, {2, 1, WalkHit::pack({1, 0, 0})}), !kNoFault);
    CHECK_THAT(judge(full, Query::closest, ray, {1, 4, WalkHit::pack({0, 1, 0})}), !kNoFault);
    CHECK_THAT(judge(full, Query::closest, ray, {3, right.voxel, right.place}), !kNoFault);
    CHECK_THAT(judge(full, Query::closest, ray, {1, right.voxel + 1, right.place}), !kNoFault);
}

TEST_CASE("a surface gives the face entered and the exact t") {
    const TraceScene full = host_view(*oracle_scenes()[4].scene);
    const auto surface_of = [&](glm::vec3 origin, glm::vec3 direction) {
        const Ray ray{.origin = origin, .direction = direction};
        return find_surface(full, ray, trace_ray<Query::closest>(full, ray));
    };
    const auto from_above = surface_of({2.5F, 1.5F, 9}, {0, 0, -2});
    CHECK(from_above.t == 2);
    CHECK(from_above.cell == glm::ivec3(2, 1, 4));
    CHECK(from_above.normal == glm::ivec3(0, 0, 1));

    const auto on_the_top = surface_of({2.5F, 1.5F, 5}, {0, 0, -1});
    CHECK(on_the_top.t == 0);
    CHECK(on_the_top.normal == glm::ivec3(0, 0, 1));

    const auto from_inside = surface_of({0, 0, 0}, {-1, -1, -1});
    CHECK(from_inside.t == 0);
    CHECK(from_inside.cell == glm::ivec3(0));
    CHECK(from_inside.normal == glm::ivec3(0));
}

TEST_CASE("rays that graze a floor enter its top, and bounce off without hitting it again") {
    const int side = GENERATE(64, 16'384, 65'536);
    std::vector<Voxel> voxels{{{0, 0, 0}, {}}, {{0, 0, side - 1}, {}}};
    for (int n = 0; n < 40 * 40; ++n)
        voxels.push_back({{side - 1 - n % 40, side - 1 - n / 40, side - 9}, {}});
    Progress silent;
    const SceneData floor = build_scene(voxels, silent);
    const TraceScene view = host_view(floor);

    int faults = 0;
    for (int n = 0; n < 4000; ++n) {
        const auto turn = static_cast<float>(n) * 0.37F;
        const auto top = static_cast<float>(side - 8);
        const Ray ray{.origin = {top - 12, top - 12, top + 0.25F},
                      .direction = {cosf(turn), sinf(turn), -0.02F - static_cast<float>(n) * 1e-5F}};
        const Surface<float> surface = find_surface(view, ray, trace_ray<Query::closest>(view, ray));
        const Ray bounce{.origin = spawn_point(view.tree, ray, surface),
                         .direction = ray.direction * glm::vec3(1, 1, -1e-4F)};
        const WalkHit again = trace_ray<Query::closest>(view, bounce);
        faults += surface.normal != glm::ivec3(0, 0, 1) || again.found() ? 1 : 0;
    }
    CHECK(faults == 0);
}

}  // namespace
}  // namespace voxstage::test
