#include <algorithm>
#include <map>
#include <numeric>

#include "cpu/cpu_backend.hpp"
#include "cpu/warp_model/batch_model.hpp"
#include "cpu/warp_model/frame_model.hpp"
#include "svo/build/builtin/builtin.hpp"
#include "svo/render/film/accumulator.hpp"
#include "svo/trace/host_view.hpp"
#include "svo/trace/walk.hpp"
#include "svo/util/parallel.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {
namespace {

ModelledBatch model(const ModelledGpu& gpu, const TraceScene& scene, const std::vector<Ray>& rays,
                    Query query) {
    const Queue all{nullptr, static_cast<std::uint32_t>(rays.size())};
    return model_batch(gpu, gpu.engine.schedule, scene,
                       TracedRays::of({StageKind::raycast}, query, all, rays.data()));
}

ModelledBatch model(const ModelledGpu& gpu, const SceneData& scene, const std::vector<Ray>& rays) {
    return model(gpu, host_view(scene), rays, Query::closest);
}

double cost(std::initializer_list<Phase> phases) {
    double sum = 0;
    for (const Phase phase : phases) sum += instructions(phase);
    return sum;
}

/// One node, with a voxel in two opposite corners.
const SceneData& corners() {
    static const SceneData scene = [] {
        Progress silent;
        return build_scene(std::vector<Voxel>{{{0, 0, 0}, {}}, {{3, 3, 3}, {}}}, silent);
    }();
    return scene;
}

/// Starts in a voxel, and takes no step.
const Ray kShort{.origin = {0.5F, 0.5F, 0.5F}, .direction = {1, 0, 0}};
/// Takes a step past an empty group of 2x2x2 cells, and another past one cell into a voxel.
const Ray kLong{.origin = {0.5F, 3.5F, 3.5F}, .direction = {1, 0, 0}};
const double kLongLoop = 2 * cost({Phase::turn, Phase::advance, Phase::pop}) + cost({Phase::descend});
const double kAroundLoop = cost({Phase::launch, Phase::start, Phase::root, Phase::finish});

const std::shared_ptr<const SceneData>& island() {
    static const std::shared_ptr<const SceneData> scene = [] {
        Progress silent;
        return std::make_shared<SceneData>(build_builtin("island", 256, {}, silent));
    }();
    return scene;
}

RenderSettings island_view(Shading shading, glm::ivec2 size = {101, 67}) {
    return {.size = size, .camera = frame_box(island()->tree.size(), 2), .shading = shading};
}

std::vector<Ray> centre_rays(const RenderSettings& view) {
    std::vector<Ray> rays(view.size.x * view.size.y);
    for (std::uint32_t i = 0; i < rays.size(); ++i) rays[i] = pixel_ray(view, pixel_of_ray(i, view.size));
    return rays;
}

std::vector<glm::vec4> render(const Engine& engine, const RenderSettings& view,
                              FrameProfile* profile = nullptr) {
    const std::unique_ptr<Backend> backend = make_cpu_backend();
    backend->configure(engine);
    Accumulator renderer(*backend, island());
    renderer.add_samples(view, 1, profile);
    std::vector<glm::vec4> pixels(view.film_window().size.x * view.film_window().size.y);
    renderer.read_linear({}, pixels);
    return pixels;
}

std::uint64_t rays_of(const std::vector<StepRecord>& records, Stage stage, int pass,
                      std::uint64_t StepRecord::* which = &StepRecord::rays_in) {
    std::uint64_t sum = 0;
    for (const StepRecord& record : records) {
        if (record.step == Step::trace && record.stage == stage && record.pass == pass) sum += record.*which;
    }
    return sum;
}

}  // namespace

TEST_CASE("identical rays keep every lane of a modelled warp busy") {
    const ModelledBatch batch = model({{Schedule::single}}, corners(), std::vector(64, kLong));
    REQUIRE(batch.passes.size() == 1);
    const LaneUse lanes = *batch.passes[0].lanes;
    CHECK(lanes.issued == 2 * (kAroundLoop + kLongLoop));
    CHECK((lanes.active == 1 && lanes.ended == 0 && lanes.waiting == 0));
    CHECK((batch.stats[63].steps == 2 && batch.stats[63].efficiency == 255));
}

TEST_CASE("one long ray among short ones costs what it does by hand") {
    std::vector rays(32, kShort);
    rays[5] = kLong;
    const double descend = cost({Phase::descend});  // The short rays', from the root.

    SECTION("in one kernel, where the others have ended") {
        const ModelledBatch batch = model({{Schedule::single}}, corners(), rays);
        const LaneUse lanes = *batch.passes[0].lanes;
        REQUIRE(lanes.issued == kAroundLoop + descend + kLongLoop);
        CHECK(32 * lanes.issued * lanes.ended == Approx(31 * kLongLoop));
        CHECK(32 * lanes.issued * lanes.waiting == Approx(descend));
        CHECK(lanes.active + lanes.ended + lanes.waiting == Approx(1));
        CHECK((batch.stats[4].steps == 0 && batch.stats[5].steps == 2));
        CHECK(batch.stats[5].efficiency == std::lround(255 * lanes.active));
    }
    SECTION("in passes, where it is paused") {
        const ModelledBatch batch = model({{.budgets = {1, kUnlimited}, .refill = false}}, corners(), rays);
        REQUIRE(batch.passes.size() == 2);
        const double step = cost({Phase::turn, Phase::advance, Phase::pop});
        CHECK(batch.passes[0].lanes->issued == kAroundLoop + descend + step);
        CHECK(batch.passes[1].lanes->issued == kAroundLoop + step + descend);
        CHECK(
            (batch.passes[0].rays_out == 1 && batch.passes[1].rays_in == 1 && batch.passes[1].rays_out == 0));
        CHECK((batch.stats[4].pass == 0 && batch.stats[5].pass == 1 && batch.stats[5].steps == 2));
    }
    SECTION("in a refilling warp, where it waits while the others take new rays") {
        rays.resize(63, kShort);
        const Engine engine{.budgets = {9}, .refill = true};
        const LaneUse lanes = *model({engine, {1}}, corners(), rays).passes[0].lanes;
        const double round = cost({Phase::refill, Phase::start, Phase::root, Phase::descend, Phase::finish});
        REQUIRE(lanes.issued == cost({Phase::launch}) + 2 * round + kLongLoop);
        CHECK(32 * lanes.issued * lanes.waiting == Approx(2 * descend + cost({Phase::start, Phase::root})));
    }
}

TEST_CASE("every modelled schedule finds the hits of one plain walk") {
    const std::vector<ModelledGpu> gpus{{{Schedule::single}},
                                        {{Schedule::refill}, {3}},
                                        {{Schedule::mega}, {8}},
                                        {{.budgets = {1}, .refill = false}},     // Teams of 32,
                                        {{.budgets = {2}, .refill = true}, 64},  // and smaller ones.
                                        {{Schedule::device, {1, 2, 3}, 3}, {16}},
                                        {{.budgets = {3, kUnlimited}, .slices = 2}, {1}}};
    const Query query = GENERATE(Query::closest, Query::any, Query::leave, Query::coarse);
    for (const OracleScene& scene : oracle_scenes()) {
        TraceScene view = host_view(*scene.scene);
        view.cone = 0.05F;
        const std::vector<Ray> rays = oracle_rays(scene, 5);
        std::vector<WalkHit> expected(rays.size());
        with_query(query, [&]<Query kQuery>() {
            for (std::size_t i = 0; i < rays.size(); ++i) expected[i] = trace_ray<kQuery>(view, rays[i]);
        });
        for (std::size_t gpu = 0; gpu < gpus.size(); ++gpu) {
            CAPTURE(query, scene.name, gpu);
            const std::vector<WalkHit> hits = model(gpus[gpu], view, rays, query).hits;
            CHECK(std::ranges::mismatch(hits, expected).in1 - hits.begin() == std::ssize(hits));
        }
    }
}

TEST_CASE("the modelled auto schedule issues the fewest instructions") {
    std::map<Schedule, double> issued;
    for (const ScheduleInfo& info : kSchedules) {
        FrameProfile profile{.count_lanes = true};
        render({info.schedule}, island_view(Shading::lit), &profile);
        issued[info.schedule] = profile.mean_lanes()->issued;
    }
    const double picked = issued.extract(Schedule::automatic).mapped();
    const auto [least, most] = std::ranges::minmax_element(issued, {}, &decltype(issued)::value_type::second);
    CHECK(picked == least->second);
    CHECK(picked < most->second);
}

TEST_CASE("without compaction, rays keep the lanes of their items") {
    // Two warps with one long ray each, which compaction has put into one.
    const TracedRays rays{{}, Query::closest, {kLong, kLong}, {5, 40}};
    const Engine engine{.budgets = {1, kUnlimited}};
    const std::vector<StepRecord> passes =
        model_batch({engine}, Schedule::host, host_view(corners()), rays).passes;
    REQUIRE(passes.size() == 2);
    const double step = cost({Phase::turn, Phase::advance, Phase::pop});
    CHECK(passes[0].uncompacted_lanes->issued ==
          2 * (cost({Phase::launch, Phase::start, Phase::root}) + step));
    CHECK(passes[1].uncompacted_lanes->issued == 2 * (step + cost({Phase::descend, Phase::finish})));
    CHECK(passes[1].uncompacted_lanes->active == Approx(1.0 / 32));
}

TEST_CASE("a counted frame on the CPU accounts for every ray, and leaves the picture alone") {
    const RenderSettings view = island_view(GENERATE(Shading::lit, Shading::path));
    const Engine engine{.budgets = {4, 8}, .slices = 2};
    FrameProfile profile{.count_lanes = true};
    CHECK((render(engine, view, &profile) == render(engine, view)));

    REQUIRE(profile.histograms.size() >= 3);
    const std::vector<StepRecord>& passes = profile.modelled_passes;
    for (const auto& [stage, bins] : profile.histograms) {
        CAPTURE(stage.kind, stage.bounce);
        CHECK(rays_of(passes, stage, 0) == rays_of(profile.steps, stage, 0));
        CHECK(rays_of(passes, stage, 0) == std::accumulate(bins.begin(), bins.end(), 0U));
        for (int pass = 0; pass < 3; ++pass)
            CHECK(rays_of(passes, stage, pass, &StepRecord::rays_out) == rays_of(passes, stage, pass + 1));
    }

    const ThreadLimit one_thread(1);
    FrameProfile again{.count_lanes = true};
    render(engine, view, &again);
    CHECK(again.mean_lanes()->issued == profile.mean_lanes()->issued);
}

TEST_CASE("a stage is modelled as one queue, even if some tiles have no ray in the stage before") {
    RenderSettings view = island_view(Shading::lit, {160, 120});
    view.lighting.sun_direction = {0.4F, 1, 0.05F};  // Behind the island, and low.
    FrameProfile profile{.count_lanes = true};
    render({Schedule::single}, view, &profile);
    std::vector<StageKind> stages;
    stages.reserve(profile.modelled_passes.size());
    for (const StepRecord& pass : profile.modelled_passes) stages.push_back(pass.stage.kind);
    CHECK(stages == std::vector{StageKind::camera, StageKind::shadow, StageKind::occlusion});
}

TEST_CASE("a sample of a large frame gives nearly the figures of all its rays") {
    const Engine engine{GENERATE(Schedule::single, Schedule::refill)};
    const RenderSettings view = island_view(Shading::flat, {800, 450});
    FrameProfile profile{.count_lanes = true};
    render(engine, view, &profile);
    const LaneUse all = *model({engine}, *island(), centre_rays(view)).passes[0].lanes;
    CHECK(profile.modelled_passes[0].rays_in == 800 * 450);
    CHECK(profile.mean_lanes()->active == Approx(all.active).margin(0.02));
    CHECK(profile.mean_lanes()->issued == Approx(all.issued).epsilon(0.05));
}

TEST_CASE("the CPU's heat maps give each pixel the figures of its own ray") {
    const RenderSettings view = island_view(Shading::steps);
    const std::vector<glm::vec4> steps = render({Schedule::single}, view);
    const std::vector<glm::vec4> passes = render({.budgets = {6}}, island_view(Shading::pass));
    const WalkScene scene(host_view(*island()));
    int wrong = 0;
    int paused = 0;
    for (int i = 0; i < std::ssize(steps); ++i) {
        Walk<Query::closest> walk(scene);
        float taken = 0;
        bool walking = walk.start(pixel_ray(view, {i % view.size.x, i / view.size.x})) && walk.resume(0);
        for (; walking; ++taken) walking = walk.step();
        wrong += steps[i].x == taken && passes[i].x == (taken > 6 ? 1.0F : 0.0F) ? 0 : 1;
        paused += taken > 6 ? 1 : 0;
    }
    CHECK(paused > 100);
    CHECK(wrong == 0);
}

TEST_CASE("the heat of a bounce stays with its pixel, however the tiles fall") {
    RenderSettings view = island_view(Shading::steps);
    view.heat_of_bounce = true;
    const std::vector<glm::vec4> whole = render({Schedule::single}, view);
    view.window = Window{.origin = {0, 21}, .size = {view.size.x, 40}};
    const std::vector<glm::vec4> band = render({Schedule::single}, view);
    CHECK(std::ranges::count_if(band, [](glm::vec4 pixel) { return pixel.x > 3; }) > 100);
    CHECK(std::equal(band.begin(), band.end(), whole.begin() + 21 * view.size.x));
}

}  // namespace voxstage::test
