#include "svo/io/minecraft/looks/pack_sprite.hpp"

#include <nlohmann/json.hpp>
#include <spng.h>

#include "svo/io/core/text.hpp"
#include "svo/util/error.hpp"
#include "voxstage/settings.hpp"

namespace voxstage::minecraft {
namespace {

Sprite decode_png(std::string_view png) {
    constexpr std::size_t kMostBytes = std::size_t{1} << 27;
    const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context(spng_ctx_new(0), spng_ctx_free);
    const auto require = [](int result) {
        if (result != 0) throw failure("it is no PNG, or damaged ({})", spng_strerror(result));
    };
    require(spng_set_crc_action(context.get(), SPNG_CRC_USE, SPNG_CRC_USE));  // The game ignores them too.
    require(spng_set_chunk_limits(context.get(), 1 << 20, 1 << 22));
    require(spng_set_png_buffer(context.get(), png.data(), png.size()));
    spng_ihdr header{};
    std::size_t bytes = 0;
    require(spng_get_ihdr(context.get(), &header));
    require(spng_decoded_image_size(context.get(), SPNG_FMT_RGBA8, &bytes));
    if (bytes > kMostBytes) throw failure("it is past the limit of {} texels", kMostBytes / sizeof(Rgba));
    Sprite image{{header.width, header.height}, std::vector<Rgba>(bytes / sizeof(Rgba))};
    require(spng_decode_image(context.get(), image.texels.data(), bytes, SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
    return image;
}

Window first_frame(glm::ivec2 size, const std::optional<std::string>& meta) {
    // A pack may replace an animated texture and leave its .mcmeta to the game's jar, so a strip needs none.
    Window frame{{0, 0}, {size.x, size.y % size.x == 0 ? size.x : size.y}};
    if (!meta) return frame;
    try {
        const auto root = nlohmann::json::parse(*meta, nullptr, true, true);
        if (!root.contains("animation")) return frame;
        const auto& animation = root.at("animation");
        const bool has_size = animation.contains("width") || animation.contains("height");
        frame.size = has_size ? size : glm::ivec2(std::min(size.x, size.y));
        for (int axis = 0; axis < 2; ++axis) {
            const double given = animation.value(axis == 0 ? "width" : "height", double(frame.size[axis]));
            frame.size[axis] = static_cast<int>(std::clamp<double>(given, 1, size[axis]));
        }
        if (!animation.contains("frames") || animation.at("frames").empty()) return frame;
        const auto& first = animation.at("frames").at(0);
        const glm::ivec2 counts = size / frame.size;
        const int index = static_cast<int>(std::clamp<double>(
            (first.is_object() ? first.at("index") : first).get<double>(), 0, counts.x * counts.y - 1));
        frame.origin = glm::ivec2(index % counts.x, index / counts.x) * frame.size;
        return frame;
    } catch (const nlohmann::json::exception& error) {
        throw failure("its .mcmeta: {}", json_cause(error));
    }
}

/// Clear texels do not count towards the colour.
Rgba mean_texel(const Sprite& image, glm::ivec2 low, glm::ivec2 high) {
    glm::dvec4 sum(0);
    for (int y = low.y; y < high.y; ++y) {
        for (int x = low.x; x < high.x; ++x) {
            const glm::dvec4 texel = image.texels[std::size_t(y) * image.size.x + x];
            sum += glm::dvec4(glm::dvec3(texel) * texel.a, texel.a);
        }
    }
    return {glm::dvec3(sum) / std::max(sum.a, 1.0), sum.a / (double(high.x - low.x) * (high.y - low.y))};
}

}  // namespace

Sprite decode_sprite(std::string_view png, const std::optional<std::string>& meta, bool is_table) {
    constexpr int kLargestSide = 64;  // A face may use only a quarter of its texture's width.
    constexpr int kTableSide = 256;
    const Sprite image = decode_png(png);
    const Window frame = first_frame(image.size, meta);
    Sprite sprite{glm::min(frame.size, is_table ? kTableSide : kLargestSide), {}};
    const auto corner = [&](int x, int y) {
        return frame.origin + glm::ivec2(glm::dvec2(x, y) * glm::dvec2(frame.size) / glm::dvec2(sprite.size));
    };
    for (int y = 0; y < sprite.size.y; ++y) {
        for (int x = 0; x < sprite.size.x; ++x)
            sprite.texels.push_back(mean_texel(image, corner(x, y), corner(x + 1, y + 1)));
    }
    return sprite;
}

}  // namespace voxstage::minecraft
