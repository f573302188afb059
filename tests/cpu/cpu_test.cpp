#include <algorithm>

#include "cpu/cpu_backend.hpp"
#include "svo/build/builtin/builtin.hpp"
#include "svo/render/film/accumulator.hpp"
#include "svo/trace/host_view.hpp"
#include "svo/trace/surface.hpp"
#include "svo/util/parallel.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {
namespace {

using SharedScene = std::shared_ptr<const SceneData>;

auto each_target() {
    return Catch::Generators::from_range(simd_targets().begin(), simd_targets().end());
}

Tracer tracer_of(const SimdTarget& target) {
    return
        [=](const SharedScene&, const TraceScene& view, const RayBatch& batch) { target.trace(view, batch); };
}

/// Traces each ray among 63 others that run beside it, up to `spread` cells away, so that awkward rays meet
/// the walk for packets too.
Tracer in_packets(const SimdTarget& target, float spread) {
    return [=](const SharedScene&, const TraceScene& view, const RayBatch& batch) {
        std::array<Ray, 64> rays;
        std::array<WalkHit, 64> hits;
        for (std::uint32_t i = 0; i < batch.count; ++i) {
            rays.fill(batch.rays[i]);
            rays[(i + 9) % 64].origin.x += spread;
            rays[(i + 30) % 64].origin.y -= spread;
            rays[(i + 41) % 64].origin.z += spread;
            target.trace(view, {batch.query, rays.data(), hits.data(), 64});
            batch.hits[i] = hits[i % 64];
        }
    };
}

const SharedScene& forest() {
    static const SharedScene scene = [] {
        Progress silent;
        return std::make_shared<SceneData>(build_builtin("forest", 256, {}, silent));
    }();
    return scene;
}

RenderSettings forest_view(Shading shading) {
    return {
        .size = {203, 117}, .camera = {.eye = {20, 30, 110}, .target = {150, 150, 30}}, .shading = shading};
}

std::vector<Ray> camera_rays_of(const RenderSettings& settings) {
    const CameraRays camera = camera_rays(settings.camera, settings.size);
    std::vector<Ray> rays(settings.size.x * settings.size.y);
    for (std::uint32_t i = 0; i < rays.size(); ++i) {
        rays[i] = camera.through(glm::vec2(pixel_of_ray(i, settings.size)) + 0.5F);
    }
    return rays;
}

TEST_CASE("every SIMD target finds what brute force finds") {
    const SimdTarget target = GENERATE(each_target());
    const Query query = GENERATE(Query::closest, Query::any, Query::leave, Query::coarse);
    CAPTURE(target.name, query);
    CHECK_THAT(check_tracer(query, tracer_of(target), 3), kNoFault);
    CHECK_THAT(check_shells(query, tracer_of(target)), kNoFault);
}

TEST_CASE("packets find what brute force finds, however wide their beam") {
    if (simd_targets().size() == 1) SKIP("this processor has no SIMD target");
    const SimdTarget target = GENERATE(take(simd_targets().size() - 1, each_target()));
    const Query query = GENERATE(Query::closest, Query::any, Query::coarse);
    const float spread = GENERATE(0.0F, 3.0F, 150.0F);
    CAPTURE(target.name, query, spread);
    CHECK_THAT(check_tracer(query, in_packets(target, spread), 4), kNoFault);
    CHECK_THAT(check_shells(query, in_packets(target, spread)), kNoFault);
}

TEST_CASE("a camera's rays end where the scalar walk ends them, at every level of detail") {
    const SimdTarget target = GENERATE(each_target());
    const float cone = GENERATE(0.0F, 0.02F, 0.2F);
    CAPTURE(target.name, cone);
    const TraceScene view{forest()->tree.view(), forest()->attributes.view(), cone};
    const std::vector<Ray> rays = camera_rays_of(forest_view(Shading::flat));
    const auto count = static_cast<std::uint32_t>(rays.size());
    const Query query = cone > 0 ? Query::coarse : Query::closest;
    std::vector<WalkHit> hits(count), expected(count);
    target.trace(view, {query, rays.data(), hits.data(), count});
    simd_targets().back().trace(view, {query, rays.data(), expected.data(), count});

    std::uint32_t differing = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
        differing += hits[i].voxel != expected[i].voxel || hits[i].level() != expected[i].level() ? 1 : 0;
    }
    CHECK(std::ranges::count_if(expected, &WalkHit::found) > count / 2);
    CHECK(differing < count / 1000);  // Those that pass an edge within the precision.
}

TEST_CASE("the quick entry is sure of nearly every hit, and then agrees with the careful one") {
    const TraceScene view = host_view(*forest());
    const std::vector<Ray> rays = camera_rays_of(forest_view(Shading::flat));
    std::vector<WalkHit> hits(rays.size());
    simd_targets().front().trace(
        view, {Query::closest, rays.data(), hits.data(), static_cast<std::uint32_t>(rays.size())});

    int unsure = 0;
    int wrong = 0;
    for (std::size_t i = 0; i < rays.size(); ++i) {
        if (!hits[i].found()) continue;
        const Entry entry = find_entry(view.tree, rays[i], HitCube::of(hits[i]));
        const Surface<float> surface = find_surface(view, rays[i], hits[i]);
        const bool same = entry.t == surface.t && entry.normal == surface.normal &&
                          surface.voxel == hits[i].voxel &&
                          entry.point == spawn_point(view.tree, rays[i], surface);
        if (entry.normal == glm::ivec3(0)) {
            ++unsure;
        } else if (!same) {
            ++wrong;
        }
    }
    CHECK(wrong == 0);
    CHECK(unsure < std::ssize(rays) / 100);
}

TEST_CASE("in a packet, a ray that starts on a face belongs to the cell above it") {
    const SimdTarget target = GENERATE(each_target());
    const float up = GENERATE(-0.37F, 0.37F);
    CAPTURE(target.name, up);
    std::vector<Voxel> voxels{{{0, 0, 0}, {}}, {{4000, 4000, 4000}, {}}, {{3000, 3001, 3003}, {}}};
    Progress silent;
    const SceneData scene = build_scene(voxels, silent);
    const std::vector<Ray> rays{{.origin = {3000.5F, 3001.5F, 3003}, .direction = {0.3F, -0.9F, up}},
                                {.origin = {3000.5F, 3001.5F, 3004}, .direction = {0.3F, -0.9F, up}}};
    std::vector<WalkHit> hits(2);
    in_packets(target, 0)({}, {scene.tree.view(), {}}, {Query::closest, rays.data(), hits.data(), 2});
    CHECK(hits[0].t == 0);
    CHECK(hits[1].found() == (up < 0));
}

TEST_CASE("a batch of any length gets all its hits and no more") {
    const SimdTarget target = GENERATE(each_target());
    const std::uint32_t count = GENERATE(0, 1, 7, 63, 64, 65, 1023, 1025, 2500);
    CAPTURE(target.name, count);
    const TraceScene full{oracle_scenes()[5].scene->tree.view(), {}};
    std::vector<Ray> rays(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        const float lean = i < 1024 || i % 2 == 0 ? 0.01F : -0.01F;
        rays[i] = {.origin = {4, 4, 9 + static_cast<float>(i)}, .direction = {lean / 64, 1e-4F, -1}};
    }
    const WalkHit untouched{.t = -1};
    std::vector<WalkHit> hits(count + 1, untouched);
    target.trace(full, {Query::closest, rays.data(), hits.data(), count});

    std::uint32_t right = 0;
    for (std::uint32_t i = 0; i < count; ++i) right += hits[i].t == Approx(i + 1) ? 1 : 0;
    CHECK(right == count);
    CHECK(hits.back() == untouched);
}

TEST_CASE("the picture does not depend on the number of threads") {
    const RenderSettings settings = forest_view(GENERATE(Shading::flat, Shading::lit, Shading::path));
    const auto backend = make_cpu_backend();
    const auto picture = [&](int threads) {
        const ThreadLimit limit(threads);
        Accumulator renderer(*backend, forest());
        renderer.add_samples(settings, 2);
        std::vector<Rgba8> pixels(settings.size.x * settings.size.y);
        renderer.read_pixels({}, pixels);
        return pixels;
    };
    const std::vector<Rgba8> alone = picture(1);
    CHECK(std::ranges::count(alone, alone.front()) < std::ssize(alone) / 2);
    CHECK((picture(2) == alone));
    CHECK((picture(thread_slots()) == alone));
}

TEST_CASE("a profiled frame lists its steps end to end, with their rays") {
    const RenderSettings settings = forest_view(Shading::lit);
    const auto backend = make_cpu_backend();
    Accumulator renderer(*backend, forest());
    const std::uint64_t pixels = settings.size.x * settings.size.y;
    for (int frame = 0; frame < 2; ++frame) {
        FrameProfile profile;
        renderer.add_samples(settings, 1, &profile);
        const auto rays_traced = [&](StageKind kind) {
            std::uint64_t rays = 0;
            for (const StepRecord& step : profile.steps) {
                if (step.stage.kind == kind && step.step == Step::trace) rays += step.rays_in;
            }
            return rays;
        };
        CHECK(rays_traced(StageKind::camera) == pixels);
        CHECK(rays_traced(StageKind::occlusion) > pixels / 2);
        CHECK(rays_traced(StageKind::occlusion) < pixels);

        REQUIRE(profile.steps.front().step == Step::generate);
        double end_ms = profile.steps.front().start_ms;
        for (const StepRecord& step : profile.steps) {
            CHECK(step.start_ms == Approx(end_ms));
            end_ms += step.duration_ms;
        }
        CHECK(end_ms > profile.steps.front().start_ms);
        CHECK(end_ms <= profile.now_ms());
    }
}

}  // namespace
}  // namespace voxstage::test
