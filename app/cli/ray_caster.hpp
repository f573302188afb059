#pragma once

#include <span>
#include <vector>

#include "app/common/user_space.hpp"
#include "svo/io/ray_io.hpp"
#include "svo/render/resident_scene.hpp"

namespace voxstage {

/// Traces rays of doubles, from any distance and of any length, with a backend that walks in floats.
class RayCaster {
public:
    static constexpr std::size_t kMostRays = std::size_t{1} << 18;

    RayCaster(Backend& backend, std::shared_ptr<const Scene> scene, bool source_space);

    /// Takes at most kMostRays. The hits are valid until the next call.
    std::span<const HitRecord> cast(std::span<const RayRecord> records);

private:
    Backend& backend_;
    ResidentScene scene_;
    UserSpace space_;
    Memory rays_there_;
    Memory hits_there_;
    std::vector<Ray> rays_;
    std::vector<Hit> hits_;
    std::vector<HitRecord> results_;
};

}  // namespace voxstage
