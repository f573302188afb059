#include <cmath>
#include <numbers>

#include "cpu/cpu_backend.hpp"
#include "svo/scene/environment.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {
namespace {

constexpr glm::ivec3 kWhite(255);
constexpr glm::ivec3 kGrey(188);
constexpr double kGreyAlbedo = 0.502886;

/// A close look at one point of a floor whose top is at z = 1, with all lights but the lamps off.
RenderSettings spot_meter(glm::dvec2 point) {
    return {.size = {16, 16},
            .camera = {.eye = {point.x + 1, point.y, 2}, .target = {point, 1}, .fov_degrees = 1},
            .shading = Shading::path,
            .lighting = {.sun_direction = {0, 0, 1}, .sun_strength = 0, .sky_strength = 0},
            .bounces = 1};
}

std::vector<glm::vec4> picture(const Blocks& blocks, const RenderSettings& settings, int samples) {
    const auto backend = make_cpu_backend();
    Accumulator renderer(*backend, blocks.build());
    return render(renderer, settings, samples);
}

Approx within_a_percent(double expected) {
    return Approx(expected).epsilon(0.01);
}

TEST_CASE("white things vanish in a white furnace") {
    using enum MaterialKind;
    const int index = GENERATE(range(0, 6));
    const Material material =
        std::array<Material, 6>{{{},
                                 {.kind = metal},
                                 {.kind = metal, .roughness = 1},
                                 {.kind = metal, .weight = 0.5F, .roughness = 0.3F},
                                 {.kind = glass, .density = 1},
                                 {.kind = glass, .weight = 0.7F, .roughness = 0.5F}}}[index];
    CAPTURE(index);
    const Blocks corner = Blocks()
                              .add({0, 0, 0}, {8, 8, 2}, kWhite, material)
                              .add({0, 6, 2}, {8, 8, 8}, kWhite, material)
                              .add({0, 0, 2}, {2, 8, 8}, kWhite, material)
                              .add({4, 2, 2}, {6, 4, 5});
    const RenderSettings settings{.size = {24, 24},
                                  .camera = {.eye = {12, -5, 11}, .target = {3, 5, 3}, .fov_degrees = 25},
                                  .shading = Shading::path,
                                  .lighting = {.environment = std::make_shared<Environment>(
                                                   glm::ivec2(8, 4), std::vector(32, glm::vec3(1)))},
                                  .bounces = kMaxBounces};
    CHECK(mean_of(picture(corner, settings, 64)).g == within_a_percent(1));
}

TEST_CASE("a floor under the sun has the radiance of Lambert's law, without acne") {
    RenderSettings settings = spot_meter({8, 8});
    settings.shading = GENERATE(Shading::lit, Shading::path);
    settings.lighting.sun_size_degrees = GENERATE(0.0F, 3.0F, 10.0F);
    settings.lighting.sun_strength = 2;
    settings.camera.fov_degrees = 40;
    for (const glm::vec4 pixel : picture(Blocks().add({0, 0, 0}, {16, 16, 1}, kGrey), settings, 16)) {
        REQUIRE(pixel.r == within_a_percent(2 * kSunlitWhite * kGreyAlbedo));
    }
}

TEST_CASE("a floor under a square lamp has the radiance of its form factor") {
    const int side = GENERATE(1, 5);
    RenderSettings settings = spot_meter(glm::dvec2(4 + side / 2.0));
    settings.light_sampling = GENERATE(true, false);
    CAPTURE(side, settings.light_sampling);
    constexpr int kHeight = 2;
    const Blocks room =
        Blocks()
            .add({0, 0, 0}, {16, 16, 1}, kGrey)
            .add({4, 4, 1 + kHeight}, {4 + side, 4 + side, 2 + kHeight}, kWhite, {.emission = 7});
    const double slope = side / 2.0 / kHeight;
    const double sine = slope / std::hypot(1, slope);
    const double form_factor = 4 / std::numbers::pi * sine * std::atan(sine);
    CHECK(mean_of(picture(room, settings, 512)).g == within_a_percent(7 * kGreyAlbedo * form_factor));
}

TEST_CASE("sunlight passes through panes, less what they reflect and absorb") {
    const Material pane{.kind = MaterialKind::glass, .ior = 1.5F, .density = 0.25F};
    const Blocks hall = Blocks()
                            .add({0, 0, 0}, {16, 16, 1})
                            .add({0, 0, 4}, {16, 16, 7}, {255, 188, 255}, pane)
                            .add({0, 0, 9}, {16, 16, 10}, {255, 188, 255}, pane);
    RenderSettings settings = spot_meter({8, 8});
    settings.lighting.sun_strength = 1;
    const glm::vec4 floor = mean_of(picture(hall, settings, 16));
    CHECK(floor.r == within_a_percent(kSunlitWhite * 0.96 * 0.96));
    CHECK(floor.g == within_a_percent(kSunlitWhite * 0.96 * 0.96 * kGreyAlbedo));
}

TEST_CASE("water bends the view by Snell's law") {
    // At 45 degrees into 8 cells of index 4/3, the ray moves 5.0 cells sideways, and 2.8% is reflected.
    const Blocks pond =
        Blocks()
            .add({0, 0, 0}, {16, 4, 1}, {255, 0, 0}, {.emission = 1})
            .add({7, 0, 0}, {8, 4, 1}, {0, 255, 0}, {.emission = 1})
            .add({0, 0, 1}, {16, 4, 9}, kWhite, {.kind = MaterialKind::glass, .ior = 4.0F / 3});
    RenderSettings settings = spot_meter({});
    settings.camera = {.eye = {-7.5, 2, 19}, .target = {2.5, 2, 9}, .ortho_height = 0.5};
    const glm::vec4 seen = mean_of(picture(pond, settings, 64));
    CHECK(seen.g == within_a_percent(0.972));
    CHECK(seen.r < 0.01);
}

TEST_CASE("no light leaks into a closed room") {
    Blocks room;
    for (int axis = 0; axis < 3; ++axis) {
        glm::ivec3 step(0);
        step[axis] = 6;
        room.add(glm::ivec3(0), 7 - step).add(step, glm::ivec3(7));
    }
    room.add({7, 0, 0}, {8, 7, 7}, kWhite, {.emission = 100});
    room.add({2, 4, 1}, {5, 6, 3}, kWhite, {.kind = MaterialKind::glass});
    const RenderSettings settings{
        .size = {32, 32}, .camera = {.eye = {2, 2, 4}, .target = {6, 6, 1}}, .shading = Shading::path};
    CHECK(mean_of(picture(room, settings, 16)) == glm::vec4(0, 0, 0, 1));
}

TEST_CASE("sampling the lights changes the noise and not the picture", "[many-samples]") {
    const auto backend = make_cpu_backend();
    Accumulator renderer(*backend, material_scene());
    RenderSettings on = material_view(Shading::path);
    on.size = {24, 16};
    const std::string light = GENERATE("sun", "environment", "lamps", "cutaway and ground");
    CAPTURE(light);
    on.lighting.sun_size_degrees = 40;
    if (light == "environment")
        on.lighting = {.environment = patchy_environment(), .environment_degrees = 50};
    if (light == "lamps") on.lighting.sun_strength = on.lighting.sky_strength = 0;
    if (light == "cutaway and ground") on.ground.enabled = true, on.cutaway = {true, {0, 1, 1}, 24};
    RenderSettings off = on;
    off.light_sampling = false;
    off.seed = 100;
    CHECK_THAT(compare_pictures(renderer, on, renderer, off, 48), Catch::Matchers::Equals(""));
}

TEST_CASE("the comparison of pictures passes equal backends and notices 5% more sun", "[many-samples]") {
    const auto backend = make_cpu_backend();
    CHECK_THAT(compare_backends(*backend, *make_cpu_backend()), Catch::Matchers::Equals(""));
    Accumulator renderer(*backend, material_scene());
    RenderSettings brighter = material_view(Shading::path);
    brighter.lighting.sun_strength = 1.05F;
    CHECK_FALSE(compare_pictures(renderer, material_view(Shading::path), renderer, brighter, 16).empty());
}

}  // namespace
}  // namespace voxstage::test
