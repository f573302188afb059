#include "cpu/cpu_backend.hpp"
#include "svo/schedule/profile.hpp"
#include "tests/gpu/gpu_test.hpp"
#include "tests/support/pictures.hpp"

namespace voxstage::test {
namespace {

TEST_CASE("the GPU's pictures agree with the CPU's within their noise", "[large]") {
    SKIP_WITHOUT_GPU();
    CHECK_THAT(compare_backends(*make_gpu_backend(), *make_cpu_backend()), kNoFault);
}

/// With glass and without, since those take different stages.
std::shared_ptr<const SceneData> scene_with(bool glass) {
    return glass ? material_scene()
                 : Blocks().add({0, 0, 0}, {24, 24, 1}).add({8, 8, 1}, {14, 14, 9}, {200, 60, 40}).build();
}

TEST_CASE("a picture depends neither on the schedule, nor on the waves, nor on being measured") {
    SKIP_WITHOUT_GPU();
    const auto gpu = make_gpu_backend();
    const bool glass = GENERATE(true, false);
    Accumulator renderer(*gpu, scene_with(glass));
    RenderSettings view = material_view(GENERATE(Shading::normal, Shading::lit, Shading::path));
    view.size = {123, 77};
    view.bounces = GENERATE(0, 4);
    view.level_of_detail = view.bounces == 0;
    view.clear_glass = view.bounces > 0;
    constexpr int kSamples = 7;
    const DevelopSettings reads_every_sum{.denoise = true};

    gpu->configure({.schedule = Schedule::single, .in_flight = 1});
    for (int sample = 0; sample < kSamples; ++sample) renderer.add_samples(view, 1);
    std::vector<glm::vec4> expected(renderer.pixel_count());
    renderer.read_linear(reads_every_sum, expected);

    for (const ScheduleInfo& info : kSchedules) {
        CAPTURE(glass, view.shading, view.bounces, info.name);
        for (const Engine& engine : {Engine{info.schedule}, Engine{info.schedule, {2, 3}, 8, 0, false, 3},
                                     Engine{info.schedule, {1}, 5, 96, true, 8}}) {
            gpu->configure(engine);
            CHECK((render(renderer, view, kSamples, reads_every_sum) == expected));
        }
        renderer.restart();
        FrameProfile profile{.count_lanes = true};
        renderer.add_samples(view, kSamples, &profile);
        CHECK(profile.mean_lanes());
        std::vector<glm::vec4> measured(expected.size());
        renderer.read_linear(reads_every_sum, measured);
        CHECK((measured == expected));
    }
}

TEST_CASE("a flight that reuses its light looks on the GPU as on the CPU") {
    SKIP_WITHOUT_GPU();
    RenderSettings view = material_view(Shading::path);
    view.temporal = GENERATE(Temporal::on, Temporal::quick);
    const auto last_frame = [](Backend& backend, RenderSettings settings) {
        Accumulator renderer(backend, scene_with(false));
        for (settings.size = {123, 77}; settings.frame < 8; ++settings.frame, settings.camera.eye.x += 0.2)
            render(renderer, settings, 1, {.denoise = true});
        return render(renderer, settings, 1, {.denoise = true});
    };
    const std::vector<glm::vec4> expected = last_frame(*make_cpu_backend(), view);
    const auto error_of = [&](const std::vector<glm::vec4>& picture) {
        float sum = 0;
        for (std::size_t i = 0; i < expected.size(); ++i) sum += glm::distance(picture[i], expected[i]);
        return sum;
    };
    const float with_reuse = error_of(last_frame(*make_gpu_backend(), view));
    view.temporal = Temporal::off;
    CHECK(10 * with_reuse < error_of(last_frame(*make_gpu_backend(), view)));
}

TEST_CASE("camera rays that skip ahead see what the CPU's see, however they are grouped") {
    SKIP_WITHOUT_GPU();
    const auto gpu = make_gpu_backend();
    const auto cpu = make_cpu_backend();
    Accumulator on_gpu(*gpu, material_scene());
    Accumulator on_cpu(*cpu, material_scene());
    RenderSettings view = material_view(GENERATE(Shading::depth, Shading::lit, Shading::path));
    view.size = {201, 131};
    view.window = Window{{6, 9}, {180, 113}};
    view.cutaway = {GENERATE(false, true), {0, 0, 1}, 3};
    constexpr int kSamples = 2 * Beams::kFirstSample + 5;

    const std::vector<glm::vec4> expected = render(on_gpu, view, kSamples);
    const std::vector<glm::vec4> without_beams = render(on_cpu, view, kSamples);
    int different = 0;
    for (std::size_t i = 0; i < expected.size(); ++i)
        different += glm::distance(expected[i], without_beams[i]) > 0.02F * glm::length(expected[i]) ? 1 : 0;
    CHECK(different < std::ssize(expected) / 100);

    for (const Schedule schedule : {Schedule::mega, Schedule::refill}) {
        gpu->configure({schedule});
        on_gpu.restart();
        for (const int count : {23, 16, kSamples - 39}) on_gpu.add_samples(view, count);
        std::vector<glm::vec4> picture(expected.size());
        on_gpu.read_linear({}, picture);
        CHECK((picture == expected));
    }
}

TEST_CASE("every ray of a frame goes through the CPU's compaction, which fills its lanes", "[racecheck]") {
    SKIP_WITHOUT_GPU();
    const auto gpu = make_gpu_backend();
    gpu->configure({.budgets = {3}, .slices = 5, .refill = false, .in_flight = 2});
    Accumulator renderer(*gpu, scene_with(false));
    const RenderSettings view = material_view(Shading::path);
    FrameProfile profile{.count_lanes = true};
    renderer.add_samples(view, 2, &profile);

    std::uint64_t scanned = 0;
    std::optional<LaneUse> with;
    std::optional<LaneUse> without;
    for (const StepRecord& step : profile.steps) {
        CHECK(step.slice < 2);
        if (step.stage == Stage{} && step.step == Step::compact && step.where == Where::cpu)
            scanned += step.rays_in;
        if (step.step != Step::trace) continue;
        REQUIRE((step.lanes && step.uncompacted_lanes));
        CHECK((step.occupancy > 0 && step.occupancy <= 1));
        if (step.stage.bounce < 2 || step.pass > 0) continue;
        add_lanes(with, *step.lanes);
        add_lanes(without, *step.uncompacted_lanes);
    }
    CHECK(scanned >= 2U * view.size.x * view.size.y);
    REQUIRE(with);
    CHECK(with->issued < without->issued);
}

TEST_CASE("a closed room stays black under every schedule") {
    SKIP_WITHOUT_GPU();
    // Its walls meet only along their edges.
    Blocks room;
    for (int axis = 0; axis < 3; ++axis) {
        for (const int side : {0, 9}) {
            glm::ivec3 low(1);
            glm::ivec3 high(9);
            low[axis] = side;
            high[axis] = side + 1;
            room.add(low, high);
        }
    }
    room.add({4000, 0, 0}, {4001, 1, 1});  // A deep tree has coarse quanta.
    const auto gpu = make_gpu_backend();
    Accumulator renderer(*gpu, room.build());
    const RenderSettings view{
        .size = {128, 128}, .camera = {.eye = {5, 5, 5}, .target = {9, 9, 9}}, .shading = Shading::path};
    for (const ScheduleInfo& info : kSchedules) {
        CAPTURE(info.name);
        gpu->configure({info.schedule});
        CHECK(mean_of(render(renderer, view, 32)) == glm::vec4(0, 0, 0, 1));
    }
}

}  // namespace
}  // namespace voxstage::test
