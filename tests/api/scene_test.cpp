#include <climits>

#include "tests/api/judge.hpp"

namespace voxstage::test {
namespace {

const Attribute kRed{255, 0, 0, 0};
const Attribute kGlow{0, 0, 255, 1};

Scene two_cells() {
    const std::vector<Voxel> voxels{{{-5, 7, 100}, {}}, {{-3, 7, 101}, kGlow}, {{-5, 7, 100}, kRed}};
    return Scene::from_voxels(voxels, std::vector<Material>{{}, {.emission = 3}});
}

}  // namespace

TEST_CASE("a scene of cells moves to the origin, and comes back whole from a file") {
    const TempFolder folder;
    two_cells().save(folder / "a.svo");
    for (const Scene& scene : {two_cells(), Scene::load(folder / "a.svo")}) {
        CHECK(scene.voxel_count() == 2);
        CHECK(scene.size() == glm::ivec3(3, 1, 2));
        CHECK(scene.at({0, 0, 0}) == kRed);
        CHECK(scene.at({2, 0, 1}) == kGlow);
        for (const glm::ivec3 empty : {glm::ivec3(1, 0, 0), {-1, 0, 0}, {4, 0, 0}, {INT_MIN, INT_MAX, 0}})
            CHECK(!scene.at(empty));
        CHECK(scene.materials()[1].emission == 3);
        CHECK(scene.source_from_cells() * glm::dvec4(2, 0, 1, 1) == glm::dvec4(-3, 7, 101, 1));
    }
    CHECK(Scene::from_voxels({}).voxel_count() == 0);
    CHECK(!Scene::load("builtin:island", {.resolution = 32}).cameras().empty());
}

TEST_CASE("a scene of triangles has the cells that they touch, in their colours") {
    const TriangleMesh square{{{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {0, 1, 0}},
                              {{0, 1, 2}, {0, 2, 3}},
                              std::vector(4, Rgba8{255, 0, 0, 255})};
    const Scene scene = Scene::from_triangles(square, {.resolution = 8});
    CHECK(scene.size() == glm::ivec3(8, 4, 1));
    CHECK(scene.voxel_count() == 32);
    CHECK(scene.at({5, 2, 0}) == kRed);
    CHECK(Scene::from_triangles({square.positions}, {.voxel_size = 0.5}).voxel_count() == 4);
}

TEST_CASE("OpenVDB works from within the shared library") {
    if (VOXSTAGE_OPENVDB == 0) SKIP("built without OpenVDB");
    CHECK(Scene::load(source_path("tests/io/data/grids.vdb")).voxel_count() > 0);
}

TEST_CASE("bad scenes are refused with the cause") {
    const std::vector<Voxel> glowing{{{1, 2, 3}, kGlow}};
    const std::vector<Voxel> apart{{{INT_MIN, 0, 0}}, {{INT_MAX, 0, 0}}};
    CHECK_THROWS_WITH(Scene::from_voxels(glowing), MENTIONS("1,2,3 has material 1"));
    CHECK_THROWS_WITH(Scene::from_voxels(apart), MENTIONS("past the limit"));
    CHECK_THROWS_WITH(Scene::from_voxels({}, std::vector<Material>{{.roughness = 2}}),
                      MENTIONS("roughness is 2"));
    CHECK_THROWS_AS(Scene::from_voxels({}, std::vector<Material>(257)), UsageError);
    CHECK_THROWS_WITH(Scene::from_triangles({{{0, 0, 0}}, {{0, 0, 9}}}), MENTIONS("vertex 9"));
    CHECK_THROWS_WITH(Scene::from_triangles({{{0, 0, 0}}, {}, std::vector<Rgba8>(2)}), MENTIONS("2 colours"));
    CHECK_THROWS_AS(Scene::from_triangles({{{0, 0, 0}, {1, 1, 1}}}, {.resolution = 0}), UsageError);
    CHECK_THROWS_WITH(Scene::load("absent.vox"), MENTIONS("absent.vox: "));
    CHECK_THROWS_AS(two_cells().save("a.qb"), UsageError);
    CHECK_THROWS_AS(ThreadLimit(0), UsageError);

    Progress cancelled;
    cancelled.cancel();
    CHECK_THROWS_AS(Scene::load("builtin:forest", {}, &cancelled), Cancelled);
}

TEST_CASE("a renderer fills buffers, and its profile becomes a timing file") {
    // From above, each cell is one pixel.
    const RenderSettings settings{
        .size = {5, 1},
        .camera = {.eye = {1.5, 0.5, 10}, .target = {1.5, 0.5, 0}, .ortho_height = 1},
        .shading = Shading::flat,
        .transparent_background = true};
    Renderer first(two_cells());
    Renderer renderer = std::move(first);
    std::vector<Rgba8> pixels(5);
    CHECK_THROWS_WITH(renderer.read_pixels(pixels), MENTIONS("before add_sample"));

    std::vector<FrameProfile> frames(2);
    for (FrameProfile& frame : frames) renderer.add_sample(settings, &frame);
    CHECK(renderer.samples() == 2);
    renderer.read_pixels(pixels);
    CHECK(pixels[1] == Rgba8{255, 0, 0, 255});
    CHECK(pixels[2].a == 0);
    CHECK(pixels[3] == Rgba8{0, 0, 255, 255});
    std::vector<glm::vec4> light(5);
    renderer.read_linear(light);
    CHECK(light[1] == glm::vec4(1, 0, 0, 1));
    CHECK(renderer.read_data(settings).depth == std::vector<float>{HUGE_VALF, 9, HUGE_VALF, 8, HUGE_VALF});

    CHECK_THROWS_WITH(renderer.read_pixels(std::span(pixels).first(4)), MENTIONS("has 5 pixels"));
    CHECK_THROWS_AS(renderer.read_pixels(pixels, {.exposure = NAN}), UsageError);
    CHECK_THROWS_AS(renderer.read_pixels(pixels, CudaStream()), UsageError);
    CHECK_THROWS_AS(renderer.add_sample({.size = {0, 1}}), UsageError);
    CHECK_THROWS_AS(renderer.add_sample({.cutaway = {.offset = NAN}}), UsageError);
    CHECK_THROWS_AS(renderer.add_sample({.camera = {.aperture = HUGE_VAL}}), UsageError);
    CHECK_THROWS_AS(load_environment("absent.hdr"), Error);

    const TempFolder folder;
    write_timing(folder / "t.csv", frames);
    CHECK_THAT(read_file(folder / "t.csv"), MENTIONS("\n1,camera,0,0,trace,"));
    CHECK_THROWS_AS(write_png(folder / "a.png", {2, 3}, pixels), UsageError);
    CHECK(!exists(folder / "a.png"));
}

}  // namespace voxstage::test
