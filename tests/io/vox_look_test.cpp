#include "tests/io/samples.hpp"
#include "tests/io/scenes.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {

TEST_CASE("a .vox file's render settings and clouds are read, and a .svo keeps them") {
    const auto setting = [](const VoxDict& values) { return vox_chunk("rOBJ", vox_dict(values)); };
    const std::string file = vox_file(
        kDot + setting({{"_type", "_inf"}, {"_i", "1.4"}, {"_k", "255 0 51"}, {"_angle", "30 0"}}) +
        setting({{"_type", "_bg"}, {"_color", "0 255 0"}}) +
        setting({{"_type", "_setting"}, {"_ground", "0"}, {"_bg_c", "1"}}) +
        vox_chunk("MATL", little(1) + vox_dict({{"_type", "_media"}, {"_media", "1"}, {"_d", "0.02"}})));
    const SceneData read = load_bytes("a.vox", file);
    for (const SceneData& scene : {read, load_bytes("a.svo", saved(read, "a.svo"))}) {
        const StoredLook look = scene.look.value();
        CHECK(look.sun_strength == Approx(2));
        CHECK(look.sun_direction.z == Approx(0.5));
        CHECK(glm::distance(look.sun_colour, {1, 0, 0.2}) < 1e-6);
        CHECK((look.has_background == 1 && look.background_colour.g == 1 && look.has_ground == 0));
        CHECK(material_at(scene, {0, 0, 0}).scattering > 0);
    }
    CHECK(!load_bytes("a.vox", vox_file(kDot)).look);
}

TEST_CASE("a palette entry can be given a material, which leaves the others theirs") {
    const std::string file = vox_file(vox_model({2, 1, 1}, {{0, 0, 0, 7}, {1, 0, 0, 8}}));
    const Material gold{.kind = MaterialKind::metal, .roughness = 0.3F};
    const SceneData scene = load_bytes("a.vox", file, {.materials = {{8, {.emission = 1}}, {8, gold}}});
    CHECK(material_at(scene, {0, 0, 0}) == Material{});
    CHECK(material_at(scene, {1, 0, 0}) == gold);
}

}  // namespace voxstage::test
