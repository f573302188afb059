#include <map>

#include <glm/gtc/type_precision.hpp>

#include "tests/api/cuda/device.hpp"
#include "tests/api/volumes.hpp"

namespace voxstage::test {
namespace {

std::vector<Label> dense(const Scene& scene) {
    const glm::ivec3 size = scene.size();
    std::vector<Label> cells(std::size_t(size.x) * size.y * size.z);
    scene.to_array(cells);
    return cells;
}

/// It holds just the last voxel of each cell, and rays from within them agree.
void check_holds(const Scene& scene, const std::vector<Voxel>& voxels) {
    std::map<std::array<int, 3>, Attribute> last;
    for (const Voxel& voxel : voxels) last[{voxel.cell.x, voxel.cell.y, voxel.cell.z}] = voxel.attribute;
    CHECK(scene.voxel_count() == last.size());
    const glm::ivec3 low = scene.source_from_cells()[3];
    std::vector<Ray> rays;
    std::size_t wrong = 0;
    for (const auto& [at, attribute] : last) {
        const glm::ivec3 cell = glm::ivec3(at[0], at[1], at[2]) - low;
        wrong += scene.at(cell) == attribute ? 0 : 1;
        rays.push_back({.origin = glm::vec3(cell) + 0.5F, .direction = {1, 0, 0}});
    }
    CHECK(wrong == 0);
    std::vector<Hit> hits(rays.size());
    RayCaster(scene).closest(rays, hits);
    CHECK(std::ranges::equal(hits, rays, {}, &Hit::cell,
                             [](const Ray& ray) { return glm::u16vec3(ray.origin); }));
}

}  // namespace

TEST_CASE("the GPU builds what a list of voxels says, as small as the CPU does") {
    SKIP_WITHOUT_GPU();
    const auto size =
        GENERATE(glm::ivec3(1), glm::ivec3(4), glm::ivec3(5, 64, 17), glm::ivec3(65'536, 3, 900));
    const unsigned colours = GENERATE(1, 128, 129, 60'000);  // With two materials, a palette holds 128.
    std::mt19937 dice(colours);
    const glm::ivec3 low{-70'000, 12, 1'000'000};
    std::vector<Voxel> voxels(20'000);
    for (Voxel& voxel : voxels) {
        const glm::ivec3 cell{dice() % size.x, dice() % size.y, dice() % size.z};
        const auto colour = dice() % colours;
        voxel = {low + cell,
                 {std::uint8_t(colour), std::uint8_t(colour >> 8), 255, std::uint8_t(dice() % 2)}};
    }
    const std::vector<Material> materials(2);
    const Scene built = GpuBuilder().from_voxels(DeviceArray(voxels).span(), materials);
    check_holds(built, voxels);

    const Scene peer = Scene::from_voxels(voxels, materials);
    CHECK(built.size() == peer.size());
    CHECK(built.memory_bytes() <= peer.memory_bytes());
    CHECK(built.materials().size() == 2);
}

TEST_CASE("a scene from the GPU shares what repeats, and can be edited and saved") {
    SKIP_WITHOUT_GPU();
    std::vector<Voxel> voxels;
    LabelArray::random(1, glm::ivec3(16), 5).for_each([&](glm::ivec3 cell, Label label) {
        for (int copy = 0; label != 0 && copy < 100; ++copy)
            voxels.push_back({cell + 16 * glm::ivec3(copy % 10, copy / 10, 0), {std::uint8_t(label), 0, 0}});
    });
    const Scene built = GpuBuilder().from_voxels(DeviceArray(voxels).span());
    CHECK(built.memory_bytes() < voxels.size() / 10);

    const Scene edited = built.fill(Box{{200, 0, 0}, {201, 1, 1}}, {1, 2, 3});
    const TempFolder folder;
    edited.save(folder / "edited.svo");
    check_holds(built, voxels);
    voxels.push_back({{200, 0, 0}, {1, 2, 3}});
    check_holds(Scene::load(folder / "edited.svo"), voxels);
}

TEST_CASE("the GPU builds a labelled volume") {
    SKIP_WITHOUT_GPU();
    const LabelArray array = LabelArray::random(2, {37, 70, 19}, GENERATE(3, 65'535));
    const DeviceArray cells(array.cells);
    const Scene built = GpuBuilder().from_array({cells.span(), array.size, kSkewedAffine});
    CHECK((dense(built) == array.cells));
    const Scene peer = array.scene(kSkewedAffine);
    CHECK(built.source_from_cells() == peer.source_from_cells());
    CHECK(built.at({0, 0, 0}) == peer.at({0, 0, 0}));
    CHECK(built.memory_bytes() == peer.memory_bytes());

    const Scene mask = GpuBuilder().from_array({cells.span(), array.size, kSkewedAffine, false});
    CHECK_FALSE(mask.has_labels());
    CHECK(std::ranges::equal(dense(mask), array.cells, {}, {}, [](Label label) { return label != 0; }));
    CHECK(mask.at({0, 0, 0}) ==
          Scene::from_array({array.cells, array.size, kSkewedAffine, false}).at({0, 0, 0}));

    cells.fill(0, nullptr);
    const Scene empty = GpuBuilder().from_array({cells.span(), array.size});
    const Scene empty_peer = LabelArray(array.size).scene();
    CHECK(empty.voxel_count() == 0);
    CHECK(empty.size() == empty_peer.size());
    CHECK(empty.source_from_cells() == empty_peer.source_from_cells());
}

// tests/python has NumPy's answer for a cloud.
TEST_CASE("the GPU and the CPU make the same scene of points") {
    SKIP_WITHOUT_GPU();
    const LoadOptions options =
        GENERATE(LoadOptions{.resolution = 20}, LoadOptions{.voxel_size = 0.7, .up = UpAxis::y});
    const bool has_colours = GENERATE(false, true);
    std::mt19937 dice(4);
    std::normal_distribution<double> spread(0, 3);
    std::vector<glm::dvec3> positions(30'000);
    std::vector<Rgba8> colours;
    std::vector<Label> labels;
    for (glm::dvec3& position : positions) {
        position = {600'000 + spread(dice), 4'000'000 + spread(dice), spread(dice)};
        colours.push_back({std::uint8_t(dice()), std::uint8_t(dice()), 7, 255});
        labels.push_back(static_cast<Label>(dice() % 3 * 30'000));
    }
    positions[5].y = INFINITY;
    colours.resize(has_colours ? colours.size() : 0);
    const Scene built = GpuBuilder().from_points(
        {DeviceArray(positions).span(), DeviceArray(colours).span(), DeviceArray(labels).span()}, options);
    const Scene peer = Scene::from_points({positions, colours, labels}, options);
    REQUIRE(built.size() == peer.size());
    CHECK(built.source_from_cells() == peer.source_from_cells());
    CHECK((dense(built) == dense(peer)));
    std::size_t wrong = 0;
    LabelArray(peer.size()).for_each([&](glm::ivec3 cell, Label) {
        wrong += built.at(cell) == peer.at(cell) ? 0 : 1;
    });
    CHECK(wrong == 0);
}

TEST_CASE("building follows the work on the caller's stream") {
    SKIP_WITHOUT_GPU();
    const std::vector<Voxel> voxels{{{0, 0, 0}, {}}, {{9, 0, 0}, {}}};
    const DeviceArray<Voxel> source(voxels), late(voxels.size());
    const OwnStream stream = make_stream();
    Gate gate{std::chrono::milliseconds(200)};
    late.fill(0, stream.get());
    gate.close(stream.get());
    late.copy(source.data(), stream.get());
    CHECK(GpuBuilder(CudaStream(stream.get())).from_voxels(late.span()).size() == glm::ivec3(10, 1, 1));
}

TEST_CASE("the GPU's builder refuses what it cannot build") {
    SKIP_WITHOUT_GPU();
    const GpuBuilder builder;
    std::vector<Voxel> voxels{{{INT_MIN, 0, 0}, {}}, {{INT_MAX, 0, 0}, {}}};
    CHECK_THROWS_WITH(builder.from_voxels(voxels), MENTIONS("voxels"));
    CHECK_THROWS_WITH(builder.from_voxels(DeviceArray(voxels).span()), MENTIONS("65536"));
    voxels = {{{0, 0, 0}, {}}, {{1, 2, 3}, {.material = 1}}};
    CHECK_THROWS_WITH(builder.from_voxels(DeviceArray(voxels).span()), MENTIONS("material 1"));
    CHECK_THROWS_AS(builder.from_points({DeviceArray(std::vector{glm::dvec3(NAN)}).span()}), Error);
    CHECK(builder.from_voxels({}).voxel_count() == 0);
    CHECK_THROWS_WITH(GpuBuilder(CudaStream(), 999), MENTIONS("no CUDA device 999"));
}

}  // namespace voxstage::test
