#include <algorithm>
#include <cmath>
#include <csignal>

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include "tests/cli/program.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {
namespace {

/// Straight down, with a pixel for each cell of the floor. Y points up the image.
const std::string kPlan = "render scene.txt --size 8x6 --eye 4,3,10 --target 4,3,0 --ortho 6 ";

}  // namespace

TEST_CASE("a picture is upright, in its own colours, and the same as PNG and as EXR") {
    const Sandbox sandbox;
    sandbox.succeed(kPlan + "--shading flat -o a.png");
    sandbox.succeed(kPlan + "--shading flat -o a.exr");
    const auto png = sandbox.read_png("a.png");
    const auto exr = sandbox.read_exr("a.exr", "RGBA");
    REQUIRE((png.width == 8 && png.height == 6 && png.channels == 3));
    for (int i = 0; i < 8 * 6; ++i) {
        const int x = i % 8;
        const int y = i / 8;
        const bool tower = x == 2 && y == 2;
        CAPTURE(x, y);
        CHECK(png.at(x, y, 0) == (tower ? 255 : 128));
        CHECK(png.at(x, y, 2) == (tower ? 0 : 128));
        REQUIRE(exr.at(x, y, 0) == Approx(tower ? 1 : 0.2159).margin(0.005));
        CHECK(exr.at(x, y, 2) == Approx(tower ? 0 : 0.2159).margin(0.005));
        CHECK(exr.at(x, y, 3) == 1);
    }

    sandbox.succeed(kPlan + "--ortho 18 --size 9x9 --transparent -o clear.png");
    const auto clear = sandbox.read_png("clear.png");
    CHECK(clear.at(0, 0, 3) == 0);
    CHECK(clear.at(4, 4, 3) == 255);
}

TEST_CASE("data images hold what raycast finds for the same rays") {
    constexpr int kWidth = 37;
    constexpr int kHeight = 23;
    const Sandbox sandbox;
    const std::string render =
        "render scene.txt --size 37x23 --eye -1.3,-2.1,5.7 --target 4,3,0.4 --fov 70 --tile-rows 10";
    sandbox.succeed(render + " --aov depth=d.npy normal=n.npy --aov cell=c.npy albedo=a.npy");
    sandbox.succeed(render + " --aov depth=d.exr normal=n.exr cell=c.exr albedo=a.exr");

    const glm::dvec3 forward = glm::normalize(glm::dvec3(4, 3, 0.4) - glm::dvec3(-1.3, -2.1, 5.7));
    const glm::dvec3 right = glm::normalize(glm::cross(forward, {0, 0, 1}));
    const glm::dvec3 up = glm::cross(right, forward);
    const double pixel = 2 * std::tan(35 * M_PI / 180) / kHeight;
    std::string rays;
    for (int y = 0; y < kHeight; ++y) {
        for (int x = 0; x < kWidth; ++x) {
            const glm::dvec3 offset = right * (x + 0.5 - kWidth / 2.0) + up * (kHeight / 2.0 - y - 0.5);
            const glm::dvec3 d = glm::normalize(forward + offset * pixel);
            rays += fmt::format("-1.3,-2.1,5.7,{},{},{}\n", d.x, d.y, d.z);
        }
    }
    sandbox.write("rays.csv", rays);
    sandbox.succeed("raycast scene.txt rays.csv -o hits.npy");

    const auto hits = sandbox.read_npy("hits.npy");
    const auto depth = sandbox.read_npy("d.npy");
    const auto normal = sandbox.read_npy("n.npy");
    const auto cell = sandbox.read_npy("c.npy");
    const auto albedo = sandbox.read_npy("a.npy");
    REQUIRE((depth.width == kWidth && depth.height == kHeight));
    int tower_pixels = 0;
    for (int i = 0; i < kWidth * kHeight; ++i) {
        CAPTURE(i);
        REQUIRE(depth.values[i] == Approx(hits.at(1, i)).epsilon(1e-6));
        for (int a = 0; a < 3; ++a) {
            REQUIRE(cell.values[3 * i + a] == hits.at(2 + a, i));
            REQUIRE(normal.values[3 * i + a] == hits.at(5 + a, i));
        }
        const bool tower = hits.at(4, i) > 0;
        REQUIRE((albedo.values[3 * i] > 0.99) == tower);
        tower_pixels += tower ? 1 : 0;
    }
    CHECK(tower_pixels > 10);
    CHECK(std::isinf(depth.at(0, 0)));

    CHECK(sandbox.read_exr("d.exr", "Z").values == depth.values);
    CHECK(sandbox.read_exr("n.exr", "RGB").values == normal.values);
    CHECK(sandbox.read_exr("c.exr", "RGB").values == cell.values);
    CHECK(sandbox.read_exr("a.exr", "RGB").values == albedo.values);
}

TEST_CASE("the option --aov takes the pairs after it, and leaves the scene") {
    const Sandbox sandbox;
    sandbox.write("a=b.txt", sandbox.read("scene.txt"));
    const std::string arguments = GENERATE("--size 8x6 --aov depth=d.npy --aov cell=c.npy scene.txt",
                                           "--aov depth=d.npy cell=c.npy scene.txt --size 8x6",
                                           "--aov=depth=d.npy cell=c.npy ./a=b.txt --size 8x6",
                                           "--aov depth=d.npy --size 8x6 a=b.txt --aov cell=c.npy",
                                           "--size 8x6 scene.txt --aov depth=d.npy cell=c.npy");
    sandbox.succeed("render " + arguments);
    CHECK(sandbox.read_npy("d.npy").values.size() == 8 * 6);
    CHECK(sandbox.read_npy("c.npy").values.size() == 8 * 6 * 3);
}

TEST_CASE("a picture rendered in bands has no seams") {
    const Sandbox sandbox;
    for (const std::string look : {"--shading lit", "--shading path --ground --denoise"}) {
        CAPTURE(look);
        const std::string render = "render scene.txt --size 24x130 --eye -2,-3,6 --fov 80 --spp 2 " + look;
        sandbox.succeed(render + " -o whole.png");
        sandbox.succeed(render + " -o bands.png --tile-rows 29");
        CHECK(sandbox.read_png("bands.png").values == sandbox.read_png("whole.png").values);
    }
}

TEST_CASE("a picture is the same in groups of samples, one at a time, and with any engine") {
    const Sandbox sandbox;
    const std::string render = "render scene.txt --size 16x12 --shading path --spp 37 ";
    sandbox.succeed(render + "-o grouped.exr");
    for (const char* other : {"--trace t.json", "--schedule mega --in-flight 1 --device 0"}) {
        CAPTURE(other);
        sandbox.succeed(render + "-o other.exr " + other);
        CHECK(sandbox.read_exr("other.exr", "RGBA").values == sandbox.read_exr("grouped.exr", "RGBA").values);
    }
}

TEST_CASE("a frame is the same whichever process renders it") {
    const Sandbox sandbox;
    sandbox.write("path.json", read_file(source_path("tests/cli/data/path-v1.json")));
    for (const std::string animation : {"--turntable 5", "--path path.json"}) {
        CAPTURE(animation);
        const std::string render = "render scene.txt --size 48x32 --shading path --spp 2 " + animation;
        sandbox.succeed(render + " -o all.png");
        sandbox.succeed(render + " -o part.png --frames 2:3 --threads 1");
        CHECK(sandbox.read("part_0002.png") == sandbox.read("all_0002.png"));
        CHECK(sandbox.read("part_0003.png") == sandbox.read("all_0003.png"));
        CHECK(sandbox.read("part_0002.png") != sandbox.read("part_0003.png"));
        CHECK(sandbox.files().size() == 2 + 5 + 2);
    }
}

TEST_CASE("the option --skip-existing renders only the frames that lack a file") {
    const Sandbox sandbox;
    for (const char* name : {"f_0000.png", "f_0001.png", "d_0001.npy"}) sandbox.write(name, "kept");
    sandbox.succeed("render scene.txt --size 8x8 --turntable 3 -o f.png --aov depth=d.npy --skip-existing");
    CHECK(sandbox.read("f_0001.png") == "kept");
    CHECK(sandbox.read_png("f_0000.png").width == 8);
    CHECK(sandbox.read_npy("d_0002.npy").width == 8);
    CHECK(sandbox.run("render no.vox --turntable 3 -o f.png --skip-existing").status == 0);
}

TEST_CASE("a turntable circles anticlockwise, and by default keeps the whole scene in view") {
    const Sandbox sandbox;
    sandbox.succeed(
        "render scene.txt --size 1x1 --turntable 4 --eye 2.5,-5,2 --target 2.5,3.5,2 --aov normal=n.npy");
    CHECK(sandbox.read_npy("n_0000.npy").values == std::vector<double>{0, -1, 0});
    CHECK(sandbox.read_npy("n_0001.npy").values == std::vector<double>{1, 0, 0});

    std::string rod;
    for (int i = 0; i < 40 * 16; ++i) rod += fmt::format("{} {} {} ffffff\n", i % 4, i / 16, i / 4 % 4);
    sandbox.write("rod.txt", rod);
    sandbox.succeed("render rod.txt --size 64x64 --turntable 12 --aov depth=d.npy");
    int outermost = 32;
    for (int frame = 0; frame < 12; ++frame) {
        const auto depth = sandbox.read_npy(fmt::format("d_{:04}.npy", frame));
        for (int i = 0; i < 64 * 64; ++i) {
            if (std::isfinite(depth.values[i]))
                outermost = std::min({outermost, i % 64, 63 - i % 64, i / 64, 63 - i / 64});
        }
    }
    CHECK(outermost > 0);
    CHECK(outermost < 5);
}

TEST_CASE("a built-in starts from its first camera, which can be picked by index or name") {
    const Sandbox sandbox;
    const std::string scene = "builtin:island --resolution 64";
    const std::string name = json_at(sandbox.succeed("info --json " + scene), "/cameras/0/name");
    const auto depths = [&](const std::string& camera) {
        sandbox.succeed("render " + scene + " --size 16x9 --aov depth=d.npy " + camera);
        return sandbox.read("d.npy");
    };
    const std::string first = depths("");
    CHECK(depths("--camera 0") == first);
    CHECK(depths("--camera " + name.substr(1, name.size() - 2)) == first);
    CHECK(depths("--camera 1") != first);
}

TEST_CASE("long work shows a bar on a terminal, and a signal leaves no partial file") {
    const int signal = GENERATE(SIGINT, SIGTERM);
    const Sandbox sandbox;
    sandbox.write("a.png", "earlier");
    const auto before = sandbox.files();
    const Outcome outcome = sandbox.interrupt(
        "render scene.txt --size 64x4096 --tile-rows 32 --spp 2000 -o a.png --aov depth=d.exr --timing t.csv",
        "rendering [", signal);
    CHECK(outcome.status == -signal);
    CHECK(sandbox.files() == before);
    CHECK(sandbox.read("a.png") == "earlier");
}

}  // namespace voxstage::test
