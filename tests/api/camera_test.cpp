#include <glm/gtc/matrix_transform.hpp>

#include "tests/api/volumes.hpp"

using namespace voxstage;
using namespace voxstage::test;

namespace {

/// OpenCV's projection of a point in the camera's axes.
glm::dvec2 project(const Intrinsics& lens, glm::dvec3 point) {
    const auto [k1, k2, p1, p2, k3] = lens.distortion;
    const double x = point.x / point.z;
    const double y = point.y / point.z;
    const double r2 = x * x + y * y;
    const double radial = 1 + k1 * r2 + k2 * r2 * r2 + k3 * r2 * r2 * r2;
    const double u = x * radial + 2 * p1 * x * y + p2 * (r2 + 2 * x * x);
    const double v = y * radial + p1 * (r2 + 2 * y * y) + 2 * p2 * x * y;
    return glm::dvec2(lens.focal.x * u + lens.skew * v, lens.focal.y * v) + lens.centre;
}

/// The point at a pixel's z that projects to the pixel must lie on the voxel that the pixel shows.
void check_posed_views(BackendChoice backend) {
    const glm::dmat4 y_up{{0.5, 0, 0, 0}, {0, 0, -0.5, 0}, {0, 0.5, 0, 0}, {3, 4, 5, 1}};
    const glm::dmat4 affine = std::array{kSkewedAffine, y_up, glm::dmat4(1)}.at(GENERATE(0, 1, 2));
    const Intrinsics lens =
        GENERATE(Intrinsics{{60, 44}, {70, 55}, {25.3, 23.1}, 4},
                 Intrinsics{{60, 44}, {60, 60}, {30, 20}, 0, {-0.25, 0.08, 0.01, -0.02, 0.01}});
    const double tilt = GENERATE(0.0, 0.7);  // At 0 it looks along Z.
    const Scene scene = LabelArray::random(2, {16, 16, 8}, 1000).scene(affine);
    const glm::dvec3 middle = affine * glm::dvec4(8, 8, 4, 1);
    glm::dmat4 pose = glm::translate(glm::dmat4(1), middle);
    pose = glm::rotate(glm::rotate(pose, tilt, {1, 2, 0}), 0.4, {0, 0, 1});
    pose = glm::translate(pose, {0, 0, -16 * glm::length(affine[1]) - 5 * glm::length(affine[2])});

    Renderer renderer(scene, backend);
    const RenderSettings settings{
        .size = lens.size, .camera = scene.camera_from_pose(lens, pose), .shading = Shading::flat};
    const DataImages data = renderer.read_data_in(Space::source, settings);
    std::vector<Rgba8> pixels(data.z.size());
    renderer.add_sample(settings);
    renderer.read_pixels(pixels);

    const glm::dmat4 camera_from_cells = glm::inverse(pose) * scene.source_from_cells();
    int seen = 0;
    int wrong = 0;
    int other_colour = 0;
    for (int i = 0; i < std::ssize(data.z); ++i) {
        if (data.cell[i].x < 0) continue;
        ++seen;
        // Searches the plane at that z for the point that projects to the pixel.
        const glm::dvec2 pixel(i % lens.size.x, i / lens.size.x);
        glm::dvec3 point(0, 0, data.z[i]);
        for (int step = 0; step < 40; ++step)
            point += glm::dvec3((pixel - project(lens, point)) / lens.focal * point.z, 0);
        const glm::dvec3 off_centre =
            glm::abs(glm::dvec3(glm::inverse(camera_from_cells) * glm::dvec4(point, 1)) -
                     glm::dvec3(data.cell[i]) - 0.5);
        const bool is_on_voxel = std::abs(std::max({off_centre.x, off_centre.y, off_centre.z}) - 0.5) < 1e-4;
        wrong += is_on_voxel && std::abs(glm::length(point) - data.depth[i]) < 1e-4 &&
                         data.label[i] == scene.label_at(data.cell[i])
                     ? 0
                     : 1;
        other_colour += std::abs(pixels[i].r - scene.at(data.cell[i]).value_or(Attribute{}).r) > 1 ? 1 : 0;
    }
    CHECK(seen > 300);
    CHECK(wrong == 0);
    CHECK(other_colour <= 2);  // The picture is traced in floats.
}

}  // namespace

TEST_CASE("what a posed camera sees in a pixel projects to that pixel, under any affine") {
    check_posed_views(BackendChoice::cpu);
}

TEST_CASE("on a GPU, what a posed camera sees in a pixel projects to that pixel") {
    SKIP_WITHOUT_GPU();
    check_posed_views(BackendChoice::gpu);
}

TEST_CASE("a camera in source space sees cells in their true shape, unmirrored") {
    const std::vector<Label> cells{1, 2};
    glm::dmat4 affine(1);
    affine[0].x = -3;
    const Scene scene = Scene::from_array({cells, {2, 1, 1}, affine});
    const Camera front{.eye = {-1.5, -10, 0}, .target = {-1.5, 0, 0}, .ortho_height = 1};
    const RenderSettings settings{.size = {8, 1}, .camera = scene.camera_from_source(front)};
    const DataImages data = Renderer(scene, BackendChoice::cpu).read_data_in(Space::source, settings);
    CHECK(data.label == std::vector<Label>{0, 2, 2, 2, 1, 1, 1, 0});
    CHECK(data.z[1] == 9.5F);
    CHECK(data.normal[1] == glm::vec3(0, -1, 0));
}

TEST_CASE("a camera that cannot be is refused") {
    const Scene scene = Scene::from_voxels(std::array{Voxel{}});
    const Intrinsics lens{{100, 100}, {50, 50}, {49.5, 49.5}};
    const glm::dmat4 still(1);
    CHECK_THROWS_WITH(scene.camera_from_pose(lens, glm::scale(still, {1, 1, -1})), MENTIONS("mirrors"));
    CHECK_THROWS_WITH(scene.camera_from_pose(lens, glm::scale(still, {1, 2, 1})), MENTIONS("shears"));
    CHECK_THROWS_WITH(scene.camera_from_pose(lens, glm::transpose(glm::translate(still, {1, 2, 3}))),
                      MENTIONS("transposed"));
    CHECK_THROWS_WITH(scene.camera_from_pose({{100, 100}, {0, 50}}, still), MENTIONS("focal"));
    CHECK_THROWS_WITH(scene.camera_from_pose({lens.size, lens.focal, lens.centre, 0, {-0.5}}, still),
                      MENTIONS("cannot be undone"));
}
