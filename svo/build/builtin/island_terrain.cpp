#include "svo/build/builtin/island_terrain.hpp"

#include <array>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "svo/build/builtin/island_palette.hpp"
#include "svo/build/builtin/noise.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage::builtin {
namespace {

struct Disc {
    glm::vec2 centre;
    float radius;

    float depth(glm::vec2 p) const { return radius - glm::distance(p, centre); }

    /// 1 at the centre, and 0 from the rim on.
    float share(glm::vec2 p) const { return std::max(depth(p) / radius, 0.0F); }
};

constexpr auto kLand = std::to_array<Disc>(
    {{{505, 600}, 265}, {{295, 410}, 112}, {{715, 430}, 100}, {{762, 285}, 52}, {{330, 290}, 42}});
constexpr auto kSkerries = std::to_array<Disc>({{{826, 214}, 12},
                                                {{858, 262}, 9},
                                                {{800, 186}, 7},
                                                {{866, 420}, 13},
                                                {{190, 640}, 20},
                                                {{405, 190}, 22}});
constexpr Disc kBay{{520, 255}, 112};
constexpr auto kCliffs = std::to_array<Disc>({{{820, 290}, 215}, {{800, 720}, 260}, {{250, 760}, 220}});

struct Peak {
    Disc foot;
    float height;
};
constexpr auto kPeaks =
    std::to_array<Peak>({{{{480, 675}, 250}, 178}, {{{615, 650}, 175}, 112}, {{{365, 620}, 150}, 96}});

constexpr auto kCoastRoad = std::to_array<glm::vec2>({{292, 400},
                                                      {345, 408},
                                                      {400, 402},
                                                      {450, 398},
                                                      {520, 398},
                                                      {590, 398},
                                                      {640, 412},
                                                      {690, 410},
                                                      {730, 375},
                                                      {748, 325},
                                                      {772, 268}});
constexpr auto kHighStreet = std::to_array<glm::vec2>({{520, 372}, {520, 470}});

float smooth_max(float a, float b, float width) {
    const float overlap = std::max(width - std::abs(a - b), 0.0F);
    return std::max(a, b) + overlap * overlap / (4 * width);
}

/// Roughly the distance from the coast, negative at sea.
float inland(glm::vec2 p) {
    float distance = -1000;
    for (const Disc& disc : kLand) distance = smooth_max(distance, disc.depth(p), 50);
    distance = -smooth_max(-distance, kBay.depth(p), 40);
    distance += fractal(p / 75.0F, 4, 10) * 34 * blend(0.2F, 1.0F, ramp(70, 200, glm::distance(p, kVillage)));
    const float ragged = 4 * noise(p / 9.0F, 15);
    for (const Disc& disc : kSkerries) distance = std::max(distance, disc.depth(p) + ragged);
    return distance;
}

/// Sharp crests from 0 to 1. Each octave is weighted by the last, which leaves the valleys smooth.
float ridges(glm::vec2 p) {
    float sum = 0;
    float weight = 0.5F;
    for (std::uint32_t octave = 0; octave < 5; ++octave, p = next_octave(p)) {
        const float crest = 1 - std::abs(noise(p, 20 + octave));
        sum += weight * crest * crest;
        weight *= 0.3F + 0.3F * crest;
    }
    return sum;
}

float height_at(glm::vec2 p) {
    const float coast = inland(p);
    if (coast < 0) return -kSeaDepth * (0.25F * ramp(0, -14, coast) + 0.75F * ramp(0, -125, coast));

    float height = 5 * ramp(-24, 24, coast) - 2.5F;
    const float wildness = ramp(60, 170, glm::distance(p, kVillage));
    height += ramp(14, 135, coast) * (30 + 22 * wildness * fractal(p / 80.0F, 3, 30));

    float cliff = 0;
    for (const Disc& disc : kCliffs) cliff = std::max(cliff, ramp(0.05F, 0.55F, disc.share(p)));
    // Three ledges, each with buttresses and gullies of its own.
    for (int ledge = 0; ledge < 3 && cliff > 0; ++ledge) {
        const float edge = coast - 3.5F * static_cast<float>(ledge + 1) + 3.5F * noise(p / 15.0F, 35) +
                           4.5F * fractal(p / 8.0F, 2, 36 + 2 * ledge);
        height += 13 * cliff * ramp(0, 2.5F, std::min(edge, coast)) * (1 - 0.6F * ramp(50, 150, coast));
    }

    float mountain = 0;
    for (const Peak& peak : kPeaks) {
        const float share = peak.foot.share(p);
        mountain = std::max(mountain, peak.height * blend(share * share, ramp(0, 1, share), 0.55F));
    }
    if (mountain > 0) height += mountain * (0.66F + 0.6F * ridges(p / 80.0F)) * ramp(-20, 110, coast);
    return height;
}

constexpr glm::vec2 kFieldSize{34, 26};

Attribute field_attribute(glm::vec2 p, float grain) {
    constexpr std::array kCrops{Paint::wheat, Paint::lavender, Paint::wheat, Paint::dry_grass, Paint::palm};
    const glm::ivec2 field(p / kFieldSize);
    const glm::vec2 within = p - glm::vec2(field) * kFieldSize;
    if (std::min(within.x, within.y) < 2) return paint_attribute(Paint::lush_grass, 0.4F * grain);
    const bool furrow = static_cast<int>(within[(field.x + field.y) % 2] / 2) % 2 == 0;
    return paint_attribute(kCrops[(field.x + 2 * field.y) % kCrops.size()],
                           (furrow ? 0.1F : 0.6F) + 0.3F * grain);
}

}  // namespace

Terrain::Terrain() : nodes_(std::size_t{kIslandSide + 1} * (kIslandSide + 1)) {
    parallel_for(kIslandSide + 1, [&](std::size_t row) {
        for (int x = 0, y = static_cast<int>(row); x <= kIslandSide; ++x) {
            node(x, y).height = height_at({x, y});
            node(x, y).dryness = fractal(glm::vec2(x, y) / 48.0F, 3, 40);
        }
    });
    for (int y = 1; y < kIslandSide; ++y) {
        for (int x = 1; x < kIslandSide; ++x) {
            const glm::vec2 rise(node(x + 1, y).height - node(x - 1, y).height,
                                 node(x, y + 1).height - node(x, y - 1).height);
            node(x, y).slope = glm::length(rise) / 2;
        }
    }
    for (std::size_t i = 1; i < kCoastRoad.size(); ++i) lay_path(kCoastRoad[i - 1], kCoastRoad[i]);
    lay_path(kHighStreet[0], kHighStreet[1]);
}

void Terrain::lay_path(glm::vec2 from, glm::vec2 to) {
    constexpr float kReach = 16;
    const glm::ivec2 low(glm::min(from, to) - kReach);
    const glm::ivec2 high(glm::max(from, to) + kReach);
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
            const glm::vec2 p(x, y);
            const float along =
                std::clamp(glm::dot(p - from, to - from) / glm::dot(to - from, to - from), 0.0F, 1.0F);
            node(x, y).path_gap = std::min(node(x, y).path_gap, glm::distance(p, blend(from, to, along)));
        }
    }
}

Terrain::Sample Terrain::at(glm::vec2 p) const {
    p = glm::clamp(p, 0.0F, float{kIslandSide});
    const glm::ivec2 low = glm::min(glm::ivec2(p), kIslandSide - 1);
    const glm::vec2 share = p - glm::vec2(low);
    const auto mean = [&](float Sample::* field) {
        return blend(blend(node(low.x, low.y).*field, node(low.x + 1, low.y).*field, share.x),
                     blend(node(low.x, low.y + 1).*field, node(low.x + 1, low.y + 1).*field, share.x),
                     share.y);
    };
    return {mean(&Sample::height), mean(&Sample::slope), mean(&Sample::dryness), mean(&Sample::path_gap)};
}

glm::vec2 Terrain::height_range(glm::vec2 low, glm::vec2 high) const {
    const glm::ivec2 first = glm::clamp(glm::ivec2(low), 0, kIslandSide);
    const glm::ivec2 last = glm::clamp(glm::ivec2(high) + 1, 0, kIslandSide);
    glm::vec2 range(node(first.x, first.y).height);
    for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x)
            range = {std::min(range.x, node(x, y).height), std::max(range.y, node(x, y).height)};
    }
    return range;
}

bool is_farmland(glm::vec2 p) {
    const glm::vec2 middle = (glm::vec2(glm::ivec2(p / kFieldSize)) + 0.5F) * kFieldSize;
    return glm::distance(middle, kFarm) < 72;
}

Attribute ground_attribute(const Terrain::Sample& ground, glm::vec2 p, float z, float grain) {
    const float dither = grain - 0.5F;
    if (ground.height < 0.3F)
        return paint_attribute(Paint::sand, 0.35F + 0.3F * ground.dryness + 0.15F * dither);
    const float patch = noise(p / 5.0F, 50);
    const float altitude = z + 30 * ground.dryness + 6 * patch;
    if (altitude > 140 && ground.slope < 1.3F + (altitude - 140) / 28)
        return paint_attribute(Paint::snow, grain);
    if (ground.slope + 0.12F * patch + 0.1F * dither > blend(1.5F, 0.4F, ramp(90, 145, altitude))) {
        const float strata = noise(glm::vec2((p.x + p.y) / 70, z / 3.0F + 2 * ground.dryness), 51);
        if (altitude < 60)
            return paint_attribute(
                Paint::cliff, 0.1F + 0.5F * ramp(0, 9, z) + 0.4F * strata + 0.1F * patch + 0.15F * dither);
        return paint_attribute(Paint::rock, 0.55F + 0.22F * strata + 0.15F * patch + 0.15F * dither);
    }
    if (ground.path_gap + dither < 3)
        return paint_attribute(Paint::path, 0.5F + 0.2F * patch + 0.5F * dither);
    if (z + 0.4F * patch + 0.5F * dither + ground.dryness < 2.9F) {
        return paint_attribute(Paint::sand, 0.4F + 0.45F * ramp(0.3F, 1, z) + 0.25F * dither);
    }
    if (is_farmland(p)) return field_attribute(p, grain);
    const float dry =
        0.9F + 0.95F * ground.dryness + 0.12F * patch + 0.22F * dither + 0.5F * ramp(70, 130, z);
    return dry < 1 ? paint_attribute(Paint::lush_grass, dry) : paint_attribute(Paint::dry_grass, dry - 1);
}

Attribute water_attribute(const Terrain::Sample& ground, float grain) {
    const float depth = -2 * ground.height / kSeaDepth + 0.12F * (grain - 0.5F);
    return depth < 1 ? paint_attribute(Paint::shallows, depth) : paint_attribute(Paint::deep_sea, depth - 1);
}

bool has_foam(const Terrain::Sample& ground, glm::vec2 p) {
    if (ground.height < -2) return false;
    const float gust = noise(p / 7.0F, 60);
    return ground.height > -0.12F - 0.08F * gust || std::abs(ground.height + 1.1F) < 0.22F * gust;
}

}  // namespace voxstage::builtin
