#include "svo/scene/repack.hpp"
#include "tests/io/samples.hpp"
#include "tests/io/scenes.hpp"
#include "tests/support/test.hpp"

using namespace voxstage;
using namespace voxstage::test;

namespace {

using Texts = std::vector<std::string>;
const LoadOptions kAllFrames{.animate = true};
const VoxDict kLooping{{"_loop", "1"}};

/// Models 0 to 2 are rows of 1 to 3 voxels along x, which all start at the pivot.
const std::string kRows = vox_model({1, 1, 1}, {{0, 0, 0, 1}}) +
                          vox_model({4, 1, 1}, {{2, 0, 0, 1}, {3, 0, 0, 1}}) +
                          vox_model({6, 1, 1}, {{3, 0, 0, 1}, {4, 0, 0, 1}, {5, 0, 0, 1}});

std::string moving_node(int id, int child, const std::vector<VoxDict>& keys, const VoxDict& node = {}) {
    std::string content = little(id) + vox_dict(node) + little(child, -1, 0, int(keys.size()));
    for (const VoxDict& key : keys) content += vox_dict(key);
    return vox_chunk("nTRN", content);
}

/// Each key is a frame and a model.
std::string changing_shape(int id, const std::vector<std::pair<int, int>>& keys, const VoxDict& node = {}) {
    std::string content = little(id) + vox_dict(node) + little(int(keys.size()));
    for (const auto& [frame, model] : keys)
        content += little(model) + vox_dict({{"_f", std::to_string(frame)}});
    return vox_chunk("nSHP", content);
}

VoxDict key_at(int frame, int x) {
    return {{"_f", std::to_string(frame)}, {"_t", fmt::format("{} 0 0", x)}};
}

SceneData animation_of(const std::string& chunks) {
    return load_bytes("a.vox", vox_file(chunks), kAllFrames);
}

Texts frame_listings(const SceneData& scene, Detail detail = Detail::cells) {
    Texts frames(scene.tree.roots().size());
    for (int i = 0; i < std::ssize(frames); ++i) frames[i] = listing(showing_frame(scene, i), detail);
    return frames;
}

std::vector<int> frame_counts(const std::string& chunks) {
    const SceneData scene = animation_of(chunks);
    std::vector<int> counts;
    for (const Root& root : scene.tree.roots()) counts.push_back(static_cast<int>(root.voxel_count));
    return counts;
}

/// Where a lone voxel is in each frame, in the file's coordinates.
std::vector<int> track_of(const std::string& chunks) {
    const SceneData scene = animation_of(chunks);
    std::vector<int> places;
    for (const std::string& frame : frame_listings(scene))
        places.push_back(std::stoi(frame) + static_cast<int>(scene.source_from_cells[3].x));
    return places;
}

}  // namespace

TEST_CASE("a .vox without a scene graph plays its models in turn, with or without PACK") {
    const std::string pack = GENERATE(std::string(), vox_chunk("PACK", little(3)));
    CHECK(frame_listings(animation_of(pack + kRows)) ==
          Texts{"0 0 0\n", "0 0 0\n1 0 0\n", "0 0 0\n1 0 0\n2 0 0\n"});
    const std::string nothing = vox_model({1, 1, 1}, {});
    CHECK(frame_counts(nothing + kDot + nothing) == std::vector{0, 1, 0});
    CHECK(frame_counts(nothing + nothing) == std::vector{0, 0});
}

TEST_CASE("a .vox shape shows the model of its latest key, in whatever order the keys are stored") {
    CHECK(frame_counts(kRows + changing_shape(0, {{5, 0}, {2, 2}, {3, 1}})) == std::vector{3, 3, 3, 2, 2, 1});
    const std::string clashing = kRows + changing_shape(0, {{0, 1}, {1, 2}, {1, 0}});
    CHECK(frame_counts(clashing) == std::vector{2, 3});
    CHECK_THAT(warnings_of("a.vox", vox_file(clashing), kAllFrames), MENTIONS("the file has 1"));
    CHECK(frame_counts(kRows + changing_shape(0, {{7, 1}})) == std::vector{2});
}

TEST_CASE("a .vox transform moves evenly between its keys, rounding towards zero, and turns at them") {
    const std::string dot = kDot + vox_shape(1, 0);
    CHECK(track_of(dot + moving_node(0, 1, {key_at(5, 5), key_at(1, -5)})) ==
          std::vector{-5, -5, -2, 0, 2, 5});
    CHECK(track_of(dot + moving_node(0, 1, {key_at(0, 7), key_at(10, 7)})) == std::vector(11, 7));
    CHECK(track_of(kDot + moving_node(0, 1, {key_at(0, 0), key_at(2, 20)}) +
                   moving_node(1, 2, {key_at(0, 0), key_at(3, 3)}) + vox_shape(2, 0)) ==
          std::vector{0, 11, 22, 23});
    // A quarter turn takes the cells x = 0 and 1 to y = 0 and 1 at x = -1.
    CHECK(frame_listings(
              animation_of(kRows + moving_node(0, 1, {{}, {{"_f", "2"}, {"_r", "17"}}}) + vox_shape(1, 1))) ==
          Texts{"1 0 0\n2 0 0\n", "1 0 0\n2 0 0\n", "0 0 0\n0 1 0\n"});
}

TEST_CASE("a .vox node that loops repeats its keys until the last of the others") {
    const std::string until_six = kRows + moving_node(0, 1, {key_at(0, 0), key_at(6, 0)});
    CHECK(frame_counts(until_six + changing_shape(1, {{1, 0}, {2, 1}}, kLooping)) ==
          std::vector{1, 1, 2, 1, 2, 1, 2});
    CHECK(frame_counts(until_six + changing_shape(1, {{1, 0}, {2, 1}})) == std::vector{1, 1, 2, 2, 2, 2, 2});
    CHECK(track_of(until_six + moving_node(1, 2, {key_at(0, 0), key_at(2, 4)}, kLooping) + vox_shape(2, 0)) ==
          std::vector{0, 2, 4, 0, 2, 4, 0});
}

TEST_CASE("hidden nodes and the editor's range of play add nothing to an animation") {
    const std::string chunks = vox_chunk("META", vox_dict({{"_anim_range", "1 30"}})) + kRows +
                               vox_group(0, {1, 2}) + changing_shape(1, {{0, 0}, {1, 1}}) +
                               moving_node(2, 1, {key_at(0, 50), key_at(9, 90)}, {{"_hidden", "1"}});
    CHECK(frame_counts(chunks) == std::vector{1, 2});
    CHECK(animation_of(chunks).tree.size() == glm::ivec3(2, 1, 1));
}

TEST_CASE("unless frames are asked for, a .vox gives its first in a box of its own, and counts the rest") {
    const std::string camera = vox_chunk(
        "rCAM", little(0) + vox_dict({{"_focus", "9.5 0.5 0.5"}, {"_angle", "0 0 0"}, {"_radius", "20"}}));
    const std::string file =
        vox_file(kDot + moving_node(0, 1, {key_at(0, 9), key_at(3, 0)}) + vox_shape(1, 0) + camera);
    const SceneData first = load_bytes("a.vox", file);
    CHECK(first.tree.size() == glm::ivec3(1));
    CHECK(first.cameras.at(0).target == glm::dvec3(0.5));
    CHECK_THAT(warnings_of("a.vox", file),
               MENTIONS("4 frames") && MENTIONS("--animate") && MENTIONS("--scene-frame"));

    const SceneData chosen = load_bytes("a.vox", file, {.scene_frame = 1});
    CHECK(frame_listings(chosen) == Texts{"6 0 0\n"});
    CHECK(chosen.tree.size() == glm::ivec3(10, 1, 1));
    CHECK(chosen.cameras.at(0).target == glm::dvec3(9.5, 0.5, 0.5));
    CHECK(warnings_of("a.vox", file, {.scene_frame = 0}).empty());
    CHECK(warnings_of("a.vox", file, kAllFrames).empty());
    CHECK_THROWS_AS(load_bytes("a.vox", file, {.scene_frame = 4}), UsageError);
}

TEST_CASE("equal frames share all, up to the most that a .svo holds") {
    const SceneData longest = animation_of(kRows + changing_shape(0, {{0, 0}, {262'143, 2}}));
    CHECK(longest.bytes() == animation_of(kRows + changing_shape(0, {{0, 0}, {1, 2}})).bytes());
    CHECK(load_bytes("a.svo", saved(longest, "a.svo"), {.scene_frame = 262'143}).tree.voxel_count() == 3);
}

TEST_CASE("an animation that is damaged or past a limit is refused, and its first frame still loads") {
    std::string crowd = moving_node(0, 1, {key_at(0, 0), key_at(50'000, 50'000)}) + vox_shape(11, 0);
    for (int id = 1; id < 11; ++id) crowd += vox_group(id, {id + 1, id + 1});
    const auto [chunks, cause] = GENERATE_COPY(table<std::string, std::string>({
        {changing_shape(0, {{0, 0}, {262'144, 0}}), "262145 frames are past the limit of 262144"},
        {changing_shape(0, {{0, 0}, {INT32_MAX, 0}}), "past the limit of 262144"},
        {changing_shape(0, {{0, 0}, {1, 1}}), "missing model"},
        {moving_node(0, 1, {{}, {{"_f", "1"}, {"_r", "0"}}}) + vox_shape(1, 0), "rotation"},
        {moving_node(0, 1, {{}, key_at(1, 65'536)}) + vox_shape(1, 0), "65536 per axis"},
        {crowd, "2048 nodes in each of 50001 frames"},
    }));
    CHECK_THAT(load_error("a.vox", vox_file(kDot + chunks), kAllFrames), MENTIONS(cause));
    CHECK(load_bytes("a.vox", vox_file(kDot + chunks)).tree.voxel_count() == 1);
}

// Converted from a .vox in which a white voxel stays, and one that is yellow from frame 2 on moves away from
// it.
TEST_CASE("the frames of a stored .svo stay readable") {
    CHECK(frame_listings(load(source_path("tests/io/data/v2-animation.svo")), Detail::colours) ==
          Texts{"0 0 0 255 255 255\n10 0 0 255 255 255\n", "0 0 0 255 255 255\n40 1 2 255 255 255\n",
                "0 0 0 255 255 255\n70 2 4 255 255 0\n", "0 0 0 255 255 255\n100 3 6 255 255 0\n"});
}

TEST_CASE("the corpus's deer has the same frames as keys and as a PACK, and its cube slides") {
    SKIP_WITHOUT_CORPUS();
    for (const char* name : {"vox/deer_keyframes.vox", "vox/deer_pack.vox"}) {
        Texts digests = frame_listings(load(corpus_path(name), kAllFrames), Detail::colours);
        for (std::string& frame : digests) frame = sha256(frame).substr(0, 16);
        CHECK(digests ==
              Texts{"5912eef0c558b777", "4179080311c810f9", "ff1f391fec4930e3", "f8b1a676fd1ea02f"});
    }
    // From x = -23 in frame 7 to 29 in frame 16. In frame 10 that is -5.67.
    const SceneData cube = load(corpus_path("vox/meta_chunk.vox"), kAllFrames);
    REQUIRE(cube.tree.roots().size() == 17);
    CHECK(cube.tree.size() == glm::ivec3(92, 40, 40));
    for (const auto& [frame, x] : {std::pair{0, 0}, {7, 0}, {10, 18}, {16, 52}})
        CHECK(std::stoi(listing(showing_frame(cube, frame))) == x);
}
