// File names that are not UTF-8.

#include <string>

#include "app/common/utf8.hpp"
#include "tests/cli/program.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {

TEST_CASE("only bytes that are not UTF-8 are escaped, and escaping can be undone") {
    for (const char* text : {"", "a\\xE9", "é€𝄞", "\xED\x9F\xBF", "\xF4\x8F\xBF\xBF"})
        CHECK(as_utf8(text) == text);
    CHECK(as_utf8("\xE9.vox") == R"(\xE9.vox)");
    CHECK(as_utf8("\x80é\xE2\x82") == R"(\x80é\xE2\x82)");
    CHECK(as_utf8("\xC0\xAF") == R"(\xC0\xAF)");                  // Longer than need be.
    CHECK(as_utf8("\xED\xA0\x80") == R"(\xED\xA0\x80)");          // A surrogate.
    CHECK(as_utf8("\xF4\x90\x80\x80") == R"(\xF4\x90\x80\x80)");  // Past the last character.
    CHECK(escape_bytes("\\x20\\xE9\xE9") == R"(\x20\x5CxE9\xE9)");
    for (const char* bytes : {"\\\xE9", "\\x\xE9", "\\xE\xE9", "\\x5C", "\\x5cxe9", "\\xE"})
        CHECK(unescape_bytes(escape_bytes(bytes)) == bytes);
}

TEST_CASE("reports on a scene whose name is not UTF-8 are valid JSON") {
    const Sandbox sandbox;
    sandbox.write("caf\xE9.txt", sandbox.read("scene.txt"));
    const std::string scene = " caf\xE9.txt --backend cpu --size 8x8 ";
    const std::string replaced = "\"caf\uFFFD.txt\"";
    sandbox.succeed("render" + scene + "-o \xE9.exr --timing t.json --trace r.json");
    CHECK(json_at(sandbox.read("t.json"), "/scene") == replaced);
    CHECK(json_at(sandbox.read("r.json"), "/otherData/scene") == replaced);
    CHECK(sandbox.read_exr("\xE9.exr", "R").width == 8);
    CHECK(json_at(sandbox.succeed("info caf\xE9.txt --json"), "/voxels") == "51");

    sandbox.succeed("profile" + scene + "--json p.json");
    CHECK(json_at(sandbox.read("p.json"), "/scene") == replaced);
    const Outcome again = sandbox.run("profile" + scene + "--baseline p.json");
    CHECK(again.status == 0);
    CHECK(again.err.find("scene") == std::string::npos);
}

}  // namespace voxstage::test
