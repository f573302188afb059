// faults/cases.json lists small files as people's tools write them, each beside a plain twin.

#include <sstream>

#include <nlohmann/json.hpp>

#include "tests/io/scenes.hpp"
#include "tests/support/test.hpp"

using namespace voxstage;
using namespace voxstage::test;

namespace {

LoadOptions options_of_flags(const std::string& flags) {
    LoadOptions options;
    std::istringstream words(flags);
    for (std::string flag, value; words >> flag;) {
        if (flag == "--solid") {
            options.solid = true;
        } else if (flag == "--voxel-size" && words >> value) {
            options.voxel_size = std::stod(value);
        } else if (flag == "--up" && words >> value) {
            options.up = value == "z" ? UpAxis::z : UpAxis::y;
        } else {
            FAIL("unknown flag " << flag);
        }
    }
    return options;
}

/// The scenes must have the same cells.
int largest_colour_difference(const SceneData& a, const SceneData& b) {
    int largest = 0;
    a.tree.for_each_voxel([&](glm::ivec3 cell, std::uint32_t slot) {
        const Attribute p = a.attributes.view()[slot];
        const Attribute q = b.attributes.view()[find_voxel(b.tree.view(), cell)];
        largest = std::max({largest, std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b)});
    });
    return largest;
}

}  // namespace

TEST_CASE("each awkward file loads as its plain twin does, or is refused by its line") {
    const std::filesystem::path folder = source_path("tests/io/faults");
    const auto cases = nlohmann::json::parse(read_file(folder / "cases.json"));
    REQUIRE(!cases.empty());
    for (const auto& entry : cases) {
        const std::filesystem::path file = folder / entry.at("file").get<std::string>();
        if (!VOXSTAGE_WEBP && file.stem() == "webp") continue;
        DYNAMIC_SECTION(file.filename().string() << ": " << entry.at("fault").get<std::string>()) {
            const LoadOptions options = options_of_flags(entry.at("args"));
            if (entry.at("same_as").is_null()) {
                CHECK_THROWS_WITH(load(file, options), MENTIONS(file.filename()) && MENTIONS("line 2"));
                continue;
            }
            const SceneData scene = load(file, options);
            const SceneData twin = load(folder / entry.at("same_as").get<std::string>(), options);
            REQUIRE(twin.tree.voxel_count() > 0);
            REQUIRE(listing(scene) == listing(twin));
            CHECK(largest_colour_difference(scene, twin) <= 3);
        }
    }
}
