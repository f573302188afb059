#include <algorithm>

#include <fmt/format.h>

#include "bench/method.hpp"

namespace voxstage::bench {
namespace {

class BackendMethod final : public Method {
public:
    BackendMethod(MethodInfo info, std::shared_ptr<SceneOnBackend> place, Engine engine)
        : Method(std::move(info)), place_(std::move(place)), engine_(std::move(engine)) {}

    void load(const RaySet& set) override {
        rays_ = place_->backend->share(std::as_bytes(std::span(set.rays)));
        hits_ = place_->backend->allocate(set.rays.size() * sizeof(WalkHit));
        // So that no run pays for the first touch of a page.
        const std::vector<WalkHit> misses(set.rays.size());
        place_->backend->upload(hits_.get(), std::as_bytes(std::span(misses)));
        batch_ = {set.query, static_cast<const Ray*>(rays_.get()), static_cast<WalkHit*>(hits_.get()),
                  static_cast<std::uint32_t>(set.rays.size())};
    }

    void run() override {
        place_->backend->configure(engine_);
        place_->backend->trace(place_->scene.view(), batch_, nullptr);
    }

    std::vector<float> distances() override {
        std::vector<WalkHit> hits(batch_.count);
        place_->backend->download(std::as_writable_bytes(std::span(hits)), batch_.hits);
        std::vector<float> t(hits.size());
        std::ranges::transform(hits, t.begin(), &WalkHit::t);
        return t;
    }

    std::string details() override {
        if (place_->backend->info().where != Where::gpu) return "";
        FrameProfile profile{.count_lanes = true};
        place_->backend->trace(place_->scene.view(), batch_, &profile);
        double scanned = 0;
        double moved = 0;
        for (const StepRecord& step : profile.steps) {
            if (step.step != Step::compact || step.pass > 0) continue;
            scanned += 100.0 * static_cast<double>(step.rays_in) / batch_.count;
            moved += 100.0 * static_cast<double>(step.rays_out) / batch_.count;
        }
        const LaneUse lanes = profile.mean_lanes().value_or(LaneUse{});
        return fmt::format("lanes {:.1f}% of {:.0f} M", 100 * lanes.active, lanes.issued / 1e6) +
               (scanned > 0 ? fmt::format(", the CPU scans {:.0f}% and moves {:.2f}%", scanned, moved) : "");
    }

private:
    std::shared_ptr<SceneOnBackend> place_;
    Engine engine_;
    Memory rays_, hits_;
    RayBatch batch_;
};

}  // namespace

std::unique_ptr<Method> make_backend_method(MethodInfo info, std::shared_ptr<SceneOnBackend> place,
                                            Engine engine) {
    info = with_tree(std::move(info), place->scene.host().tree, place->load_ms);
    return std::make_unique<BackendMethod>(std::move(info), std::move(place), std::move(engine));
}

}  // namespace voxstage::bench
