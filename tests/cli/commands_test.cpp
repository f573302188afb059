#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <map>
#include <span>

#include <fmt/format.h>
#include <sys/resource.h>

#include "svo/io/scene_io.hpp"
#include "svo/io/volume/npy.hpp"
#include "tests/cli/program.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {
namespace {

bool has(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

const std::string kTimingColumns =
    "frame,stage,pass,slice,step,where,start_ms,duration_ms,rays_in,rays_out,warp_efficiency,bounce,"
    "lanes_ended,lanes_waiting,warp_instructions";

struct Refusal {
    const char* command;
    const char* named;
};

void require_refused(const Sandbox& sandbox, int status, const std::vector<Refusal>& refusals) {
    const auto before = sandbox.files();
    for (const auto& [command, named] : refusals) {
        const Outcome outcome = sandbox.run(command);
        CAPTURE(command, outcome.err);
        CHECK(outcome.status == status);
        CHECK(has(outcome.err, named));
        CHECK(outcome.out.empty());
        REQUIRE(sandbox.files() == before);
    }
}

std::vector<double> cast(const Sandbox& sandbox, const std::string& rays, const std::string& arguments) {
    sandbox.write("rays.csv", rays);
    sandbox.succeed("raycast " + arguments + " rays.csv -o hits.npy");
    return sandbox.read_npy("hits.npy").values;
}

}  // namespace

// The scene does not exist, so these also show that the call is checked before the scene is loaded.
TEST_CASE("a wrong call exits with 2 and names the option") {
    require_refused(Sandbox(), 2,
                    {
                        {"rendre no.vox -o a.png", "rendre"},
                        {"render", "SCENE"},
                        {"render no.vox", "-o"},
                        {"render no.vox -o a.bmp", "a.bmp"},
                        {"render no.vox -o a.png --sixe 8x8", "--sixe"},
                        {"render no.vox -o a.png --size 16385x1", "--size"},
                        {"render no.vox -o a.png --size 100", "--size"},
                        {"render no.vox -o a.png --eye 1,2", "--eye"},
                        {"render no.vox -o a.png --target 1,nan,2", "--target"},
                        {"render no.vox -o a.png --fov 180", "--fov"},
                        {"render no.vox -o a.png --fov 40 --ortho 10", "--ortho"},
                        {"render no.vox -o a.png --spp 0", "--spp"},
                        {"render no.vox -o a.png --shading glossy", "--shading"},
                        {"render no.vox -o a.png --budgets 12,0", "--budgets"},
                        {"render no.vox -o a.png --block-size 48", "--block-size"},
                        {"render no.vox -o a.png --in-flight 0", "--in-flight"},
                        {"raycast no.vox rays.csv --in-flight 9", "--in-flight"},
                        {"profile no.vox --device -1", "--device"},
                        {"no.vox --device first", "--device"},
                        {"profile no.vox --spp 0", "--spp"},
                        {"render no.vox -o a.png --schedule no-refill", "--schedule"},
                        {"render no.vox -o a.png --resolution 65537", "--resolution"},
                        {"render no.vox -o a.png --timing t.txt", "--timing"},
                        {"render no.vox -o a.png --timing t.json --trace ./t.json", "t.json"},
                        {"render no.vox --aov height=h.npy", "--aov"},
                        {"render no.vox --aov depth=d.npy height=h.npy", "height"},
                        {"render no.vox --aov depth=d.npy n.npy", "n.npy"},
                        {"render no.vox --aov", "--aov"},
                        {"render no.vox -o a.png --frames 3:2", "--frames"},
                        {"render no.vox -o a.png --turntable 4 --frames 2:4", "--frames"},
                        {"render scene.txt -o a.png --eye 1,1,1 --target 1,1,1", "--eye"},
                        {"render scene.txt -o a.png --camera 0", "--camera"},
                        {"profile no.vox --schedules host,fast", "--schedules"},
                        {"convert no.vox out.obj", "out.obj"},
                        {"convert scene.txt ./scene.txt", "would replace"},
                        {"raycast no.vox rays.csv -o hits.png", "hits.png"},
                        {"raycast no.vox rays.csv -o rays.csv", "rays.csv"},
                        {"no.vox --frames 0", "--frames"},
                    });
}

TEST_CASE("any other failure exits with 1, names the file and leaves none behind") {
    const Sandbox sandbox;
    sandbox.write("bad.csv", "0,0,9,0,0,-1\n1,2,3\n");
    sandbox.write("bad.json", R"({"keyframes": [{"eye": [0, 0, 0]}]})");
    std::filesystem::create_directory(sandbox / "folder.png");
    require_refused(sandbox, 1,
                    {
                        {"info no.vox", "no.vox"},
                        {"render no.vox -o a.png --timing t.csv", "no.vox"},
                        {"render no.vox -o nowhere/a.png", "nowhere/a.png"},
                        {"render no.vox -o folder.png", "folder.png"},
                        {"render no.vox -o a.png --path bad.json", "bad.json: keyframe 0"},
                        {"profile no.vox --baseline bad.json", "bad.json"},
                        {"raycast no.vox no.csv", "no.csv"},
                        {"raycast scene.txt bad.csv -o hits.csv", "bad.csv"},
                        {"scene.txt", "voxstage render"},  // There is no display.
                    });
}

TEST_CASE("without a GPU the program says so once, and refuses to use one") {
    const Sandbox sandbox;
    const std::string render = "render scene.txt -o a.png --size 8x8 --turntable 2";
    const Outcome automatic = sandbox.run(render, false);
    CHECK(automatic.status == 0);
    CHECK(has(automatic.err, "on the CPU"));
    CHECK(split_csv(automatic.err).size() == 1);
    CHECK(sandbox.run(render + " --backend cpu", false).err.empty());

    const Outcome forced = sandbox.run(render + " --backend gpu", false);
    CHECK(forced.status == 1);
    CHECK(has(forced.err, "--backend gpu"));
    CHECK(json_at(sandbox.run("info --json", false).out, "/gpus") == "[]");
}

TEST_CASE("info describes a scene, and convert keeps it") {
    const Sandbox sandbox;
    for (const std::string file : {"a.svo", "\"b\\é.VOX", "c.txt"}) {
        sandbox.succeed("convert scene.txt " + file);
        const std::string info = sandbox.succeed("info --json " + file);
        CHECK(json_at(info, "/voxels") == "51");
        CHECK(json_at(info, "/size") == "[8,6,4]");
        CHECK(std::stoi(json_at(info, "/geometry_bytes")) > 0);
        CHECK(std::stoi(json_at(info, "/attribute_bytes")) >= 51);
    }
    CHECK(has(sandbox.succeed("info scene.txt"), "8 x 6 x 4"));
    CHECK(has(sandbox.succeed("--help"), "raycast"));
    CHECK(has(sandbox.succeed("render --help"), "--turntable"));
}

TEST_CASE("raycast keeps the contract's conventions at any distance and length") {
    constexpr double kInf = std::numeric_limits<double>::infinity();
    const std::vector<double> miss{0, kInf, -1, -1, -1, 0, 0, 0};
    const std::vector<std::pair<std::string, std::vector<double>>> cases{
        {"2.5,3.5,10,0,0,-2", {1, 3, 2, 3, 3, 0, 0, 1}},
        {"-1,3.5,2.5,1,0,0", {1, 3, 2, 3, 2, -1, 0, 0}},
        {"2.5,3.5,2.5,1,1,1", {1, 0, 2, 3, 2, 0, 0, 0}},
        {"2,3,10,0,0,-1", {1, 6, 2, 3, 3, 0, 0, 1}},  // On the tower's low faces,
        {"3,3,10,0,0,-1", {1, 9, 3, 3, 0, 0, 0, 1}},  // and on a high one.
        {"2.9999999999999,3.5,10,0,0,-1", {1, 6, 2, 3, 3, 0, 0, 1}},
        {"-1e-60,0.5,10,0,0,-1", miss},
        {"2.5,3.5,1e12,0,0,-1", {1, 1e12 - 4, 2, 3, 3, 0, 0, 1}},
        {"2.5,3.5,1e300,0,0,-3", {1, 1e300 / 3, 2, 3, 3, 0, 0, 1}},
        {"1000000005.5,3000000001.5,7000000001,-1,-3,-7", {1, 1e9, 5, 1, 0, 0, 0, 1}},
        {"2.5,3.5,5,0,0,-1e-300", {1, 1 / 1e-300, 2, 3, 3, 0, 0, 1}},
        {"2.5,3.5,5,0,0,-1e300", {1, 1 / 1e300, 2, 3, 3, 0, 0, 1}},
        {"2.5,3.5,1e12,0,0,1", miss},
        {"1e300,3.5,10,1e-300,0,-1", miss},
        {"2.5,3.5,2.5,0,0,0", miss},
        {"nan,3.5,10,0,0,-1", miss},
        {"2.5,3.5,10,0,0,-inf", miss},
    };
    std::string rays;
    for (const auto& [ray, hit] : cases) rays += ray + '\n';
    const Sandbox sandbox;
    const std::vector<double> hits = cast(sandbox, rays, "scene.txt");
    REQUIRE(hits.size() == 8 * cases.size());
    for (std::size_t i = 0; i < cases.size(); ++i) {
        CAPTURE(cases[i].first);
        CHECK(std::vector(&hits[8 * i], &hits[8 * i] + 8) == cases[i].second);
    }
    CHECK(
        sandbox.succeed("raycast scene.txt rays.csv").starts_with("hit,t,x,y,z,nx,ny,nz\n1,3,2,3,3,0,0,1\n"));
}

TEST_CASE("raycast looks only between --t-min and --t-max, and keeps the order of many batches") {
    const Sandbox sandbox;
    const std::string rays = "2.5,3.5,10,0,0,-1\n0.5,0.5,10,0,0,-1\n";
    CHECK(cast(sandbox, rays, "scene.txt --t-max 9")[8] == 0);
    CHECK(cast(sandbox, rays, "scene.txt --t-max 9.01")[9] == 9);
    CHECK(cast(sandbox, rays, "scene.txt --t-min 7.5")[1] == 7.5);
    CHECK(sandbox.run("raycast scene.txt - --t-min 2 --t-max 1").status == 2);

    constexpr int kRays = 1'100'000;
    {
        NpyWriter file(sandbox / "many.npy", "<f4", {6});
        for (int i = 0; i < kRays; ++i)
            file.append(std::array<float, 6>{0.5F, 0.5F, static_cast<float>(i + 2), 0, 0, -1}.data(), 1);
        file.commit();
    }
    sandbox.succeed("raycast scene.txt many.npy -o hits.npy");
    const std::string hits = sandbox.read("hits.npy");
    REQUIRE(hits.size() == 128 + std::size_t{kRays} * 64);
    for (int i = 0; i < kRays; i += 9973) {
        double t = 0;
        std::memcpy(&t, &hits[128 + std::size_t{64} * i + 8], sizeof(t));
        REQUIRE(t == i + 1);
    }

    // The batches before a bad row are still under way when it is read.
    std::string rows;
    for (int i = 0; i < (4 << 18) + 5; ++i) rows += "1,1,9,0,0,-1\n";
    sandbox.write("late.csv", rows + "oops\n");
    const Outcome late = sandbox.run("raycast scene.txt late.csv -o late-hits.npy");
    CHECK(late.status == 1);
    CHECK_THAT(late.err, MENTIONS("late.csv: line 1048582"));
    CHECK(!sandbox.files().contains("late-hits.npy"));
}

TEST_CASE("raycast agrees with brute force") {
    const Sandbox sandbox;
    Progress silent;
    for (const OracleScene& oracle : oracle_scenes()) {
        save_scene(*oracle.scene, sandbox / "oracle.svo", silent);
        std::vector<Ray> rays = oracle_rays(oracle, 1);
        std::erase_if(rays, [](const Ray& ray) { return ray.t_min != 0 || ray.t_max != kInfinity; });
        std::string text;
        for (const Ray& ray : rays) {
            const glm::dvec3 o = ray.origin;
            const glm::dvec3 d = ray.direction;
            text += fmt::format("{},{},{},{},{},{}\n", o.x, o.y, o.z, d.x, d.y, d.z);
        }
        const std::vector<double> rows = cast(sandbox, text, "oracle.svo");
        REQUIRE(rows.size() == 8 * rays.size());
        for (std::size_t i = 0; i < rays.size(); ++i) {
            const double* row = &rows[8 * i];
            const glm::ivec3 cell(row[2], row[3], row[4]);
            WalkHit hit;
            if (row[0] == 1)
                hit = {static_cast<float>(row[1]), find_voxel(oracle.scene->tree.view(), cell),
                       WalkHit::pack(cell)};
            const std::string fault = judge(oracle, Query::closest, rays[i], hit);
            if (!fault.empty()) FAIL(oracle.name << ": " << fault);
        }
    }
}

TEST_CASE("convert --source-space keeps a survey in its place, to the millimetre") {
    const Sandbox sandbox;
    sandbox.write(
        "survey.ply",
        "ply\nformat ascii 1.0\nelement vertex 2\nproperty double x\nproperty double y\nproperty double z\n"
        "end_header\n500000.123 5000000.456 78.9\n500000.143 5000000.486 78.94\n");
    const std::string up = GENERATE("y", "z");
    sandbox.succeed("convert survey.ply survey.svo --voxel-size 0.01 --up " + up);
    sandbox.succeed("convert survey.svo out.ply --source-space");
    const std::string file = sandbox.read("out.ply");
    REQUIRE(has(file, "element vertex 2\nproperty double x"));
    constexpr std::size_t kRecordBytes = 27;
    std::array<std::array<double, 3>, 2> points{};
    for (std::size_t i = 0; i < 2; ++i)
        std::memcpy(points[i].data(), &file[file.size() - (i + 1) * kRecordBytes], sizeof points[i]);
    std::ranges::sort(points);
    const std::array expected{500000.123, 5000000.456, 78.9, 500000.143, 5000000.486, 78.94};
    for (std::size_t i = 0; i < 6; ++i) CHECK(std::abs(points[i / 3][i % 3] - expected[i]) < 1e-6);

    const Outcome cells = sandbox.run("convert survey.svo out.txt --source-space --resolution 1024");
    CHECK((cells.status == 0 && has(cells.err, "ignores --source-space") &&
           has(cells.err, "ignores --resolution")));
}

TEST_CASE("a limit on the size of files is an error that leaves nothing behind") {
    const std::string command =
        GENERATE("convert builtin:menger --resolution 27 out.txt",
                 "render scene.txt --backend cpu --shading flat --size 128x128 -o out.exr");
    const Sandbox sandbox;
    const auto before = sandbox.files();
    rlimit usual{};
    REQUIRE(getrlimit(RLIMIT_FSIZE, &usual) == 0);
    const rlimit small{512, usual.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);  // The program inherits it.
    const Outcome outcome = sandbox.run(command);
    setrlimit(RLIMIT_FSIZE, &usual);
    CAPTURE(command, outcome.err);
    CHECK((outcome.status == 1 && has(outcome.err, "File too large")));
    CHECK(sandbox.files() == before);
}

TEST_CASE("the option --source-space uses the file's axes and units for rays, cameras, normals and depths") {
    const Sandbox sandbox;
    // Y is up. The cells are 0.5 wide and centred on the points, so the first has its top at y = 20.25.
    sandbox.write(
        "points.ply",
        "ply\nformat ascii 1.0\nelement vertex 2\nproperty double x\nproperty double y\nproperty double z\n"
        "end_header\n5000000 20 -30\n5000002 18 -31\n");
    const std::string scene = "points.ply --voxel-size 0.5 --source-space";
    const std::vector<double> hit = cast(sandbox, "5000000,30,-30,0,-2,0\n", scene);
    CHECK(hit == std::vector<double>{1, 4.875, 0, 0, 4, 0, 1, 0});

    sandbox.succeed("render " + scene +
                    " --size 1x1 --eye 5000000,30,-30 --target 5000000,0,-30 --aov depth=d.npy normal=n.npy");
    CHECK(sandbox.read_npy("d.npy").values == std::vector{9.75});
    CHECK(sandbox.read_npy("n.npy").values == std::vector<double>{0, 1, 0});
}

TEST_CASE("the options --timing and --trace hold every step of every sample") {
    const Sandbox sandbox;
    const std::string render = "render scene.txt -o a.png --size 64x32 --spp 3 --seed 7";
    sandbox.succeed(render + " --timing t.csv --trace trace.json");
    CHECK(sandbox.read("t.csv").starts_with(kTimingColumns + '\n'));
    const Rows rows = split_csv(sandbox.read("t.csv"));
    std::vector<int> camera_rays(3);
    for (std::size_t i = 1; i < rows.size(); ++i) {
        const std::vector<std::string>& row = rows[i];
        REQUIRE(row.size() == rows[0].size());
        CHECK(row[10].empty() != (row[4] == "trace" && row[5] == "gpu"));
        if (row[1] == "camera" && row[2] == "0" && row[4] == "trace")
            camera_rays.at(std::stoi(row[0])) += std::stoi(row[8]);
    }
    CHECK(camera_rays == std::vector(3, 64 * 32));

    const std::string trace = sandbox.read("trace.json");
    std::size_t spans = 0;
    for (std::size_t i = json_size(trace, "/traceEvents"); i-- > 0;) {
        if (json_at(trace, fmt::format("/traceEvents/{}/ph", i)) == "\"X\"") ++spans;
    }
    CHECK(spans == rows.size() - 1 + 3);  // The steps and the frames.

    sandbox.succeed(render + " --timing t.json --in-flight 3");
    const std::string timing = sandbox.read("t.json");
    CHECK(json_at(timing, "/scene") == "\"scene.txt\"");
    CHECK(json_at(timing, "/settings/seed") == "7");
    CHECK(json_at(timing, "/settings/in_flight") == "3");
    CHECK(json_at(timing, "/settings/device") == "0");
    CHECK(json_at(timing, "/steps/0/stage") == "\"camera\"");
    CHECK(json_size(timing, "/steps/0") == rows[0].size());
}

TEST_CASE("profile saves its figures, says when they are modelled, and compares with them") {
    const Sandbox sandbox;
    const std::string profile =
        "profile builtin:menger --resolution 81 --size 64x32 --schedules single,host --budgets 4 --spp 2";
    const Outcome first = sandbox.run(profile + " --sweep --json p.json", false);
    REQUIRE(first.status == 0);
    CHECK(has(first.out, "MODELLED"));
    const std::string saved = sandbox.read("p.json");
    CHECK(json_at(saved, "/modelled") == "true");
    CHECK(json_at(saved, "/hits_identical") == "null");
    CHECK(json_at(saved, "/schedules/1/label") == "\"host 4\"");
    CHECK(json_at(saved, "/schedules/0/stages/0/passes") == "1");
    CHECK(json_at(saved, "/schedules/1/stages/0/passes") == "2");
    CHECK(json_size(saved, "/sweep/schedules") > 10);

    const Outcome again = sandbox.run(profile + " --baseline p.json", false);
    CHECK(!has(again.err, "differs"));
    CHECK(has(again.out, "+0.0%"));
    const Outcome larger = sandbox.run(profile + " --baseline p.json --size 64x64", false);
    CHECK(has(larger.err, "differs in: size"));
    CHECK(!has(larger.out, "+0.0%"));
}

TEST_CASE("a baseline of the first release loads, as one of single samples") {
    const Sandbox sandbox;
    sandbox.write("old.json", read_file(source_path("tests/cli/data/profile-v1.json")));
    const std::string profile =
        "profile builtin:menger --resolution 27 --size 32x16 --shading flat --schedules single,host "
        "--baseline old.json";
    const Outcome grouped = sandbox.run(profile, false);
    CHECK(grouped.status == 0);
    CHECK(has(grouped.err, "--spp 1"));
    const Outcome singly = sandbox.run(profile + " --spp 1", false);
    CHECK(has(singly.out, "baseline"));
    CHECK(!has(singly.out, "none"));
    for (const char* setting : {"spp", "in_flight", "device"}) CHECK(!has(singly.err, setting));
}

TEST_CASE("profile climbs the ladder, and exports the lanes of each pass") {
    const bool with_gpu = GENERATE(false, true);
    const Sandbox sandbox;
    const Outcome outcome = sandbox.run(
        "profile builtin:menger --resolution 27 --size 32x16 --spp 4 --budgets 2,4 --warm-up 1 --repeats 1 "
        "--timing t.csv --json p.json",
        with_gpu);
    REQUIRE(outcome.status == 0);
    CHECK(has(outcome.out, "against mega"));
    const std::string saved = sandbox.read("p.json");
    const std::string modelled = json_at(saved, "/modelled");
    CHECK((with_gpu || modelled == "true"));
    CHECK(json_at(saved, "/settings/schedules") == R"("mega,single,no-refill,host,device,refill,auto")");
    CHECK(json_at(saved, "/schedules/0/speed_up") == "1.0");
    CHECK(json_at(saved, "/schedules/2/label") == R"("no-refill 2,4")");
    CHECK(std::stod(json_at(saved, "/schedules/2/stages/0/by_pass/0/rays")) == Approx(32 * 16));

    CHECK(
        sandbox.read("t.csv").starts_with(kTimingColumns +
                                          ",uncompacted_efficiency,uncompacted_ended,uncompacted_waiting,"
                                          "uncompacted_instructions,occupancy,samples,schedule,modelled\n"));
    const Rows rows = split_csv(sandbox.read("t.csv"));
    std::map<std::string, int> camera_rays;
    for (const std::vector<std::string>& row : std::span(rows).subspan(1)) {
        REQUIRE(row.size() == rows[0].size());
        const bool has_lanes = row[4] == "trace" && row[5] == "gpu";
        // `device` launches a pass before it knows whether any ray is left for it.
        if (row[8] != "0") CHECK(row[10].empty() != has_lanes);
        CHECK(row[22] == (has_lanes ? modelled : "false"));
        CHECK(row[20] == (modelled == "true" && !has_lanes ? "1" : "4"));
        if (has_lanes && row[2] == "0" && (row[1] == "camera" || row[1] == "sample"))
            camera_rays[row[21]] += std::stoi(row[8]);
    }
    CHECK(camera_rays.size() == 7);
    for (const auto& [schedule, rays] : camera_rays) CHECK(rays == 4 * 32 * 16);
}

TEST_CASE("each command with an engine completes its options") {
    const Sandbox sandbox;
    for (const std::string command : {"view", "render", "profile", "raycast"}) {
        CHECK(sandbox.succeed("--complete " + command + " --in-") == "--in-flight\n");
        CHECK(sandbox.succeed("--complete " + command + " --dev") == "--device\n");
        CHECK(sandbox.succeed("--complete " + command + " --schedule m") == "mega\n");
    }
    CHECK(sandbox.succeed("--complete profile --schedules n") == "no-refill\n");
}

TEST_CASE("on a GPU, a device that does not exist is a wrong call") {
    const Sandbox sandbox;
    const std::string machine = sandbox.succeed("info --json");
    const std::size_t gpus = json_size(machine, "/gpus");
    SKIP_UNLESS_GPU(gpus > 0);
    CHECK(json_at(machine, "/gpus/0/device") == "0");
    const std::string render = fmt::format("render scene.txt -o a.png --device {}", gpus);
    require_refused(sandbox, 2, {{render.c_str(), "--device"}});
}

}  // namespace voxstage::test
