#include <cstring>
#include <numeric>
#include <random>

#include "svo/render/resident_scene.hpp"
#include "tests/gpu/gpu_test.hpp"
#include "tests/support/oracle.hpp"

namespace voxstage::test {
namespace {

/// Every schedule as it comes, then plans that pause rays at every step, in many slices and odd blocks.
std::vector<Engine> engines() {
    std::vector<Engine> all;
    all.reserve(kSchedules.size());
    for (const ScheduleInfo& info : kSchedules) all.push_back({info.schedule});
    for (const Schedule schedule : {Schedule::host, Schedule::device}) {
        for (const bool refill : {false, true}) {
            all.push_back({schedule, {1}, 1, 0, refill});
            all.push_back({schedule, {1, 1, 1, 2, 3, 5, 8}, kMaxSlices, 32, refill});
            all.push_back({schedule, {3, kUnlimited}, 3, 96, refill});
            all.push_back({schedule, {12, 24}, 2, 256, refill});
            all.push_back({schedule, {kUnlimited}, 2, 0, refill});
        }
    }
    return all;
}

/// Traces a batch that lies in host memory.
void trace_on(Backend& gpu, TraceScene resident, float cone, const RayBatch& batch,
              FrameProfile* profile = nullptr) {
    const std::span hits(batch.hits, batch.count);
    const Memory device_rays = gpu.share(std::as_bytes(std::span(batch.rays, batch.count)));
    const Memory device_hits = gpu.share(std::as_bytes(hits));
    resident.cone = cone;
    gpu.trace(resident,
              {batch.query, static_cast<const Ray*>(device_rays.get()),
               static_cast<WalkHit*>(device_hits.get()), batch.count},
              profile);
    gpu.download(std::as_writable_bytes(hits), device_hits.get());
}

Tracer tracer_for(Backend& gpu) {
    return
        [&gpu](const std::shared_ptr<const SceneData>& scene, const TraceScene& view, const RayBatch& batch) {
            trace_on(gpu, ResidentScene(gpu, scene).view(), view.cone, batch);
        };
}

/// A thick floor of two materials under dust: short rays, and grazing ones of hundreds of steps.
std::shared_ptr<const SceneData> dusty_floor() {
    std::mt19937 random(1);
    std::vector<Voxel> voxels;
    voxels.reserve(2 * 512 * 512 + 30'000);
    for (int n = 0; n < 2 * 512 * 512; ++n) {
        voxels.push_back({{n % 512, n / 512 % 512, n / 512 / 512},
                          {.material = static_cast<std::uint8_t>(random() % 300 == 0)}});
    }
    for (int n = 0; n < 30'000; ++n)
        voxels.push_back({{random() % 512, random() % 512, 3 + random() % 100}, {}});
    Progress silent;
    auto scene = std::make_shared<SceneData>(build_scene(voxels, silent));
    scene->materials.resize(2);
    return scene;
}

std::vector<Ray> floor_rays(std::uint32_t count) {
    std::mt19937 random(count);
    const auto unit = [&] { return static_cast<float>(random() >> 8) * 0x1p-24F; };
    std::vector<Ray> rays(count);
    for (Ray& ray : rays) {
        const float steepness = unit() * unit() * unit();
        ray.origin = {unit() * 600 - 40, unit() * 600 - 40, unit() * 5};
        ray.direction = {unit() - 0.5F, unit() - 0.5F, (unit() - 0.3F) * steepness};
    }
    return rays;
}

std::vector<WalkHit> hits_of(Backend& gpu, const ResidentScene& scene, Query query,
                             const std::vector<Ray>& rays, FrameProfile* profile = nullptr) {
    std::vector<WalkHit> hits(rays.size(), WalkHit{.t = -1});
    trace_on(gpu, scene.view(), 0.02F,
             {query, rays.data(), hits.data(), static_cast<std::uint32_t>(rays.size())}, profile);
    return hits;
}

void check_identical_hits(Query query, std::uint32_t count) {
    static const auto floor = dusty_floor();
    const auto gpu = make_gpu_backend();
    const ResidentScene scene(*gpu, floor);
    const std::vector<Ray> rays = floor_rays(count);
    gpu->configure({Schedule::single});
    const std::vector<WalkHit> expected = hits_of(*gpu, scene, query, rays);
    CHECK(std::ranges::count(expected, -1.0F, &WalkHit::t) == 0);
    for (int index = 0; const Engine& engine : engines()) {
        CAPTURE(query, count, index++);
        gpu->configure(engine);
        const std::vector<WalkHit> hits = hits_of(*gpu, scene, query, rays);
        CHECK((count == 0 || std::memcmp(hits.data(), expected.data(), count * sizeof(WalkHit)) == 0));
    }
}

TEST_CASE("every schedule finds what brute force finds") {
    SKIP_WITHOUT_GPU();
    const auto gpu = make_gpu_backend();
    std::uint32_t seed = 0;
    for (const Engine& engine : {Engine{Schedule::single}, Engine{Schedule::refill}, Engine{},
                                 Engine{Schedule::host, {1}}, Engine{Schedule::device, {2, 2}}}) {
        gpu->configure(engine);
        for (const Query query : {Query::closest, Query::any, Query::leave, Query::coarse}) {
            CAPTURE(name(engine.schedule), query);
            CHECK_THAT(check_tracer(query, tracer_for(*gpu), seed++), kNoFault);
            CHECK_THAT(check_shells(query, tracer_for(*gpu)), kNoFault);
        }
    }
}

TEST_CASE("every plan gives the very hits of one kernel") {
    SKIP_WITHOUT_GPU();
    for (const Query query : {Query::closest, Query::any, Query::leave, Query::coarse}) {
        for (const std::uint32_t count : {0, 1, 31, 33, 20'000}) check_identical_hits(query, count);
    }
}

TEST_CASE("and so for a batch of two slices", "[racecheck]") {
    SKIP_WITHOUT_GPU();
    check_identical_hits(GENERATE(Query::closest, Query::any, Query::leave, Query::coarse), 2049);
}

TEST_CASE("and so for millions of rays", "[large]") {
    SKIP_WITHOUT_GPU();
    check_identical_hits(Query::closest, 3'000'001);
    check_identical_hits(Query::any, 9'000'001);  // In flight.
}

TEST_CASE("a profile accounts for every ray and every lane", "[racecheck]") {
    SKIP_WITHOUT_GPU();
    const auto gpu = make_gpu_backend();
    const ResidentScene scene(*gpu, dusty_floor());
    const std::vector<Ray> rays = floor_rays(30'000);
    for (const Schedule schedule : {Schedule::host, Schedule::device}) {
        gpu->configure({schedule, {4, 8}, 2});
        FrameProfile profile{.count_lanes = true};
        hits_of(*gpu, scene, Query::closest, rays, &profile);

        std::array<std::uint64_t, 4> rays_in{};
        std::array<std::uint64_t, 4> rays_out{};
        std::uint64_t compacted = 0;
        for (const StepRecord& step : profile.steps) {
            CHECK(step.duration_ms > 0);
            if (step.step == Step::compact && step.where == Where::cpu) compacted += step.rays_out;
            if (step.step != Step::trace) continue;
            rays_in.at(step.pass) += step.rays_in;
            rays_out.at(step.pass + 1) += step.rays_out;
            REQUIRE(step.lanes);
            CHECK(step.lanes->active > 0.05F);
            CHECK(step.lanes->active < 1);
            CHECK(step.lanes->ended > 0);
            CHECK(step.lanes->waiting > 0);
        }
        CHECK(rays_in[0] == rays.size());
        CHECK(rays_in[2] > 0);
        rays_out[0] = rays.size();
        CHECK(rays_in == rays_out);
        CHECK(compacted == (schedule == Schedule::host ? rays_in[1] + rays_in[2] : 0));
        REQUIRE(profile.histograms.size() == 1);
        CHECK(std::accumulate(profile.histograms[0].rays.begin(), profile.histograms[0].rays.end(), 0U) ==
              rays.size());
    }
}

TEST_CASE("a backend goes on after running out of memory", "[fails-a-call]") {
    SKIP_WITHOUT_GPU();
    const auto gpu = make_gpu_backend();
    CHECK_THROWS_AS(gpu->allocate(std::size_t{1} << 46), GpuError);
    CHECK_THAT(check_shells(Query::any, tracer_for(*gpu)), kNoFault);
}

TEST_CASE("a device that is not there is refused") {
    SKIP_WITHOUT_GPU();
    CHECK_THROWS_AS(make_gpu_backend(static_cast<int>(survey_gpus().gpus.size())), UsageError);
}

TEST_CASE("without a GPU, asking for one says why") {
    const GpuSurvey survey = survey_gpus();
    if (!survey.gpus.empty()) SKIP("there is a GPU");
    CHECK_FALSE(survey.why_none.empty());
    CHECK_THROWS_WITH(make_gpu_backend(), survey.why_none);
}

}  // namespace
}  // namespace voxstage::test
