#pragma once

#include "svo/render/stages/path_glass.hpp"

// Shadow rays on their way through glass, for `path` and for `lit` with clear glass.
namespace voxstage {

struct PaneWork {
    SampleJob job;
    Ray* shadow_rays;
    std::uint8_t* shadowed;
    Attribute* panes;  // That the rays are in.
    std::byte* beams;  // The light that each ray brings is a member of a larger record.
    std::uint32_t record_bytes;

    SVO_HOST_DEVICE glm::vec3& beam(std::uint32_t item) const {
        return *reinterpret_cast<glm::vec3*>(beams + std::size_t{item} * record_bytes);
    }
};

/// Keeps the shadow rays that came to glass. They count as blocked until they are through.
struct EnterPanes : StoredRays {
    static constexpr std::array kQueries{Query::closest};

    PaneWork at;

    SVO_HOST_DEVICE Fate operator()(std::uint32_t item, Ray ray, const WalkHit& hit) const {
        at.shadowed[item] = hit.found() ? 1 : 0;
        if (!enter_pane(at.job, ray, hit, at.beam(item), at.panes[item])) return {};
        at.shadow_rays[item] = ray;
        return {.goes_on = true};
    }
};

struct LeavePanes : StoredRays {
    static constexpr std::array kQueries{Query::leave};

    PaneWork at;

    SVO_HOST_DEVICE Fate operator()(std::uint32_t item, const Ray& ray, const WalkHit& exit) const {
        at.shadow_rays[item] = leave_pane(at.job, ray, exit, at.beam(item), at.panes[item]);
        return {};
    }
};

}  // namespace voxstage
