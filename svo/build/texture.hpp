#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include "voxstage/progress.hpp"

namespace voxstage {

using Rgba = glm::vec<4, std::uint8_t>;

enum class Wrap : std::uint8_t { repeat, clamp, mirror };
using Wraps = std::array<Wrap, 2>;

/// Alpha from here up counts as opaque, since lossy images do not keep 255.
inline constexpr int kOpaqueAlpha = 250;

/// The top row comes first. The texels stay where their decoder put them.
struct TextureImage {
    glm::ivec2 size{0};
    std::unique_ptr<Rgba, void (*)(void*)> texels{nullptr, std::free};

    Rgba& at(int x, int y) const { return texels.get()[static_cast<std::size_t>(y) * size.x + x]; }
};

/// An image with its mipmaps, so that a cell wider than a texel gets the mean of those it covers.
///
/// A scene's textures may hold far more texels than it has cells. So each triangle first requests what it
/// will sample, and the image is then decoded once, to keep only those tiles of those mipmaps.
class Texture {
public:
    /// `decode` returns an image of `size`, or throws Error.
    Texture(std::string name, glm::ivec2 size, std::function<TextureImage()> decode);

    /// The mipmap whose texels best match a cell that covers `uv_area` of the image.
    int level_for(double uv_area) const;

    void request(const std::array<glm::vec2, 3>& corners, int level, Wraps wrap);

    /// Decodes those that have requests, a few at a time. One that fails gets a warning, and is damaged().
    static void load(std::span<Texture* const> textures, Progress& progress);
    bool damaged() const { return damaged_; }

    /// Whether its alpha paints translucent areas, as of a window, and not only outlines, as of a leaf.
    bool translucent() const { return translucent_; }

    /// `uv` must lie in a triangle that was requested with the same level and wrap.
    Rgba sample(glm::vec2 uv, int level, Wraps wrap) const;

private:
    static constexpr int kTileSide = 16;
    using Tile = std::array<Rgba, std::size_t{kTileSide} * kTileSide>;

    struct Level {
        glm::ivec2 size;
        glm::ivec2 tiles;
        /// For each tile, from the lower left: its place in tiles_, or 0 if it is not kept. Empty if none is.
        std::vector<std::uint32_t> places;
    };

    void keep_requested_tiles();

    std::string name_;
    std::function<TextureImage()> decode_;
    std::vector<Level> levels_;
    std::vector<Tile> tiles_;
    std::uint32_t requested_tiles_ = 0;
    bool damaged_ = false;
    bool translucent_ = false;
};

}  // namespace voxstage
