#include "app/viewer/edit/editing.hpp"

#include <thread>

#include <glm/gtc/matrix_transform.hpp>

#include "app/viewer/document/discard_guard.hpp"
#include "app/viewer/document/saving.hpp"
#include "app/viewer/measure/inspection.hpp"
#include "app/viewer/measure/latency.hpp"
#include "app/viewer/render/frame_pacer.hpp"
#include "svo/io/scene_io.hpp"
#include "tests/support/test.hpp"

namespace voxstage::viewer {
namespace {

using Version = History::Version;

Version share(const Scene& scene) {
    return std::make_shared<const Scene>(scene);
}

/// 16 cells along X and Z, and 8 deep, at 100 in source space.
Version slab() {
    return share(
        Scene::from_voxels(std::array{Voxel{glm::ivec3(100)}}).fill(Box{{0, 0, 0}, {16, 8, 16}}, {}));
}

/// It faces the slab, with a pixel for each cell.
const RenderSettings kFront{.size = {16, 16}, .camera = {{8, -40, 8}, {8, 0, 8}, 60, 16}};

void settle(Editor& editor) {
    for (editor.update(); editor.is_busy(); editor.update()) std::this_thread::yield();
}

Editor editor_of(Version scene) {
    Editor editor([] {});
    editor.reset(std::move(scene));
    return editor;
}

void touch(Editor& editor, Tool tool, glm::dvec3 cell) {
    editor.begin_stroke();
    editor.add({{.tool = tool, .radius = 0.5}, cell + 0.5, editor.scene()->source_from_cells()});
}

TEST_CASE("the history makes a step of each stroke, and knows which state is saved") {
    const std::array scenes{slab(), slab(), slab(), slab()};
    History history;
    CHECK((history.undo() == nullptr && history.redo() == nullptr));
    history.add(1, scenes[0], scenes[1]);
    history.add(1, scenes[1], scenes[2]);
    CHECK_FALSE(history.is_saved());
    CHECK(history.undo() == scenes[0]);
    CHECK(history.is_saved());
    CHECK(history.redo() == scenes[2]);

    history.mark_saved();
    history.undo();
    history.add(2, scenes[0], scenes[3]);  // As many steps as were saved, but another.
    CHECK((history.undoable() == 1 && history.redoable() == 0));
    CHECK_FALSE(history.is_saved());
    history.mark_saved();
    history.forget_saved();
    CHECK_FALSE(history.is_saved());
}

TEST_CASE("the history lets go of its oldest scenes, by their number and by their memory") {
    History history;
    const Version scene = slab();
    Version first = slab();
    const std::weak_ptr<const Scene> watched = first;
    history.add(0, std::move(first), scene);
    for (std::size_t stroke = 1; stroke <= History::kMostSteps; ++stroke) history.add(stroke, scene, scene);
    CHECK(history.undoable() == History::kMostSteps);
    CHECK(watched.expired());
    while (history.undo() != nullptr) continue;
    CHECK_FALSE(history.is_saved());

    const Version larger = share(scene->fill(Sphere{{0, 0, 0}, 20}, {}));
    History small((larger->memory_bytes() - scene->memory_bytes()) * 5 / 2);
    for (int stroke = 0; stroke < 5; ++stroke) small.add(stroke, scene, larger);
    CHECK(small.undoable() == 2);
}

TEST_CASE("what is held in cells sees the same voxels after an edit has moved the corner") {
    const Version before = slab();
    const Scene after = before->fill(Box{{-7, -5, -3}, {-6, -4, -2}}, {});
    const RenderSettings old_view{
        .size = {16, 16}, .camera = {{20, -9, 30}, {8, 4, 8}}, .cutaway = {true, {0, -1, 2}, 17.25F}};
    const RenderSettings view = CellChange(before->source_from_cells(), after.source_from_cells())(old_view);
    CHECK(view.cutaway.offset == 17.25F - 5 + 2 * 3);
    for (int x = 6; x < 10; ++x) {
        const auto old_voxel = pick(Internals::data(*before), old_view, {x, 8});
        const auto voxel = pick(Internals::data(after), view, {x, 8});
        REQUIRE((old_voxel && voxel));
        CHECK(voxel->surface.cell == old_voxel->surface.cell + glm::ivec3(7, 5, 3));
    }
    CHECK(CellChange(after.source_from_cells(), before->source_from_cells())(view) == old_view);
}

TEST_CASE("a change of cells is exact for whole cells of any size, and follows a new resolution") {
    const glm::dmat4 cells = glm::scale(glm::translate(glm::dmat4(1), {6e5, 0.3, -7}), glm::dvec3(0.013));
    CHECK(CellChange(cells, glm::translate(cells, {-3, 11, 0}))(glm::dvec3(0.5)) ==
          glm::dvec3(3.5, -10.5, 0.5));
    const CellChange finer(glm::dmat4(1), glm::scale(glm::dmat4(1), glm::dvec3(0.25)));
    CHECK(finer(Camera{{1, 2, 3}, {0, 0, 0}, 60, 1, 2, 3}) == Camera{{4, 8, 12}, {0, 0, 0}, 60, 4, 8, 12});
    CHECK(finer(Cutaway{true, {0, 0, 1}, 5}).offset == 20);
}

TEST_CASE("a stroke follows the surface that it began on, without gaps, however long it goes on") {
    const Tool tool = GENERATE(Tool::erase, Tool::fill);
    const Version start = slab();
    Editor editor = editor_of(start);
    editor.begin_stroke();
    BrushStroke stroke(start);
    for (const int x : {3, 3, 3, 12, 12, 3, 12}) {
        const Scene shown = *editor.scene();
        const RenderSettings view = CellChange(start->source_from_cells(), shown.source_from_cells())(kFront);
        for (const Dab& dab : stroke.move_to({x, 7}, {.tool = tool, .radius = 0.5}, shown, view))
            editor.add(dab);
        settle(editor);
    }
    const bool fills = tool == Tool::fill;
    CHECK(editor.scene()->voxel_count() == (fills ? 2048 + 10 : 2048 - 10));
    CHECK(editor.scene()->size().y == (fills ? 9 : 8));
    for (int x = 3; x <= 12; ++x) CHECK(editor.scene()->at({x, 0, 8}).has_value() == fills);
    CHECK(editor.history().undoable() == 1);
}

TEST_CASE("edits, undo and redo are done in the order of asking, each where it was aimed") {
    const Version start = slab();
    Editor editor = editor_of(start);
    touch(editor, Tool::fill, {-4, 0, 0});
    touch(editor, Tool::erase, {1, 1, 1});
    touch(editor, Tool::erase, {2, 2, 2});
    editor.undo();
    CHECK(editor.has_unsaved_edits());
    settle(editor);
    CHECK((!editor.scene()->at({5, 1, 1}) && editor.scene()->at({6, 2, 2})));
    editor.undo();
    editor.undo();
    settle(editor);
    CHECK(editor.scene() == start);
    CHECK_FALSE(editor.has_unsaved_edits());
}

TEST_CASE("an edit that changes nothing, fails, or is for an earlier scene leaves no trace") {
    const Version start = slab();
    Editor editor = editor_of(slab());
    touch(editor, Tool::erase, {1, 1, 1});
    editor.update();
    editor.reset(start);
    touch(editor, Tool::erase, {-9, 0, 0});
    settle(editor);
    touch(editor, Tool::fill, {1e6, 0, 0});
    touch(editor, Tool::erase, {1, 1, 1});
    CHECK_THROWS_AS(settle(editor), Error);
    settle(editor);
    CHECK(editor.scene() == start);
    CHECK_FALSE(editor.has_unsaved_edits());

    touch(editor, Tool::paint, {1, 1, 1});  // It keeps the count of voxels.
    settle(editor);
    CHECK(editor.has_unsaved_edits());
}

TEST_CASE("the brush's radius goes through its series from any value, and a box holds whole cells") {
    const auto resized = [](double radius, int steps) {
        BrushSettings brush{.radius = radius};
        brush.resize(steps);
        return brush.radius;
    };
    CHECK((resized(4, 1) == 6 && resized(4, -1) == 3 && resized(5, 1) == 6 && resized(5, -1) == 4));
    CHECK(resized(1, -9) == BrushSettings::kLeastRadius);
    CHECK(resized(BrushSettings::kMostRadius, 1) == BrushSettings::kMostRadius);
    const Shape box = BrushSettings{.is_box = true, .radius = 1.5}.shape_at(glm::dvec3(4.5));
    CHECK((std::get<Box>(box).low == glm::dvec3(3) && std::get<Box>(box).high == glm::dvec3(6)));
}

TEST_CASE("a step that would discard edits waits for the answer") {
    DiscardGuard guard;
    int taken = 0;
    const DiscardGuard::Step step{"Sure?", [&] { ++taken; }};
    guard.ask(step, false);
    CHECK((taken == 1 && guard.question() == nullptr));

    guard.ask(step, true);
    CHECK(guard.question() != nullptr);
    guard.cancel();
    guard.saved();
    guard.discard();
    CHECK(taken == 1);

    guard.ask(step, true);
    guard.discard();
    CHECK((taken == 2 && guard.question() == nullptr));

    guard.ask(step, true);
    guard.save();
    CHECK((taken == 2 && guard.question() == nullptr));
    guard.saved();
    CHECK(taken == 3);

    guard.ask({step.question, step.take, false}, true);
    guard.save();
    guard.saved();
    CHECK(taken == 3);
}

TEST_CASE("saved views and the camera stay on their voxels through an edit, a save and a reload") {
    const test::TempFolder folder;
    const std::filesystem::path path = folder / GENERATE("b.svo", "b.txt", "b.vox", "a.txt");
    Document document{(folder / "a.txt").string(), {}, {}, slab()};
    document.source_from_file_cells = document.scene->source_from_cells();
    const std::string old_key = document.key();
    Preferences preferences{.views = {{old_key, {{"front", kFront.camera}}}}};

    document.scene = share(document.scene->fill(Box{{-2, 0, 0}, {0, 1, 1}}, {}));
    const Camera camera = document.views(preferences).at(0).camera;
    CHECK(camera.eye == glm::dvec3(10, -40, 8));
    CHECK(document.in_file_cells(camera) == kFront.camera);

    document.scene->save(path);
    move_to_file(document, path, preferences);
    CHECK(preferences.views[document.key()] == std::vector<SavedView>{{"front", camera}});
    if (document.key() != old_key) CHECK(preferences.views[old_key].at(0).camera == kFront.camera);
    CHECK_FALSE((document.watch.poll() || document.watch.poll()));
    CHECK(document.change_to({path.string(), {}, {}, share(Scene::load(path))})(camera) == camera);
}

TEST_CASE("a name to save under is a .svo unless it says otherwise") {
    CHECK(suggested_path({"/a/b.c.obj", {}, {}}) == "/a/b.c.svo");
    CHECK(suggested_path({"builtin:island", {}, {}}) == std::filesystem::current_path() / "island.svo");
    const Document still{"builtin:island", {}, {}};
    CHECK((path_to_save("a.b/c", still) == "a.b/c.svo" && path_to_save("c.VOX", still) == "c.VOX"));
    CHECK_THROWS_WITH(path_to_save("c.obj", still), MENTIONS(writable_extensions()));
    CHECK((can_hold("c.TXT", *slab()) && !can_hold("c.ply", *slab())));
}

TEST_CASE("one frame cannot be saved over the animation that it is from") {
    const test::TempFolder folder;
    Document document{folder.write("a.vox", "frames").string(), {}, {}, slab()};
    CHECK(path_to_save(folder / "a.vox", document) == folder / "a.vox");
    document.has_more_frames = true;
    CHECK_THROWS_WITH(path_to_save(folder / "./a.vox", document),
                      MENTIONS("a.vox would lose all frames but one"));
    CHECK(path_to_save(folder / "b.vox", document) == folder / "b.vox");
}

TEST_CASE("cancelling drops the rest of a stroke that has begun") {
    Editor editor = editor_of(slab());
    editor.begin_stroke();
    constexpr int kDabs = 200;  // Far more than one job has time for.
    for (int i = 0; i < kDabs; ++i)
        editor.add(
            {{.tool = Tool::fill, .radius = 60}, {200 * i, 0, 0}, editor.scene()->source_from_cells()});
    editor.update();
    editor.cancel();
    settle(editor);
    CHECK(editor.scene()->size().x < 100 * kDabs);
    CHECK(editor.history().undoable() == 1);
}

TEST_CASE("playback keeps time by skipping frames, but not after a stall") {
    Playback playback;
    CHECK(playback.advance(5) == 0);
    playback.play(10);
    CHECK(playback.advance(10.09) == 0);
    CHECK(playback.advance(10.19) == 1);
    CHECK(playback.advance(10.21) == 1);
    CHECK(playback.advance(10.55) == 3);
    CHECK(playback.advance(60) == 1);
    CHECK(playback.advance(60.09) == 0);
}

TEST_CASE("an edit is followed to the first picture that has it") {
    EditLatency meter;
    meter.begin(0);
    meter.rest();  // It changed nothing.
    meter.begin(1);
    meter.begin(2);
    meter.made(7, 3);
    meter.made(8, 4);
    meter.rest();
    meter.show(6, 5);
    CHECK(meter.edits() == 0);
    meter.show(8, 6);
    meter.show(8, 7);
    CHECK((meter.edits() == 1 && meter.seconds_to_make() == 2 && meter.seconds_to_show() == 5));
}

TEST_CASE("a new version's first frame is not abandoned, and frames are short while editing") {
    FramePacer pacer;
    Request request{.scene = slab(), .render = kFront};
    CHECK_FALSE(pacer.is_moving(request));
    pacer.render(request, [](auto&&...) {});
    request.scene = share(request.scene->erase(Sphere{{0, 0, 0}, 3}));
    CHECK(pacer.is_moving(request));
    ++request.document;
    CHECK_FALSE(pacer.is_moving(request));

    SampleBudget budget;
    budget.record({10, 10}, 1, 0.0004);
    CHECK(budget.next({10, 10}, 32, 64, true) == 2);
}

}  // namespace
}  // namespace voxstage::viewer
