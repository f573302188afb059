#include <numbers>

#include <nlohmann/json.hpp>

#include "tests/io/scenes.hpp"
#include "tests/support/test.hpp"

using namespace voxstage;
using namespace voxstage::test;
using nlohmann::json;

namespace {

std::vector<json> expected_files(std::string_view folder) {
    const json expected = json::parse(read_file(corpus_path("expected.json")));
    std::vector<json> files;
    for (const json& file : expected.at("files")) {
        if (file.at("path").get<std::string>().starts_with(folder)) files.push_back(file);
    }
    REQUIRE(!files.empty());
    return files;
}

std::vector<int> size_of(const SceneData& scene) {
    return {scene.tree.size().x, scene.tree.size().y, scene.tree.size().z};
}

}  // namespace

TEST_CASE("each .vox of the corpus has its count, size and digests, or a clear error") {
    SKIP_WITHOUT_CORPUS();
    for (const json& file : expected_files("vox/")) {
        const auto path = corpus_path(file.at("path").get<std::string>());
        CAPTURE(path);
        if (file.contains("expect")) {
            CHECK_THROWS_AS(load(path), Error);
            continue;
        }
        const SceneData scene = load(path);
        CHECK(scene.tree.voxel_count() == file.at("voxels").get<std::uint64_t>());
        CHECK(size_of(scene) == file.at("size").get<std::vector<int>>());
        CHECK(sha256(listing(scene)) == file.at("geometry_sha256").get<std::string>());
        if (!file.at("colour_sha256").is_null()) {
            CHECK(sha256(listing(scene, Detail::colours)) == file.at("colour_sha256").get<std::string>());
        }
        CHECK(scene.cameras.empty());  // Every slot in the corpus is unused.
    }
}

TEST_CASE("the other voxel files of the corpus have their counts and sizes, and no unknown blocks") {
    SKIP_WITHOUT_CORPUS();
    for (const json& file : expected_files(GENERATE("binvox/", "qb/", "schem/", "litematic/"))) {
        const auto path = corpus_path(file.at("path").get<std::string>());
        CAPTURE(path);
        Warnings warnings;
        const SceneData scene = load_scene(path, {}, warnings);
        std::vector<int> size = size_of(scene);
        std::sort(size.begin(), size.end());
        CHECK(scene.tree.voxel_count() == file.at("voxels").get<std::uint64_t>());
        CHECK(size == file.at("size_sorted").get<std::vector<int>>());
        std::erase_if(warnings.messages,
                      [](const std::string& text) { return text.starts_with("entities"); });
        CAPTURE(warnings.messages);
        CHECK(warnings.messages.empty());
    }
}

TEST_CASE("one model saved as .qb and as .vox differs by half a turn, and is not mirrored") {
    SKIP_WITHOUT_CORPUS();
    std::vector<Voxel> turned;
    load(corpus_path("qb/robo.qb")).tree.for_each_voxel([&](glm::ivec3 cell, std::uint32_t) {
        turned.push_back({{-cell.x, -cell.y, cell.z}, {}});
    });
    Progress progress;
    CHECK(sha256(listing(build_scene(turned, progress))) ==
          sha256(listing(load(corpus_path("vox/robo.vox")))));
}

TEST_CASE("each grid of the corpus's .vdb files has its voxels") {
    SKIP_WITHOUT_CORPUS();
    if (!VOXSTAGE_OPENVDB) SKIP("built without OpenVDB");
    for (const json& file : expected_files("vdb/")) {
        const auto path = corpus_path(file.at("path").get<std::string>());
        int index = 0;
        for (const json& grid : file.at("grids")) {
            CAPTURE(path, index);
            LoadOptions options;
            options.grid = std::to_string(index++);
            const SceneData scene = load(path, options);
            if (grid.at("grid_class") == "level set") {
                // The band reaches three cells to either side of the sphere.
                const double radius = (grid.at("size").at(0).get<double>() + 1) / 2 - 3;
                const double volume = 4 * std::numbers::pi / 3 * radius * radius * radius;
                CHECK(double(scene.tree.voxel_count()) == Approx(volume).epsilon(0.002));
                continue;
            }
            CHECK(scene.tree.voxel_count() ==
                  grid.value("active_above_zero", grid.at("voxels").get<unsigned>()));
            options.threshold = -1;
            options.up = UpAxis::z;
            const SceneData active = load(path, options);
            CHECK(active.tree.voxel_count() == grid.at("voxels").get<unsigned>());
            CHECK(size_of(active) == grid.at("size").get<std::vector<int>>());
        }
    }
}
