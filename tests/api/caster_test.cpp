#include <random>
#include <thread>

#include <glm/geometric.hpp>

#include "tests/api/judge.hpp"

namespace voxstage::test {
namespace {

void check_against_oracle(BackendChoice backend, const Engine& engine, bool precise) {
    for (const OracleScene& oracle : oracle_scenes()) {
        const RayCaster caster(public_scene(oracle), backend, engine);
        const std::vector<Ray> rays = oracle_rays(oracle, 2);
        std::vector<PreciseHit> hits(rays.size(), {.t = -1});
        std::vector<std::uint8_t> flags(rays.size(), 7);
        if (precise) {
            std::vector<PreciseRay> wide;
            wide.reserve(rays.size());
            for (const Ray& ray : rays) wide.push_back({ray.origin, ray.t_min, ray.direction, ray.t_max});
            caster.closest(wide, hits, Space::cells);
            caster.occluded(wide, flags, Space::cells);
        } else {
            std::vector<Hit> narrow(rays.size(), {.t = -1});
            caster.closest(rays, narrow);
            caster.occluded(rays, flags);
            for (std::size_t i = 0; i < rays.size(); ++i)
                hits[i] = {narrow[i].t, narrow[i].cell, narrow[i].normal};
        }
        REQUIRE_THAT(judge_answers(oracle, rays, hits, flags), kNoFault);
    }
}

/// A floor of `side` cells squared, with a wall of 8 along its far end in x.
Scene floor_and_wall(int side) {
    std::vector<Voxel> voxels;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) voxels.push_back({{x, y, 0}});
        for (int z = 1; z <= 8; ++z) voxels.push_back({{side - 1, y, z}});
    }
    // A far cell deepens the tree, which makes the walk coarse enough to cut corners often.
    voxels.push_back({{0, 0, 60'000}});
    return Scene::from_voxels(voxels);
}

/// Grazing rays see the top of the floor or the side of the wall, and never a face within them.
void check_grazing(BackendChoice backend, std::size_t count) {
    constexpr int kSide = 200;
    std::mt19937 random(1);
    std::uniform_real_distribution<float> along(5, 250);
    std::vector<Ray> rays(count);
    for (Ray& ray : rays)
        ray = {.origin = {0.5F, 100, 6}, .direction = {along(random), along(random) / 4, -5}};
    std::vector<Hit> hits(count, {.t = -1});
    RayCaster(floor_and_wall(kSide), backend).closest(rays, hits);

    std::size_t wrong = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const float t_wall = (kSide - 1.5F) / rays[i].direction.x;
        if (std::abs(t_wall - 1) < 0.01F) continue;  // In the corner.
        // Along a plane between two of the wall's cells, the precision lets a ray slip through.
        const float y = 100 + t_wall * rays[i].direction.y;
        if (t_wall < 1 && std::abs(y - std::round(y)) < 1.0F / 32) continue;
        const glm::ivec3 normal = t_wall < 1 ? glm::ivec3(-1, 0, 0) : glm::ivec3(0, 0, 1);
        wrong +=
            glm::ivec3(hits[i].normal) != normal || std::abs(hits[i].t - std::min(t_wall, 1.0F)) > 0.002F;
    }
    CHECK(wrong == 0);
}

void check_threads(BackendChoice backend) {
    const OracleScene& oracle = oracle_scenes()[9];
    const Scene scene = public_scene(oracle);
    const RayCaster shared(scene, backend);
    std::array<std::string, 6> faults;
    std::vector<std::jthread> threads;
    threads.reserve(faults.size());
    for (std::uint32_t n = 0; n < faults.size(); ++n) {
        threads.emplace_back([&, n] {
            const std::vector<Ray> rays = oracle_rays(oracle, n);
            std::vector<Hit> alone(rays.size());
            RayCaster(scene, backend).closest(rays, alone);
            for (int round = 0; round < 20; ++round) {
                std::vector<Hit> hits(rays.size(), {.t = -1});
                shared.closest(rays, hits);
                if (!std::ranges::equal(hits, alone, same_hit)) faults[n] = "the hits differ";
            }
        });
    }
    threads.clear();
    for (const std::string& fault : faults) CHECK_THAT(fault, kNoFault);
}

}  // namespace

TEST_CASE("a caster on the CPU finds the cells and faces that brute force finds") {
    check_against_oracle(BackendChoice::cpu, {}, GENERATE(false, true));
    check_grazing(BackendChoice::cpu, 300'000);
}

TEST_CASE("a caster on the GPU finds the cells and faces that brute force finds") {
    SKIP_WITHOUT_GPU();
    for (const Engine& engine : gpu_engines()) check_against_oracle(BackendChoice::gpu, engine, false);
    check_against_oracle(BackendChoice::gpu, {}, true);
    check_grazing(BackendChoice::gpu, 2'500'000);  // Several chunks.
}

TEST_CASE("many threads can use one caster on the CPU") {
    check_threads(BackendChoice::cpu);
}

TEST_CASE("many threads can use one caster on the GPU") {
    SKIP_WITHOUT_GPU();
    check_threads(BackendChoice::gpu);
}

TEST_CASE("precise rays keep their t range in the source's units, far from its origin") {
    // Two level squares, 2 apart, with Y up and at map coordinates.
    const glm::dvec3 place(500'000, 300, 4'000'000);
    TriangleMesh mesh{.triangles = {{0, 1, 2}, {0, 2, 3}, {4, 5, 6}, {4, 6, 7}}};
    for (const double y : {0.0, 2.0}) {
        for (const glm::dvec3 corner : {glm::dvec3(0, y, 0), {4, y, 0}, {4, y, 4}, {0, y, 4}})
            mesh.positions.push_back(place + corner);
    }
    const RayCaster caster(Scene::from_triangles(mesh, {.voxel_size = 0.125, .up = UpAxis::y}));

    // Downwards, the upper square's cells span t = 4 to 4.0625, and the lower one's begin at 4.9375.
    const glm::dvec3 above = place + glm::dvec3(1.01, 10, 1.01);
    const glm::dvec3 down(0, -2, 0);
    const std::vector<PreciseRay> rays{{above, 0, down},          {above, 0, down, 4},
                                       {above, 0, down, 4.0001},  {above, 4.03125, down},
                                       {above, 4.5, down},        {above, 4.5, down, 4.9},
                                       {above, -HUGE_VAL, -down}, {above - down * 1e9, 1e9 + 4.5, down},
                                       {above, 5, down, 4}};
    std::vector<PreciseHit> hits(rays.size());
    caster.closest(rays, hits, Space::source);
    const std::vector<double> t{4, HUGE_VAL, 4, 4.03125, 4.9375, HUGE_VAL, -5, 1e9 + 4.9375, HUGE_VAL};
    const std::vector<double> normal_y{1, 0, 1, 0, 1, 0, -1, 1, 0};
    for (std::size_t i = 0; i < rays.size(); ++i) {
        CAPTURE(i);
        CHECK(hits[i].t == t[i]);
        CHECK(hits[i].normal == glm::dvec3(0, normal_y[i], 0));
    }
}

TEST_CASE("a precise ray that grazes a floor hits it just before t_max, and not at t_max") {
    const RayCaster caster(floor_and_wall(40));
    const PreciseRay ray{.origin = {0.5, 20.5, 1.625}, .direction = {1, 0, -0.0625}};
    std::vector<PreciseRay> rays{ray, ray};
    rays[0].t_max = 10.000001;
    rays[1].t_max = 10;
    std::vector<std::uint8_t> flags(2);
    caster.occluded(rays, flags, Space::cells);
    CHECK(flags == std::vector<std::uint8_t>{1, 0});
}

TEST_CASE("a caster gives a profile, takes no rays, and refuses a wrong call") {
    const RayCaster caster(floor_and_wall(4), BackendChoice::cpu);
    const std::vector<Ray> rays(3000, {.origin = {1, 1, 5}, .direction = {0, 0, -1}});
    std::vector<Hit> hits(rays.size());
    FrameProfile profile{.count_lanes = true};
    caster.closest(rays, hits, &profile);
    CHECK(hits.back().t == 4);
    REQUIRE(!profile.steps.empty());
    CHECK(name(profile.steps.front().stage.kind) == "raycast");
    CHECK(profile.steps.front().rays_in == rays.size());
    CHECK(profile.mean_lanes().value().active > 0.9);

    CHECK_NOTHROW(caster.closest({}, {}));
    CHECK_NOTHROW(caster.closest({}, {}, Space::source));
    CHECK_THROWS_WITH(caster.closest(rays, std::span(hits).first(5)),
                      "there are 3000 rays, but room for 5 answers");
    CHECK_THROWS_WITH(caster.closest(rays, hits, CudaStream()), MENTIONS("runs on the CPU"));
    CHECK_THROWS_AS(RayCaster(floor_and_wall(4), BackendChoice::cpu, {.slices = 99}), UsageError);
    if (!has_gpu()) CHECK_THROWS_AS(RayCaster(floor_and_wall(4), BackendChoice::gpu), GpuError);
}

}  // namespace voxstage::test
