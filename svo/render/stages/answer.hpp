#pragma once

#include <array>
#include <cstring>

#include "svo/trace/surface.hpp"

namespace voxstage {

/// Turns closest hits into public ones. The GPU does this as each walk ends, to spare a pass over memory.
struct AnswerRays {
    TraceScene scene;
    const Ray* rays;
    const WalkHit* hits;
    Hit* answers;

    /// Hits are handled as 32-bit words here, because the compiler does not vectorise narrower members.
    struct Fetched {
        Ray ray;
        float t;
        std::uint32_t place_low, place_high;
    };

    struct Answer {
        std::array<std::uint32_t, 4> hit;
        std::uint32_t is_sure;
    };

    SVO_HOST_DEVICE Fetched fetch(std::uint32_t i) const {
        const std::uint64_t place = hits[i].place;
        return {rays[i], hits[i].t, static_cast<std::uint32_t>(place),
                static_cast<std::uint32_t>(place >> 32)};
    }

    SVO_HOST_DEVICE Answer compute(const Fetched& in) const {
        const glm::ivec3 cell = WalkHit{.place = std::uint64_t{in.place_high} << 32 | in.place_low}.cell();
        const Entry entry = find_entry(scene.tree, in.ray, {cell, 1});
        const glm::ivec3 normal = entry.normal;
        const float t = fixed::max(fixed::min(entry.t, in.t), in.ray.t_min);  // As in find_hit().
        const auto halves = [](int low, int high) {
            return static_cast<std::uint32_t>(low & 0xFFFF) | static_cast<std::uint32_t>(high) << 16;
        };
        const bool is_sure = (normal.x | normal.y | normal.z) != 0 && !starts_far_away(scene.tree, in.ray);
        return {{float_bits(t), halves(cell.x, cell.y), halves(cell.z, normal.x), halves(normal.y, normal.z)},
                is_sure};
    }

    SVO_HOST_DEVICE void finish(std::uint32_t i, const Answer& answer) const {
        if (!hits[i].found()) {
            answers[i] = {};
        } else if (answer.is_sure != 0) {
            std::memcpy(static_cast<void*>(answers + i), answer.hit.data(), sizeof(Hit));
        } else {
            look_closer(i);
        }
    }

    [[gnu::noinline]] void look_closer(std::uint32_t i) const {
        answers[i] = find_hit(scene, rays[i], hits[i]);
    }
};

}  // namespace voxstage
