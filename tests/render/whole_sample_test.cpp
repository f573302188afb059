#include "svo/render/whole_sample.hpp"

#include "cpu/cpu_backend.hpp"
#include "svo/render/frame.hpp"
#include "svo/trace/walk.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {
namespace {

/// A warp of one lane.
struct OneLane {
    const TraceScene& scene;

    template <Query kQuery>
    WalkHit trace(bool has_ray, const Ray& ray) const {
        return has_ray ? trace_ray<kQuery>(scene, ray) : WalkHit{};
    }
    static bool any(bool condition) { return condition; }
};

struct OneByOne {
    template <class Body>
    static void for_each(Stage /*stage*/, Step /*step*/, std::uint32_t count, const Body& body) {
        for (std::uint32_t i = 0; i < count; ++i) body(i);
    }
};

/// Does on the CPU what the GPU does under `mega`: one wave with all samples of a pixel side by side.
class WholeSamples final : public Backend {
public:
    BackendInfo info() const override { return cpu_->info(); }
    void configure(const Engine& engine) override { cpu_->configure(engine); }
    Memory allocate(std::size_t bytes) override { return cpu_->allocate(bytes); }
    Memory share(std::span<const std::byte> host) override { return cpu_->share(host); }
    void upload(void* to, std::span<const std::byte> host) override { cpu_->upload(to, host); }
    void download(std::span<std::byte> host, const void* from) override { cpu_->download(host, from); }
    void run(const DevelopJob& job, FrameProfile* profile) override { cpu_->run(job, profile); }
    void trace(const TraceScene& scene, const RayBatch& batch, FrameProfile* profile) override {
        cpu_->trace(scene, batch, profile);
    }
    void cast(const TraceScene& scene, std::span<const Ray> rays, Answers answers,
              FrameProfile* profile) override {
        cpu_->cast(scene, rays, answers, profile);
    }

    void run(const SampleJob& job, FrameProfile* /*profile*/) override {
        const std::size_t bytes =
            Scratch::bytes_for(job.pixel_count() << job.sample_bits, wave_film_bytes_per_item(job));
        const Memory memory = allocate(bytes);
        Scratch scratch(memory.get(), bytes);
        const SampleJob wave = wave_of(job, {0, job.pixel_count()}, scratch);
        with_whole_sample(wave, [&]<class Sample>(const auto& work) {
            for (std::uint32_t item = 0; item < wave.item_count(); ++item)
                Sample::run(work, item, true, OneLane{wave.scene});
        });
        OneByOne executor;
        merge_samples(executor, wave);
    }

private:
    std::unique_ptr<Backend> cpu_ = make_cpu_backend();
};

}  // namespace

TEST_CASE("whole samples, taken together, give the very picture of stages taken a sample at a time") {
    const auto matte =
        Blocks().add({0, 0, 0}, {24, 24, 1}).add({8, 8, 1}, {14, 14, 9}, {200, 60, 40}).build();
    const auto scene = GENERATE_COPY(material_scene(), matte);
    RenderSettings view = material_view(GENERATE(Shading::normal, Shading::lit, Shading::path));
    view.bounces = GENERATE(0, 3);
    view.size = {27, 19};
    view.clear_glass = view.bounces > 0;
    CAPTURE(scene == matte, view.shading, view.bounces);

    WholeSamples whole;
    const auto scalar = make_cpu_backend_for(simd_targets().back());
    Accumulator together(whole, scene);
    Accumulator in_stages(*scalar, scene);
    const DevelopSettings reads_every_sum{.denoise = true};
    const std::vector<glm::vec4> expected = render(in_stages, view, 7, reads_every_sum);
    CHECK(mean_of(expected).w > 0.1F);
    CHECK((render(together, view, 7, reads_every_sum) == expected));
}

}  // namespace voxstage::test
