#include "tests/api/array_case.hpp"

namespace voxstage::test {

TEST_CASE("rays are cast from arrays of any layout in host memory") {
    const BackendChoice backend = GENERATE(BackendChoice::cpu, BackendChoice::gpu);
    if (backend == BackendChoice::gpu) SKIP_WITHOUT_GPU();
    const ColumnRays known;
    const RayCaster caster(known.array.scene(), backend);
    const ArrayCaster arrays(caster);
    const RayArrays rays = known.rays(known.origins.data());
    std::vector<double> t(rays.count);
    std::vector<glm::ivec3> cells(rays.count);
    std::vector<glm::vec3> normals(rays.count);
    std::vector<Label> labels(rays.count);
    std::vector<float> lengths(rays.count);
    arrays.closest(rays, {{t.data(), true}, cells.data(), normals.data()});
    arrays.labels_at(cells, labels.data());
    arrays.path_lengths(rays, {lengths.data()});
    CHECK(known.has_right_t(t));
    CHECK((labels == known.labels));
    CHECK((lengths == known.lengths));
}

}  // namespace voxstage::test
