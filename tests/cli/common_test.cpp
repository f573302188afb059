// The parts that the commands share with the viewer, without the program around them.

#include <map>

#include <glm/geometric.hpp>

#include "api/internals.hpp"
#include "app/common/comparison.hpp"
#include "app/files/camera_path.hpp"
#include "cpu/cpu_backend.hpp"
#include "gpu/gpu_backend.hpp"
#include "svo/io/scene_io.hpp"
#include "svo/render/job.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {
namespace {

enum class Fault { none, wrong_voxel, dropped_ray, wrong_light };

/// Traces on the CPU but passes for a GPU, with set timings and a fault in its `refill` schedule.
class FakeGpu final : public Backend {
public:
    explicit FakeGpu(Fault fault, int device = 0) : fault_(fault), device_(device) {}

    std::size_t uploaded = 0;
    bool is_full_once = false;

    BackendInfo info() const override { return {Where::gpu, "fake", "", device_}; }
    void configure(const Engine& engine) override { schedule_ = engine.schedule; }
    Memory allocate(std::size_t bytes) override {
        if (std::exchange(is_full_once, false)) throw GpuError("out of memory");
        return cpu_->allocate(bytes);
    }
    Memory share(std::span<const std::byte> host) override { return cpu_->share(host); }
    void upload(void* to, std::span<const std::byte> host) override {
        cpu_->upload(to, host);
        uploaded += host.size();
    }
    void download(std::span<std::byte> host, const void* from) override { cpu_->download(host, from); }
    void cast(const TraceScene& scene, std::span<const Ray> rays, Answers answers,
              FrameProfile* profile) override {
        cpu_->cast(scene, rays, answers, profile);
    }
    void run(const DevelopJob& job, FrameProfile* profile) override { cpu_->run(job, profile); }

    void run(const SampleJob& job, FrameProfile* profile) override {
        SampleJob changed = job;
        if (has(Fault::wrong_light)) ++changed.seed;
        cpu_->run(changed, nullptr);
        if (profile == nullptr) return;
        const auto add = [&](StageKind stage, int pass, double start_ms, double ms, LaneUse lanes) {
            profile->steps.push_back({{stage},
                                      Step::trace,
                                      Where::gpu,
                                      pass,
                                      0,
                                      start_ms,
                                      ms,
                                      100,
                                      0,
                                      lanes,
                                      LaneUse{.active = 0.125F, .issued = 1000}});
        };
        add(StageKind::camera, 0, 0, 2, {.active = 0.5F, .issued = 300});
        add(StageKind::shadow, 0, 4, 1, {.active = 0.25F, .issued = 200});
        add(StageKind::shadow, 0, 1.5, 0.375, {.active = 0.25F, .issued = 200});
        add(StageKind::camera, 1, 1, 2, {.active = 1, .issued = 100});
    }

    void trace(const TraceScene& scene, const RayBatch& batch, FrameProfile* profile) override {
        const WalkHit untouched = batch.hits[0];
        cpu_->trace(scene, batch, profile);
        if (has(Fault::dropped_ray)) batch.hits[0] = untouched;
        if (has(Fault::wrong_voxel) && batch.query == Query::closest) batch.hits[0].voxel ^= 1;
    }

private:
    bool has(Fault fault) const { return fault_ == fault && schedule_ == Schedule::refill; }

    std::unique_ptr<Backend> cpu_ = make_cpu_backend();
    Fault fault_;
    int device_;
    Schedule schedule_ = Schedule::host;
};

Comparison compare_on(std::unique_ptr<Backend> backend, std::uint32_t samples = 2) {
    Renderer renderer(Scene::load("builtin:menger", {.resolution = 27}), BackendChoice::cpu);
    Internals::set_backend(renderer, std::move(backend));
    const RenderSettings view{.size = {32, 24}, .camera = frame_box(renderer.scene().size(), 1)};
    Progress silent;
    return compare_schedules(renderer, {{view, view}, every_schedule({}), 1, 2, samples}, silent);
}

CameraPath path_through(const std::map<int, glm::dvec3>& eyes) {
    CameraPath path;
    for (const auto& [frame, eye] : eyes)
        path.keyframes.push_back({frame, {.eye = eye, .target = {0, 0, -9}}});
    return path;
}

}  // namespace

TEST_CASE("the comparison finds the one schedule whose hits or light differ") {
    const Fault fault = GENERATE(Fault::none, Fault::wrong_voxel, Fault::dropped_ray, Fault::wrong_light);
    const Comparison comparison = compare_on(std::make_unique<FakeGpu>(fault));
    CHECK(comparison.checked_hits > 2 * 32 * 24);
    CHECK(comparison.identical() == (fault == Fault::none));
    for (const ScheduleResult& result : comparison.schedules) {
        const Fault own = result.engine.schedule == Schedule::refill ? fault : Fault::none;
        CHECK((result.differing_hits > 0) == (own == Fault::wrong_voxel || own == Fault::dropped_ray));
        CHECK((result.differing_pixels > 0) == (own == Fault::wrong_light));
    }
}

TEST_CASE("the comparison shares time among overlapping steps, and gives its figures per sample") {
    // Each call has two samples. Camera passes run in 0-2 and 1-3 ms, and shadow passes in 1.5-1.875 and 4-5.
    const ScheduleResult result = compare_on(std::make_unique<FakeGpu>(Fault::none)).schedules.front();
    REQUIRE(result.stages.size() == 2);
    const StageResult& camera = result.stages[0];
    CHECK(camera.ms->median == Approx(2.875 / 2));
    CHECK(result.stages[1].ms->median == Approx(2.125 / 2));  // With the wait before it.
    REQUIRE(camera.passes.size() == 2);
    CHECK(camera.passes[1].ms->median == Approx(1.4375 / 2));
    CHECK(camera.passes[1].lanes->active == 1);
    CHECK(camera.passes[1].uncompacted_lanes->issued == 500);
    CHECK(camera.rays == 50);
    CHECK(camera.lanes->active == Approx(0.625));
    CHECK(result.lanes->active == Approx(0.4375));
    CHECK(result.lanes->issued == 400);
    CHECK(result.uncompacted_lanes->issued == 2000);

    const Spread spread = spread_of({9, 1, 100, 5, 3});
    CHECK((spread.low == 3 && spread.median == 5 && spread.high == 9));
    CHECK(spread_of({4, 2}).median == 3);
}

TEST_CASE("on a GPU, every schedule passes the comparison's check") {
    SKIP_UNLESS_GPU(!survey_gpus().gpus.empty());
    const Comparison comparison = compare_on(make_gpu_backend(), kSamplesAtOnce);
    CHECK(comparison.checked_hits > 0);
    CHECK(comparison.identical());
    for (const ScheduleResult& result : comparison.schedules) {
        CAPTURE(result.name);
        CHECK(result.stages.front().rays == Approx(32 * 24));
        CHECK(result.lanes);
    }
}

TEST_CASE("a scene has one copy on each GPU") {
    const Scene scene = Scene::load("builtin:menger", {.resolution = 3});
    FakeGpu first(Fault::none, 0);
    FakeGpu second(Fault::none, 1);
    FakeGpu second_again(Fault::none, 1);
    const auto on_first = Internals::resident(scene, first);
    const auto on_second = Internals::resident(scene, second);
    CHECK(on_first.view().tree.masks != on_second.view().tree.masks);
    CHECK(Internals::resident(scene, second_again).view().tree.masks == on_second.view().tree.masks);
    CHECK(Internals::resident(scene, first).view().tree.masks == on_first.view().tree.masks);
}

TEST_CASE("after an edit the GPU is sent what was appended, and after an undo nothing") {
    const Scene scene = Scene::load("builtin:island", {.resolution = 128});
    Renderer renderer(scene, BackendChoice::cpu);
    Internals::set_backend(renderer, std::make_unique<FakeGpu>(Fault::none));
    const std::size_t& uploaded = dynamic_cast<FakeGpu&>(Internals::backend(renderer)).uploaded;
    REQUIRE(uploaded == scene.memory_bytes());

    const Scene edited = scene.fill(Sphere{{60, 60, 20}, 6}, {1, 2, 3});
    renderer.set_scene(edited);
    CHECK(uploaded > scene.memory_bytes());
    CHECK(uploaded <= edited.memory_bytes());
    CHECK(edited.memory_bytes() < scene.memory_bytes() * 5 / 4);
    const std::size_t before_undo = uploaded;
    renderer.set_scene(scene);
    CHECK(uploaded == before_undo);
}

TEST_CASE("an edit that does not fit on the GPU beside the old scene is sent whole, in its place") {
    const Scene scene = Scene::load("builtin:island", {.resolution = 128});
    Renderer renderer(scene, BackendChoice::cpu);
    Internals::set_backend(renderer, std::make_unique<FakeGpu>(Fault::none));
    auto& gpu = dynamic_cast<FakeGpu&>(Internals::backend(renderer));
    gpu.is_full_once = true;
    const Scene edited = scene.fill(Sphere{{60, 60, 20}, 6}, {1, 2, 3});
    renderer.set_scene(edited);
    CHECK(gpu.uploaded > 2 * scene.memory_bytes());
}

TEST_CASE("after a large fill is undone, edits and frames share the scene's copy on the GPU again") {
    const Scene island = Scene::load("builtin:island", {.resolution = 400});
    std::optional<Scene> filled = island.fill(Box{glm::dvec3(0), glm::dvec3(1024)}, {});
    for (int step = 0; step < 200; ++step) filled = filled->erase(Sphere{{600 + step, 600, 600}, 1});
    filled.reset();
    const Scene edited = island.erase(Sphere{{200, 200, 0}, 30});
    const FakeGpu gpu(Fault::none);
    const auto arrays = Internals::placement(island, gpu).arrays;
    CHECK(Internals::placement(edited, gpu).arrays == arrays);
    CHECK(Internals::placement(island.frame(0), gpu).arrays == arrays);
}

TEST_CASE("the lanes found without rendering are those of the samples themselves") {
    Renderer renderer(Scene::load("builtin:menger", {.resolution = 27}), BackendChoice::cpu);
    const RenderSettings view{.size = {32, 24}, .camera = frame_box(renderer.scene().size(), 1)};
    FrameProfile rendered{.count_lanes = true};
    renderer.add_samples(view, 5, &rendered);
    FrameProfile found;
    Internals::find_lanes(renderer, view, 5, found);
    CHECK(renderer.samples() == 0);
    CHECK(found.modelled_passes.size() == rendered.modelled_passes.size());
    CHECK(found.mean_lanes().value().issued == rendered.mean_lanes().value().issued);
}

TEST_CASE("an error from within a load gains the scene's name and keeps its type") {
    struct FailingProgress final : Progress {
        std::function<void()> fail;
        void show(std::string_view /*task*/, double /*fraction*/) override { fail(); }
    } progress;
    const auto load = [&] { load_scene("builtin:menger", {.resolution = 27}, progress); };

    progress.fail = [] { throw GpuError("no memory"); };
    CHECK_THROWS_AS(load(), GpuError);
    CHECK_THROWS_WITH(load(), "builtin:menger: no memory");
    progress.fail = [] { throw UsageError("too large"); };
    CHECK_THROWS_AS(load(), UsageError);
    progress.fail = [] { throw Error("damaged"); };
    CHECK_THROWS_WITH(load(), "builtin:menger: damaged");
    progress.fail = [] { throw Cancelled(); };
    CHECK_THROWS_AS(load(), Cancelled);
}

TEST_CASE("a camera path meets its keyframes without a jump in speed") {
    const CameraPath path =
        path_through({{2, {0, 0, 0}}, {10, {8, 1, 0}}, {13, {9, 6, 2}}, {40, {-5, 9, 1}}});
    CHECK(path.frame_count() == 41);
    CHECK(path.at(0) == path.keyframes.front().camera);
    for (const Keyframe& key : path.keyframes) CHECK(path.at(key.frame) == key.camera);
    for (const double frame : {10, 13}) {
        constexpr double kStep = 1e-5;
        const glm::dvec3 before = (path.at(frame).eye - path.at(frame - kStep).eye) / kStep;
        const glm::dvec3 after = (path.at(frame + kStep).eye - path.at(frame).eye) / kStep;
        CHECK(glm::length(before) > 0.5);
        CHECK(glm::distance(before, after) < 1e-3);
    }

    const CameraPath steady = path_through({{0, {0, 0, 0}}, {1, {2, 0, 0}}, {10, {20, 0, 0}}});
    CHECK(steady.at(4).eye.x == Approx(8));

    const CameraPath stop = path_through({{0, {0, 0, 0}}, {4, {9, 0, 0}}, {8, {9, 0, 0}}, {12, {9, 9, 0}}});
    CHECK(stop.at(6).eye == glm::dvec3(9, 0, 0));
    CHECK(stop.at(3.9).eye.x < 9);
}

TEST_CASE("camera paths of version 1 open, and what is written reads back exactly") {
    CameraPath path = read_camera_path(source_path("tests/cli/data/path-v1.json"));
    REQUIRE(path.keyframes.size() == 3);
    CHECK(path.keyframes[1] == Keyframe{3, {{14, -8, 6}, {4, 3, 2}, 40, 0, 0.25, 12}});
    CHECK(path.keyframes[2].camera.ortho_height == 9);

    const TempFolder folder;
    path.keyframes[0].camera.eye /= 7.0;
    write_camera_path(path, folder / "path.json");
    CHECK(read_camera_path(folder / "path.json").keyframes == path.keyframes);
}

TEST_CASE("a camera path may be a bare list of poses, and a faulty one is refused") {
    const TempFolder folder;
    const auto read = [&](const std::string& text) { return read_camera_path(folder.write("p.json", text)); };
    const std::string pose = R"("eye": [0, 0, 1], "target": [0, 1, 0])";
    const auto two_poses = [&](const std::string& extra) {
        return "{\"keyframes\": [{" + pose + "},\r\n{" + pose + extra + "}]}";
    };
    CHECK(read("\xEF\xBB\xBF" + two_poses("")).frame_count() == 2);
    for (const char* extra : {R"(, "frame": 0)", R"(, "frame": 1.5)", R"(, "frame": 1e30)", R"(, "fov": 180)",
                              R"(, "fov": "60")", R"(, "time": 2)", R"(, "eye": [0, 1, 0])",
                              R"(, "eye": [0, 1])", R"(, "eye": [1e999, 0, 0])", ","}) {
        CAPTURE(extra);
        CHECK_THROWS_AS(read(two_poses(extra)), Error);
    }
    for (const std::string& text :
         {std::string(), std::string("[]"), std::string(R"({"keyframes": []})"),
          std::string(R"({"keyframes": [1]})"), R"({"version": 2,)" + two_poses("").substr(1)}) {
        CAPTURE(text);
        CHECK_THROWS_AS(read(text), Error);
    }
}

}  // namespace voxstage::test
