// The frames of an animated scene, through each command.

#include <algorithm>

#include <fmt/format.h>

#include "tests/cli/program.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {
namespace {

/// In its four frames, one voxel stays at the origin and another is at (10 + 30 k, k, 2 k).
struct AnimatedSandbox : Sandbox {
    AnimatedSandbox() { write("a.svo", read_file(source_path("tests/io/data/v2-animation.svo"))); }

    /// The frame that a data image of kFromAbove shows.
    int frame_in(const std::string& name) const {
        const std::vector<double> cells = read_npy(name).values;
        return (static_cast<int>(*std::ranges::max_element(cells)) - 10) / 30;
    }
};

const std::string kFromAbove = "render a.svo --size 220x220 --eye 50,2,90 --target 50,2,0 --ortho 110 ";

}  // namespace

TEST_CASE("the option --animate renders each frame once, or goes round them with the camera") {
    const AnimatedSandbox sandbox;
    sandbox.succeed(kFromAbove + "--animate --aov cell=once.npy");
    CHECK(sandbox.files().size() == 2 + 4);
    sandbox.succeed(kFromAbove + "--animate --scene-frame 3 --turntable 6 --aov cell=round.npy");
    sandbox.succeed(kFromAbove + "--scene-frame 2 --turntable 6 --aov cell=held.npy");
    for (int k = 0; k < 6; ++k) {
        if (k < 4) CHECK(sandbox.frame_in(fmt::format("once_{:04}.npy", k)) == k);
        CHECK(sandbox.frame_in(fmt::format("round_{:04}.npy", k)) == (3 + k) % 4);
        CHECK(sandbox.frame_in(fmt::format("held_{:04}.npy", k)) == 2);
    }
    CHECK(sandbox.run(kFromAbove + "--animate --frames 2:4 -o a.png").status == 2);
    CHECK(sandbox.run(kFromAbove + "--scene-frame 4 -o a.png").status == 2);
    CHECK_THAT(sandbox.run("render scene.txt --size 8x8 --animate -o a.png").err, MENTIONS("only one frame"));
}

TEST_CASE("a frame of the scene is the same alone, resumed and in the whole run") {
    const AnimatedSandbox sandbox;
    const std::string camera = GENERATE("", " --turntable 5");
    const std::string render = "render a.svo --size 300x240 --shading path --spp 1 --ground" + camera;
    sandbox.succeed(render + " --animate -o all.png --aov depth=all.npy");
    sandbox.succeed(render + " --animate -o part.png --frames 2:2");
    CHECK((sandbox.read("part_0002.png") == sandbox.read("all_0002.png")));
    sandbox.write("part_0001.png", "kept");
    sandbox.succeed(render + " --animate -o part.png --skip-existing");
    CHECK(sandbox.read("part_0001.png") == "kept");
    CHECK((sandbox.read("part_0003.png") == sandbox.read("all_0003.png")));

    sandbox.succeed(render + " --scene-frame 3 --frames 3:3 --aov depth=one.npy");
    CHECK((sandbox.read("one_0003.npy") == sandbox.read("all_0003.npy")));
    CHECK((sandbox.read("all_0002.npy") != sandbox.read("all_0003.npy")));
}

TEST_CASE("convert, info, raycast and profile take the frames of a scene") {
    const AnimatedSandbox sandbox;
    const std::string model(
        "SIZE\f\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0\1\0\0\0XYZI\b\0\0\0\0\0\0\0\1\0\0\0\0\0\0\1", 44);
    sandbox.write("two.vox", std::string("VOX \x96\0\0\0MAIN\0\0\0\0X\0\0\0", 20) + model + model);
    const auto frames_of = [&](const std::string& scene) {
        return json_at(sandbox.succeed("info --json " + scene), "/frames");
    };
    CHECK(frames_of("two.vox --animate") == "2");
    CHECK_THAT(sandbox.run("convert two.vox first.svo").err, MENTIONS("2 frames"));
    sandbox.succeed("convert two.vox both.svo --animate");
    CHECK(sandbox.run("convert two.vox c.svo --animate --scene-frame 1").status == 2);
    CHECK(frames_of("first.svo") == "1");
    CHECK(frames_of("both.svo") == "2");
    CHECK_THAT(sandbox.succeed("info a.svo"), MENTIONS("frames      4"));

    sandbox.succeed("convert a.svo third.txt --scene-frame 2");
    CHECK_THAT(sandbox.read("third.txt"), MENTIONS("70 2 4 ffff00"));
    sandbox.write("ray.csv", "40.5,1.5,9,0,0,-1\n");
    CHECK_THAT(sandbox.succeed("raycast a.svo ray.csv --scene-frame 1"), MENTIONS("1,6,40,1,2,"));

    // Only frame 1 has a voxel before this camera, and so any shadow rays.
    const std::string profile =
        "profile a.svo --size 8x8 --eye 40.5,1.5,9 --target 40.5,1.5,0 --ortho 2 --backend cpu --schedules "
        "single ";
    sandbox.succeed(profile + "--animate --json p.json");
    CHECK(json_at(sandbox.read("p.json"), "/settings/views").starts_with("4"));
    CHECK(sandbox.succeed(profile + "--animate --frames 1:1") ==
          sandbox.succeed(profile + "--scene-frame 1 --frames 1:1"));
    CHECK(sandbox.succeed(profile + "--animate --frames 1:1") != sandbox.succeed(profile + "--frames 1:1"));
}

}  // namespace voxstage::test
