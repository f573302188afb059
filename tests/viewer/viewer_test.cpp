#include <fmt/format.h>
#include <glm/geometric.hpp>

#include "app/viewer/document/document.hpp"
#include "app/viewer/document/folder_listing.hpp"
#include "app/viewer/input/navigator.hpp"
#include "app/viewer/measure/analysis.hpp"
#include "app/viewer/measure/explanation.hpp"
#include "app/viewer/measure/inspection.hpp"
#include "app/viewer/measure/instruments.hpp"
#include "app/viewer/output/command_line.hpp"
#include "app/viewer/render/frame_pacer.hpp"
#include "app/viewer/settings/preferences.hpp"
#include "app/viewer/window/clock.hpp"
#include "svo/util/parallel.hpp"
#include "tests/support/test.hpp"

namespace voxstage::viewer {
namespace {

const Camera kCamera{.eye = {3, -10, 5}, .target = {1, 2, 0}};
constexpr glm::ivec2 kSize{300, 200};

/// By the renderer's own projection.
double miss_distance(const Camera& camera, glm::dvec2 pixel, glm::dvec3 point) {
    const auto line = camera_rays<double>(camera, kSize).line(pixel);
    return glm::length(glm::cross(point - line.origin, line.direction));
}

TEST_CASE("flying turns about the eye and orbiting about the target, never over the pole") {
    Camera flown = kCamera;
    Camera orbited = kCamera;
    for (int i = 0; i < 40; ++i) {
        turn(flown, Navigation::fly, {0.3, 0.2});
        turn(orbited, Navigation::orbit, {0.3, -0.2});
    }
    const double distance = glm::distance(kCamera.eye, kCamera.target);
    CHECK(flown.eye == kCamera.eye);
    CHECK(orbited.target == kCamera.target);
    CHECK(flown.eye.z - flown.target.z == Approx(distance).epsilon(1e-4));
    CHECK(orbited.target.z - orbited.eye.z == Approx(distance).epsilon(1e-4));
}

TEST_CASE("moving right is moving towards the picture's right, even looking straight down") {
    Camera camera = GENERATE(Camera(kCamera), Camera{.eye = {0, 0, 9}});
    const glm::dvec3 expected = camera.eye + 2.0 * glm::normalize(camera_rays<double>(camera, kSize).right);
    move(camera, {2, 0, 0});
    CHECK(glm::distance(camera.eye, expected) < 1e-9);
}

TEST_CASE("panning keeps the target under the mouse") {
    Camera camera = kCamera;
    camera.ortho_height = GENERATE(0, 7);
    pan(camera, {0.25, -0.1});
    CHECK(miss_distance(camera, {200, 80}, kCamera.target) < 1e-9);
}

TEST_CASE("zooming and changing the projection scale what is at the target as promised") {
    Camera camera = kCamera;
    const auto edge = camera_rays<double>(camera, kSize).line({150, 0});
    const glm::dvec3 view = camera.target - camera.eye;
    const glm::dvec3 top =
        edge.origin + edge.direction * (glm::dot(view, view) / glm::dot(view, edge.direction));
    toggle_projection(camera);
    CHECK(miss_distance(camera, {150, 0}, top) < 1e-9);
    zoom(camera, 0.5);
    CHECK(miss_distance(camera, {150, 50}, top) < 1e-9);
    toggle_projection(camera);
    CHECK(miss_distance(camera, {150, 50}, top) < 1e-9);
    zoom(camera, 1e30);
    CHECK(camera.eye != camera.target);
}

TEST_CASE("previews have at least 3/8 of the width, and all of it when there is time") {
    PreviewSize preview;
    preview.record({640, 360}, 10);
    CHECK_FALSE(preview.falls_short({1281, 719}));
    for (int i = 0; i < 20; ++i) preview.record({640, 360}, 10);
    CHECK(preview.of({1281, 719}) == glm::ivec2(481, 270));
    CHECK(preview.falls_short({1281, 719}));
    CHECK(preview.of({1, 1}) == glm::ivec2(1, 1));
    for (int i = 0; i < 50; ++i) preview.record({640, 360}, 0.001);
    CHECK(preview.of({1281, 719}) == glm::ivec2(1281, 719));
    CHECK_FALSE(preview.falls_short({1281, 719}));
}

TEST_CASE("a frame takes the largest power of two of samples that fits its time") {
    SampleBudget budget;
    CHECK(budget.next(kSize, 0, 64) == 1);  // Nothing is known yet.
    budget.record(kSize, 4, 4 * 0.0009);
    CHECK(budget.next(kSize, 0, 100) == 8);
    CHECK(budget.next(kSize, 0, 7) == 4);
    CHECK(budget.next(kSize, 32, 64) == 16);
    CHECK(budget.next(2 * kSize, 0, 64) == 2);
    budget.record(kSize, 1, 5);
    CHECK(budget.next(kSize, 32, 64) == 1);

    budget.record(kSize, 1, 0);
    CHECK(budget.next(kSize, 0, kUnlimited) == kSamplesAtOnce);
    std::vector<std::uint32_t> groups;
    for (std::uint32_t had = 1; had < 76; had += groups.back()) groups.push_back(budget.next(kSize, had, 76));
    CHECK(groups == std::vector<std::uint32_t>{1, 2, 8, 32, 32});
}

TEST_CASE("a move is followed to the first picture that has it, or a later move") {
    const auto at = [](double x) { return Camera{.eye = {x, 0, 0}}; };
    LatencyMeter meter;
    meter.read(at(0), 0, 0);  // No picture yet.
    meter.read(at(1), 1, 7);
    meter.read(at(1), 2, 7);
    meter.show(at(0), 3, 8);
    CHECK(meter.moves() == 0);
    meter.read(at(2), 4, 8);
    meter.read(at(3), 5, 9);
    meter.show(at(2), 6, 10);
    CHECK(meter.moves() == 2);
    CHECK(meter.most_frames() == 3);
    CHECK(meter.total_seconds() == 5 + 2);
}

TEST_CASE("the opening view is no move, however soon its picture comes") {
    const Camera opening{.eye = {1, 0, 0}};
    const Camera moved{.eye = {2, 0, 0}};
    LatencyMeter meter;
    meter.read(opening, 0, 1);
    meter.show(opening, 1, 1);
    CHECK(meter.moves() == 0);
    meter.read(moved, 2, 1);
    meter.show(moved, 3, 2);
    CHECK(meter.moves() == 1);
}

TEST_CASE("the busy share leaves out the gaps between frames, and the log is held to its steps") {
    Instruments instruments(100);
    const double start = now() + 1000;  // So that the frames stay recent however slowly this runs.
    for (int i = 0; i < 40; ++i) {
        const double work = i < 10 ? 0.1 : 0.075;
        instruments.add({.traced = 8, .started_at = start + 0.1 * i, .ended_at = start + 0.1 * i + work});
    }
    CHECK(instruments.busy_share() == Approx(0.75));
    CHECK(instruments.totals.samples == 320);

    const std::vector<StepRecord> steps(Instruments::kMostLoggedSteps / 2);
    for (int i = 0; i < 3; ++i)
        instruments.add({.ended_at = start + 5, .profile = FrameProfile{.steps = steps}});
    CHECK(instruments.log.size() == 2);
}

TEST_CASE("counting takes under 2% of the time, however much a count costs") {
    const double frame = GENERATE(0.001, 0.2);
    const double count = frame * GENERATE(3, 40);
    MeasuringBudget budget(MeasuringBudget::kCountingShare);
    double time = 0;
    double counting = 0;
    for (int i = 0; i < 100'000; ++i, time += frame) {
        if (!budget.allows(time)) continue;
        counting += count;
        budget.spend(time += count, count);
    }
    CHECK(counting > 10 * count);
    CHECK(counting / time < 0.02);
}

TEST_CASE("a cancelled thread's parallel loops stop") {
    std::atomic<bool> cancelled = false;
    std::atomic<int> done = 0;
    const auto loop = [&] { parallel_for(100'000, [&](std::size_t) { cancelled = ++done > 0; }); };
    {
        const CancelScope scope(cancelled);
        CHECK_THROWS_AS(loop(), Cancelled);
        CHECK(done < 10'000);
    }
    CHECK_NOTHROW(loop());
}

TEST_CASE("passes are summed over their waves, and overlapping spans count once") {
    constexpr Stage kShadow{StageKind::shadow};
    FrameProfile profile;
    profile.steps = {{{}, Step::trace, Where::gpu, 0, 0, 0, 2, 60, 6, LaneUse{1, 0, 0, 100}},
                     {{}, Step::trace, Where::gpu, 0, 1, 1, 2, 40, 4, LaneUse{0.2F, 0.4F, 0.4F, 300}},
                     {{}, Step::compact, Where::cpu, 0, 0, 2, 2},
                     {{}, Step::trace, Where::gpu, 1, 0, 5, 1, 10, 0},
                     {kShadow, Step::trace, Where::gpu, 0, 0, 6, 4, 50, 0}};
    const std::vector<StageSummary> stages = summarise_stages(profile);
    REQUIRE(stages.size() == 2);
    REQUIRE(stages[0].passes.size() == 2);
    const PassSummary& first = stages[0].passes[0];
    CHECK((first.rays_in == 100 && first.rays_out == 10));
    CHECK((first.ms(Step::trace) == 3 && first.ms(Step::compact) == 2));
    CHECK(first.lanes->active == Approx(0.4));
    CHECK(first.lanes->waiting == Approx(0.3));

    CHECK(covered_share(profile) == Approx(0.9));
    CHECK(gpu_share(profile) == Approx(0.8));
    CHECK(gaps_between(gpu_spans(profile), 11) == std::vector<Span>{{3, 5}, {10, 11}});
    CHECK(stage_spans(profile) == std::vector<std::pair<Stage, Span>>{{{}, {0, 6}}, {kShadow, {6, 10}}});
}

TEST_CASE("each step of each pass has its own time, and a pass's lanes agree with the frame's mean") {
    constexpr Stage kBounce{StageKind::bounce, 1};
    FrameProfile profile;
    profile.steps = {{{}, Step::trace, Where::gpu, 0, 0, 0, 1, 9, 0, LaneUse{1, 0, 0, 0}},
                     {kBounce, Step::trace, Where::gpu, 0, 2, 6, 1, 3, 1, LaneUse{0.5F, 0.5F, 0, 10}},
                     {kBounce, Step::trace, Where::gpu, 1, 0, 4, 5, 3, 0},
                     {kBounce, Step::trace, Where::gpu, 0, 0, 1, 3, 3, 1, LaneUse{0.1F, 0.2F, 0.7F, 30}},
                     {kBounce, Step::trace, Where::gpu, 0, 1, 2, 1, 3, 1, LaneUse{1, 0, 0, 0}},
                     {kBounce, Step::shade, Where::gpu, 2, 0, 9, 1}};
    const std::vector<StageSummary> stages = summarise_stages(profile);
    REQUIRE(stages.size() == 2);
    CHECK_FALSE(stages[0].passes[0].lanes);  // It issued nothing.
    CHECK_FALSE(profile.mean_lanes(Stage{}));

    const std::vector<PassSummary>& passes = stages[1].passes;
    REQUIRE(passes.size() == 2);
    CHECK(passes[0].ms(Step::trace) == 3.5);  // The two passes share a millisecond.
    CHECK(passes[1].ms(Step::trace) == 4.5);
    CHECK((passes[0].ms(Step::shade) == 0 && passes[1].ms(Step::shade) == 0));
    CHECK(passes[0].lanes->ended == Approx(0.275));
    CHECK(passes[0].lanes->ended == profile.mean_lanes(kBounce)->ended);
}

TEST_CASE("a pass wins the instructions that compaction saves, and pays for the compaction before it") {
    constexpr Stage kShadow{StageKind::shadow};
    const LaneUse full{0.8F, 0.1F, 0.1F, 600};
    FrameProfile profile;
    // Tracing takes 10 ms for 1,000 instructions.
    profile.steps = {{{}, Step::trace, Where::gpu, 0, 0, 0, 5, 100, 6, full, full},
                     {{}, Step::download, Where::gpu, 0, 0, 5, 0.25},
                     {{}, Step::compact, Where::cpu, 0, 0, 5.25, 2},
                     {{}, Step::scatter, Where::gpu, 0, 0, 7.5, 0.5},
                     {{},
                      Step::trace,
                      Where::gpu,
                      1,
                      0,
                      8,
                      4,
                      6,
                      0,
                      LaneUse{0.29F, 0.4F, 0.31F, 100},
                      LaneUse{0.0725F, 0.85F, 0.0775F, 400}},
                     {{}, Step::scatter, Where::gpu, 1, 0, 12, 1},
                     {kShadow, Step::trace, Where::gpu, 0, 0, 13, 1, 50, 0, LaneUse{0.6F, 0.4F, 0, 300},
                      LaneUse{0.5F, 0.5F, 0, 360}}};
    const std::vector<StageSummary> stages = summarise_stages(profile);
    CHECK(stages[0].passes[0].won_ms == 0);
    CHECK(*stages[0].passes[1].won_ms == Approx(3 - 0.75));
    CHECK(*stages[1].passes[0].won_ms == Approx(0.6 - 1));
    CHECK(*sum_of(stages).won_ms == Approx(1.85));
    CHECK(describe_saving(sum_of(stages)) == "saves 26% of the instructions");

    CHECK(explain_pass(stages[0], 0, 100).starts_with("Every lane starts with a ray"));
    CHECK(explain_pass(stages[0], 1, 100) ==
          "These are the longest 6% of the rays. They walk out of step and end far apart, so fewer lanes are "
          "active than the 80% of pass 0. Left in their old warps they would keep 7% active; packed together "
          "they keep 29%, which saves 75% of the instructions.");
    CHECK(explain_pass(stages[1], 0, 100).starts_with("Only 50% of the samples"));

    profile.modelled_passes = profile.steps;
    CHECK_FALSE(sum_of(summarise_stages(profile)).won_ms);  // The model has no time.
}

TEST_CASE("a replayed warp holds a block of 8x4 pixels, whose rays hit what lies behind them") {
    // A wall of 4x4 cells, two pixels to a cell, in the middle of the image.
    const test::TempFolder folder;
    std::string cells;
    for (int i = 0; i < 16; ++i) cells += fmt::format("{} 30 {} ffffff\n", i % 4, i / 4);
    Progress progress;
    const SceneData scene =
        load_scene(folder.write("wall.txt", cells + "0 0 20 ffffff\n").string(), {}, progress);
    const RenderSettings settings{.size = {16, 8}, .camera = {{2, -5, 2}, {2, 0, 2}, 60, 4}};
    const WarpReplay warp = replay_warp(scene, settings, {5, 6});
    REQUIRE(warp.lanes.size() == 32);
    CHECK(warp.chosen == 21);
    for (int i = 0; i < 32; ++i) {
        const WarpReplay::Lane& lane = warp.lanes[i];
        CHECK(lane.pixel == glm::ivec2(i % 8, 4 + i / 8));
        CHECK(lane.hit == (i % 8 >= 4));
        CHECK(lane.turns.empty() != lane.hit);
        if (lane.hit) CHECK((lane.turns.front().advanced && lane.turns.back().descended));
    }
}

TEST_CASE("version 1 settings open whole, and are saved whole") {
    const Preferences expected{
        .look =
            {glm::ivec2(1600, 900), Shading::path, {{1, 2, 3}, 10, 2, 0.5F, 4}, -1.5F, ToneMap::filmic, true},
        .panels = {"Light", "Timeline"},
        .navigation = Navigation::orbit,
        .interface_scale = 1.25F,
        .vsync = false,
        .reload_on_change = false,
        .recent = {"/scenes/château.vox", "builtin:island"},
        .views = {{"/scenes/château.vox", {{"View 1", {{1, 2, 3}, {4, 5, 6}, 45, 0, 0.5, 7}}}}}};
    CHECK(read_preferences(test::source_path("tests/viewer/settings-v1.json")) == expected);

    const test::TempFolder folder;
    CHECK(read_preferences(folder / "new/viewer.json") == Preferences());
    write_preferences(folder / "new/viewer.json", expected);
    CHECK(read_preferences(folder / "new/viewer.json") == expected);
}

TEST_CASE("settings out of range are brought into it, and damaged or later ones are refused") {
    const test::TempFolder folder;
    const auto read = [&](std::string_view text) {
        return read_preferences(folder.write("viewer.json", text));
    };
    const Preferences odd = read(
        "\xEF\xBB\xBF{\"version\": 1,\r\n\"interface_scale\": 0, \"more\": 1,"
        R"("look": {"sun": [0, 0, 0], "shading": "x"}})");
    CHECK(odd == Preferences{.interface_scale = Preferences::kSmallestScale});
    for (const char* text : {"", "[]", R"({"version": 2})", R"({"version": 1, "vsync": "yes"})",
                             R"({"version": 1, "views": {"a": [{"eye": [0, 0, 0]}]}})"}) {
        CAPTURE(text);
        CHECK_THROWS_AS(read(text), Error);
    }
}

TEST_CASE("paths that are not UTF-8 keep their views, apart from each other and from their look-alikes") {
    const test::TempFolder folder;
    Preferences saved{.recent = {"/caf\xE9", "/caf\xE8", "/caf\\xE9", "/\xFF\\xE9\\x5C\\", "/café"}};
    for (const std::string& path : saved.recent)
        saved.views[path] = {{std::to_string(saved.views.size()), kCamera}};
    write_preferences(folder / "viewer.json", saved);
    CHECK(read_preferences(folder / "viewer.json") == saved);
    // Version 1 always held UTF-8 paths as they are.
    CHECK(read_preferences(folder.write("old.json", R"({"version": 1, "recent": ["/caf\\xE9"]})")).recent ==
          std::vector<std::string>{"/caf\\xE9"});
}

TEST_CASE("two windows keep each other's views") {
    const test::TempFolder folder;
    const SavedView old{"old", kCamera};
    const SavedView first{"first", kCamera};
    const SavedView second{"second", kCamera};
    write_preferences(folder / "viewer.json", {.views = {{"a", {old}}}});
    SettingsFile one(folder / "viewer.json", false);
    SettingsFile other(folder / "viewer.json", false);
    one.save({.views = {{"a", {old, first}}, {"b", {first}}}});
    other.save({.views = {{"a", {second}}}});
    CHECK(read_preferences(folder / "viewer.json") ==
          Preferences{.views = {{"a", {first, second}}, {"b", {first}}}});
}

TEST_CASE("a copied command quotes names for the shell") {
    ViewerOptions view{.source = "it's $HOME.vox"};
    view.picture.engine.budgets = {8, 16};
    CHECK(render_command(view) == R"(voxstage render 'it'\''s $HOME.vox' --eye 0,-1,0 --target 0,0,0 )"
                                  "--size 1280x720 --budgets 8,16 -o picture.png");
    view.source = "l'\xE9t\xE9\\n.vox";
    CHECK(render_command(view).starts_with(R"(voxstage render $'l\'\xE9t\xE9\\n.vox' --eye)"));
}

TEST_CASE("a changed file is reported once, when it has stopped changing") {
    const test::TempFolder folder;
    FileWatch watch(folder.write("a.txt", "1"));
    CHECK_FALSE(watch.poll());
    folder.write("a.txt", "12");
    CHECK_FALSE(watch.poll());
    folder.write("a.txt", "123");
    CHECK_FALSE(watch.poll());
    CHECK(watch.poll());
    CHECK_FALSE(watch.poll());
    std::filesystem::remove(folder / "a.txt");
    CHECK_FALSE((watch.poll() || watch.poll()));
}

TEST_CASE("the dialog lists folders and scenes that begin with what was typed") {
    const test::TempFolder folder;
    for (const char* name : {"Bb.VOX", "ba.txt", "b.doc", "c.vox", ".hidden.vox"}) folder.write(name, "");
    std::filesystem::create_directory(folder / "bz");
    const auto names = [&](std::string_view typed) {
        std::string all;
        for (const auto& entry : list_folder((folder / typed).string()).entries) all += entry.name + ' ';
        return all;
    };
    CHECK(names("") == "bz ba.txt Bb.VOX c.vox ");
    CHECK(names("B") == "bz ba.txt Bb.VOX ");
    CHECK_FALSE(list_folder((folder / "nowhere/").string()).error.empty());
}

}  // namespace
}  // namespace voxstage::viewer
