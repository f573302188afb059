#include "tests/api/cuda/device.hpp"

namespace voxstage::test {
namespace {

using namespace std::chrono_literals;

/// The oracle's rays, `copies` times over, with the answers that the same caster gives in host memory.
struct Job {
    explicit Job(const RayCaster& caster, std::size_t copies = 50) {
        const std::vector<Ray> some = oracle_rays(oracle_scenes()[9], 3);
        for (std::size_t n = 0; n < copies; ++n) rays.insert(rays.end(), some.begin(), some.end());
        hits.resize(rays.size());
        flags.resize(rays.size());
        caster.closest(rays, hits);
        caster.occluded(rays, flags);
    }

    std::vector<Ray> rays;
    std::vector<Hit> hits;
    std::vector<std::uint8_t> flags;
};

}  // namespace

TEST_CASE("casting follows the work on the caller's stream, and precedes what comes next") {
    SKIP_WITHOUT_GPU();
    const Scene scene = public_scene(oracle_scenes()[9]);
    const OwnStream own = make_stream();
    const Job job(RayCaster(scene, BackendChoice::gpu, {Schedule::single}));
    const std::size_t count = job.rays.size();
    const DeviceArray<Ray> source(count), rays(count);
    const DeviceArray<Hit> hits(count);
    const DeviceArray<std::uint8_t> flags(count);
    source.copy(job.rays.data(), own.get());
    must(cudaDeviceSynchronize());

    for (const Engine& engine : gpu_engines()) {
        const RayCaster caster(scene, BackendChoice::gpu, engine);
        for (cudaStream_t stream : {own.get(), cudaStream_t{}, cudaStreamPerThread, own.get()}) {
            // The rays arrive late, so work that did not wait for them would find none.
            Gate gate{5ms};
            rays.fill(0, stream);
            gate.close(stream);
            rays.copy(source.span().data(), stream);
            hits.fill(0xFF, stream);
            flags.fill(0xFF, stream);
            caster.closest(rays.span(), hits.span(), CudaStream(stream));
            CHECK(std::ranges::equal(hits.read(stream), job.hits, same_hit));
            caster.occluded(rays.span(), flags.span(), CudaStream(stream));
            CHECK((flags.read(stream) == job.flags));
        }
    }
}

TEST_CASE("a schedule without the CPU returns at once, and one stream does not wait for another", "[gated]") {
    SKIP_WITHOUT_GPU();
    const Schedule schedule = GENERATE(Schedule::device, Schedule::single, Schedule::refill);
    const RayCaster caster(public_scene(oracle_scenes()[9]), BackendChoice::gpu, {schedule});
    const Job job(caster);
    const std::array streams{make_stream(), make_stream()};
    const DeviceArray<Ray> rays(job.rays.size());
    const std::array hits{DeviceArray<Hit>(job.rays.size()), DeviceArray<Hit>(job.rays.size())};
    rays.copy(job.rays.data(), streams[0].get());
    must(cudaDeviceSynchronize());

    // The first round allocates and loads kernels, which may wait for the whole device.
    for (const auto patience : {100ms, 10'000ms}) {
        Gate gate{patience};
        gate.close(streams[0].get());
        for (int n = 0; n < 2; ++n) {
            hits[n].fill(0xFF, streams[n].get());
            caster.closest(rays.span(), hits[n].span(), CudaStream(streams[n].get()));
        }
        must(cudaStreamSynchronize(streams[1].get()));
        if (patience > 1s) CHECK(!gate.passed);
        gate.opener.set_value();
        for (int n = 0; n < 2; ++n)
            CHECK(std::ranges::equal(hits[n].read(streams[n].get()), job.hits, same_hit));
    }
}

TEST_CASE("more rays than one launch takes are all answered, with a profile", "[large]") {
    SKIP_WITHOUT_GPU();
    const RayCaster caster(public_scene(oracle_scenes()[9]), BackendChoice::gpu);
    const Job job(caster, 8200);
    const DeviceArray<Ray> rays(job.rays.size());
    const DeviceArray<Hit> hits(job.rays.size());
    const DeviceArray<std::uint8_t> flags(job.rays.size());
    rays.copy(job.rays.data(), nullptr);
    FrameProfile profile{.count_lanes = true};
    caster.closest(rays.span(), hits.span(), CudaStream(), &profile);
    caster.occluded(rays.span(), flags.span(), CudaStream());
    CHECK(std::ranges::equal(hits.read(nullptr), job.hits, same_hit));
    CHECK((flags.read(nullptr) == job.flags));

    std::uint64_t traced = 0;
    for (const StepRecord& step : profile.steps)
        traced += step.step == Step::trace && step.pass == 0 ? step.rays_in : 0;
    CHECK(traced == job.rays.size());
    CHECK(profile.mean_lanes().has_value());
}

TEST_CASE("host memory on a stream is refused before a kernel faults on it") {
    SKIP_WITHOUT_GPU();
    const RayCaster caster(public_scene(oracle_scenes()[9]), BackendChoice::gpu);
    Job job(caster, 1);
    const DeviceArray<Ray> rays(job.rays.size());
    const DeviceArray<Hit> hits(job.rays.size());
    CHECK_THROWS_WITH(caster.closest(job.rays, hits.span(), CudaStream()),
                      MENTIONS("rays must be in device memory"));
    CHECK_THROWS_WITH(caster.closest(rays.span(), job.hits, CudaStream()),
                      MENTIONS("answers must be in device memory"));
}

TEST_CASE("a picture goes to device memory on the caller's stream") {
    SKIP_WITHOUT_GPU();
    const Scene scene = public_scene(oracle_scenes()[7]);
    const RenderSettings settings{.size = {96, 64}, .camera = scene.overview({96, 64})};
    Renderer renderer(scene, BackendChoice::gpu);
    const OwnStream stream = make_stream();
    const DeviceArray<Rgba8> pixels(96 * 64);
    std::vector<Rgba8> expected(96 * 64);
    for (int round = 0; round < 3; ++round) {
        renderer.add_sample(settings);
        renderer.read_pixels(expected, {.denoise = true});
        Gate gate{20ms};
        gate.close(stream.get());
        pixels.fill(0, stream.get());
        renderer.read_pixels(pixels.span(), CudaStream(stream.get()), {.denoise = true});
        renderer.add_sample(settings);  // Must not get into the picture that is on its way.
        CHECK((pixels.read(stream.get()) == expected));
    }
}

}  // namespace voxstage::test
