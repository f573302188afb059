#include <random>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <nlohmann/json.hpp>

#include "svo/build/voxelizer.hpp"
#include "svo/io/mesh/mesh_file.hpp"
#include "tests/io/mesh/loading.hpp"
#include "tests/support/voxel_oracle.hpp"

using namespace voxstage;
using namespace voxstage::test;
using nlohmann::json;

TEST_CASE("each mesh of the corpus has its count and box, and is voxelized into that box") {
    SKIP_WITHOUT_CORPUS();
    const json expected = json::parse(read_file(corpus_path("expected.json")));
    REQUIRE(!expected.at("meshes").empty());
    for (const json& file : expected.at("meshes")) {
        const auto path = corpus_path(file.at("path").get<std::string>());
        CAPTURE(path);
        Loader loader;
        const Mesh mesh = import_mesh(path, false, loader);
        CHECK(mesh.triangles.size() == file.value("triangles", 0U));
        if (file.contains("points")) CHECK(mesh.positions.size() == file.at("points").get<std::size_t>());

        loader.warnings.clear();
        loader.options.up.reset();
        loader.options.resolution = 200;
        const SceneData scene = load_scene(path, loader.options, loader);
        const glm::dvec3 near = scene.source_from_cells[3];
        const glm::dvec3 far = scene.source_from_cells * glm::dvec4(scene.tree.size(), 1);
        const double cell = scene.source_from_cells[0][0];
        for (int axis = 0; axis < 3; ++axis) {
            const auto [low, high] = std::minmax_element(mesh.positions.begin(), mesh.positions.end(),
                                                         [&](auto a, auto b) { return a[axis] < b[axis]; });
            CHECK((*low)[axis] == Approx(file.at("bbox_min")[axis].get<double>()).margin(1e-5));
            CHECK((*high)[axis] == Approx(file.at("bbox_max")[axis].get<double>()).margin(1e-5));
            CHECK(glm::min(near, far)[axis] == Approx((*low)[axis]).margin(cell));
            CHECK(glm::max(near, far)[axis] == Approx((*high)[axis]).margin(cell));
        }
        const bool coloured = path.stem() == "fuze" || path.stem() == "Fox" ||
                              path.stem() == "CesiumMilkTruck" || file.contains("points");
        CHECK((scene.attributes.table.size() > 3) == coloured);
        const bool animated = path.stem() == "Fox" || path.stem() == "CesiumMilkTruck";
        CHECK(loader.warnings == (animated ? path.string() + ": left out: animations\n" : ""));
    }
}

TEST_CASE("the bunny, open at its base, is filled without pockets or spills") {
    SKIP_WITHOUT_CORPUS();
    Loader loader;
    loader.options.resolution = 128;
    const SceneData shell = load_scene(corpus_path("mesh/stanford-bunny.obj"), loader.options, loader);
    loader.options.solid = true;
    const SceneData solid = load_scene(corpus_path("mesh/stanford-bunny.obj"), loader.options, loader);
    REQUIRE(enclosed_cells(shell) == 0);  // A flood would find no inside.
    CHECK(enclosed_cells(solid) == 0);

    // Cones from a point on the base add up to the volume, since those over the holes would be flat.
    const Mesh mesh = import_mesh(corpus_path("mesh/stanford-bunny.obj"), false, loader);
    double volume = 0;
    for (const Triangle& triangle : mesh.triangles) {
        const auto corner = [&](int i) {
            return mesh.positions[triangle.vertices[i]] - glm::dvec3(0, 0.035, 0);
        };
        volume += glm::dot(corner(0), glm::cross(corner(1), corner(2))) / 6;
    }
    // Half of the shell lies outside.
    const double cell = solid.source_from_cells[0][0];
    const auto cells = static_cast<double>(2 * solid.tree.voxel_count() - shell.tree.voxel_count()) / 2;
    CHECK(cells * cell * cell * cell == Approx(volume).epsilon(0.01));
}

TEST_CASE("Y-up is rotated, not mirrored") {
    Loader loader;
    loader.options.up.reset();
    loader.options.voxel_size = 1;
    const SceneData scene =
        loader.load("arms.OBJ", "v 0 0 0 1 1 1\nv 1 0 0 1 0 0\nv 0 2 0 0 1 0\nv 0 0 3 0 0 1\n");
    CHECK(scene.tree.size() == glm::ivec3(2, 4, 3));
    CHECK(colour_at(scene, {1, 3, 0}) == "ff0000");
    CHECK(colour_at(scene, {0, 3, 2}) == "00ff00");
    CHECK(colour_at(scene, {0, 0, 0}) == "0000ff");
    CHECK(scene.source_from_cells * glm::dvec4(0.5, 0.5, 0.5, 1) == glm::dvec4(0, 0, 3, 1));
}

TEST_CASE("a concave face is split into triangles that cover it exactly once") {
    const unsigned seed = GENERATE(range(0U, 40U));
    CAPTURE(seed);
    std::mt19937 random(seed);
    // A skyline, whose walls line up and whose corners may repeat, or a star.
    std::vector<glm::dvec2> outline;
    const int count = 2 + static_cast<int>(random() % 30);
    for (int i = 0; i < count; ++i) {
        const auto height = static_cast<double>(1 + random() % 4);
        if (seed % 2 == 0) outline.insert(outline.end(), {{-i, height}, {-i - 1, height}});
        for (int half = 0; seed % 2 != 0 && half < 2; ++half) {
            const double angle = (2 * i + half) * M_PI / count;
            outline.push_back((half == 0 ? height : 2.5) * glm::dvec2(std::cos(angle), std::sin(angle)));
        }
    }
    if (seed % 2 == 0) outline.insert(outline.end(), {{-count, 0}, {0, 0}});
    std::ranges::rotate(outline, outline.begin() + static_cast<int>(random() % outline.size()));
    if (seed % 4 < 2) std::ranges::reverse(outline);

    std::string text;
    std::string face = "f";
    double area = 0;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const glm::dvec2 p = outline[i];
        const glm::dvec2 q = outline[(i + 1) % outline.size()];
        const std::array xyz{p.x, p.y, 7.0};
        text += fmt::format("v {} {} {}\n", xyz[seed % 3], xyz[(seed + 1) % 3], xyz[(seed + 2) % 3]);
        face += fmt::format(" {}", i + 1);
        area += (p.x * q.y - p.y * q.x) / 2;
    }
    Loader loader;
    const Mesh mesh = import_mesh(loader.folder.write("a.obj", text + face + "\n"), false, loader);
    double covered = 0;
    for (const Triangle& triangle : mesh.triangles) {
        const auto [a, b, c] = corners_of(mesh, triangle);
        covered += glm::length(glm::cross(b - a, c - a)) / 2;
    }
    CHECK(covered == Approx(std::abs(area)));
    CHECK(loader.warnings.empty());
}

TEST_CASE("a face keeps the hole that a cut leads to") {
    Loader loader;
    const SceneData scene = loader.load("a.obj",
                                        "v 0 0 0\nv 8 0 0\nv 8 8 0\nv 0 8 0\nv 1.5 1.5 0\nv 6.5 1.5 0\nv 6.5 "
                                        "6.5 0\nv 1.5 6.5 0\nf 1 2 3 4 1 5 8 7 6 5\n");
    CHECK(scene.tree.voxel_count() == 64 - 16);
    CHECK(loader.warnings.empty());
}

TEST_CASE("a two-sided mesh of warped faces is filled as its front alone is") {
    const std::string front =
        "v 0 0 0\nv 2 0 .5\nv 0 2 .6\nv 2 2.5 0\nv -.5 0 2\nv 2 0.4 2.5\nv 0 2 2.6\nv 2.5 2 2\n"
        "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";
    const std::string back = "f 2 4 3 1\nf 7 8 6 5\nf 5 6 2 1\nf 4 8 7 3\nf 3 7 5 1\nf 6 8 4 2\n";
    Loader loader;
    loader.options.resolution = 50;
    loader.options.solid = true;
    const SceneData scene = loader.load("a.obj", front + back);
    CHECK(enclosed_cells(scene) == 0);
    CHECK(scene.tree.voxel_count() == loader.load("a.obj", front).tree.voxel_count());
}

TEST_CASE("vertices that OBJ and PLY repeat are merged, and keep their colours and texture coordinates") {
    // Two triangles of a square share two corners, but only one of them in the same colour.
    const std::array<const char*, 6> corners{"0 0 0 255 0 0", "1 0 0 255 0 0", "1 1 0 255 0 0",
                                             "0 0 0 255 0 0", "1 1 0 0 0 255", "0 1 0 0 0 255"};
    const std::string start =
        "ply\nformat ascii 1.0\ncomment TextureFile a.tga\nelement vertex 6\n"
        "property float x\nproperty float y\nproperty float z\n";
    const std::string faces = "element face 2\nproperty list uchar int vertex_indices\nend_header\n";
    Loader loader;
    for (const std::filesystem::path& path :
         {loader.folder.write("a.obj",
                              fmt::format("v {}\nf 1 2 3\nf -3 -2 -1\n", fmt::join(corners, "\nv "))),
          loader.folder.write(
              "a.ply",
              fmt::format("{}property float r\nproperty float g\nproperty float b\n{}{}\n3 0 1 2\n3 3 4 5\n",
                          start, faces, fmt::join(corners, "\n")))}) {
        const Mesh mesh = import_mesh(path, false, loader);
        CHECK(mesh.positions.size() == 5);
        CHECK(mesh.triangles.at(1).vertices == CornerIndices{0, 3, 4});
        CHECK(mesh.colours.at(2) == Rgba(255, 0, 0, 255));
        CHECK(mesh.colours.at(3) == Rgba(0, 0, 255, 255));
    }
    loader.folder.write("a.tga", kImage);
    const std::string rows =
        "0 0 0 0 0\n1 0 0 1 0\n1 1 0 1 1\n0 0 0 0 0\n1 1 0 1 1\n0 1 0 0 1\n3 0 1 2\n3 3 4 5\n";
    CHECK(corner_colours(loader.load("a.ply", start + "property float s\nproperty float t\n" + faces +
                                                  rows)) == "ff0000 00ff00 0000ff ffffff");
}

TEST_CASE("a file that is saved again between two reads gives an error") {
    const TempFolder folder;
    const InputFile range = InputFile::unheld(folder.write("a.obj", "v 1 2 3\n"));
    CHECK(range.part(2, 3).read() == "1 2");
    folder.write("a.obj", "v");
    CHECK_THROWS_WITH(range.read(), MENTIONS("changed while"));
}
