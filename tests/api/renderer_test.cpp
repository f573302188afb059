#include "tests/api/judge.hpp"

namespace voxstage::test {
namespace {

Scene sponge() {
    return Scene::load("builtin:menger", {.resolution = 27});
}

RenderSettings view_of(const Scene& scene) {
    return {.size = {32, 24}, .camera = scene.overview({32, 24})};
}

std::vector<Rgba8> picture(Renderer& renderer) {
    std::vector<Rgba8> pixels(std::size_t{32} * 24);
    renderer.read_pixels(pixels);
    return pixels;
}

/// The trace passes that the last sample's camera rays take with the present engine.
int camera_passes(Renderer& renderer) {
    FrameProfile profile{.count_lanes = true};
    renderer.replay_sample(&profile);
    int passes = 0;
    for (const StepRecord& step : profile.modelled_passes.empty() ? profile.steps : profile.modelled_passes) {
        if (step.step == Step::trace && step.stage == Stage{}) passes = std::max(passes, step.pass + 1);
    }
    return passes;
}

std::vector<glm::vec4> light_of(Renderer& renderer) {
    std::vector<glm::vec4> pixels(std::size_t{32} * 24);
    renderer.read_linear(pixels);
    return pixels;
}

/// Each count follows the ones before it on the same film, so groups start at odd samples too.
void check_groups(BackendChoice backend, const Engine& engine, std::initializer_list<std::uint32_t> counts) {
    Renderer singly(sponge(), backend);
    Renderer grouped(singly.scene(), backend, engine);
    RenderSettings view = view_of(singly.scene());
    for (const Shading shading : {Shading::lit, Shading::path}) {
        view.shading = shading;
        for (const std::uint32_t count : counts) {
            CAPTURE(shading, count);
            for (std::uint32_t i = 0; i < count; ++i) singly.add_sample(view);
            grouped.add_samples(view, count);
            REQUIRE(grouped.samples() == singly.samples());
            CHECK((light_of(grouped) == light_of(singly)));
        }
    }
}

}  // namespace

TEST_CASE("add_samples gives the picture of as many calls of add_sample") {
    check_groups(BackendChoice::cpu, {}, {3, 0, kSamplesAtOnce + 5, 1});
}

TEST_CASE("on a GPU, the picture depends neither on how samples are grouped nor on the waves in flight") {
    SKIP_WITHOUT_GPU();
    for (Engine engine : gpu_engines()) {
        for (const int in_flight : {1, 3, 8}) {
            CAPTURE(engine.schedule, in_flight);
            engine.in_flight = in_flight;
            check_groups(BackendChoice::gpu, engine, {3, 0, kSamplesAtOnce, 2 * kSamplesAtOnce - 1, 1});
        }
    }
}

TEST_CASE("a profile counts the samples that it covers, and no samples make no picture") {
    Renderer renderer(sponge());
    const RenderSettings view = view_of(renderer.scene());
    FrameProfile profile;
    renderer.add_samples(view, 0, &profile);
    CHECK(profile.steps.empty());
    CHECK_THROWS_AS(picture(renderer), UsageError);
    CHECK_THROWS_AS(renderer.add_samples({.size = {0, 0}}, 0), UsageError);

    renderer.add_samples(view, 7, &profile);
    CHECK(profile.samples == 7);
    std::uint64_t camera_rays = 0;
    for (const StepRecord& step : profile.steps) {
        if (step.step == Step::trace && step.stage == Stage{} && step.pass == 0) camera_rays += step.rays_in;
    }
    CHECK(camera_rays == 7 * 32 * 24);
}

TEST_CASE("waves in flight and devices out of range are refused, on any backend") {
    const Engine bad = GENERATE(Engine{.in_flight = -1}, Engine{.in_flight = 9}, Engine{.device = -1});
    const Scene scene = sponge();
    for (const BackendChoice backend : {BackendChoice::automatic, BackendChoice::gpu, BackendChoice::cpu}) {
        CHECK_THROWS_AS(find_backend(backend, bad), UsageError);
        CHECK_THROWS_AS(Renderer(scene, backend, bad), UsageError);
        CHECK_THROWS_AS(RayCaster(scene, backend, bad), UsageError);
    }
    Renderer renderer(scene);
    renderer.add_sample(view_of(scene));
    CHECK_THROWS_AS(renderer.set_engine(bad), UsageError);
    CHECK(renderer.samples() == 1);
}

TEST_CASE("the CPU takes no notice of the device") {
    Renderer renderer(sponge(), BackendChoice::cpu, {.device = 5});
    renderer.add_sample(view_of(renderer.scene()));
    renderer.set_engine({.device = 6});
    CHECK(renderer.samples() == 1);
    CHECK(renderer.backend().where == Where::cpu);
}

TEST_CASE("on a GPU, a device that does not exist is refused and changes nothing") {
    SKIP_WITHOUT_GPU();
    const Engine absent{.device = 1000};
    CHECK_THROWS_AS(find_backend(BackendChoice::automatic, absent), UsageError);
    CHECK_THROWS_AS(RayCaster(sponge(), BackendChoice::automatic, absent), UsageError);
    Renderer renderer(sponge());
    renderer.add_sample(view_of(renderer.scene()));
    const std::vector<Rgba8> before = picture(renderer);
    CHECK_THROWS_AS(renderer.set_engine(absent), UsageError);
    CHECK(renderer.backend().cuda_device == 0);
    CHECK(picture(renderer) == before);
}

TEST_CASE("a renderer that is given another scene draws what a new renderer draws") {
    const Scene island = Scene::load("builtin:island", {.resolution = 32});
    Renderer renderer(sponge());
    renderer.add_sample(view_of(island));
    const std::vector<Rgba8> before = picture(renderer);

    renderer.set_scene(island);
    CHECK(renderer.samples() == 0);
    CHECK(renderer.scene().voxel_count() == island.voxel_count());
    CHECK_THROWS_AS(picture(renderer), UsageError);
    CHECK_THROWS_AS(renderer.replay_sample(), UsageError);

    Renderer fresh(island);
    fresh.add_sample(view_of(island));
    renderer.add_sample(view_of(island));
    CHECK(picture(renderer) == picture(fresh));
    CHECK(picture(renderer) != before);
}

TEST_CASE("another engine and a replay leave the film alone, and a bad engine changes nothing") {
    Renderer renderer(sponge(), BackendChoice::automatic, {.schedule = Schedule::single});
    renderer.add_sample(view_of(renderer.scene()));
    const std::vector<Rgba8> before = picture(renderer);
    CHECK(camera_passes(renderer) == 1);

    renderer.set_engine({.budgets = {1, 1}});
    CHECK_THROWS_AS(renderer.set_engine({.block_size = 33}), UsageError);
    CHECK(camera_passes(renderer) == 3);
    CHECK(renderer.samples() == 1);
    CHECK(picture(renderer) == before);
}

TEST_CASE("a renderer takes its scene and its engine to another backend") {
    Renderer renderer(sponge());
    const RenderSettings view = view_of(renderer.scene());
    renderer.set_engine({.budgets = {1, 1}});
    renderer.add_sample(view);

    renderer.set_backend(BackendChoice::cpu);
    CHECK(renderer.backend().where == Where::cpu);
    CHECK(renderer.samples() == 0);
    Renderer fresh(sponge(), BackendChoice::cpu);
    fresh.add_sample(view);
    renderer.add_sample(view);
    CHECK(picture(renderer) == picture(fresh));
    CHECK(camera_passes(renderer) == 3);

    if (find_backend().where == Where::gpu) {
        renderer.set_backend(BackendChoice::gpu);
        CHECK(renderer.backend().where == Where::gpu);
    } else {
        CHECK_THROWS_AS(renderer.set_backend(BackendChoice::gpu), GpuError);
        CHECK(picture(renderer) == picture(fresh));
    }
}

}  // namespace voxstage::test
