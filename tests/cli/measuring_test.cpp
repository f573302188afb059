// Posed cameras, labels and the queries that look inside voxels.

#include <cmath>

#include <fmt/format.h>

#include "tests/cli/program.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {
namespace {

/// Cells of 2 m with their centres at x = 100, 102 and 106.
constexpr std::string_view kLabelledRow = "x y z class\n100 0 0 5\n102 0 0 300\n106 0 0 300\n";

/// Straight down on the tower from z = 10, with the image's right along +Y.
std::string transforms(std::string_view shared, std::string_view of_second = "") {
    constexpr std::string_view kPose =
        R"("transform_matrix": [[0,-1,0,2.5], [1,0,0,3.5], [0,0,1,10], [0,0,0,1]])";
    return fmt::format(R"({{{0}, "frames": [{{{1}}}, {{{2} {1}}}]}})", shared, kPose, of_second);
}

}  // namespace

TEST_CASE("the option --cameras renders a frame for each camera, at its own size") {
    const Sandbox sandbox;
    sandbox.write("t.json",
                  transforms(R"("fl_x": 10, "w": 8, "h": 6, "cx": 3.5, "cy": 2.5)", R"("w": 5, "cx": 0.5,)"));
    sandbox.succeed("render scene.txt --cameras t.json --aov z=z.npy cell=c.npy depth=d.exr");
    const auto z = sandbox.read_npy("z_0000.npy");
    const auto cell = sandbox.read_npy("c_0000.npy");
    REQUIRE((z.width == 8 && z.height == 6));
    CHECK(z.at(3, 2) == 6);
    CHECK(z.at(5, 4) == Approx(9));
    CHECK(sandbox.read_exr("d_0000.exr", "Z").at(5, 4) == Approx(9 * std::sqrt(1.08)));
    CHECK(std::array{cell.at(5, 3, 0), cell.at(5, 3, 1)} == std::array{3.0, 5.0});
    const auto second = sandbox.read_npy("z_0001.npy");
    CHECK((second.width == 5 && second.at(0, 2) == 6));

    sandbox.succeed("render scene.txt --cameras t.json --frames 0 --size 24x18 --aov z=big.npy");
    CHECK(sandbox.read_npy("big_0000.npy").at(10, 7) == 6);
    sandbox.write("t.json", transforms(R"("fl_x": 10)"));
    CHECK_THAT(sandbox.run("render scene.txt --cameras t.json -o a.png").err,
               MENTIONS("need the size of their image"));
}

TEST_CASE("the option --cameras refuses what it cannot render, before any frame") {
    const auto [of_second, cause] = GENERATE(table<std::string, std::string>({
        {R"("camera_model": "OPENCV_FISHEYE",)", "OPENCV_FISHEYE"},
        {R"("is_fisheye": true,)", "is_fisheye"},
        {R"("k4": 0.1,)", "k4"},
        {R"("is_fisheye": 0, "distortion_params": [0, 0.0], "orthographic": false, "k1": -9,)",
         "cannot be undone"},
        {R"("distortion_params": [0, 0.1],)", "distortion_params"},
        {R"("k1": -9,)", "cannot be undone"},
        {R"("fl_x": "wide",)", "must be a number"},
        {R"("camera_angle_x": 40,)", "radians"},
    }));
    const Sandbox sandbox;
    sandbox.write("t.json", transforms(R"("camera_angle_x": 1)", of_second));
    const Outcome outcome = sandbox.run("render scene.txt --cameras t.json --size 8x8 -o a.png");
    CHECK(outcome.status > 0);
    CHECK_THAT(outcome.err, MENTIONS("t.json: frame 1") && MENTIONS(cause));
    CHECK_FALSE(sandbox.files().contains("a_0000.png"));
}

TEST_CASE("the corpus's NeRF camera stands where its file says") {
    SKIP_WITHOUT_CORPUS();
    const Sandbox sandbox;
    // 2 ahead of its position, and from there 0.5 up.
    sandbox.write("p.xyz", "x y z label\n-0.027106 1.937582 0.608706 1\n-0.025010 1.787753 1.085725 2\n");
    sandbox.write("t.json", read_file(corpus_path("scan/transforms.json")));
    sandbox.succeed(
        "render p.xyz --voxel-size 0.03 --cameras t.json --size 101x101 --aov label=l.exr z=z.npy");
    const auto labels = sandbox.read_exr("l_0000.exr", "Y");
    CHECK(labels.at(50, 50) == 1);
    CHECK(labels.at(50, 50 - 35) == 2);  // The focal length is 140.3 pixels.
    CHECK(sandbox.read_npy("z_0000.npy").at(50, 15) == Approx(2).margin(0.03));
}

TEST_CASE("the option --roll turns the camera clockwise") {
    const Sandbox sandbox;
    sandbox.succeed(
        "render scene.txt --size 6x8 --eye 4,3,10 --target 4,3,0 --ortho 8 --roll 90 --aov cell=c.npy");
    const auto cell = sandbox.read_npy("c.npy");
    CHECK(std::array{cell.at(0, 0, 0), cell.at(0, 0, 1), cell.at(5, 0, 1)} == std::array{7.0, 5.0, 0.0});
}

TEST_CASE("raycast gives labels, lengths, stretches and containment") {
    const Sandbox sandbox;
    sandbox.write("row.xyz", kLabelledRow);
    sandbox.write("r.csv", "0,9,0,1,0,0\n102,0,0,-2,0,0\n90,0,0,1,0,0\n");
    const std::string cast = "raycast row.xyz r.csv --voxel-size 2 --source-space ";
    CHECK(sandbox.succeed(cast + "--labels") ==
          "hit,t,x,y,z,nx,ny,nz,label\n0,inf,-1,-1,-1,0,0,0,0\n1,0,1,0,0,0,0,0,300\n1,9,0,0,0,-1,0,0,5\n");
    CHECK(sandbox.succeed(cast + "--query length") == "length\n0\n3\n6\n");
    CHECK(sandbox.succeed(cast + "--query contains") == "inside\n0\n1\n0\n");
    CHECK(sandbox.succeed(cast + "--query stretches --t-max 16") ==
          "ray,t_in,t_out,label\n1,0,0.5,300\n1,0.5,1.5,5\n2,9,11,5\n2,11,13,300\n2,15,16,300\n");
    CHECK(sandbox.run(cast + "--query length --labels").status == 2);
}

TEST_CASE("the option --smooth-normals sees a staircase as a slope") {
    const Sandbox sandbox;
    std::string stairs;
    for (int i = 0; i < 400; ++i) stairs += fmt::format("{} {} {}\n", i % 20, i / 20, i % 20);
    sandbox.write("s.xyz", stairs);
    sandbox.write("r.csv", "10.5,10.5,99,0,0,-1\n");
    const Rows rows = split_csv(sandbox.succeed("raycast s.xyz r.csv --voxel-size 1 --smooth-normals"));
    CHECK(std::stod(rows.at(1).at(5)) == Approx(-std::sqrt(0.5)));
    sandbox.succeed(
        "render s.xyz --voxel-size 1 --size 1x1 --eye 10.5,10.5,99 --target 10.5,10.5,0 --smooth-normals "
        "--aov normal=n.npy");
    CHECK(sandbox.read_npy("n.npy").at(0, 0, 2) == Approx(std::sqrt(0.5)));
}

TEST_CASE("convert writes an array of labels or of booleans") {
    const Sandbox sandbox;
    sandbox.write("row.xyz", kLabelledRow);
    sandbox.succeed("convert row.xyz a.npy --voxel-size 2");
    CHECK_THAT(sandbox.read("a.npy"), MENTIONS("'<u2', 'fortran_order': False, 'shape': (4, 1, 1)"));
    CHECK(sandbox.read("a.npy").substr(128) == std::string("\5\0\x2C\1\0\0\x2C\1", 8));
    sandbox.succeed("convert scene.txt b.npy");
    CHECK_THAT(sandbox.read("b.npy"), MENTIONS("'|b1', 'fortran_order': False, 'shape': (8, 6, 4)"));
    CHECK(sandbox.read("b.npy").substr(128 + (2 * 6 + 2) * 4, 8) == std::string("\1\0\0\0\1\1\1\1", 8));
    CHECK_THAT(sandbox.run("convert row.xyz a.vox").err, MENTIONS("the labels are left out"));
}

}  // namespace voxstage::test
