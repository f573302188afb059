#include <array>
#include <climits>
#include <deque>
#include <random>
#include <thread>

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/matrix.hpp>

#include "tests/api/judge.hpp"

using namespace voxstage;
using namespace voxstage::test;

namespace {

constexpr Attribute kRed{255, 0, 0};
constexpr Attribute kBlue{0, 0, 255};

glm::ivec3 corner_of(const Scene& scene) {
    return glm::ivec3(scene.source_from_cells()[3]);
}

/// The oracle for edits: a dense array of the source cells [-kReach, kReach) on each axis.
struct DenseWorld {
    static constexpr int kReach = 14;
    static constexpr int kSide = 2 * kReach;
    static constexpr int kCells = kSide * kSide * kSide;

    std::vector<std::optional<Attribute>> cells{kCells};

    static glm::ivec3 cell_of(int i) {
        return {i % kSide - kReach, i / kSide % kSide - kReach, i / kSide / kSide - kReach};
    }
    std::optional<Attribute>& at(glm::ivec3 c) {
        return cells[c.x + kReach + kSide * (c.y + kReach + kSide * (c.z + kReach))];
    }

    static bool holds(const Shape& shape, glm::ivec3 cell) {
        const std::array centre{cell.x + 0.5, cell.y + 0.5, cell.z + 0.5};
        const Sphere* sphere = std::get_if<Sphere>(&shape);
        const Box* box = std::get_if<Box>(&shape);
        double squares = 0;
        for (int a = 0; a < 3; ++a) {
            if (box != nullptr && (centre[a] < box->low[a] || centre[a] > box->high[a])) return false;
            if (sphere != nullptr)
                squares += (centre[a] - sphere->centre[a]) * (centre[a] - sphere->centre[a]);
        }
        return sphere == nullptr || squares <= sphere->radius * sphere->radius;
    }

    /// What differs, or nothing. The scene also has `far`, which lies outside the array.
    std::string compare(const Scene& scene, std::span<const Voxel> far) const {
        const glm::ivec3 corner = corner_of(scene);
        std::vector<Voxel> all(far.begin(), far.end());
        for (int i = 0; i < kCells; ++i) {
            if (cells[i]) all.push_back({cell_of(i), *cells[i]});
        }
        if (scene.voxel_count() != all.size())
            return fmt::format("{} voxels for {}", scene.voxel_count(), all.size());
        std::uint64_t visited = 0;
        glm::ivec3 low(INT_MAX);
        glm::ivec3 high(INT_MIN);
        for (const auto& [cell, attribute] : all) {
            if (scene.at(cell - corner) != attribute)
                return fmt::format("cell {},{},{}", cell.x, cell.y, cell.z);
            low = glm::min(low, cell);
            high = glm::max(high, cell + 1);
        }
        for (int i = 0; i < kCells; ++i) visited += scene.at(cell_of(i) - corner) ? 1 : 0;
        if (visited + far.size() != all.size()) return "a voxel too many";
        if (all.empty()) return scene.size() == glm::ivec3(0) ? "" : "an empty scene has a size";
        return low == corner && high - low == scene.size() ? "" : "the box is not tight";
    }
};

/// A scene and what it should hold.
struct Edited {
    Scene scene;
    DenseWorld world;
};

class RandomEdits {
public:
    RandomEdits(unsigned seed, unsigned colours) : random_(seed), colours_(colours) {}

    unsigned below(std::size_t limit) { return static_cast<unsigned>(random_() % limit); }

    Edited edit(Edited next) {
        const unsigned kind = below(7);
        if (kind == 6) return stamp(std::move(next));
        const Shape shape = any_shape();
        const Attribute attribute = colour();
        const bool fills = kind < 2;
        const bool paints = kind == 2;
        for (int i = 0; i < DenseWorld::kCells; ++i) {
            std::optional<Attribute>& cell = next.world.cells[i];
            if ((!fills && !cell) || !DenseWorld::holds(shape, DenseWorld::cell_of(i))) continue;
            cell = fills || paints ? std::optional(attribute) : std::nullopt;
        }
        if (fills) return {next.scene.fill(shape, attribute, Space::source), next.world};
        if (paints) return {next.scene.paint(shape, attribute, Space::source), next.world};
        return {next.scene.erase(shape, Space::source), next.world};
    }

private:
    /// In halves of a cell, so that many centres lie exactly on a surface.
    double halves(int low, int high) { return low + below(2 * (high - low) + 1) / 2.0; }
    glm::dvec3 point(int reach) {
        return {halves(-reach, reach), halves(-reach, reach), halves(-reach, reach)};
    }
    Attribute colour() {
        const unsigned number = below(colours_);
        return {static_cast<std::uint8_t>(number), static_cast<std::uint8_t>(number >> 8), 7};
    }

    Shape any_shape() {
        if (below(2) == 0) return Sphere{point(6), halves(0, 8)};
        const glm::dvec3 a = point(DenseWorld::kReach);
        const glm::dvec3 b = point(DenseWorld::kReach);
        return Box{glm::min(a, b), glm::max(a, b)};
    }

    Edited stamp(Edited next) {
        std::vector<Voxel> voxels(below(3000) + 1);
        for (Voxel& voxel : voxels) {
            voxel = {point(13), colour()};
            next.world.at(voxel.cell) = voxel.attribute;
        }
        const Scene other = Scene::from_voxels(voxels);
        return {next.scene.stamp(other, corner_of(other) - corner_of(next.scene)), next.world};
    }

    std::mt19937 random_;
    unsigned colours_;
};

Scene cube(int side, Attribute attribute = kRed) {
    return Scene::from_voxels({}).fill(Box{glm::dvec3(0), glm::dvec3(side)}, attribute);
}

std::vector<Rgba8> picture_of(Renderer& renderer, Shading shading, bool level_of_detail = false) {
    RenderSettings settings{
        .size = {32, 24}, .camera = renderer.scene().overview({32, 24}), .shading = shading};
    settings.level_of_detail = level_of_detail;
    renderer.add_sample(settings);
    std::vector<Rgba8> pixels(std::size_t{32} * 24);
    renderer.read_pixels(pixels);
    return pixels;
}

}  // namespace

TEST_CASE("random edits, undos and saves give what a dense array holds, and old versions stay right") {
    const auto [seed, colours, far] = GENERATE(table<unsigned, unsigned, std::vector<Voxel>>({
        {1, 3, {}},
        {2, 60'000, {}},
        {3, 200, {{{700, -300, 20}, kRed}}},
        {4, 60'000, {{{65'522 - 1, 40'000, -65'522}, kRed}}},  // The array's far side is at the limit.
    }));
    CAPTURE(seed);
    const TempFolder folder;
    RandomEdits random(seed, colours);
    std::vector<Edited> versions{{Scene::from_voxels(far), {}}};
    for (int step = 0; step < 30; ++step) {
        CAPTURE(step);
        const bool undoes = random.below(5) == 0;
        Edited next = random.edit(undoes ? versions[random.below(versions.size())] : versions.back());
        if (random.below(12) == 0) {
            next.scene.save(folder / "a.svo");
            next.scene = Scene::load(folder / "a.svo");
        }
        versions.push_back(std::move(next));
    }
    for (const Edited& version : versions) {
        CAPTURE(&version - versions.data());
        REQUIRE_THAT(version.world.compare(version.scene, far), kNoFault);
    }
}

TEST_CASE("boxes and stamps of any size take next to nothing") {
    const Scene whole = cube(65'536);
    CHECK(whole.voxel_count() == std::uint64_t{1} << 48);
    const Scene cut = whole.erase(Box{glm::dvec3(-INFINITY), {INFINITY, INFINITY, 35'533}})
                          .erase(Box{{30'001, -1, -1}, glm::dvec3(1e9)})
                          .paint(Box{{1, 1, 1}, {20'002, 60'003, 20'004}}, kBlue);
    CHECK(cut.size() == glm::ivec3(30'001, 65'536, 30'003));
    CHECK(corner_of(cut) == glm::ivec3(0, 0, 35'533));
    const Scene twice = cut.stamp(cut, {-20'007, 0, -3});
    CHECK(twice.voxel_count() == std::uint64_t{65'536} * (2ULL * 30'001 * 30'003 - 9'994ULL * 30'000));
    CHECK(twice.at({20'001, 60'002, 20'003}) == kBlue);
    CHECK(twice.at({20'002, 60'002, 20'003}) == kRed);
    CHECK(twice.at({20'006, 0, 30'003}) == std::nullopt);
    CHECK(twice.memory_bytes() < 1'000'000);
}

TEST_CASE("an edit that is malformed or past a limit is refused") {
    const Scene scene = cube(2);
    CHECK_THROWS_AS(scene.erase(Sphere{glm::dvec3(0), -1}), UsageError);
    CHECK_THROWS_AS(scene.erase(Sphere{{0, NAN, 0}, 1}), UsageError);
    CHECK_THROWS_AS(scene.erase(Box{{0, 0, 3}, glm::dvec3(1)}), UsageError);
    CHECK_THROWS_AS(scene.fill(Box{glm::dvec3(0), glm::dvec3(INFINITY)}, kRed), Error);
    CHECK_THROWS_AS(scene.fill(Sphere{glm::dvec3(1e300), 1}, kRed), Error);
    CHECK_THROWS_AS(scene.stamp(scene, glm::ivec3(INT_MAX)), Error);
    CHECK_THROWS_WITH(scene.paint(Sphere{}, {.material = 1}), MENTIONS("no material 1"));
    CHECK_THROWS_WITH(scene.stamp(scene, {65'535, 0, 0}), MENTIONS("65537x2x2 cells is past the limit"));
    CHECK_THROWS_AS(scene.frame(1), UsageError);
    CHECK(scene.erase(Sphere{glm::dvec3(0), INFINITY}).voxel_count() == 0);
    CHECK(scene.voxel_count() == 8);
    CHECK(cube(65'536).erase(Sphere{glm::dvec3(0), 1e6}).voxel_count() == 0);
}

TEST_CASE("shapes in source space follow the scene's scale and axes, and so do the cells after an edit") {
    const TriangleMesh corners{.positions = {{10, 20, 30}, {11, 22, 33}}};
    const Scene scene = Scene::from_triangles(corners, {.voxel_size = 0.25, .up = UpAxis::y});
    const Scene edited = scene.fill(Sphere{{8, 17, 36}, 0.26}, kBlue, Space::source);
    CHECK(edited.voxel_count() == 2 + 7);
    const auto at = [&](glm::dvec3 point) {
        return edited.at(glm::floor(glm::inverse(edited.source_from_cells()) * glm::dvec4(point, 1)));
    };
    CHECK(at({8, 17.25, 36}) == kBlue);
    CHECK(at({10, 20, 30}).has_value());
    CHECK(at({11, 22, 33}).has_value());
}

TEST_CASE("a stamp brings its materials") {
    const std::vector<Material> materials{{.kind = MaterialKind::glass}, {}, {.emission = 3}};
    const std::vector<Voxel> voxels{{{0, 0, 0}, {.material = 2}}, {{1, 0, 0}, {.material = 1}}};
    const Scene scene = cube(1).stamp(Scene::from_voxels(voxels, materials), {1, 0, 0});
    CHECK(std::vector(scene.materials().begin(), scene.materials().end()) ==
          std::vector{materials[1], materials[2]});
    CHECK(scene.at({1, 0, 0}) == Attribute{.material = 1});
    CHECK(scene.at({2, 0, 0}) == Attribute{.material = 0});
    const Scene dark = Scene::from_voxels(voxels, materials).erase(Box{glm::dvec3(0), glm::dvec3(1)});
    CHECK(cube(1).stamp(dark, {1, 0, 0}).materials().size() == 1);
}

TEST_CASE("memory that no scene reaches is reclaimed, and versions survive the move") {
    const Scene start = cube(40);
    const RayCaster caster(start, BackendChoice::cpu);
    std::deque<Scene> history{start};
    std::uint64_t most = 0;
    for (int step = 0; step < 300; ++step) {
        const auto shade = static_cast<std::uint8_t>(step);
        history.push_back(history.back().paint(Sphere{glm::dvec3(20), 12.0 + step % 7},
                                               {shade, 0, static_cast<std::uint8_t>(step / 256)}));
        if (history.size() > 3) history.pop_front();
        most = std::max(most, history.back().memory_bytes());
    }
    CHECK(most < 1'000'000);  // The edits append about twenty times as much.
    CHECK(start.at(glm::ivec3(20)) == kRed);
    CHECK(history.front().at(glm::ivec3(20)) == Attribute{297 - 256, 0, 1});
    const Ray ray{.origin = {20.5, 20.5, 50}, .direction = {0, 0, -1}};
    Hit hit;
    caster.closest({&ray, 1}, {&hit, 1});
    CHECK(hit.t == 10);
}

TEST_CASE("what a large erasure leaves does not keep the rest") {
    const Scene island = Scene::load("builtin:island", {.resolution = 400});
    const Scene corner = island.erase(Box{{50, 0, 0}, glm::dvec3(400)});
    CHECK(corner.voxel_count() > 0);
    CHECK(corner.memory_bytes() < island.memory_bytes() / 4);
}

TEST_CASE("memory is reclaimed when the edits that freed it appended little") {
    const Scene dot = cube(1);
    Scene scene = dot.stamp(Scene::load("builtin:island", {.resolution = 400}), glm::ivec3(0));
    const std::uint64_t whole = scene.memory_bytes();
    const auto touch = [&](int step) {
        scene = scene.fill(Box{glm::dvec3(0), glm::dvec3(1)}, step % 2 == 0 ? kBlue : kRed);
    };
    touch(0);

    SECTION("covered by a solid") {
        scene = scene.fill(Box{glm::dvec3(0), glm::dvec3(512)}, kRed);
        for (int step = 0; step < 200; ++step) touch(step);
    }
    SECTION("undone") {
        scene = dot;
        touch(0);
    }
    CHECK(scene.memory_bytes() < whole / 4);
}

TEST_CASE("threads edit, read and trace versions of one scene at once") {
    const Scene start = cube(24);
    std::array<int, 3> faults{};
    const auto carve = [&](int thread) {
        Scene scene = start;
        for (int step = 0; step < 60; ++step) {
            const Attribute mark{static_cast<std::uint8_t>(step), static_cast<std::uint8_t>(thread), 0};
            const int floor = 1 + (step + thread) % 20;
            scene = scene.fill(Sphere{glm::dvec3(12), 11}, mark).erase(Box{{12, 12, floor}, {13, 13, 24}});
            const Ray ray{.origin = {12.5, 12.5, 30}, .direction = {0, 0, -1}};
            Hit hit;
            RayCaster(scene).closest({&ray, 1}, {&hit, 1});
            const bool is_right = std::abs(hit.t - static_cast<float>(30 - floor)) < 1e-3F &&
                                  scene.at({11, 11, 11}) == mark && start.at({12, 12, 12}) == kRed;
            faults[thread] += is_right ? 0 : 1;
        }
    };
    {
        const std::jthread first(carve, 0);
        const std::jthread second(carve, 1);
        carve(2);
    }
    CHECK(faults == std::array{0, 0, 0});
}

namespace {

void check_rays_in_edited_scenes(BackendChoice backend) {
    for (const OracleScene& oracle : oracle_scenes()) {
        if (!oracle.is_edited) continue;
        CAPTURE(oracle.name);
        // The last voxels first, so that the box grows downwards.
        const std::span voxels(oracle.voxels);
        const Scene scene = Scene::from_voxels(voxels.last(50), std::vector<Material>(2));
        const Scene edited = scene.stamp(public_scene(oracle), -corner_of(scene));
        const std::vector<Ray> rays = oracle_rays(oracle, 1);
        std::vector<Hit> hits(rays.size());
        std::vector<std::uint8_t> flags(rays.size());
        const RayCaster caster(edited, backend);
        caster.closest(rays, hits);
        caster.occluded(rays, flags);
        std::vector<PreciseHit> answers;
        answers.reserve(hits.size());
        for (const Hit& hit : hits) answers.push_back({hit.t, hit.cell, hit.normal});
        CHECK_THAT(judge_answers(oracle, rays, answers, flags), kNoFault);
    }
}

void check_following_edits(BackendChoice backend) {
    const std::vector<Voxel> floor{{{0, 0, 0}, kRed}, {{299, 299, 0}, kRed}};
    const std::vector<Material> materials{{}, {.emission = 20}};
    std::vector<Scene> versions{
        Scene::from_voxels(floor, materials).fill(Box{glm::dvec3(0), {300, 300, 1}}, kRed)};
    versions.push_back(versions.back().fill(Sphere{{100, 100, 30}, 20}, kBlue));
    versions.push_back(versions.back().fill(Box{{200, 200, 20}, {210, 210, 30}}, {255, 255, 255, 1}));
    versions.push_back(versions.back().erase(Box{{200, 200, 20}, {210, 210, 21}}));
    versions.push_back(versions.back().fill(Sphere{{-9, 50, 9}, 15}, {0, 255, 0}));
    versions.push_back(versions[1].stamp(Scene::load("builtin:island", {.resolution = 100}), {150, 50, 1}));
    versions.push_back(versions[2]);

    const TempFolder folder;
    Renderer follower(versions.front(), backend);
    for (const Scene& scene : versions) {
        CAPTURE(&scene - versions.data());
        follower.set_scene(scene);
        scene.save(folder / "a.svo");
        Renderer fresh(Scene::load(folder / "a.svo"), backend);
        CHECK((picture_of(follower, Shading::lit, true) == picture_of(fresh, Shading::lit, true)));
        CHECK((picture_of(follower, Shading::path) == picture_of(fresh, Shading::path)));
    }
}

}  // namespace

TEST_CASE("rays meet an edited scene where the oracle says") {
    check_rays_in_edited_scenes(BackendChoice::cpu);
}

TEST_CASE("on a GPU, rays meet an edited scene where the oracle says") {
    SKIP_WITHOUT_GPU();
    check_rays_in_edited_scenes(BackendChoice::gpu);
}

TEST_CASE("a renderer that follows edits gives the pictures of one that starts with them") {
    check_following_edits(BackendChoice::cpu);
}

TEST_CASE("on a GPU, a renderer that follows edits gives the pictures of one that starts with them") {
    SKIP_WITHOUT_GPU();
    check_following_edits(BackendChoice::gpu);
}
