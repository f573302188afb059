#include "svo/build/texture.hpp"

#include <algorithm>
#include <cmath>

namespace voxstage {
namespace {

int texel_index(float coordinate, int size, Wrap wrap) {
    if (wrap == Wrap::repeat) coordinate -= std::floor(coordinate);
    if (wrap == Wrap::mirror) coordinate = 1 - std::abs(coordinate - 2 * std::floor(coordinate / 2) - 1);
    if (!(coordinate > 0)) return 0;
    return std::min(static_cast<int>(std::min(coordinate, 1.0F) * static_cast<float>(size)), size - 1);
}

}  // namespace

Texture::Texture(glm::ivec2 size, std::vector<Rgba> texels) {
    levels_.push_back({size, std::move(texels)});
    while (levels_.back().texels.size() > 1) levels_.push_back(levels_.back().halved());
}

Texture::Level Texture::Level::halved() const {
    Level half{.size = (size + 1) / 2, .texels = {}};
    half.texels.reserve(static_cast<std::size_t>(half.size.x) * half.size.y);
    for (int y = 0; y < size.y; y += 2) {
        for (int x = 0; x < size.x; x += 2) {
            // Weighted by alpha, or the colour of what is cut away would fringe what remains.
            glm::ivec4 sum(0);
            for (int corner = 0; corner < 4; ++corner) {
                const glm::ivec4 texel =
                    at(std::min(x + corner % 2, size.x - 1), std::min(y + corner / 2, size.y - 1));
                sum += glm::ivec4(texel.r, texel.g, texel.b, 1) * (texel.a + 1);
            }
            const glm::ivec4 mean = (sum + sum.a / 2) / sum.a;
            half.texels.emplace_back(mean.r, mean.g, mean.b, (sum.a - 2) / 4);
        }
    }
    return half;
}

int Texture::level_for(double uv_area) const {
    const double texels = uv_area * static_cast<double>(levels_[0].texels.size());
    if (!(texels > 1)) return 0;
    return static_cast<int>(std::min(std::log2(texels) / 2, static_cast<double>(levels_.size() - 1)));
}

Rgba Texture::sample(glm::vec2 uv, int level, std::array<Wrap, 2> wrap) const {
    const Level& image = levels_[level];
    return image.at(texel_index(uv.x, image.size.x, wrap[0]),
                    image.size.y - 1 - texel_index(uv.y, image.size.y, wrap[1]));
}

}  // namespace voxstage
