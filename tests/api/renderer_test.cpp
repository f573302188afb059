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

}  // namespace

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
