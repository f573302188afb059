#include "tests/support/pictures.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "svo/scene/environment.hpp"

namespace voxstage::test {
namespace {

constexpr int kSeeds = 16;
constexpr int kBlock = 8;

/// The means of a picture's blocks, and last that of the whole, over the seeds.
struct Estimate {
    std::vector<glm::dvec4> mean;
    std::vector<glm::dvec4> variance;  // Of the mean.
};

Estimate estimate(Accumulator& renderer, RenderSettings settings, int samples,
                  const DevelopSettings& develop) {
    const glm::ivec2 size = settings.size;
    const glm::ivec2 blocks = (size + kBlock - 1) / kBlock;
    const std::vector zeros(blocks.x * blocks.y + 1, glm::dvec4(0));
    Estimate result{zeros, zeros};
    for (int run = 0; run < kSeeds; ++run, ++settings.seed) {
        const std::vector<glm::vec4> pixels = render(renderer, settings, samples, develop);
        std::vector<glm::dvec4> means = zeros;
        for (int i = 0; i < size.x * size.y; ++i) {
            means[i / size.x / kBlock * blocks.x + i % size.x / kBlock] +=
                glm::dvec4(pixels[i]) / double{kBlock * kBlock};
        }
        means.back() = mean_of(pixels);
        for (std::size_t b = 0; b < means.size(); ++b) {
            result.mean[b] += means[b] / double{kSeeds};
            result.variance[b] += means[b] * means[b] / double{kSeeds};
        }
    }
    for (std::size_t b = 0; b < zeros.size(); ++b) {
        result.variance[b] =
            glm::max(result.variance[b] - result.mean[b] * result.mean[b], 0.0) / double{kSeeds - 1};
    }
    return result;
}

}  // namespace

Blocks& Blocks::add(glm::ivec3 low, glm::ivec3 high, glm::ivec3 colour, Material material) {
    const auto index = std::find(materials_.begin(), materials_.end(), material) - materials_.begin();
    if (index == std::ssize(materials_)) materials_.push_back(material);
    const auto byte = [](auto value) { return static_cast<std::uint8_t>(value); };
    const Attribute attribute{byte(colour.r), byte(colour.g), byte(colour.b), byte(index)};
    for (int z = low.z; z < high.z; ++z) {
        for (int y = low.y; y < high.y; ++y) {
            for (int x = low.x; x < high.x; ++x) voxels_.push_back({{x, y, z}, attribute});
        }
    }
    return *this;
}

std::shared_ptr<const SceneData> Blocks::build() const {
    Progress progress;
    auto scene = std::make_shared<SceneData>(build_scene(voxels_, progress));
    if (!materials_.empty()) scene->materials = materials_;
    return scene;
}

std::shared_ptr<const SceneData> material_scene() {
    using enum MaterialKind;
    return Blocks()
        .add({0, 0, 0}, {24, 20, 3}, {190, 180, 160})
        .add({0, 19, 3}, {24, 20, 12}, {200, 90, 70})
        .add({0, 13, 11}, {14, 19, 12}, {220, 220, 220})
        .add({2, 1, 1}, {11, 8, 3}, {90, 190, 220}, {.kind = glass, .ior = 1.33F, .density = 0.2F})
        .add({14, 2, 3}, {18, 6, 7}, {240, 190, 90}, {.kind = metal, .roughness = 0.5F})
        .add({19, 10, 3}, {23, 14, 9}, {230, 230, 240}, {.kind = metal, .weight = 0.8F, .roughness = 0.05F})
        .add({2, 10, 3}, {9, 11, 9}, {200, 240, 200}, {.kind = glass, .weight = 0.9F, .density = 0.5F})
        .add({11, 9, 3}, {16, 11, 8}, {240, 200, 240}, {.kind = glass, .roughness = 0.4F, .density = 0.2F})
        .add({4, 15, 9}, {8, 17, 11}, {255, 210, 140}, {.emission = 6})
        .add({16, 18, 6}, {19, 19, 9}, {140, 180, 255}, {.emission = 3})
        .add({5, 4, 1}, {7, 6, 2}, {255, 255, 255}, {.emission = 3})
        .build();
}

RenderSettings material_view(Shading shading) {
    return {
        .size = {48, 32}, .camera = {.eye = {15.3, -11.1, 17.2}, .target = {12, 9, 4}}, .shading = shading};
}

std::shared_ptr<const Environment> patchy_environment() {
    const glm::ivec2 size(16, 8);
    std::vector<glm::vec3> radiance(static_cast<std::size_t>(size.x) * size.y);
    for (int i = 0; i < size.x * size.y; ++i) radiance[i] = glm::vec3(i % 3, i % 5, i % 7) * 0.1F;
    radiance[2 * size.x + 1] = radiance[2 * size.x + 2] = {9, 8, 6};
    return std::make_shared<Environment>(size, std::move(radiance));
}

std::vector<glm::vec4> render(Accumulator& renderer, const RenderSettings& settings, int samples,
                              const DevelopSettings& develop) {
    renderer.restart();
    renderer.add_samples(settings, samples);
    const glm::ivec2 size = settings.film_window().size;
    std::vector<glm::vec4> pixels(static_cast<std::size_t>(size.x) * size.y);
    renderer.read_linear(develop, pixels);
    return pixels;
}

glm::vec4 mean_of(const std::vector<glm::vec4>& pixels) {
    glm::dvec4 sum(0);
    for (const glm::vec4& pixel : pixels) sum += pixel;
    return sum / static_cast<double>(pixels.size());
}

std::string compare_pictures(Accumulator& first, RenderSettings first_settings, Accumulator& second,
                             RenderSettings second_settings, int samples, const DevelopSettings& develop) {
    // With 15 degrees of freedom, 6 deviations are passed once in 40,000 tests. The slack is for rounding.
    constexpr double kDeviations = 6;
    constexpr double kSlack = 0.002;
    const Estimate a = estimate(first, std::move(first_settings), samples, develop);
    const Estimate b = estimate(second, std::move(second_settings), samples, develop);
    for (std::size_t block = 0; block < a.mean.size(); ++block) {
        for (int c = 0; c < 4; ++c) {
            const double noise = std::sqrt(a.variance[block][c] + b.variance[block][c]);
            if (std::abs(a.mean[block][c] - b.mean[block][c]) <=
                kDeviations * noise + kSlack * a.mean[block][c])
                continue;
            return fmt::format("channel {} of block {} (the whole is {}): {} against {}, with a noise of {}",
                               c, block, a.mean.size() - 1, a.mean[block][c], b.mean[block][c], noise);
        }
    }
    return {};
}

std::string compare_backends(Backend& first, Backend& second) {
    const std::shared_ptr<const SceneData> scene = material_scene();
    Accumulator a(first, scene);
    Accumulator b(second, scene);
    for (const ShadingInfo& shading : kShadings) {
        if (is_heat_map(shading.shading)) continue;
        RenderSettings settings = material_view(shading.shading);
        if (const std::string fault = compare_pictures(a, settings, b, settings, 4); !fault.empty()) {
            return fmt::format("{}: {}", shading.name, fault);
        }
        settings.camera.aperture = 0.5;
        settings.lighting.environment = patchy_environment();
        settings.ground.enabled = settings.transparent_background = settings.level_of_detail = true;
        settings.cutaway = {true, {1, 0, 1}, 27};
        if (const std::string fault = compare_pictures(a, settings, b, settings, 4, {.denoise = true});
            !fault.empty()) {
            return fmt::format("{} with all options: {}", shading.name, fault);
        }
        settings = material_view(shading.shading);
        settings.ground = {.enabled = true, .catches_shadows = true};
        settings.background = {true, {1, 0, 0}, {0, 0, 1}};
        settings.fog.depth = settings.edges = 0.5F;
        settings.clear_glass = true;
        if (const std::string fault = compare_pictures(a, settings, b, settings, 4, {.bloom = 0.5F});
            !fault.empty())
            return fmt::format("{} with a look: {}", shading.name, fault);
    }
    return {};
}

}  // namespace voxstage::test
