#include "cpu/cpu_backend.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {
namespace {

/// A red post before a green wall, both lit by the sky, seen from `x` along the wall.
RenderSettings wall_view(double x, Temporal temporal) {
    return {.size = {96, 48},
            .camera = {.eye = {x, -12, 30}, .target = {x, 20, 30}, .fov_degrees = 30},
            .shading = Shading::path,
            .bounces = 1,
            .temporal = temporal};
}

Blocks green_wall() {
    return Blocks().add({0, 20, 0}, {80, 21, 60}, {0, 220, 0}).add({0, 0, 0}, {1, 1, 1}, {0, 220, 0});
}

Blocks with_post(Blocks blocks) {
    return blocks.add({39, 0, 0}, {41, 1, 60}, {220, 0, 0});
}

struct Flight {
    explicit Flight(std::shared_ptr<const SceneData> scene) : renderer(*backend, std::move(scene)) {}

    std::vector<glm::vec4> next(RenderSettings view, int samples = 1,
                                const DevelopSettings& develop = {.denoise = true}) {
        view.frame = frame++;
        return render(renderer, view, samples, develop);
    }

    std::unique_ptr<Backend> backend = make_cpu_backend();
    Accumulator renderer;
    std::uint32_t frame = 0;
};

/// In the range that a screen shows.
double squared_error(const std::vector<glm::vec4>& picture, const std::vector<glm::vec4>& truth) {
    double sum = 0;
    for (std::size_t i = 0; i < truth.size(); ++i) {
        const glm::vec4 error =
            glm::sqrt(glm::clamp(picture[i], 0.0F, 1.0F)) - glm::sqrt(glm::min(truth[i], 1.0F));
        sum += glm::dot(error, error);
    }
    return sum;
}

TEST_CASE("a wall that comes out from behind a post shows no ghost of it") {
    const Temporal temporal = GENERATE(Temporal::on, Temporal::quick);
    const double step = GENERATE(0.25, 1.0);
    Flight flight(with_post(green_wall()).build());
    Flight plain(with_post(green_wall()).build());
    for (int i = 0; i < 10; ++i) flight.next(wall_view(38, temporal));
    for (int i = 1; i <= 4; ++i) {
        const std::vector<glm::vec4> picture = flight.next(wall_view(38 + i * step, temporal));
        const std::vector<glm::vec4> truth = plain.next(wall_view(38 + i * step, Temporal::off), 16, {});
        float ghost = 0;
        int walls = 0;
        for (std::size_t p = 1; p + 1 < truth.size(); ++p) {
            if (truth[p - 1].r + truth[p].r + truth[p + 1].r > 0) continue;
            ghost = std::max(ghost, picture[p].r);
            ++walls;
        }
        CAPTURE(temporal, step, i);
        CHECK((walls > 3000 && mean_of(picture).r > 0.01F));
        CHECK(ghost < 0.002F);
    }
}

TEST_CASE("an edit or a moved sun leaves nothing of the picture before") {
    RenderSettings view = wall_view(40, GENERATE(Temporal::on, Temporal::quick));
    Flight flight(with_post(green_wall()).build());
    for (int i = 0; i < 5; ++i) flight.next(view);
    const bool edits = GENERATE(true, false);
    const auto after = (edits ? green_wall() : with_post(green_wall())).build();
    if (edits) {
        flight.renderer.set_scene(ResidentScene(*flight.backend, after));
    } else {
        view.lighting.sun_direction.x *= -1;
    }
    Flight fresh(after);
    fresh.frame = flight.frame;
    CHECK((flight.next(view) == fresh.next(view)));
}

TEST_CASE("reuse brings a flight closer to the truth than denoising alone", "[many-samples]") {
    Flight flight(material_scene());
    Flight plain(material_scene());
    RenderSettings view = material_view(Shading::path);
    view.size *= 2;
    view.temporal = Temporal::on;
    std::vector<glm::vec4> reused;
    for (int i = 0; i < 20; ++i) {
        view.camera.eye.x += 0.1;
        reused = flight.next(view);
    }
    view.temporal = Temporal::off;
    const std::vector<glm::vec4> truth = plain.next(view, 256, {});
    CHECK(2 * squared_error(reused, truth) < squared_error(plain.next(view), truth));
}

TEST_CASE("a camera that comes to rest converges to the picture without reuse", "[many-samples]") {
    Flight flight(material_scene());
    Flight plain(material_scene());
    RenderSettings view = material_view(Shading::path);
    view.temporal = Temporal::on;
    for (int i = 0; i < 8; ++i, view.camera.eye.x += 0.2) flight.next(view);
    const std::vector<glm::vec4> rested = flight.next(view, 1024);
    flight.frame = 0;
    const std::vector<glm::vec4> faded = flight.next(view, 4, {.reuse = 0});

    view.temporal = Temporal::off;
    CHECK(squared_error(faded, plain.next(view, 4, {})) < 1e-6);
    const std::vector<glm::vec4> expected = plain.next(view, 1024);
    CHECK(squared_error(rested, expected) < 2 * squared_error(plain.next(view, 1024), expected));
}

}  // namespace
}  // namespace voxstage::test
