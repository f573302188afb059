#include "svo/scene/distribution.hpp"

#include <numeric>

namespace voxstage {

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

}  // namespace voxstage
