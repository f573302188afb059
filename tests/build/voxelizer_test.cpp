#include "svo/build/voxelizer.hpp"

#include <random>

#include <glm/common.hpp>

#include "tests/support/test.hpp"
#include "tests/support/voxel_oracle.hpp"

using namespace voxstage;
using namespace voxstage::test;

namespace {

SceneData voxelized(Mesh mesh, const LoadOptions& options) {
    Progress progress;
    return voxelize(std::move(mesh), options, progress);
}

void add_triangle(Mesh& mesh, glm::dvec3 a, glm::dvec3 b, glm::dvec3 c) {
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    mesh.positions.insert(mesh.positions.end(), {a, b, c});
    mesh.triangles.push_back({.vertices = {first, first + 1, first + 2}});
}

/// Its faces look outwards.
void add_box(Mesh& mesh, glm::dvec3 low, glm::dvec3 high) {
    for (int axis = 0; axis < 3; ++axis) {
        glm::dvec3 u(0);
        glm::dvec3 v(0);
        u[(axis + 1) % 3] = (high - low)[(axis + 1) % 3];
        v[(axis + 2) % 3] = (high - low)[(axis + 2) % 3];
        add_triangle(mesh, low, low + v, low + u + v);
        add_triangle(mesh, low, low + u + v, low + u);
        add_triangle(mesh, high, high - u, high - u - v);
        add_triangle(mesh, high, high - u - v, high - v);
    }
}

/// A closed ball with a bumpy surface. `snapped` puts its vertices on the corners of cells.
Mesh lumpy_ball(unsigned seed, double radius, bool snapped) {
    constexpr std::uint32_t kRings = 9;
    constexpr std::uint32_t kSpokes = 12;
    std::mt19937 random(seed);
    Mesh mesh;
    for (std::uint32_t ring = 0; ring <= kRings; ++ring) {
        for (std::uint32_t spoke = 0; spoke < kSpokes; ++spoke) {
            const double down = M_PI * ring / kRings;
            const double round = 2 * M_PI * spoke / kSpokes;
            glm::dvec3 p(std::sin(down) * std::cos(round), std::sin(down) * std::sin(round), std::cos(down));
            p *= radius * std::uniform_real_distribution(0.8, 1.0)(random);
            if (ring % kRings == 0) p = {0, 0, ring == 0 ? radius : -radius};
            mesh.positions.push_back(snapped ? glm::round(p) : p);
            if (ring == kRings) continue;
            const std::uint32_t here = ring * kSpokes + spoke;
            const std::uint32_t next = ring * kSpokes + (spoke + 1) % kSpokes;
            mesh.triangles.push_back({.vertices = {here, here + kSpokes, next}});
            mesh.triangles.push_back({.vertices = {next, here + kSpokes, next + kSpokes}});
        }
    }
    return mesh;
}

}  // namespace

TEST_CASE("the voxelizer finds the cells that clipping each triangle to each cell finds") {
    const unsigned seed = GENERATE(range(0U, 24U));
    const int resolution = std::array{1, 3, 20, 70}[seed % 4];
    CAPTURE(seed, resolution);
    std::mt19937 random(seed);
    const auto point = [&](double reach) {
        std::uniform_real_distribution coordinate(-reach, reach);
        return glm::dvec3{coordinate(random), coordinate(random), coordinate(random)};
    };
    Mesh mesh;
    for (const glm::dvec2 reach :
         {glm::dvec2(1, 1), {1, 1}, {0.1, 0.1}, {0.005, 0.005}, {1, 0.001}, {1, 1e-12}, {1, 0}, {0, 0}}) {
        const glm::dvec3 a = point(1);
        const glm::dvec3 b = a + point(reach.x);
        add_triangle(mesh, a, b, (a + b) / 2.0 + point(reach.y));
    }
    const SceneData scene =
        voxelized(mesh, {.resolution = resolution, .up = seed % 3 == 0 ? UpAxis::y : UpAxis::z});
    const glm::ivec3 size = scene.tree.size();
    CHECK(std::max({size.x, size.y, size.z}) == resolution);
    CHECK(cells_unlike_clipping(scene, mesh) == 0);
}

TEST_CASE("a closed mesh has no hole, and --solid fills just what it encloses") {
    const unsigned seed = GENERATE(range(0U, 8U));
    CAPTURE(seed);
    Mesh mesh = lumpy_ball(seed, seed < 6 ? 14 : 45, seed % 2 == 0);
    const SceneData shell = voxelized(mesh, {.voxel_size = 1});
    const std::uint64_t enclosed = enclosed_cells(shell);
    CHECK(enclosed > 2000);
    CHECK(cells_unlike_clipping(shell, mesh) == 0);

    const SceneData solid = voxelized(mesh, {.voxel_size = 1, .solid = true});
    CHECK(solid.tree.voxel_count() == shell.tree.voxel_count() + enclosed);
    CHECK(enclosed_cells(solid) == 0);

    for (auto [corners, surface] : std::vector(mesh.triangles))
        mesh.triangles.push_back({{corners[1], corners[0], corners[2]}});
    CHECK(voxelized(mesh, {.voxel_size = 1, .solid = true}).tree.voxel_count() == solid.tree.voxel_count());
}

TEST_CASE("faces that lie on the grid's planes close all six sides") {
    Mesh cube;
    const double side = GENERATE(1.0, 0.3, 10.0, 7e6);
    add_box(cube, glm::dvec3(-side / 3), glm::dvec3(2 * side / 3));
    CHECK(voxelized(cube, {.resolution = 10}).tree.voxel_count() == 488);
    CHECK(voxelized(cube, {.resolution = 10, .solid = true}).tree.voxel_count() == 1000);
    CHECK(voxelized(cube, {.voxel_size = side / 10}).tree.voxel_count() == 488);
}

TEST_CASE("a flat quad is an unbroken sheet, and a single point is a cell") {
    Mesh quad;
    add_triangle(quad, {0, 0, 5}, {2, 0, 5}, {2, 1, 5});
    add_triangle(quad, {0, 0, 5}, {2, 1, 5}, {0, 1, 5});
    const SceneData sheet = voxelized(quad, {.resolution = 100, .solid = GENERATE(false, true)});
    CHECK(sheet.tree.size() == glm::ivec3(100, 50, 1));
    CHECK(sheet.tree.voxel_count() == 5000);

    Mesh point;
    add_triangle(point, glm::dvec3(3), glm::dvec3(3), glm::dvec3(3));
    CHECK(voxelized(point, {}).tree.voxel_count() == 1);
}

TEST_CASE(
    "the option --solid copes with a missing side, flipped and two-sided faces, overlaps and cavities") {
    const LoadOptions options{.voxel_size = 1, .solid = true};
    Mesh mesh;
    add_box(mesh, glm::dvec3(0), glm::dvec3(200));
    std::uint64_t expected = 200 * 200 * 200;
    const auto flip = [&](std::size_t first, std::size_t step) {
        for (std::size_t i = first; i < mesh.triangles.size(); i += step)
            std::swap(mesh.triangles[i].vertices[0], mesh.triangles[i].vertices[1]);
    };
    SECTION("a missing side") {
        mesh.triangles.resize(10);
    }
    SECTION("flipped faces") {
        flip(0, 3);
    }
    SECTION("a part within a part") {
        add_box(mesh, glm::dvec3(20.5), glm::dvec3(40.5));
    }
    SECTION("two sides to all faces, or to some") {
        const std::size_t step = GENERATE(1, 5);
        for (std::size_t i = 0; i < 12; i += step) mesh.triangles.push_back(mesh.triangles[i]);
        flip(12, 1);
    }
    SECTION("two boxes that touch, with one side or two") {
        mesh = {};
        for (int sides = GENERATE(1, 2); sides > 0; --sides) {
            flip(0, 1);
            add_box(mesh, glm::dvec3(0), {90.3, 200, 200});
            add_box(mesh, {90.3, 0, 0}, glm::dvec3(200));
        }
    }
    SECTION("a cavity behind walls thinner than a cell") {
        add_box(mesh, glm::dvec3(0.1), glm::dvec3(199.9));
        flip(12, 1);
        expected -= 198 * 198 * 198;
    }
    SECTION("a cavity") {
        add_box(mesh, glm::dvec3(20.5), glm::dvec3(40.5));
        flip(12, 1);
        expected -= 19 * 19 * 19;
    }
    CHECK(voxelized(mesh, options).tree.voxel_count() == expected);
}

TEST_CASE("vertex colours are interpolated, and the points of a cell are averaged") {
    Mesh mesh;
    add_triangle(mesh, {0, 0, 0}, {10, 0, 0}, {0, 10, 0});
    mesh.colours = {{200, 0, 0, 255}, {0, 200, 0, 255}, {0, 0, 200, 255}};
    mesh.surfaces[0].colour = glm::vec4(255);
    const SceneData scene = voxelized(mesh, {.resolution = 10});
    CHECK(scene.attributes.view()[find_voxel(scene.tree.view(), {2, 4, 0})] == Attribute{60, 50, 90});

    mesh.triangles.clear();
    CHECK(voxelized(mesh, {.resolution = 1}).attributes.view()[0] == Attribute{67, 67, 67});
}

TEST_CASE("what would not fit is refused with a resolution that does") {
    Mesh cube;
    add_box(cube, glm::dvec3(0), glm::dvec3(1));
    CHECK_THROWS_WITH(voxelized(cube, {.resolution = 65537}), MENTIONS("per axis") && MENTIONS("would fit"));
    CHECK_THROWS_WITH(voxelized(cube, {.voxel_size = 1e-300}), MENTIONS("65536 cells per axis"));
    CHECK_THROWS_AS(voxelized(cube, {.resolution = 0}), UsageError);
    CHECK_THROWS_AS(voxelized(cube, {.voxel_size = -1}), UsageError);

    // A slanted sheet, which shares little.
    Mesh sheet;
    sheet.positions = {{0, 0, 0}, {1, 0.137, 0.618}, {0.271, 1, 0.414}};
    sheet.triangles = {{{0, 1, 2}}};
    constexpr std::uint64_t kBudget = 50'000;
    std::string message;
    try {
        voxelized(sheet, {.gpu_memory = kBudget});
    } catch (const Error& error) {
        message = error.what();
    }
    REQUIRE_THAT(message, MENTIONS("of GPU memory, but only 50.0 kB is free"));
    const int advice = std::stoi(message.substr(message.find("--resolution ") + 13));
    const SceneData scene = voxelized(sheet, {.resolution = advice, .gpu_memory = kBudget});
    CHECK(scene.tree.bytes() < kBudget);
    CHECK(scene.tree.bytes() > kBudget / 2);
}

TEST_CASE("walls that fit only because they share are not refused", "[many-samples]") {
    Mesh wall;
    add_box(wall, glm::dvec3(0), {1, 0.25, 0});
    const SceneData scene = voxelized(wall, {.resolution = 4096, .gpu_memory = 100'000});
    CHECK(scene.tree.voxel_count() == 4096 * 1024);
    CHECK(scene.bytes() < 100'000);
}

TEST_CASE("the inside of a solid is full, also where it is never drawn") {
    Mesh cube;
    add_box(cube, glm::dvec3(0), {1, 0.8, 0.7});
    const SceneData scene = voxelized(cube, {.resolution = 300, .solid = true});
    CHECK(scene.tree.voxel_count() == 300 * 240 * 210);
    CHECK(scene.bytes() < 20'000);
}
