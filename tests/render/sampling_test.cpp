#include <functional>
#include <set>

#include "svo/build/builder.hpp"
#include "svo/render/light/bsdf.hpp"
#include "svo/scene/environment.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {
namespace {

constexpr int kDraws = 20'000;

/// One sample each of many pixels, so that the draws are independent, as the test assumes.
glm::vec2 random_pair(int draw, Use use = Use::bounce) {
    return Sampler{mix_bits(draw), 5}.pair(use);
}

/// Pearson's statistic, in standard deviations above its mean. Thin bins are pooled.
double chi_square_excess(const std::vector<double>& expected, const std::vector<int>& seen) {
    double statistic = 0;
    double pooled_expected = 0;
    double pooled_seen = 0;
    int freedom = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        if (expected[i] < 5) {
            pooled_expected += expected[i], pooled_seen += seen[i];
        } else {
            statistic += std::pow(seen[i] - expected[i], 2) / expected[i], ++freedom;
        }
    }
    statistic += std::pow(pooled_seen - pooled_expected, 2) / std::max(pooled_expected, 1.0);
    return (statistic - freedom) / std::sqrt(2.0 * freedom);
}

/// Bins the draws over the sphere, and integrates `pdf` over each bin.
double direction_excess(const std::function<glm::vec3(glm::vec2)>& draw,
                        const std::function<float(glm::vec3)>& pdf) {
    constexpr int kRows = 16;
    constexpr int kColumns = 16;
    constexpr int kSteps = 12;
    const auto bin = [](glm::vec3 d) {
        const int row =
            std::min(static_cast<int>(std::acos(std::clamp(d.z, -1.0F, 1.0F)) / kPi * kRows), kRows - 1);
        return row * kColumns +
               static_cast<int>((std::atan2(d.y, d.x) / (2 * kPi) + 1) * kColumns) % kColumns;
    };
    std::vector<double> expected(std::size_t{kRows} * kColumns);
    const float down = kPi / (kRows * kSteps);
    const float across = 2 * kPi / (kColumns * kSteps);
    for (int y = 0; y < kRows * kSteps; ++y) {
        for (int x = 0; x < kColumns * kSteps; ++x) {
            const float theta = (static_cast<float>(y) + 0.5F) * down;
            const float phi = (static_cast<float>(x) + 0.5F) * across;
            const glm::vec3 d(std::sin(theta) * std::cos(phi), std::sin(theta) * std::sin(phi),
                              std::cos(theta));
            expected[bin(d)] += kDraws * pdf(d) * std::sin(theta) * down * across;
        }
    }
    std::vector<int> seen(expected.size());
    for (int i = 0; i < kDraws; ++i) ++seen[bin(draw(random_pair(i)))];
    return chi_square_excess(expected, seen);
}

constexpr double kMostExcess = 4;

TEST_CASE("the samples of a pixel are stratified in every shape of cell") {
    const Sampler first{GENERATE(0U, 1U, 0xDEAD'BEEFU), 0, GENERATE(0U, 3U)};
    for (int columns = 1; columns <= 256; columns *= 2) {
        std::set<std::pair<int, int>> cells;
        for (Sampler sampler = first; sampler.sample < 256; ++sampler.sample) {
            const glm::ivec2 cell = sampler.pair(Use::light) * glm::vec2(columns, 256 / columns);
            cells.emplace(cell.x, cell.y);
        }
        CHECK(cells.size() == 256);
    }
}

TEST_CASE("the numbers for different uses are independent") {
    std::vector<int> seen(256);
    for (int i = 0; i < kDraws; ++i) {
        const Sampler sampler{mix_bits(i / 4), static_cast<std::uint32_t>(i % 4)};
        const glm::ivec4 cell = glm::vec4(sampler.pair(Use::bounce), sampler.pair(Use::light)) * 4.0F;
        ++seen[cell.x + 4 * cell.y + 16 * cell.z + 64 * cell.w];
    }
    CHECK(chi_square_excess(std::vector(256, kDraws / 256.0), seen) < kMostExcess);
}

TEST_CASE("matte bounces follow the cosine, and the test tells that from uniform") {
    CHECK(direction_excess(cosine_direction, [](glm::vec3 d) { return std::max(d.z, 0.0F) / kPi; }) <
          kMostExcess);
    CHECK(direction_excess(cosine_direction, [](glm::vec3 d) { return d.z > 0 ? 0.5F / kPi : 0; }) >
          kMostExcess);
}

TEST_CASE("rough reflections follow their density") {
    const Microfacets facets = Microfacets::of(GENERATE(0.45F, 1.0F));
    const float cosine = GENERATE(0.95F, 0.2F);
    const glm::vec3 view(std::sqrt(1 - cosine * cosine), 0, cosine);
    CHECK(direction_excess([&](glm::vec2 random) { return facets.reflect(view, random); },
                           [&](glm::vec3 d) { return d.z > 0 ? facets.pdf(view, d) : 0; }) < kMostExcess);
}

TEST_CASE("the sun and the environment are drawn by their densities") {
    Sky sky = daylight({.sun_size_degrees = 80});
    const auto environment = patchy_environment();
    if (GENERATE(false, true)) {
        sky.environment = {environment->radiance().data(), environment->sums().data(), environment->size(),
                           0.125F};
    }
    CHECK(direction_excess([&](glm::vec2 random) { return sky.sample_source(random).direction; },
                           [&](glm::vec3 d) { return sky.source(d).pdf; }) < kMostExcess);
}

TEST_CASE("lamps are drawn by their density") {
    const auto scene = Blocks()
                           .add({0, 0, 0}, {3, 2, 2}, {255, 255, 255}, {.emission = 1})
                           .add({9, 1, 4}, {10, 4, 6}, {255, 0, 0}, {.emission = 9})
                           .add({4, 12, 0}, {8, 13, 1}, {255, 255, 255}, {.emission = 3})
                           .build();
    const std::vector<LampNode> tree = *LampFinder().find(*scene);
    const glm::vec3 point(5.3F, 5.6F, 3.2F);
    const LampSampler lamps(tree.data(), point, {0, 0, -1});

    // A bin for each face of each lamp, and one for the draws that find none.
    std::vector<std::pair<glm::ivec3, glm::ivec3>> faces;
    std::vector<double> expected;
    double missed = kDraws;
    scene->tree.for_each_voxel([&](glm::ivec3 cell, std::uint32_t) {
        for (int axis = 0; axis < 3; ++axis) {
            const glm::vec3 to_centre = glm::vec3(cell) + 0.5F - point;
            glm::ivec3 face(0);
            face[axis] = to_centre[axis] > 0 ? -1 : 1;
            const glm::vec3 to_face = to_centre + glm::vec3(face) * 0.5F;
            const float distance = glm::length(to_face);
            const float steradians = std::abs(to_face[axis]) / (distance * distance * distance);
            faces.emplace_back(cell, face);
            missed -= expected.emplace_back(kDraws * steradians *
                                            lamps.pdf(cell, face, to_face / distance, distance));
        }
    });
    expected.push_back(missed);
    std::vector<int> seen(expected.size());
    for (int i = 0; i < kDraws; ++i) {
        const auto [light, cell] = lamps.sample(random_pair(i, Use::lamp).x, random_pair(i), 0.01F);
        const glm::ivec3 face = glm::ivec3(glm::floor(point + light.direction * light.distance)) - cell;
        ++seen[std::find(faces.begin(), faces.end(), std::pair(cell, face)) - faces.begin()];
    }
    CHECK(chi_square_excess(expected, seen) < kMostExcess);
    CHECK(missed < kDraws / 2.0);
}

TEST_CASE("only the skin of a solid lamp counts against the limit on lamps") {
    const MaterialKind kind = GENERATE(MaterialKind::diffuse, MaterialKind::glass);
    Progress progress;
    const auto fill = [](std::size_t, Region& region) { region.set_box(glm::ivec3(0), glm::ivec3(129), {}); };
    SceneData block = build_scene(regions_in_box(glm::ivec3(129)), fill, progress);
    block.materials = {{.kind = kind, .emission = 1}};
    CHECK(LampFinder().find(block)->size() == 2 * (129 * 129 * 129 - 127 * 127 * 127) - 1);
}

TEST_CASE("a lamp shines into glass deep inside it") {
    const Material lamp{.emission = 1};
    const auto scene = Blocks()
                           .add({0, 0, 0}, {24, 24, 24}, glm::ivec3(255), lamp)
                           .add({8, 8, 8}, {12, 12, 12}, glm::ivec3(255), {.kind = MaterialKind::glass})
                           .build();
    CHECK(LampFinder().find(*scene)->size() == 2 * (24 * 24 * 24 - 22 * 22 * 22 + 6 * 4 * 4) - 1);
}

TEST_CASE("the lamp next door is drawn more often than a thousand far away") {
    Blocks town;
    for (int i = 0; i < 1000; ++i) {
        const glm::ivec3 cell(i % 40 * 20, i / 40 * 20, 0);
        town.add(cell, cell + 1, {255, 255, 255}, {.emission = 1});
    }
    const std::vector<LampNode> tree = *LampFinder().find(*town.build());
    const LampSampler lamps(tree.data(), {301, 201, 3}, {0, 0, -1});
    int next_door = 0;
    for (int i = 0; i < 1000; ++i) {
        next_door += lamps.sample(random_pair(i).x, {0.5F, 0.5F}, 0).cell == glm::ivec3(300, 200, 0) ? 1 : 0;
    }
    CHECK(next_door > 100);
}

}  // namespace
}  // namespace voxstage::test
