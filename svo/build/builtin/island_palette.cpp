#include "svo/build/builtin/island_palette.hpp"

#include <array>

#include "svo/build/builtin/noise.hpp"

namespace voxstage::builtin {
namespace {

enum MaterialIndex : std::uint8_t { matte, water, window_light, lamp_light };

struct Range {
    Paint paint;
    std::uint32_t from;
    std::uint32_t to;
    MaterialIndex material = matte;
};

constexpr auto kRanges = std::to_array<Range>({
    {Paint::shallows, 0x9CE8DC, 0x38BCCB, water},
    {Paint::deep_sea, 0x31B2C8, 0x1B6FAE, water},
    {Paint::foam, 0xCDEFEA, 0xFFFFFF},
    {Paint::sand, 0xCDB27F, 0xF3E2B3},
    {Paint::lush_grass, 0x3F7430, 0x74A53D},
    {Paint::dry_grass, 0x7BA93F, 0xB9BA5E},
    {Paint::rock, 0x5F5C5E, 0x9C958C},
    {Paint::cliff, 0x6A5A4E, 0xDECBA8},
    {Paint::snow, 0xDCE4EE, 0xFAFBFD},
    {Paint::path, 0xB09A74, 0xD6C49E},
    {Paint::wheat, 0xC09A3A, 0xEDD070},
    {Paint::lavender, 0x6E58A8, 0xA68CD6},
    {Paint::bark, 0x4A3424, 0x8A6A48},
    {Paint::leaves, 0x2F6B2A, 0x8CBC44},
    {Paint::pine, 0x1C4A30, 0x4A8446},
    {Paint::palm, 0x35802F, 0x8CC648},
    {Paint::autumn, 0xC2501E, 0xF2BC3A},
    {Paint::blossom, 0xDE7FA2, 0xFBD3DE},
    {Paint::whitewash, 0xE2DCCE, 0xFAF7EF},
    {Paint::ochre, 0xDFAE58, 0xF2D088},
    {Paint::rose, 0xD98C78, 0xEFB5A0},
    {Paint::sky_blue, 0x6FA0C4, 0xA5CBE0},
    {Paint::red, 0xB02A24, 0xD8423A},
    {Paint::tiles, 0x9A3F26, 0xDA7642},
    {Paint::slate, 0x364252, 0x62738A},
    {Paint::stone, 0x8A847A, 0xBFB8AA},
    {Paint::wood, 0x5E4028, 0xA87E52},
    {Paint::dark_window, 0x1E2A38, 0x36506A},
    {Paint::lit_window, 0xC88A10, 0xDCB028, window_light},
    {Paint::lamp, 0xFFC040, 0xFFDC70, lamp_light},
});

constexpr int kShades = 8;
static_assert(kRanges.size() == static_cast<std::size_t>(Paint::count) && kRanges.size() * kShades <= 256);

const auto kPalette = [] {
    std::array<std::array<Attribute, kShades>, kRanges.size()> palette;
    for (const Range& range : kRanges) {
        for (int shade = 0; shade < kShades; ++shade) {
            const glm::vec3 colour =
                blend(rgb(range.from), rgb(range.to), static_cast<float>(shade) / (kShades - 1));
            palette[static_cast<int>(range.paint)][shade] = attribute_of(colour, range.material);
        }
    }
    return palette;
}();

}  // namespace

Attribute paint_attribute(Paint paint, float shade) {
    return kPalette[static_cast<int>(paint)][std::clamp(static_cast<int>(shade * kShades), 0, kShades - 1)];
}

std::vector<Material> island_materials(int depth) {
    std::vector<Material> materials(4);
    materials[water] = {
        .kind = MaterialKind::glass, .ior = 1.33F, .density = 0.5F / static_cast<float>(std::max(depth, 1))};
    materials[window_light].emission = 1.5F;
    materials[lamp_light].emission = 8;
    return materials;
}

}  // namespace voxstage::builtin
