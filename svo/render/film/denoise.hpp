#pragma once

#include "svo/render/job.hpp"

// An edge-avoiding a-trous filter steered by variance (Dammertz et al. 2010; Schied et al. 2017). It smooths
// the light alone: the albedo is divided out first and multiplied back in afterwards.
namespace voxstage {

inline constexpr int kDenoisePasses = 5;
inline constexpr int kNoiseRadius = 2;
static_assert(kNoiseRadius + (1 << kDenoisePasses) - 1 <= kDenoiseMargin);

/// The albedo that the light is divided by, kept above zero.
SVO_HOST_DEVICE glm::vec3 mean_albedo(const DevelopJob& job, std::uint32_t i) {
    return job.film.albedo[i].xyz / static_cast<float>(job.samples) + 0.01F;
}

/// Where the ground that catches shadows is all that a pixel sees, its light is how clear it is.
SVO_HOST_DEVICE bool is_all_caught(const DevelopJob& job, std::uint32_t i) {
    return job.transparent_background && job.film.albedo[i].xyz == glm::vec3(0);
}

/// Writes the light and the mean square of its luminance, and where the pixel's surface is.
struct SeparateLight {
    DevelopJob job;
    Quad* to;

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const {
        const float each = 1 / static_cast<float>(job.samples);
        const Quad sum = job.film.sums[i];
        const bool is_caught = is_all_caught(job, i);
        const glm::vec3 light = is_caught ? glm::vec3(glm::max(job.film.albedo[i].w, 0.0F) * each)
                                          : sum.xyz * each / mean_albedo(job, i);
        const float mean = is_caught ? light.x : luminance(sum.xyz) * each;
        const float scale = mean > 0 ? luminance(light) / mean : 0;
        to[i] = {light, job.film.squares[i] * each * scale * scale};

        const Quad geometry = job.film.geometry[i];
        const float depth = sum.w > 0 ? geometry.w / sum.w : 0;
        const Ray ray = job.camera.through(glm::vec2(job.film.origin + job.film.pixel(i)) + job.aim);
        job.surfaces.positions[i] = {ray.origin + ray.direction * depth,
                                     job.camera.pixel_width * (job.camera.orthographic ? 1 : depth)};
        // Turned over, that ground does not mix with the true light of a floor that lies on it.
        job.surfaces.normals[i] = {geometry.xyz * (is_caught ? -each : each), sum.w * each};
    }
};

/// How far another surface is from being the one at `position`, in units of 1 / `per_tolerance` off its
/// plane.
SVO_HOST_DEVICE float unlikeness(glm::vec3 position, glm::vec3 normal, glm::vec3 other_position,
                                 glm::vec3 other_normal, float per_tolerance) {
    const glm::vec3 turn = other_normal - normal;
    return 12 * glm::dot(turn, turn) + fabsf(glm::dot(normal, other_position - position)) * per_tolerance;
}

/// The pixels around one, and how far each lies on the same surface.
class Neighbourhood {
public:
    SVO_HOST_DEVICE Neighbourhood(const DevelopJob& job, std::uint32_t i)
        : job_(job),
          pixel_(job.film.pixel(i)),
          position_(job.surfaces.positions[i]),
          normal_(job.surfaces.normals[i]) {}

    SVO_HOST_DEVICE bool is_background() const { return normal_.w == 0; }

    /// Calls `visit(index, offset, unlikeness)` for the square of pixels `stride` apart, without its centre.
    template <int kRadius, class Visit>
    SVO_HOST_DEVICE void for_each(int stride, Visit visit) const {
        const float per_tolerance = 1 / (position_.w * (0.5F + 0.25F * static_cast<float>(stride)) + 1e-6F);
        for (int y = -kRadius; y <= kRadius; ++y) {
            for (int x = -kRadius; x <= kRadius; ++x) {
                const glm::ivec2 pixel = pixel_ + glm::ivec2(x, y) * stride;
                if ((x == 0 && y == 0) || glm::clamp(pixel, glm::ivec2(0), job_.film.size - 1) != pixel)
                    continue;
                const std::uint32_t i = job_.film.index(pixel);
                const Quad normal = job_.surfaces.normals[i];
                if (normal.w == 0) continue;
                visit(i, glm::ivec2(x, y),
                      unlikeness(position_.xyz, normal_.xyz, job_.surfaces.positions[i].xyz, normal.xyz,
                                 per_tolerance));
            }
        }
    }

private:
    const DevelopJob& job_;
    glm::ivec2 pixel_;
    Quad position_;  // And the pixel's width there.
    Quad normal_;    // And its coverage.
};

/// Close to exp(-x), but cheaper, and exactly 0 from 8 on.
SVO_HOST_DEVICE float falloff(float x) {
    return square(square(square(glm::max(1 - x / 8, 0.0F))));
}

/// Replaces the mean square by the variance of the pixel's mean. Pooling the neighbours' samples gives one
/// even for a single sample.
struct EstimateNoise {
    DevelopJob job;
    const Quad* from;
    Quad* to;

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const {
        const Quad own = from[i];
        Quad sum = own;
        float total = 1;
        Neighbourhood(job, i).for_each<kNoiseRadius>(1, [&](std::uint32_t other, glm::ivec2, float unlike) {
            const float weight = falloff(unlike);
            sum = sum + from[other] * weight;
            total += weight;
        });
        const float each = 1 / (job.history.light != nullptr ? job.history.light_samples[i]
                                                             : static_cast<float>(job.samples));
        const float pooled = sum.w / total - square(luminance(sum.xyz) / total);
        // A pixel that one sample made bright is as uncertain as it is bright, whatever its neighbours say.
        const float alone = own.w - square(luminance(own.xyz)) * (1 - each);
        to[i] = {own.xyz, glm::max(glm::max(pooled, alone), 0.0F) * each};
    }
};

/// One pass. Differences that the noise cannot explain, such as the edge of a shadow, are left alone.
struct SmoothLight {
    DevelopJob job;
    int stride;
    const Quad* from;
    Quad* to;

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const {
        constexpr float kDeviations = 3;
        Quad sum = from[i];
        float total = 1;
        const float own = luminance(sum.xyz);
        const float own_variance = sum.w;
        const Neighbourhood around(job, i);
        if (!around.is_background()) {
            around.for_each<1>(stride, [&](std::uint32_t index, glm::ivec2 offset, float unlike) {
                const Quad other = from[index];
                const float noise = sqrtf((own_variance + other.w) / 2) + 1e-6F;
                const float contrast = fabsf(luminance(other.xyz) - own) / (kDeviations * noise);
                const float weight = (offset.x * offset.y == 0 ? 0.5F : 0.25F) * falloff(unlike + contrast);
                sum = sum + Quad{other.xyz * weight, other.w * weight * weight};
                total += weight;
            });
        }
        to[i] = {sum.xyz / total, sum.w / (total * total)};
    }
};

}  // namespace voxstage
