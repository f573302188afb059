// What artists add to a picture: bloom, fog, backgrounds, edges and clouds.

#include <cmath>

#include "cpu/cpu_backend.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {
namespace {

/// Straight down on the square [0, 32), two pixels to a cell, under an even white sky.
RenderSettings from_above(Shading shading) {
    return {.size = {64, 64},
            .camera = {.eye = {16, 16, 40}, .target = {16, 16, 0}, .ortho_height = 32},
            .shading = shading,
            .lighting = {.sun_strength = 0, .sky_colour = glm::vec3(1)}};
}

struct Plan {
    Plan(const Blocks& blocks, const RenderSettings& settings, int samples,
         const DevelopSettings& develop = {}) {
        const auto backend = make_cpu_backend();
        Accumulator renderer(*backend, blocks.build());
        pixels = render(renderer, settings, samples, develop);
    }

    glm::vec4 at(double x, double y) const { return pixels.at(int(2 * (32 - y)) * 64 + int(2 * x)); }

    std::vector<glm::vec4> pixels;
};

Blocks floor_of(int grey) {
    return Blocks().add({0, 0, 0}, {32, 32, 1}, glm::ivec3(grey));
}

TEST_CASE("bloom adds a share of the light above white around it") {
    RenderSettings view = from_above(Shading::lit);
    view.lighting.sky_strength = 0;
    const auto lamp = [](float emission) {
        return floor_of(0).add({15, 15, 0}, {17, 17, 1}, glm::ivec3(255), {.emission = emission});
    };
    const Plan bloomed(lamp(21), view, 1, {.bloom = 0.5F});
    CHECK(mean_of(bloomed.pixels).g == Approx(21.0 * 4 / 1024 + 0.5 * 20 * 4 / 1024).epsilon(0.03));
    CHECK(bloomed.at(18, 16).g > bloomed.at(21, 16).g);
    CHECK(bloomed.at(21, 16).g > 0.01F);
    CHECK(Plan(lamp(0.4F), view, 1, {.bloom = 0.5F}).at(18, 16).g == 0);
}

TEST_CASE("fog hides by Beer's law") {
    RenderSettings view = from_above(GENERATE(Shading::lit, Shading::path));
    view.camera.eye.z = 17;
    view.fog = {1, glm::vec3(1)};
    const Blocks pit = floor_of(0).add({0, 0, 0}, {1, 1, 20}, glm::ivec3(0));
    const float near = Plan(pit, view, 2).at(20, 20).g;
    view.fog.depth = 3;
    CHECK(near > 0.2F);
    CHECK(1 - Plan(pit, view, 2).at(20, 20).g == Approx(std::pow(1 - near, 3)).epsilon(0.01));
}

TEST_CASE("a ground that catches shadows is clear where none falls") {
    RenderSettings view = from_above(GENERATE(Shading::lit, Shading::path));
    view.lighting = {.sun_direction = {-1, 0, 1}, .sun_size_degrees = 0, .sky_strength = 0.1F};
    view.ground = {.enabled = true, .catches_shadows = true};
    view.transparent_background = true;
    const Plan picture(Blocks().add({0, 0, 0}, {4, 8, 10}), view, 64);
    CHECK(picture.at(2, 4).a == 1);
    CHECK(picture.at(10, 4).a > 0.6F);
    CHECK(picture.at(10, 4).g < 0.05F);
    CHECK(picture.at(25, 28).a < 0.05F);
}

TEST_CASE("the denoiser keeps a floor's light off the ground that catches shadows beside it") {
    RenderSettings view = from_above(Shading::path);
    view.camera = {.eye = {16, 16, 900}, .target = {16, 16, 0}, .ortho_height = 256};
    view.lighting = {.sun_direction = {0, 0, 1}, .sun_strength = 0};
    view.ground = {.enabled = true, .catches_shadows = true};
    view.transparent_background = true;
    const Blocks lawn = Blocks().add({0, 0, 0}, {64, 64, 1}, {0, 200, 0});
    CHECK(mean_of(Plan(lawn, view, 4, {.denoise = true}).pixels).a == Approx(1.0 / 16).margin(5e-5));
}

TEST_CASE("edges darken the rim of each face, the sun has its colour, and clay has none") {
    RenderSettings view = from_above(GENERATE(Shading::lit, Shading::path));
    view.camera.ortho_height = 2;  // The picture's middle is a corner of four cells.
    view.lighting = {.sun_direction = {0, 0, 1}, .sky_strength = 0, .sun_colour = {0, 1, 1}};
    view.edges = 0.8F;
    view.clay = true;
    const Plan picture(Blocks().add({0, 0, 0}, {32, 32, 1}, {255, 0, 0}), view, 4);
    CHECK(picture.at(8, 8).r == 0);
    CHECK(picture.at(8, 8).g > 0.3F);
    CHECK(picture.at(16, 8).g < 0.5F * picture.at(8, 8).g);
}

TEST_CASE("clear glass shows what lies under it, less what two faces reflect") {
    RenderSettings view = from_above(Shading::lit);
    view.lighting.sky_strength = 0;
    const Blocks table = floor_of(0)
                             .add({0, 0, 0}, {16, 32, 1}, glm::ivec3(255), {.emission = 1})
                             .add({0, 0, 4}, {32, 32, 6}, glm::ivec3(255), {.kind = MaterialKind::glass});
    CHECK(Plan(table, view, 4).at(8, 8).g < 0.1F);
    view.clear_glass = true;
    const Plan picture(table, view, 64);
    CHECK(picture.at(8, 8).g == Approx(0.94).margin(0.05));
    CHECK(picture.at(24, 8).g < 0.01F);
}

TEST_CASE("a white cloud vanishes under an even sky, and lets light through by Beer's law") {
    const Material cloud{.kind = MaterialKind::glass, .ior = 1, .scattering = 0.25F};
    RenderSettings view = from_above(Shading::path);
    view.bounces = kMaxBounces;
    CHECK(mean_of(Plan(Blocks().add({0, 0, 0}, {32, 32, 4}, glm::ivec3(255), cloud), view, 8).pixels).g ==
          Approx(1).epsilon(0.02));
    // A black one loses all that it scatters.
    CHECK(mean_of(Plan(Blocks().add({0, 0, 0}, {32, 32, 4}, glm::ivec3(0), cloud), view, 8).pixels).g ==
          Approx(std::exp(-1)).epsilon(0.03));
}

TEST_CASE("a block that glows is one lamp, and gives the light of its voxels") {
    const auto voxels = floor_of(200).add({8, 8, 4}, {24, 12, 8}, glm::ivec3(255), {.emission = 5}).build();
    auto blocks = std::make_shared<SceneData>(*voxels);
    blocks->blocks = std::make_shared<const BlockInfo>(BlockInfo{4, {}});
    const auto backend = make_cpu_backend();
    Accumulator by_voxel(*backend, voxels);
    Accumulator by_block(*backend, blocks);
    RenderSettings view = from_above(Shading::path);
    view.size = {32, 32};
    view.lighting.sky_strength = 0;
    CHECK_THAT(compare_pictures(by_voxel, view, by_block, view, 8), kNoFault);
    CHECK((render(by_voxel, view, 1) != render(by_block, view, 1)));
}

}  // namespace
}  // namespace voxstage::test
