#pragma once

#include <span>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace voxstage {

/// The light from every direction, as an equirectangular image: the top row is straight up, and the middle
/// column lies along +Y, with +X to its right.
class Environment {
public:
    /// `radiance` is linear, row by row. Values that are negative or not finite count as 0.
    Environment(glm::ivec2 size, std::vector<glm::vec3> radiance);

    glm::ivec2 size() const { return size_; }
    std::span<const glm::vec3> radiance() const { return radiance_; }

    /// For drawing texels by the light that they send: the running sums of each row, then those of the rows
    /// themselves. Each run has a 0 in front and ends in 1.
    std::span<const float> sums() const { return sums_; }

private:
    glm::ivec2 size_;
    std::vector<glm::vec3> radiance_;
    std::vector<float> sums_;
};

}  // namespace voxstage
