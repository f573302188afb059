#include "bench/ray_method.hpp"

#include <cmath>
#include <cstring>

#include <fmt/format.h>

#include "cpu/cpu_backend.hpp"
#include "voxstage/ray_caster.hpp"

#if VOXSTAGE_HAS_CUDA
#include "gpu/cuda/resources.hpp"
#endif

namespace voxstage::bench {
namespace {

/// Neither a t, for four of them are a NaN, nor a flag.
constexpr std::uint8_t kUnwritten = 0xFF;

float t_of_result(const std::byte* result, std::size_t bytes) {
    if (bytes == 1) {
        const auto flag = static_cast<std::uint8_t>(*result);
        if (flag == kUnwritten) return std::nanf("");
        return flag != 0 ? 0 : kInfinity;
    }
    float t = 0;
    std::memcpy(&t, result, sizeof(t));
    return t;
}

class RayMethod final : public Method {
public:
    RayMethod(MethodInfo info, RayTracer tracer)
        : Method(std::move(info)), tracer_(std::move(tracer)), where_(tracer_.memory->info().where) {}

    void load(const Workload& work, int in_flight) override {
        query_ = work.query;
        per_copy_ = work.rays.size();
        copies_ = in_flight;
        result_bytes_ = query_ == Query::any ? tracer_.any_bytes : tracer_.closest_bytes;
        rays_ = results_ = nullptr;
        rays_ = tracer_.memory->allocate(count() * sizeof(Ray));
        results_ = tracer_.memory->allocate(count() * result_bytes_);
        tracer_.memory->upload(rays_.get(), std::as_bytes(std::span(work.rays)));
        for (int copy = 1; copy < copies_; ++copy)
            copy_rays_to(static_cast<Ray*>(rays_.get()) + copy * per_copy_);
        wipe_results();  // So that no run pays for the first touch of a page.
    }

    void run(std::size_t variant) override { tracer_.trace(call(variant)); }

    /// Each copy answers for an equal part of the rays.
    std::vector<float> answers(std::size_t variant) override {
        wipe_results();
        run(variant);
        std::vector<float> t;
        t.reserve(per_copy_);
        for (int copy = 0; copy < copies_; ++copy) {
            std::vector<std::byte> part((per_copy_ * (copy + 1) / copies_ - t.size()) * result_bytes_);
            if (part.empty()) continue;
            const std::size_t first = copy * per_copy_ + t.size();
            tracer_.memory->download(part, static_cast<std::byte*>(results_.get()) + first * result_bytes_);
            for (std::size_t at = 0; at < part.size(); at += result_bytes_)
                t.push_back(t_of_result(&part[at], result_bytes_));
        }
        return t;
    }

    std::string details(std::size_t variant) override {
        return tracer_.details ? tracer_.details(call(variant)) : "";
    }

private:
    std::size_t count() const { return copies_ * per_copy_; }

    RayCall call(std::size_t variant) const {
        return {variant, query_, {static_cast<const Ray*>(rays_.get()), count()}, results_.get(), copies_};
    }

    void copy_rays_to(Ray* to) const {
        const std::size_t bytes = per_copy_ * sizeof(Ray);
        if (where_ == Where::cpu) std::memcpy(to, rays_.get(), bytes);
#if VOXSTAGE_HAS_CUDA
        if (where_ == Where::gpu)
            cuda::check(cudaMemcpy(to, rays_.get(), bytes, cudaMemcpyDefault), "copying rays");
#endif
    }

    /// Also waits for copy_rays_to().
    void wipe_results() const {
        const std::size_t bytes = count() * result_bytes_;
        if (where_ == Where::cpu) std::memset(results_.get(), kUnwritten, bytes);
#if VOXSTAGE_HAS_CUDA
        if (where_ == Where::gpu) {
            cuda::check(cudaMemset(results_.get(), kUnwritten, bytes), "wiping results");
            cuda::check(cudaDeviceSynchronize(), "wiping results");
        }
#endif
    }

    RayTracer tracer_;
    Where where_;
    Query query_ = Query::closest;
    std::size_t per_copy_ = 0;
    int copies_ = 0;
    std::size_t result_bytes_ = 0;
    Memory rays_, results_;
};

std::string describe_passes(const FrameProfile& profile, std::size_t rays) {
    double scanned = 0;
    double moved = 0;
    for (const StepRecord& step : profile.steps) {
        if (step.step != Step::compact || step.pass > 0) continue;
        scanned += 100.0 * static_cast<double>(step.rays_in) / static_cast<double>(rays);
        moved += 100.0 * static_cast<double>(step.rays_out) / static_cast<double>(rays);
    }
    std::string text;
    if (const std::optional<LaneUse> lanes = profile.mean_lanes())
        text = fmt::format("lanes {:.1f}% of {:.0f} M", 100 * lanes->active, lanes->issued / 1e6);
    if (scanned > 0)
        text += fmt::format("{}compaction scans {:.0f}% and moves {:.2f}%", text.empty() ? "" : ", ", scanned,
                            moved);
    return text;
}

}  // namespace

std::unique_ptr<Method> make_ray_method(MethodInfo info, RayTracer tracer) {
    return std::make_unique<RayMethod>(std::move(info), std::move(tracer));
}

RayTracer backend_tracer(const std::shared_ptr<Backend>& backend, const Scene& scene,
                         const std::vector<Engine>& engines) {
    const auto trace = [backend, scene, engines, resident = Internals::resident(scene, *backend)](
                           const RayCall& call, FrameProfile* profile = nullptr) {
        backend->configure(engines[call.variant]);
        backend->trace(resident.view(),
                       {call.query, call.rays.data(), static_cast<WalkHit*>(call.results),
                        static_cast<std::uint32_t>(call.rays.size())},
                       profile);
    };
    RayTracer tracer{backend, sizeof(WalkHit), sizeof(WalkHit), trace};
    if (backend->info().where == Where::cpu) return tracer;
    tracer.details = [trace](const RayCall& call) {
        FrameProfile profile{.count_lanes = call.copies == 1};  // Counting takes several runs' time.
        trace(call, &profile);
        return describe_passes(profile, call.rays.size());
    };
    return tracer;
}

RayTracer api_tracer(const Scene& scene, BackendChoice backend) {
    return {make_cpu_backend(), sizeof(Hit), 1,
            [caster = std::make_shared<RayCaster>(scene, backend)](const RayCall& call) {
                if (call.query == Query::any) {
                    caster->occluded(call.rays, {static_cast<std::uint8_t*>(call.results), call.rays.size()});
                } else {
                    caster->closest(call.rays, {static_cast<Hit*>(call.results), call.rays.size()});
                }
            }};
}

}  // namespace voxstage::bench
