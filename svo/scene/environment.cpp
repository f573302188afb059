#include "svo/scene/environment.hpp"

#include <numbers>
#include <numeric>

#include "svo/scene/colour.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

/// Writes the running sums of `weights` to `sums`, which is one longer, scaled to run from 0 to 1. Weights
/// that are all 0 count as equal. Returns their total.
double accumulate_weights(std::span<const double> weights, std::span<float> sums) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    double sum = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        sums[i] = static_cast<float>(sum);
        sum += total > 0 ? weights[i] / total : 1 / static_cast<double>(weights.size());
    }
    sums[weights.size()] = 1;
    return total;
}

}  // namespace

Environment::Environment(glm::ivec2 size, std::vector<glm::vec3> radiance)
    : size_(size), radiance_(std::move(radiance)) {
    const std::size_t width = size.x;
    const std::size_t height = size.y;
    sums_.resize((width + 1) * height + height + 1);
    std::vector<double> rows(height);
    parallel_for(height, [&](std::size_t y) {
        std::vector<double> weights(width);
        for (std::size_t x = 0; x < width; ++x) {
            glm::vec3& texel = radiance_[y * width + x];
            for (int c = 0; c < 3; ++c) texel[c] = std::isfinite(texel[c]) && texel[c] > 0 ? texel[c] : 0;
            weights[x] = luminance(texel);
        }
        const double girth = std::sin(std::numbers::pi * (static_cast<double>(y) + 0.5) / size.y);
        rows[y] = girth * accumulate_weights(weights, std::span(sums_).subspan(y * (width + 1)));
    });
    accumulate_weights(rows, std::span(sums_).last(height + 1));
}

}  // namespace voxstage
