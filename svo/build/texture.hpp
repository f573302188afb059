#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

namespace voxstage {

using Rgba = glm::vec<4, std::uint8_t>;

enum class Wrap : std::uint8_t { repeat, clamp, mirror };

/// An image with its mipmaps, so that a cell wider than a texel gets the mean of those it covers.
class Texture {
public:
    /// The top row comes first.
    Texture(glm::ivec2 size, std::vector<Rgba> texels);

    /// The mipmap whose texels best match a cell that covers `uv_area` of the image.
    int level_for(double uv_area) const;

    Rgba sample(glm::vec2 uv, int level, std::array<Wrap, 2> wrap) const;

private:
    struct Level {
        glm::ivec2 size;
        std::vector<Rgba> texels;

        Rgba at(int x, int y) const { return texels[static_cast<std::size_t>(y) * size.x + x]; }
        Level halved() const;
    };

    std::vector<Level> levels_;
};

}  // namespace voxstage
