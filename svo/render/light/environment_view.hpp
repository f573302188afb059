#pragma once

#include "svo/render/light/distribution.hpp"
#include "svo/render/light/sampling.hpp"
#include "svo/trace/ray.hpp"

namespace voxstage {

/// An Environment as the stages see it.
struct EnvironmentView {
    const glm::vec3* radiance = nullptr;
    const float* sums = nullptr;
    glm::ivec2 size{0};
    float turn = 0;  // 0 to 1.
    float strength = 1;

    /// Interpolated radiance, so that single texels do not show in the background or in mirrors.
    SVO_HOST_DEVICE glm::vec3 smooth(glm::vec3 direction) const {
        const glm::vec2 point = texel_point(direction) - 0.5F;
        const glm::ivec2 corner = glm::floor(point);
        const glm::vec2 share = point - glm::vec2(corner);
        const auto at = [&](int dx, int dy) {
            return texel({(corner.x + dx + size.x) % size.x, glm::clamp(corner.y + dy, 0, size.y - 1)});
        };
        return glm::mix(glm::mix(at(0, 0), at(1, 0), share.x), glm::mix(at(0, 1), at(1, 1), share.x),
                        share.y);
    }

    /// The radiance and the density that sample() gives to `direction`.
    SVO_HOST_DEVICE LightSample look(glm::vec3 direction) const {
        return light(glm::min(glm::ivec2(texel_point(direction)), size - 1), direction);
    }

    SVO_HOST_DEVICE LightSample sample(glm::vec2 random) const {
        const auto y = static_cast<int>(rows().draw(random.y));
        const auto x = static_cast<int>(row(y).draw(random.x));
        const glm::vec2 uv = (glm::vec2(x, y) + random) / glm::vec2(size);
        const glm::vec2 around = circle_point(glm::fract(uv.x - turn));
        const glm::vec2 down = -circle_point(uv.y / 2);
        return light({x, y}, {around.y * down.y, around.x * down.y, down.x});
    }

private:
    SVO_HOST_DEVICE Distribution row(int y) const {
        return {sums + y * (size.x + 1), static_cast<std::uint32_t>(size.x)};
    }

    SVO_HOST_DEVICE Distribution rows() const {
        return {sums + size.y * (size.x + 1), static_cast<std::uint32_t>(size.y)};
    }

    SVO_HOST_DEVICE glm::vec3 texel(glm::ivec2 at) const { return radiance[at.y * size.x + at.x] * strength; }

    SVO_HOST_DEVICE glm::vec2 texel_point(glm::vec3 direction) const {
        const float u = glm::fract(atan2f(direction.x, direction.y) / (2 * kPi) + 0.5F + turn);
        return glm::vec2(u, acosf(glm::clamp(direction.z, -1.0F, 1.0F)) / kPi) * glm::vec2(size);
    }

    SVO_HOST_DEVICE LightSample light(glm::ivec2 at, glm::vec3 direction) const {
        const float girth = glm::max(sqrtf(square(direction.x) + square(direction.y)), 1e-6F);
        const float steradians = 2 * kPi * kPi * girth / static_cast<float>(size.x * size.y);
        return {direction, kInfinity, texel(at),
                rows().probability(at.y) * row(at.y).probability(at.x) / steradians};
    }
};

}  // namespace voxstage
