#include <cmath>
#include <memory>
#include <vector>

#include <glm/vec4.hpp>

#include "cpu/cpu_backend.hpp"
#include "svo/render/film/accumulator.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/test.hpp"
#include "voxstage/settings.hpp"

namespace voxstage::test {
namespace {

/// An orthographic view of empty ground from `eye_z`, in which the sky is clear and the ground opaque.
std::vector<glm::vec4> bare_ground(Shading shading, double eye_z, double slope) {
    const std::unique_ptr<Backend> backend = make_cpu_backend();
    Accumulator renderer(*backend, Blocks().add({0, 0, 0}, {1, 1, 1}).build());
    const glm::dvec3 eye{1000, 0, eye_z};
    RenderSettings settings{
        .size = {8, 8},
        .camera = {.eye = eye, .target = eye + glm::dvec3(0, 1, slope), .ortho_height = 80},
        .shading = shading};
    settings.ground.enabled = true;
    settings.transparent_background = true;
    return render(renderer, settings, 4);
}

TEST_CASE("an orthographic camera that dips into the ground sees it as it does from farther back") {
    const Shading shading = GENERATE(Shading::lit, Shading::path);
    const std::vector<glm::vec4> dipping = bare_ground(shading, 0, -0.5);
    const std::vector<glm::vec4> clear = bare_ground(shading, 100, -0.5);
    for (std::size_t i = 0; i < clear.size(); ++i) {
        CAPTURE(shading, i);
        REQUIRE(dipping[i].a == 1);
        REQUIRE(std::abs(dipping[i].g - clear[i].g) < 1e-4F * clear[i].g);
    }
}

TEST_CASE("a level orthographic view has the ground below its horizon, and one from below has none") {
    const Shading shading = GENERATE(Shading::lit, Shading::path);
    const std::vector<glm::vec4> level = bare_ground(shading, 0, 0);
    for (std::size_t i = 0; i < level.size(); ++i) REQUIRE(level[i].a == (i < level.size() / 2 ? 0 : 1));
    CHECK(mean_of(bare_ground(shading, 0, 0.5)).a == 0);
}

}  // namespace
}  // namespace voxstage::test
