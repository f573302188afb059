#include <cmath>

#include "cpu/cpu_backend.hpp"
#include "svo/render/film/develop.hpp"
#include "svo/render/stages/heat.hpp"
#include "svo/scene/environment.hpp"
#include "svo/util/error.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/test.hpp"
#include "voxstage/settings.hpp"

namespace voxstage::test {
namespace {

struct Studio {
    explicit Studio(std::shared_ptr<const SceneData> scene = material_scene())
        : renderer(*backend, std::move(scene)) {}

    std::vector<Rgba8> pixels(const RenderSettings& settings, int samples = 1) {
        std::vector<Rgba8> result(render(renderer, settings, samples).size());
        renderer.read_pixels({}, result);
        return result;
    }

    std::unique_ptr<Backend> backend = make_cpu_backend();
    Accumulator renderer;
};

/// One pixel for each cell of [0, size), seen from above.
RenderSettings plan_view(glm::ivec2 size, Shading shading) {
    const glm::dvec2 centre = glm::dvec2(size) / 2.0;
    return {.size = size,
            .camera = {.eye = {centre, 100}, .target = {centre, 0}, .ortho_height = 1.0 * size.y},
            .shading = shading};
}

double mean_square_error(const std::vector<glm::vec4>& a, const std::vector<glm::vec4>& b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i)
        sum += std::pow(std::min(a[i].g, 1.0F) - std::min(b[i].g, 1.0F), 2);
    return sum / static_cast<double>(a.size());
}

TEST_CASE("flat shading gives back every sRGB code, and normals their axes") {
    Blocks ramp;
    for (int x = 0; x < 256; ++x) ramp.add({x, 0, 0}, {x + 1, 1, 1}, {x, 255 - x, 7});
    Studio studio(ramp.build());
    const std::vector<Rgba8> flat = studio.pixels(plan_view({256, 1}, Shading::flat));
    for (int x = 0; x < 256; ++x)
        REQUIRE(glm::ivec4(flat[x].r, flat[x].g, flat[x].b, flat[x].a) == glm::ivec4(x, 255 - x, 7, 255));
    CHECK(studio.pixels(plan_view({256, 1}, Shading::normal))[9] == Rgba8{128, 128, 255, 255});
}

TEST_CASE("a window has the very pixels of the whole image") {
    Studio studio;
    RenderSettings settings = material_view(GENERATE(Shading::lit, Shading::path));
    const DevelopSettings develop{.denoise = GENERATE(false, true)};
    settings.size = {131, 97};
    settings.camera.aperture = 0.3;
    const std::vector<glm::vec4> whole = render(studio.renderer, settings, 2, develop);

    const Window tile{{43, 45}, {29, 11}};
    const int margin = develop.denoise ? kDenoiseMargin : 0;
    settings.window = Window{tile.origin - margin, tile.size + 2 * margin};
    const std::vector<glm::vec4> part = render(studio.renderer, settings, 2, develop);
    for (int y = 0; y < tile.size.y; ++y) {
        for (int x = 0; x < tile.size.x; ++x) {
            REQUIRE(part[(y + margin) * settings.window->size.x + x + margin] ==
                    whole[(y + tile.origin.y) * settings.size.x + x + tile.origin.x]);
        }
    }
}

TEST_CASE("depth is the distance to a box, whatever the lens, the detail and the eye's distance") {
    const glm::dvec3 size(40, 30, 20);
    Studio studio(Blocks().add({0, 0, 0}, size, {255, 0, 188}).build());
    const double away = GENERATE(60.0, 1e6);
    const glm::dvec3 forward = glm::normalize(glm::dvec3(-3, 4, -2));
    const glm::dvec3 eye = size / 2.0 - forward * away;
    const double slope = 30 / away;
    const RenderSettings settings{.size = {40, 30},
                                  .camera = {.eye = eye,
                                             .target = size / 2.0,
                                             .fov_degrees = std::atan(slope) * 360 / std::numbers::pi,
                                             .aperture = 3},
                                  .level_of_detail = true};
    const DataImages images = studio.renderer.read_data(settings);

    const glm::dvec3 right(0.8, 0.6, 0);
    int hits = 0;
    for (int i = 0; i < 40 * 30; ++i) {
        CAPTURE(away, i);
        const glm::dvec2 offset = (glm::dvec2(i % 40, i / 40) - glm::dvec2(19.5, 14.5)) * (slope / 15);
        const glm::dvec3 d =
            glm::normalize(forward + right * offset.x + glm::cross(forward, right) * offset.y);
        const glm::dvec3 near = glm::min(-eye / d, (size - eye) / d);
        const glm::dvec3 far = glm::max(-eye / d, (size - eye) / d);
        const double t = std::max({near.x, near.y, near.z});
        if (t > std::min({far.x, far.y, far.z})) {
            REQUIRE(std::isinf(images.depth[i]));
            REQUIRE(images.cell[i] == glm::ivec3(-1));
            continue;
        }
        ++hits;
        REQUIRE(images.depth[i] == Approx(t).epsilon(2e-7));
        REQUIRE(images.cell[i] == glm::ivec3(eye + d * (t + 1e-6)));
        REQUIRE(images.normal[i] == glm::vec3(t == near.x, -(t == near.y), t == near.z));
        REQUIRE(images.albedo[i].b == Approx(0.502886));
    }
    CHECK(hits > 300);
}

TEST_CASE("a lit frame has a ray for each pixel and two for each hit") {
    Studio studio(Blocks().add({0, 0, 0}, {10, 7, 1}).build());
    FrameProfile profile;
    studio.renderer.add_samples(plan_view({16, 16}, Shading::lit), 1, &profile);
    std::array<std::uint64_t, 3> rays{};
    for (const StepRecord& step : profile.steps) {
        if (step.step == Step::trace) rays.at(static_cast<int>(step.stage.kind)) += step.rays_in;
    }
    CHECK(rays == std::array<std::uint64_t, 3>{256, 70, 70});
}

TEST_CASE("a cutaway shows the layer beneath it, and lets the sun in") {
    Studio studio(
        Blocks().add({0, 0, 0}, {8, 8, 3}, {188, 188, 188}).add({0, 0, 3}, {8, 8, 9}, {255, 0, 0}).build());
    RenderSettings settings = plan_view({8, 8}, GENERATE(Shading::lit, Shading::path));
    settings.lighting = {.sun_direction = {0, 0, 1}, .sky_strength = 0};
    settings.cutaway = {true, {0, 0, 2}, 6};
    for (const glm::vec4 pixel : render(studio.renderer, settings, 4)) {
        REQUIRE(pixel.g == Approx(0.502886 * kSunlitWhite).epsilon(0.01));
    }
    CHECK(studio.renderer.read_data(settings).cell[0] == glm::ivec3(0, 7, 2));
    CHECK(pixel_ray(settings, {0, 0}).t_min == Approx(97).margin(0.01));
}

TEST_CASE("the background can be transparent, and the ground takes shadows") {
    Studio studio(Blocks().add({0, 0, 0}, {2, 2, 4}).build());
    RenderSettings settings = plan_view({8, 2}, GENERATE(Shading::lit, Shading::path));
    settings.lighting = {.sun_direction = {-1, 0, 1}, .sun_size_degrees = 0, .sky_strength = 0};
    settings.bounces = 1;
    settings.transparent_background = true;
    std::vector<Rgba8> pixels = studio.pixels(settings, 4);
    CHECK(pixels[1].a == 255);
    CHECK(pixels[2] == Rgba8{0, 0, 0, 0});

    settings.ground.enabled = true;
    pixels = studio.pixels(settings, 4);
    CHECK(pixels[4] == Rgba8{0, 0, 0, 255});
    CHECK(pixels[7].r > 100);
}

TEST_CASE("a lens blurs an edge by its circle of confusion, except in focus") {
    Studio studio(Blocks().add({0, 0, 0}, {32, 32, 1}, {0, 0, 0}).add({16, 0, 0}, {32, 32, 1}).build());
    // A pixel covers half a cell of the floor.
    RenderSettings settings{
        .size = {32, 2},
        .camera = {.eye = {16, 16, 51}, .target = {16, 16, 1}, .fov_degrees = 1.1459, .aperture = 4},
        .shading = Shading::flat};
    const auto grey_pixels = [&] {
        const std::vector<glm::vec4> pixels = render(studio.renderer, settings, 256);
        return std::count_if(pixels.begin(), pixels.begin() + 32,
                             [](glm::vec4 p) { return p.r > 0.01 && p.r < 0.99; });
    };
    CHECK(grey_pixels() == 0);
    settings.camera.focus_distance = 25;
    CHECK(grey_pixels() == 8);
}

TEST_CASE("the level of detail averages what is smaller than a pixel, and not what is buried") {
    Blocks meadow;
    meadow.add({0, 0, 0}, {128, 128, 3}, {255, 0, 0});
    for (int x = 0; x < 128; ++x) meadow.add({x, 0, 3}, {x + 1, 128, 4}, {0, x % 2 * 255, 0});
    Studio studio(meadow.build());
    RenderSettings settings = plan_view({128, 128}, Shading::flat);
    settings.size = glm::ivec2(GENERATE(32, 8, 2));
    CHECK(mean_of(render(studio.renderer, settings, 1)).g != Approx(0.5).margin(0.4));
    settings.level_of_detail = true;
    for (const glm::vec4 pixel : render(studio.renderer, settings, 1)) {
        REQUIRE(pixel.r == 0);
        REQUIRE(pixel.g == Approx(0.5).margin(0.05));
    }
}

TEST_CASE("the denoiser brings a picture nearer to the truth", "[many-samples]") {
    Studio studio;
    RenderSettings settings = material_view(Shading::path);
    settings.size = {48, 48};
    settings.camera = {.eye = {18, 7.5, 8}, .target = {10, 19, 5}, .fov_degrees = 30};
    const std::vector<glm::vec4> truth = render(studio.renderer, settings, 128);
    settings.seed = 1;
    const double noisy = mean_square_error(render(studio.renderer, settings, 4), truth);
    CHECK(mean_square_error(render(studio.renderer, settings, 4, {.denoise = true}), truth) < noisy / 3);
}

TEST_CASE("a heat map runs from indigo for a cheap ray to yellow for a costly one") {
    const Shading shading = GENERATE(Shading::steps, Shading::warp, Shading::pass);
    const std::array<RayStats, 2> stats{
        {{.steps = 0, .pass = 0, .efficiency = 255}, {.steps = 128, .pass = 3, .efficiency = 0}}};
    std::array<Quad, 2> sums{};
    std::array<Rgba8, 2> pixels{};
    SampleJob sample{};
    sample.shading = shading;
    sample.film = sample.wave_film = {.sums = sums.data(), .size = {2, 1}};
    DevelopJob develop{};
    develop.film = sample.film;
    develop.samples = 1;
    develop.shading = shading;
    develop.pixels = pixels.data();
    const HeatScale scale = heat_scale(shading, {});
    for (std::uint32_t i = 0; i < 2; ++i) {
        RecordHeat{sample, {nullptr, 2}, stats.data()}(i);
        DevelopHeat{develop, scale.cold, scale.hot}(i);
    }
    CHECK(pixels[0] == Rgba8{18, 15, 69, 255});
    CHECK(pixels[1] == Rgba8{252, 250, 166, 255});
}

TEST_CASE("a scene is framed from its open side") {
    Blocks room;
    room.add({0, 0, 0}, {32, 1, 32}).add({31, 0, 0}, {32, 32, 32});
    for (int i = 0; i < 31 * 31; ++i) {
        const glm::ivec3 cell(i % 31, 1 + i / 31, 0);
        room.add(cell, cell + 1, glm::ivec3(i % 2 * 255));
    }
    const Camera camera = frame_scene(*room.build(), 1);
    CHECK((camera.eye.x < 0 || camera.eye.y > 32));
    CHECK(frame_scene(*material_scene(), 1) == frame_box({24, 20, 12}, 1));
}

TEST_CASE("settings out of range are refused") {
    Studio studio;
    const auto refuses = [&](const RenderSettings& settings) {
        CHECK_THROWS_AS(studio.renderer.add_samples(settings, 1), UsageError);
    };
    refuses({.size = {kMaxImageSide + 1, 1}});
    refuses({.size = {8, 8}, .window = Window{{4, 4}, {5, 4}}});
    refuses({.camera = {.fov_degrees = 180}});
    refuses({.lighting = {.sun_direction = {0, 0, 0}}});
    refuses({.lighting = {.sun_strength = NAN}});
    refuses({.cutaway = {true, {0, 0, 0}}});
    refuses({.bounces = -1});
}

TEST_CASE("an environment is read from a Radiance file, and lies the documented way round") {
    // Six columns of flat RGBE pixels, of which the exponent 129 makes 128 mean 1.
    std::string row;
    for (int x = 0; x < 6; ++x)
        row += x < 3 ? std::string("\x80\0\0\x81", 4) : std::string("\0\x80\0\x82", 4);
    const TempFolder folder;
    RenderSettings settings{.size = {1, 1}, .camera = {.eye = {0, 0, 99}, .target = {1, 0, 99}}};
    settings.lighting.environment = load_environment(
        folder.write("sky.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 6\n" + row + row));
    Studio studio;
    CHECK(render(studio.renderer, settings, 1)[0].g == Approx(2));
    settings.camera.target = {0, 1, 99};
    settings.lighting.environment_degrees = 90;
    CHECK(render(studio.renderer, settings, 1)[0].g == Approx(2));
    settings.lighting.environment_degrees = -90;
    CHECK(render(studio.renderer, settings, 1)[0].r == Approx(1));

    const std::string bad = GENERATE("", "P6\n1 1\n255\nabc", "v/1\x01\x02 damaged",
                                     "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 90000 +X 90000\n",
                                     "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 6\nonly a few bytes",
                                     "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 257\n\2\2\1\1\3abc");
    CHECK_THROWS_WITH(load_environment(folder.write("bad.exr", bad)),
                      Catch::Matchers::Matches(".*bad\\.exr: .+"));
}

}  // namespace
}  // namespace voxstage::test
