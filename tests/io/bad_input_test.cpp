#include <fstream>

#include "svo/util/parallel.hpp"
#include "tests/io/samples.hpp"
#include "tests/io/scenes.hpp"
#include "tests/support/test.hpp"

using namespace voxstage;
using namespace voxstage::test;

namespace {

void check_refused(const std::string& name, const std::string& bytes, std::string_view cause) {
    const std::string message = load_error(name, bytes);
    CAPTURE(name, cause, message);
    CHECK(message.find(name + ": ") != std::string::npos);
    CHECK(message.find(cause) != std::string::npos);
}

const std::vector<std::string> kBlocks{"minecraft:air", "minecraft:stone"};

/// Groups that each hold the next one twice, which makes 2^`levels` instances of model 0.
std::string vox_doublings(int levels) {
    std::string chunks = vox_shape(levels, 0);
    for (int id = 0; id < levels; ++id) chunks += vox_group(id, {id + 1, id + 1});
    return chunks;
}

/// Saves a file again in place, as an editor may, as soon as its reader reports progress.
struct Editor : Progress {
    void show(std::string_view /*task*/, double /*fraction*/) override {
        if (!std::exchange(has_saved, true)) std::ofstream(path) << "new";
    }
    std::filesystem::path path;
    bool has_saved = false;
};

}  // namespace

TEST_CASE("a file that is missing, empty or of another kind is named in the error") {
    const TempFolder folder;
    CHECK_THROWS_WITH(load(folder / "no.vox"),
                      (folder / "no.vox").string() + ": cannot open: No such file or directory");
    CHECK_THROWS_WITH(load(folder.path()), MENTIONS(folder.path().string() + ": it is a folder"));
    check_refused("a.doc", "text", ".svo .vox");
    for (const char* name :
         {"a.svo", "a.vox", "a.txt", "a.binvox", "a.qb", "a.schem", "a.litematic", "a.npy"}) {
        check_refused(name, "", "empty");
        check_refused(name, "Here is a letter to 1 friend, not a scene.", "");
    }
}

TEST_CASE("a binary file that is cut anywhere is refused") {
    const auto [name, bytes] = GENERATE(table<std::string, std::string>({
        {"a.vox", vox_file(kDot + vox_transform(0, 1) + vox_shape(1, 0))},
        {"a.binvox", "#binvox 1\ndim 2 2 2\ndata\n\1\3\2\5"},
        {"a.qb", qb_header({}, 1) + qb_matrix({2, 1, 1}, {}, {~0U, ~0U})},
        {"b.qb", qb_header({.compressed = 1}, 1) + qb_matrix({2, 1, 1}, {}, {2, 2, ~0U, 6})},
        {"a.schem", schem_file(3, {2, 1, 1}, kBlocks, {1, 1})},
        {"b.schem", gzip(schem_file(2, {2, 1, 1}, kBlocks, {1, 1}))},
        {"a.litematic", litematic_file({}, {2, 1, 1}, kBlocks, {1, 1})},
        {"a.npy", npy_file("|u1", "2, 1, 1", "\1\1")},
    }));
    REQUIRE(load_bytes(name, bytes).tree.voxel_count() > 0);
    for (std::size_t size = 1; size < bytes.size(); ++size) check_refused(name, bytes.substr(0, size), "");
}

TEST_CASE("a file that is saved again while it is read gives its old scene or an error") {
    std::string lines;
    for (int i = 0; i < 100'000; ++i) lines += "0 0 0 ffffff\n";
    const auto [name, bytes, is_read_in_pieces] = GENERATE_REF(table<std::string, std::string, bool>({
        {"a.vox", vox_file(kDot), false},
        {"a.svo", saved(random_scene(1, 70, 300), "a.svo"), false},
        {"a.txt", lines, true},
        {"a.binvox", "#binvox 1\ndim 2 2 2\ndata\n\1\3\2\5", true},
        {"a.qb", qb_header({}, 1) + qb_matrix({2, 1, 1}, {}, {~0U, ~0U}), true},
        {"a.npy", npy_file("|u1", "200, 9, 9", std::string(16'200, 1)), true},
    }));
    CAPTURE(name);
    const ThreadLimit one_thread(1);
    const TempFolder folder;
    Editor editor;
    editor.path = folder.write(name, bytes);
    if (is_read_in_pieces) {
        CHECK_THROWS_WITH(load_scene(editor.path, {}, editor),
                          MENTIONS(name + ": the file changed while it was being read"));
    } else {
        CHECK((listing(load_scene(editor.path, {}, editor)) == listing(load_bytes(name, bytes))));
    }
    CHECK(editor.has_saved);
}

TEST_CASE("a .vox whose scene graph is broken or explodes is refused") {
    const auto refused = [](const std::string& chunks, std::string_view cause) {
        check_refused("a.vox", vox_file(chunks), cause);
    };
    refused(kDot + vox_transform(0, 1) + vox_group(1, {0}), "cycle");
    refused(kDot + vox_transform(0, 1), "missing node");
    refused(kDot + vox_shape(0, 1), "missing model");
    refused(kDot + vox_shape(0, 0) + vox_shape(0, 0), "two nodes");
    refused(kDot + vox_transform(0, 1, {{"_r", "0"}}) + vox_shape(1, 0), "rotation");
    refused(kDot + vox_transform(0, 1, {{"_t", "1 2"}}) + vox_shape(1, 0), "three numbers");
    refused(kDot + vox_transform(0, 1, {{"_t", "2147483647 0 0"}}) + vox_shape(1, 0), "limit");
    refused(kDot + vox_group(0, {1, 2}) + vox_transform(1, 2, {{"_t", "65536 0 0"}}) + vox_shape(2, 0),
            "65536 per axis");
    refused(kDot + vox_doublings(60), "unfolds");
    refused(kDot + vox_doublings(300), "deep");
    std::vector<std::array<std::uint8_t, 4>> sparse(10'000, {0, 0, 0, 1});
    sparse[0] = {31, 31, 31, 1};
    refused(vox_model({32, 32, 32}, sparse) + vox_doublings(16), "piles");
    refused(vox_chunk("SIZE", little(1, 1, 1)) + vox_chunk("XYZI", little(INT32_MAX)),
            "XYZI chunk ends early");
    refused(vox_chunk("SIZE", little(1, 1, 1)) + vox_chunk("TDCZ", ""), "Teardown");
}

TEST_CASE("a header that claims too much is refused before anything is allocated") {
    check_refused("a.vox", vox_file(vox_model({INT32_MAX, 1, 1}, {})), "limit");
    check_refused("a.binvox", "#binvox 1\ndim 2147483648 1 1\ndata\n\1\1", "limit");
    check_refused("a.binvox", "#binvox 1\ndim 65536 65536 65536\ndata\n\1\1", "ends early");
    check_refused("a.qb", qb_header({}, 1) + qb_matrix({INT32_MIN, 1, 1}, {}, {}), "limit");
    check_refused("a.qb", qb_header({}, INT32_MAX) + qb_matrix(glm::ivec3(65536), {}, {~0U}), "ends early");
    check_refused("a.schem", schem_file(2, glm::ivec3(65535), kBlocks, {1}), "ends early");
    check_refused("a.litematic", litematic_file({}, {INT32_MIN, 1, 1}, kBlocks, {1}), "limit");
    check_refused("a.litematic", litematic_file({}, glm::ivec3(65536), kBlocks, {1}), "less block data");
    check_refused("a.npy", npy_file("<f8", "4294967296, 4294967296, 1", ""), "ends early");
    check_refused("a.txt", "0 0 0 ffffff\n65536 0 0 ffffff\n", "limit");
}

TEST_CASE("a decompression bomb is refused, whether or not it states its size") {
    std::string bomb = gzip(std::string(4 << 20, 0));
    bomb.replace(bomb.size() - 4, 4, little(1000));
    check_refused("a.schem", bomb, "damaged");
    check_refused("a.schem", bomb + std::string(4 << 20, 0) + little(2'000'000'000), "past the limit");

    std::string nest;
    for (int depth = 0; depth < 1000; ++depth) nest += nbt_tag(10, "", "");
    check_refused("a.litematic", gzip(nest), "deep");
}

TEST_CASE("data that contradicts its header is refused") {
    check_refused("a.binvox", "#binvox 1\ndim 2 2 2\ndata\n\1\11", "more than the 8 cells");
    check_refused("a.qb", qb_header({.compressed = 1}, 1) + qb_matrix({2, 1, 1}, {}, {2, 3, ~0U, 6}),
                  "more than");
    check_refused("a.schem", schem_file(2, {1, 1, 1}, kBlocks, {2}), "palette lacks");
    check_refused("a.schem", schem_file(2, {1, 1, 1}, kBlocks, {1, 1}), "more block data");
    check_refused("a.schem", schem_file(4, {1, 1, 1}, kBlocks, {1}), "version 4");
    check_refused("a.litematic", litematic_file({}, {1, 1, 1}, kBlocks, {3}), "palette lacks");
    check_refused("a.npy", npy_file("|u1", "1, 2", "\1\1"), "three dimensions, but the shape is (1, 2)");
    check_refused("a.npy", npy_file("|O", "1, 1, 1", "pickle"), "'|O'");
}

TEST_CASE("a bad line of a .txt is quoted with its number") {
    check_refused("a.txt", "# c\r\n\r\n1 2 3\r\n", "line 3: expected");
    check_refused("a.txt", "1 2 3.5 ffffff", "\"3.5\" is not a whole number");
    check_refused("a.txt", "1 2 nan ffffff", "\"nan\" is not a whole number");
    check_refused("a.txt", "#REF! 2 3 ffffff", "\"#REF!\" is not a whole number");
    check_refused("a.txt", "1 2 3 80", "\"80\" is not a colour");
    check_refused("a.txt", "1 2 3 255 0 0", "expected");
    check_refused("a.txt", "y x z colour\n1 2 3 ffffff", "line 1");
    check_refused("a.txt", "A title\n1 2 3 ffffff\nAnother title", "line 3: expected");
    check_refused("a.txt", "1 2 3 ffffff #REF! #REF! #REF! #REF! #REF! #REF!", "expected");
    check_refused("a.txt", "1,2,3,&nbsp;\n4,5,6,ffffff", "line 1: expected");
    check_refused("a.txt", "1 2 1e300 ffffff", "limit");
    check_refused("a.txt", "\xFF\xFE" + little('1', '\0'), "UTF-16");
}
