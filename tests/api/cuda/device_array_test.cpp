#include "tests/api/array_case.hpp"
#include "tests/api/cuda/device.hpp"

namespace voxstage::test {

TEST_CASE("rays are cast from arrays in device memory, with every schedule") {
    SKIP_WITHOUT_GPU();
    const ColumnRays known;
    const Scene scene = known.array.scene();
    const OwnStream own = make_stream();
    const DeviceArray origins(known.origins);
    const RayArrays rays = known.rays(origins.data());
    for (const Engine& engine : gpu_engines()) {
        const RayCaster caster(scene, BackendChoice::gpu, engine);
        const ArrayCaster arrays(caster, CudaStream(own.get()));
        const DeviceArray<double> t(rays.count);
        const DeviceArray<glm::ivec3> cells(rays.count);
        const DeviceArray<glm::vec3> normals(rays.count);
        const DeviceArray<Label> labels(rays.count);
        const DeviceArray<float> lengths(rays.count);
        const DeviceArray<std::uint8_t> flags(rays.count);
        t.fill(0, own.get());
        flags.fill(9, own.get());
        arrays.closest(rays, {{t.data(), true}, cells.data(), normals.data()});
        arrays.labels_at(cells.span(), labels.data());
        arrays.path_lengths(rays, {lengths.data()});
        arrays.occluded(rays, flags.data());
        CHECK(known.has_right_t(t.read(own.get())));
        CHECK((labels.read(own.get()) == known.labels));
        CHECK((lengths.read(own.get()) == known.lengths));
        CHECK(std::ranges::equal(flags.read(own.get()), known.labels, {}, {},
                                 [](Label hit) { return hit != 0; }));
        CHECK_THROWS_AS(arrays.occluded(known.rays(known.origins.data()), flags.data()), Error);
    }
}

}  // namespace voxstage::test
