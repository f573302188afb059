#include "svo/build/builtin/island_props.hpp"
#include "svo/build/builtin/noise.hpp"

namespace voxstage::builtin {
namespace {

using glm::vec2;
using glm::vec3;

constexpr vec3 kUp{0, 0, 1};
constexpr float kTurn = 6.2832F;

vec3 heading(float angle) {
    return {std::cos(angle), std::sin(angle), 0};
}

void clump(Props& props, vec3 centre, float radius, Paint paint, float shade) {
    props.figures.push_back({.form = Form::ball,
                             .centre = centre,
                             .half = radius * vec3(1, 1, 0.8F),
                             .paint = paint,
                             .pattern = Pattern::foliage,
                             .shade = shade,
                             .roughness = 1.1F});
}

void broadleaf(Props& props, vec3 foot, Paint paint, Dice& dice) {
    const float size = dice.roll(3.8F, 6);
    const float shade = dice.roll(0.2F, 0.8F);
    const vec3 fork = foot + kUp * size * 1.3F;
    props.rod(foot - kUp, fork, 0.2F * size, Paint::bark);
    const float first = dice.roll(0, kTurn);
    for (int bough = 0; bough < 3; ++bough) {
        const vec3 end = fork + size * (0.7F * heading(first + kTurn * static_cast<float>(bough) / 3) +
                                        kUp * dice.roll(0.3F, 0.8F));
        props.rod(fork, end, 0.1F * size, Paint::bark);
        clump(props, end, size * dice.roll(0.7F, 0.9F), paint, shade - 0.08F);
    }
    clump(props, fork + kUp * size * 1.25F, size * 0.9F, paint, shade + 0.08F);
}

void pine(Props& props, vec3 foot, Dice& dice) {
    constexpr int kWhorls = 4;
    const float height = dice.roll(15, 27);
    const float shade = dice.roll(0.25F, 0.75F);
    props.rod(foot - kUp, foot + kUp * height * 0.3F, 0.8F, Paint::bark);
    for (int whorl = 0; whorl < kWhorls; ++whorl) {
        const float share = static_cast<float>(whorl) / kWhorls;
        Figure& cone =
            props.cone(foot + kUp * height * (0.16F + 0.72F * share), height * blend(0.24F, 0.06F, share),
                       0.4F, height * 0.32F, Paint::pine, Pattern::foliage);
        cone.shade = shade;
        cone.roughness = 0.5F;
    }
}

void palm(Props& props, vec3 foot, Dice& dice) {
    constexpr int kJoints = 4;
    constexpr int kFronds = 7;
    const float height = dice.roll(13, 20);
    const vec3 lean = heading(dice.roll(0, kTurn)) * height * 0.35F;
    const auto trunk = [&](int joint) {
        const float t = static_cast<float>(joint) / kJoints;
        return foot + lean * t * t + kUp * (height * t - 1);
    };
    for (int joint = 0; joint < kJoints; ++joint)
        props.rod(trunk(joint), trunk(joint + 1), 0.8F, Paint::bark).shade = 0.9F;
    for (int frond = 0; frond < kFronds; ++frond) {
        const vec3 out = heading(kTurn * (static_cast<float>(frond) + dice.roll(0, 0.5F)) / kFronds) * 8.0F;
        const float lift = dice.roll(5, 9);
        const auto rib = [&](int joint) {
            const float t = static_cast<float>(joint) / kJoints;
            return trunk(kJoints) + out * t + kUp * (lift * t - 9 * t * t);
        };
        const float shade = dice.roll();
        for (int joint = 0; joint < kJoints; ++joint) {
            props.rod(rib(joint), rib(joint + 1), joint + 1 < kJoints ? 0.85F : 0.6F, Paint::palm).shade =
                shade;
        }
    }
}

void boulder(Props& props, vec3 foot, Dice& dice) {
    const vec3 size{dice.roll(4, 10), dice.roll(4, 10), dice.roll(4, 7)};
    props.stand(Form::ball, foot - kUp * size.z * 0.3F, size, Paint::rock, Pattern::foliage).roughness = 0.7F;
}

/// Palms by the beach, broad leaves in the lowland and pines above it, in woods with meadows between them.
void plant(Props& props, vec2 p, const Terrain::Sample& ground, Dice& dice) {
    const vec3 foot(p, ground.height);
    const float woods = ramp(
        -0.15F, 0.3F, fractal(p / 90.0F, 2, 70) - 0.3F * ground.dryness + 0.3F * ramp(35, 70, ground.height));
    const float luck = dice.roll();
    if (ground.height < 0.8F) {
        if (luck < 0.06F && glm::distance(p, kVillage) > 170) boulder(props, foot, dice);
    } else if (ground.height < 4) {
        if (luck < 0.2F && ground.slope < 0.4F) palm(props, foot, dice);
    } else if (ground.height > dice.roll(85, 125)) {
        return;
    } else if (luck > blend(0.12F, 0.9F, woods)) {
        if (luck > 0.9F) clump(props, foot + kUp, dice.roll(2, 3.2F), Paint::leaves, 0.35F);
    } else if (ground.height > dice.roll(35, 75)) {
        pine(props, foot, dice);
    } else {
        Paint paint = noise(p / 60.0F, 72) > dice.roll(0.2F, 1.1F) ? Paint::autumn : Paint::leaves;
        if (glm::distance(p, kVillage) < 170 && dice.roll() < 0.35F) paint = Paint::blossom;
        broadleaf(props, foot, paint, dice);
    }
}

}  // namespace

void add_plants(const Terrain& terrain, Props& props) {
    constexpr int kSpacing = 11;
    for (int y = 0; y < kIslandSide; y += kSpacing) {
        for (int x = 0; x < kIslandSide; x += kSpacing) {
            Dice dice(y * kIslandSide + x);
            const vec2 p = vec2(x, y) + vec2{dice.roll(0, kSpacing), dice.roll(0, kSpacing)};
            const Terrain::Sample ground = terrain.at(p);
            if (ground.height < -1.5F || ground.slope > 1.5F || ground.path_gap < 6) continue;
            if (!is_farmland(p) && props.is_free(p, 4)) plant(props, p, ground, dice);
        }
    }
}

}  // namespace voxstage::builtin
