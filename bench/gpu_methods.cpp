// Each method has a backend, a copy of the scene and rays to itself, so none gains from what another has
// done.

#include <fmt/ranges.h>

#include "bench/gpu_nanovdb.hpp"
#include "bench/nanovdb_grid.hpp"
#include "bench/ray_method.hpp"
#include "bench/sample_method.hpp"
#include "gpu/gpu_backend.hpp"
#include "voxstage/ray_caster.hpp"

#if VOXSTAGE_HAS_CUDA
#include "gpu/cuda/resources.hpp"
#endif

namespace voxstage::bench {
namespace {

/// The first run allocates, and the other two show which variant is the fastest.
constexpr int kFewestWarmUps = 3;

int warm_ups_for(const Engine& engine) {
    if (engine.schedule == Schedule::automatic) return 24;  // It tries all the others.
    const bool is_staged = engine.schedule == Schedule::host || engine.schedule == Schedule::device;
    return is_staged && engine.budgets.empty() ? 8 : kFewestWarmUps;  // The planner finds its budgets.
}

struct EngineMethod {
    MethodInfo info;
    std::vector<Engine> engines;  // One for each variant.
};

/// With budgets given, a lone batch has no cover. A sample never has one, so the planner's own may compete.
EngineMethod compaction_alone(bool for_samples) {
    using Choices = std::vector<std::vector<std::uint32_t>>;
    const Choices choices = for_samples ? Choices{{}, {24}, {48}, {24, 48}}
                                        : Choices{{16}, {24}, {32}, {48}, {64}, {96}, {16, 32}, {24, 48}};
    EngineMethod method{{.name = "no-refill", .variants = {}, .warm_ups = kFewestWarmUps + 1}, {}};
    for (const auto& budgets : choices) {
        method.info.variants.push_back(budgets.empty() ? "the planner's budgets"
                                                       : fmt::format("budgets {}", fmt::join(budgets, ",")));
        method.engines.push_back({.budgets = budgets, .refill = false});
    }
    return method;
}

std::vector<EngineMethod> engine_methods(const Filter& wanted, bool for_samples) {
    std::vector<EngineMethod> methods;
    const auto add = [&](std::string_view name, const Engine& engine) {
        methods.push_back({{.name = std::string(name), .warm_ups = warm_ups_for(engine)}, {engine}});
    };
    for (const ScheduleInfo& schedule : kSchedules) {
        if (wanted.allows(schedule.name)) add(schedule.name, {schedule.schedule});
    }
    if (wanted.allows("no-refill")) methods.push_back(compaction_alone(for_samples));
    if (wanted.includes("one-pass")) add("one-pass", {.budgets = {kUnlimited}, .refill = true});
    if (wanted.includes("no-cover")) add("no-cover", {.slices = 1});
    return methods;
}

#if VOXSTAGE_HAS_CUDA

/// The public RayCaster with rays and answers in device memory, on an ordinary stream.
RayTracer api_on_stream(const Scene& scene, const Engine& engine) {
    constexpr int kLowestPriority = 1000;  // As cudaStreamCreate gives.
    const std::shared_ptr<CUstream_st> stream = cuda::make_stream(kLowestPriority);
    const auto caster = std::make_shared<RayCaster>(scene, BackendChoice::gpu, engine);
    return {make_gpu_backend(), sizeof(Hit), 1, [stream, caster](const RayCall& call) {
                const CudaStream on(stream.get());
                if (call.query == Query::any) {
                    caster->occluded(call.rays, {static_cast<std::uint8_t*>(call.results), call.rays.size()},
                                     on);
                } else {
                    caster->closest(call.rays, {static_cast<Hit*>(call.results), call.rays.size()}, on);
                }
                cuda::check(cudaStreamSynchronize(stream.get()), "casting rays");
            }};
}

#ifdef VOXSTAGE_NANOVDB

std::unique_ptr<Method> nanovdb_on_gpu(const Octree& tree) {
    static constexpr std::array kBlockSizes{32, 64, 128, 256, 512};
    MethodInfo info{.name = "nanovdb", .variants = {}, .warm_ups = kFewestWarmUps};
    for (const int block_size : kBlockSizes) info.variants.push_back(fmt::format("block {}", block_size));
    NanoVdbGrid built;
    info.build_ms = time_ms([&] { built = build_nanovdb_grid(tree); });
    info.bytes = built.bytes.size();

    const std::shared_ptr<Backend> memory = make_gpu_backend();
    const auto trace = [grid = memory->share(built.bytes)](const RayCall& call) {
        trace_nanovdb_on_gpu(grid.get(), call.rays.data(), static_cast<float*>(call.results),
                             static_cast<std::uint32_t>(call.rays.size()), kBlockSizes.at(call.variant));
    };
    return make_ray_method(info, {memory, sizeof(float), sizeof(float), trace});
}

#endif
#endif

}  // namespace

Methods gpu_ray_methods(const LoadedScene& scene, const Options& options) {
    Methods methods;
    const auto add = [&](const MethodInfo& info, RayTracer tracer) {
        methods.push_back(make_ray_method(with_tree(info, scene), std::move(tracer)));
    };
    for (const EngineMethod& method : engine_methods(options.methods, false))
        add(method.info, backend_tracer(make_gpu_backend(), scene.copy(), method.engines));
    if (options.methods.includes("api"))
        add({.name = "api", .warm_ups = warm_ups_for({})}, api_tracer(scene.copy(), BackendChoice::gpu));
#if VOXSTAGE_HAS_CUDA
    for (const ScheduleInfo& schedule : kSchedules) {
        const Engine engine{schedule.schedule};
        const MethodInfo info{.name = fmt::format("api-{}", schedule.name), .warm_ups = warm_ups_for(engine)};
        if (options.methods.includes(info.name)) add(info, api_on_stream(scene.copy(), engine));
    }
#ifdef VOXSTAGE_NANOVDB
    if (options.methods.allows("nanovdb")) methods.push_back(nanovdb_on_gpu(scene.tree()));
#endif
#endif
    return methods;
}

Methods gpu_sample_methods(const LoadedScene& scene, const Options& options) {
    Methods methods;
    for (const EngineMethod& method : engine_methods(options.methods, true)) {
        methods.push_back(make_sample_method(with_tree(method.info, scene),
                                             Renderer(scene.copy(), BackendChoice::gpu), method.engines));
    }
    return methods;
}

}  // namespace voxstage::bench
