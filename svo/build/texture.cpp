#include "svo/build/texture.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "svo/util/error.hpp"
#include "svo/util/memory.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

int texel_index(float coordinate, int size, Wrap wrap) {
    if (wrap == Wrap::repeat) coordinate -= std::floor(coordinate);
    if (wrap == Wrap::mirror) coordinate = 1 - std::abs(coordinate - 2 * std::floor(coordinate / 2) - 1);
    if (!(coordinate > 0)) return 0;
    return std::min(static_cast<int>(std::min(coordinate, 1.0F) * static_cast<float>(size)), size - 1);
}

/// Both ends are included. If `last` is the lesser, the range runs over the image's edge and round to it.
struct TexelRange {
    int first, last;
};

/// The texels of one axis that coordinates between `a`, `b` and `c` can fall on.
TexelRange texels_between(float a, float b, float c, int size, Wrap wrap) {
    const TexelRange all{0, size - 1};
    const float slack =
        1e-6F * (1 + std::abs(a) + std::abs(b) + std::abs(c));  // For the interpolation's rounding.
    const float low = std::min({a, b, c}) - slack;
    const float high = std::max({a, b, c}) + slack;
    if (!(high - low < 0.99F)) return all;
    const int first = texel_index(low, size, wrap);
    const int last = texel_index(high, size, wrap);
    const TexelRange between{std::min(first, last), std::max(first, last)};
    if (wrap == Wrap::clamp || std::floor(low) == std::floor(high)) return between;
    if (wrap == Wrap::repeat) return last < first ? TexelRange{first, last} : all;
    const bool turns_at_start = std::fmod(std::floor(high), 2.0F) == 0;
    return turns_at_start ? TexelRange{0, between.last} : TexelRange{between.first, size - 1};
}

/// In place: each texel is written at or before the first of those that it is made from.
void halve(TextureImage& image) {
    Rgba* out = image.texels.get();
    for (int y = 0; y < image.size.y; y += 2) {
        const Rgba* upper = &image.at(0, y);
        const Rgba* lower = &image.at(0, std::min(y + 1, image.size.y - 1));
        for (int x = 0; x < image.size.x; x += 2) {
            const int right = std::min(x + 1, image.size.x - 1);
            // Weighted by alpha, or the colour of what is cut away would fringe what remains.
            glm::ivec4 sum(0);
            for (const Rgba texel : {upper[x], upper[right], lower[x], lower[right]})
                sum += glm::ivec4(texel.r, texel.g, texel.b, 1) * (texel.a + 1);
            constexpr int kAllOpaque = 4 * 256;  // Nearly always so, and then the division is a shift.
            const glm::ivec3 rounded = glm::ivec3(sum) + sum.a / 2;
            *out++ = Rgba(sum.a == kAllOpaque ? rounded / kAllOpaque : rounded / sum.a, (sum.a - 2) / 4);
        }
    }
    image.size = (image.size + 1) / 2;
}

/// An outline's partly clear texels form thin lines beside clear ones. A pane's fill whole blocks.
bool has_translucent_areas(const TextureImage& image) {
    constexpr int kBlock = 8;
    constexpr int kClearAlpha = 255 - kOpaqueAlpha;
    std::size_t clear = 0;
    std::size_t partial = 0;
    std::size_t in_blocks = 0;
    for (int top = 0; top < image.size.y; top += kBlock) {
        for (int left = 0; left < image.size.x; left += kBlock) {
            int count = 0;
            for (int y = top; y < std::min(top + kBlock, image.size.y); ++y) {
                for (int x = left; x < std::min(left + kBlock, image.size.x); ++x) {
                    const int alpha = image.at(x, y).a;
                    clear += alpha <= kClearAlpha ? 1 : 0;
                    count += alpha > kClearAlpha && alpha < kOpaqueAlpha ? 1 : 0;
                }
            }
            partial += count;
            if (count == kBlock * kBlock) in_blocks += count;
        }
    }
    return partial > clear || 4 * in_blocks > partial;
}

}  // namespace

Texture::Texture(std::string name, glm::ivec2 size, std::function<TextureImage()> decode)
    : name_(std::move(name)), decode_(std::move(decode)) {
    for (;; size = (size + 1) / 2) {
        levels_.push_back({.size = size, .tiles = (size + (kTileSide - 1)) / kTileSide, .places = {}});
        if (size == glm::ivec2(1)) break;
    }
}

int Texture::level_for(double uv_area) const {
    const double texels = uv_area * levels_[0].size.x * levels_[0].size.y;
    if (!(texels > 1)) return 0;
    return static_cast<int>(std::min(std::log2(texels) / 2, static_cast<double>(levels_.size() - 1)));
}

void Texture::request(const std::array<glm::vec2, 3>& corners, int level, Wraps wrap) {
    auto& [size, tiles, places] = levels_[level];
    places.resize(static_cast<std::size_t>(tiles.x) * tiles.y);
    glm::ivec2 first;
    glm::ivec2 last;
    for (int axis = 0; axis < 2; ++axis) {
        const TexelRange range =
            texels_between(corners[0][axis], corners[1][axis], corners[2][axis], size[axis], wrap[axis]);
        first[axis] = range.first / kTileSide;
        last[axis] = range.last / kTileSide + (range.last < range.first ? tiles[axis] : 0);
    }
    for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
            std::uint32_t& place = places[y % tiles.y * tiles.x + x % tiles.x];
            if (place == 0) place = ++requested_tiles_;
        }
    }
}

void Texture::keep_requested_tiles() {
    TextureImage image = decode_();
    if (image.size != levels_[0].size) throw failure("it is not of the size that it claimed");
    translucent_ = has_translucent_areas(image);
    tiles_.resize(requested_tiles_ + 1);
    for (const auto& [size, tiles, places] : levels_) {
        if (places.empty()) continue;
        while (image.size != size) halve(image);
        for (int y = 0; y < size.y; ++y) {
            for (int x = 0; x < size.x; x += kTileSide) {
                const std::uint32_t place = places[y / kTileSide * tiles.x + x / kTileSide];
                if (place == 0) continue;
                std::copy_n(&image.at(x, size.y - 1 - y), std::min(kTileSide, size.x - x),
                            &tiles_[place][y % kTileSide * kTileSide]);
            }
        }
    }
}

void Texture::load(std::span<Texture* const> textures, Progress& progress) {
    constexpr double kBytesAtOnce = 450e6;
    const auto bytes_to_load = [](const Texture& texture) {
        constexpr double kDecoderBytesPerTexel = 9;  // The file, its unpacked rows and the result.
        const glm::dvec2 size = texture.levels_[0].size;
        return kDecoderBytesPerTexel * size.x * size.y +
               static_cast<double>(texture.requested_tiles_ * sizeof(Tile));
    };
    std::vector<Texture*> wanted;
    std::ranges::copy_if(textures, std::back_inserter(wanted),
                         [](Texture* t) { return t->requested_tiles_ > 0; });
    std::vector<std::string> faults(wanted.size());
    for (std::size_t first = 0, end = 0; first < wanted.size(); first = end) {
        double bytes = bytes_to_load(*wanted[end++]);
        while (end < wanted.size() && bytes + bytes_to_load(*wanted[end]) <= kBytesAtOnce)
            bytes += bytes_to_load(*wanted[end++]);
        require_memory(bytes, fmt::format("texture \"{}\"", wanted[first]->name_));
        parallel_for(end - first, [&](std::size_t i) {
            progress.report("reading textures",
                            static_cast<double>(first) / static_cast<double>(wanted.size()));
            try {
                wanted[first + i]->keep_requested_tiles();
            } catch (const Error& error) {
                wanted[first + i]->damaged_ = true;
                faults[first + i] =
                    fmt::format("texture \"{}\" is left out: {}", wanted[first + i]->name_, error.what());
            }
        });
    }
    // A file that gives both colour and opacity is two textures, and gets one warning.
    std::ranges::sort(faults);
    faults.erase(std::unique(faults.begin(), faults.end()), faults.end());
    for (const std::string& fault : faults) {
        if (!fault.empty()) progress.warn(fault);
    }
}

Rgba Texture::sample(glm::vec2 uv, int level, Wraps wrap) const {
    const auto& [size, tiles, places] = levels_[level];
    const int x = texel_index(uv.x, size.x, wrap[0]);
    const int y = texel_index(uv.y, size.y, wrap[1]);
    const std::uint32_t place = places[y / kTileSide * tiles.x + x / kTileSide];
    assert(place != 0);
    return tiles_[place][y % kTileSide * kTileSide + x % kTileSide];
}

}  // namespace voxstage
