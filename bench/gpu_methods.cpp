#include "bench/api_method.hpp"
#include "bench/gpu_nanovdb.hpp"
#include "bench/nanovdb_grid.hpp"
#include "gpu/gpu_backend.hpp"

#if VOXSTAGE_HAS_CUDA
#include "gpu/cuda/resources.hpp"
#endif

namespace voxstage::bench {
namespace {

#if VOXSTAGE_HAS_CUDA

/// The public RayCaster with rays and answers in device memory, on an ordinary stream.
class ApiOnStream final : public ApiMethod {
public:
    using ApiMethod::ApiMethod;

    void load(const RaySet& set) override {
        ApiMethod::load(set);
        rays_.reserve(set.rays.size());
        hits_there_.reserve(hits_.size());
        flags_there_.reserve(flags_.size());
        copy(rays_.data(), set.rays.data(), set.rays.size());
    }

    void run() override {
        const std::span<const Ray> rays(rays_.data(), set_->rays.size());
        const CudaStream stream(stream_.get());
        if (is_occlusion()) {
            caster_.occluded(rays, {flags_there_.data(), flags_.size()}, stream);
        } else {
            caster_.closest(rays, {hits_there_.data(), hits_.size()}, stream);
        }
        wait();
    }

    std::vector<float> distances() override {
        copy(hits_.data(), hits_there_.data(), hits_.size());
        copy(flags_.data(), flags_there_.data(), flags_.size());
        return ApiMethod::distances();
    }

private:
    void wait() { cuda::check(cudaStreamSynchronize(stream_.get()), "casting rays"); }

    template <class T>
    void copy(T* to, const T* from, std::size_t count) {
        cuda::check(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream_.get()),
                    "copying");
        wait();
    }

    static constexpr int kLowestPriority = 1000;  // As cudaStreamCreate gives.
    cuda::Stream stream_ = cuda::make_stream(kLowestPriority);
    cuda::Buffer<Ray> rays_;
    cuda::Buffer<Hit> hits_there_;
    cuda::Buffer<std::uint8_t> flags_there_;
};

class NanoVdbOnGpu final : public Method {
public:
    NanoVdbOnGpu(MethodInfo info, std::shared_ptr<SceneOnBackend> place, Memory grid, int block_size)
        : Method(std::move(info)),
          place_(std::move(place)),
          grid_(std::move(grid)),
          block_size_(block_size) {}

    void load(const RaySet& set) override {
        count_ = static_cast<std::uint32_t>(set.rays.size());
        rays_ = place_->backend->share(std::as_bytes(std::span(set.rays)));
        t_ = place_->backend->allocate(count_ * sizeof(float));
    }

    void run() override {
        trace_nanovdb_on_gpu(grid_.get(), static_cast<const Ray*>(rays_.get()), static_cast<float*>(t_.get()),
                             count_, block_size_);
    }

    std::vector<float> distances() override {
        std::vector<float> t(count_);
        place_->backend->download(std::as_writable_bytes(std::span(t)), t_.get());
        return t;
    }

private:
    std::shared_ptr<SceneOnBackend> place_;
    Memory grid_, rays_, t_;
    int block_size_;
    std::uint32_t count_ = 0;
};

void add_nanovdb(Methods& methods, const LoadedScene& scene) {
    const auto place = std::make_shared<SceneOnBackend>(make_gpu_backend(), scene);
    NanoVdbGrid built;
    const double build_ms = time_ms([&] { built = build_nanovdb_grid(scene.tree()); });
    const Memory grid = place->backend->share(built.bytes);
    for (const int block_size : {32, 64, 128, 256, 512}) {
        const MethodInfo info{"nanovdb", fmt::format("block {}", block_size), 0, built.bytes.size(),
                              build_ms};
        methods.push_back(std::make_unique<NanoVdbOnGpu>(info, place, grid, block_size));
    }
}

#endif

}  // namespace

Methods gpu_methods(const LoadedScene& scene, const Options& options) {
    Methods methods;
    // Each has a backend and a copy of the scene to itself, so none gains from what another has done.
    const auto add = [&](const MethodInfo& info, const Engine& engine) {
        if (!options.methods.allows(info.name)) return;
        methods.push_back(make_backend_method(
            info, std::make_shared<SceneOnBackend>(make_gpu_backend(), scene.copy()), engine));
    };
    for (const ScheduleInfo& schedule : kSchedules) add({std::string(schedule.name)}, {schedule.schedule});

    // What the CPU's compaction adds to refilling alone. These are not schedules, and come only by name.
    if (!options.methods.names.empty()) {
        add({"one-pass"}, {.budgets = {kUnlimited}, .refill = true});
        add({"no-refill"}, {.budgets = {32}, .slices = 2, .refill = false});
        add({"no-cover"}, {.slices = 1});
    }
    if (options.methods.includes("api"))
        methods.push_back(std::make_unique<ApiMethod>(MethodInfo{"api"}, scene.copy(), BackendChoice::gpu));
#if VOXSTAGE_HAS_CUDA
    for (const ScheduleInfo& schedule : kSchedules) {
        const MethodInfo info{fmt::format("api-{}", schedule.name)};
        if (options.methods.includes(info.name))
            methods.push_back(std::make_unique<ApiOnStream>(info, scene.copy(), BackendChoice::gpu,
                                                            Engine{schedule.schedule}));
    }
    if (options.methods.allows("nanovdb")) add_nanovdb(methods, scene);
#endif
    return methods;
}

}  // namespace voxstage::bench
