// Looks, views, and the files that people post.

#include <cstdlib>

#include <fmt/format.h>

#include "tests/cli/program.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {
namespace {

const std::string kSmall = "render scene.txt --size 48x32 --spp 2 ";

}  // namespace

TEST_CASE("each look gives another picture, and flags beside it win in any order") {
    const Sandbox sandbox;
    std::set<std::string> pictures;
    for (const char* look : {"plain", "day", "studio", "golden-hour", "night", "clay"}) {
        sandbox.succeed(kSmall + "-o a.png --look " + look);
        CHECK(pictures.insert(sandbox.read("a.png")).second);
    }
    sandbox.succeed(kSmall + "--exposure 1 --ground-colour 102030 --look studio -o a.png");
    sandbox.succeed(kSmall + "--look studio --ground-colour 102030 --exposure 1 -o b.png");
    CHECK((sandbox.read("a.png") == sandbox.read("b.png")));
    CHECK(!pictures.contains(sandbox.read("a.png")));
    sandbox.succeed(kSmall + "--look studio --ground -o a.png");
    CHECK(!pictures.contains(sandbox.read("a.png")));
    sandbox.succeed(kSmall + "--look plain --shadow-catcher -o a.png");
    CHECK(sandbox.read_png("a.png").channels == 4);
    CHECK_THAT(sandbox.run(kSmall + "--look file -o a.png").err, MENTIONS("try studio"));
    CHECK_THAT(sandbox.run(kSmall + "--look sunny -o a.png").err, MENTIONS("golden-hour"));
}

TEST_CASE("a named view sees its side of the scene") {
    const Sandbox sandbox;
    const std::vector<std::pair<std::string, std::vector<double>>> views{{"front", {0, -1, 0}},
                                                                         {"back", {0, 1, 0}},
                                                                         {"left", {-1, 0, 0}},
                                                                         {"right", {1, 0, 0}},
                                                                         {"top", {0, 0, 1}}};
    for (const auto& [view, normal] : views) {
        sandbox.succeed(fmt::format("{}--aov normal=n.npy --view {}", kSmall, view));
        const std::vector<double> values = sandbox.read_npy("n.npy").values;
        std::set<std::vector<double>> seen;
        for (auto pixel = values.begin(); pixel != values.end(); pixel += 3) seen.emplace(pixel, pixel + 3);
        CAPTURE(view);
        CHECK(seen == std::set<std::vector<double>>{{0, 0, 0}, normal});
    }
}

TEST_CASE("a background has the very colours that were asked for") {
    const Sandbox sandbox;
    sandbox.succeed(kSmall + "--background 204080 --exposure 1 -o a.png");
    const auto plain = sandbox.read_png("a.png");
    CHECK(std::vector<int>{plain.at(0, 0, 0), plain.at(0, 0, 1), plain.at(0, 0, 2)} ==
          std::vector{0x20, 0x40, 0x80});
    sandbox.succeed(kSmall + "--background ff0000,0000ff -o a.png");
    const auto gradient = sandbox.read_png("a.png");
    CHECK((gradient.at(0, 0, 0) > 240 && gradient.at(0, 31, 2) > 240 && gradient.at(0, 31, 0) < 50));
}

TEST_CASE("a colour can be given a material") {
    const Sandbox sandbox;
    const std::string dark = kSmall + "--view top --sun-strength 0 --sky-strength 0 -o a.png";
    const auto brightest = [&] {
        const auto picture = sandbox.read_png("a.png");
        int most = 0;
        for (int i = 0; i < 48 * 32; ++i) most = std::max<int>(most, picture.at(i % 48, i / 48));
        return most;
    };
    sandbox.succeed(dark);
    CHECK(brightest() == 0);
    sandbox.succeed(dark + " --material ff0000=glow");
    CHECK(brightest() > 200);
    CHECK_THAT(sandbox.run(dark + " --material 123456=glow").err, MENTIONS("123456"));
    CHECK_THAT(sandbox.run(dark + " --material ff0000=wood").err, MENTIONS("metal"));
}

TEST_CASE("frames take their number where the name says, and a JPEG is the picture") {
    const Sandbox sandbox;
    sandbox.succeed(kSmall + "--turntable 2 -o f%03d.png");
    sandbox.succeed(kSmall + "--turntable 2 -o %d.JPG");
    CHECK(sandbox.files() == std::set<std::string>{"scene.txt", "f000.png", "f001.png", "0.JPG", "1.JPG"});
    sandbox.succeed(kSmall + "--turntable 2 -o my%20dog.png");
    CHECK(sandbox.files().contains("my%20dog_0001.png"));
    CHECK(sandbox.read("1.JPG").starts_with("\xFF\xD8\xFF"));
    const auto png = sandbox.read_png("f001.png");
    const auto jpeg = sandbox.read_png("1.JPG");
    int error = 0;
    for (int i = 0; i < 48 * 32; ++i)
        error += std::abs(png.at(i % 48, i / 48, 1) - jpeg.at(i % 48, i / 48, 1));
    CHECK(error < 3 * 48 * 32);
}

TEST_CASE("a GIF or an MP4 holds every frame, or the lack of ffmpeg is explained") {
    const Sandbox sandbox;
    const std::string name = GENERATE("-a;b.gif", "a.mp4");
    const std::string command = kSmall + "--shading path --temporal --turntable 5 -o ./" + name;
    const std::string path = std::getenv("PATH");
    const TempFolder tools;
    std::filesystem::create_symlink("/usr/bin/env",
                                    tools / "env");  // The sandbox starts the program with it.
    setenv("PATH", tools.path().c_str(), 1);
    const Outcome without = sandbox.run(command);
    setenv("PATH", path.c_str(), 1);
    CHECK_THAT(without.err, MENTIONS("apt install ffmpeg"));
    CHECK(sandbox.run(command + " --skip-existing --aov depth=d.npy").status == 2);
    CHECK(sandbox.run(kSmall + "--fps 60 -o a.gif").status == 2);
    CHECK(sandbox.files().size() == 1);

    if (!run_shell("ffmpeg -version >/dev/null")) SKIP("no ffmpeg");
    sandbox.succeed(command);
    const std::string decode =
        fmt::format("ffmpeg -v error -i '{}' '{}'", (sandbox / name).string(), (sandbox / "%d.png").string());
    REQUIRE(run_shell(decode));
    CHECK(sandbox.files().size() == 2 + 5);
    CHECK(sandbox.read_png("5.png").width == 48);
}

TEST_CASE("reuse shows in the timing, and a mistyped option gets a suggestion") {
    const Sandbox sandbox;
    sandbox.succeed(kSmall + "--shading path --temporal --bloom 0.2 --turntable 2 -o a.png --timing t.csv");
    CHECK_THAT(sandbox.read("t.csv"), MENTIONS("1,reproject,") && MENTIONS("1,denoise,") &&
                                          MENTIONS("1,blend,") && MENTIONS("1,bloom,"));
    CHECK_THAT(sandbox.run(kSmall + "--temporl -o a.png").err, MENTIONS("--temporal"));
}

}  // namespace voxstage::test
