#pragma once

#include "bench/method.hpp"
#include "voxstage/ray_caster.hpp"

namespace voxstage::bench {

/// Times the public RayCaster, with rays and answers in host memory.
class ApiMethod : public Method {
public:
    ApiMethod(MethodInfo info, const LoadedScene& scene, BackendChoice backend, const Engine& engine = {})
        : Method(with_tree(std::move(info), scene.tree(), scene.load_ms)),
          caster_(scene.scene, backend, engine) {}

    void load(const RaySet& set) override {
        set_ = &set;
        hits_.assign(is_occlusion() ? 0 : set.rays.size(), {});
        flags_.assign(is_occlusion() ? set.rays.size() : 0, 0);
    }

    void run() override {
        if (is_occlusion()) {
            caster_.occluded(set_->rays, flags_);
        } else {
            caster_.closest(set_->rays, hits_);
        }
    }

    std::vector<float> distances() override {
        std::vector<float> t;
        t.reserve(set_->rays.size());
        for (const Hit& hit : hits_) t.push_back(hit.t);
        for (const std::uint8_t flag : flags_) t.push_back(flag != 0 ? 0 : kInfinity);
        return t;
    }

protected:
    bool is_occlusion() const { return set_->query == Query::any; }

    RayCaster caster_;
    const RaySet* set_ = nullptr;
    std::vector<Hit> hits_;
    std::vector<std::uint8_t> flags_;
};

}  // namespace voxstage::bench
