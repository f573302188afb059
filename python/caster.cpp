#include <tbb/parallel_for.h>

#include "python/ray_columns.hpp"

namespace voxstage::python {
namespace {

/// A RayCaster, with what each call would otherwise have to ask for.
struct Caster {
    Caster(const Scene& of, BackendChoice choice)
        : scene(of), rays(of, choice), is_on_gpu(rays.backend().where == Where::gpu) {}

    Scene scene;
    RayCaster rays;
    bool is_on_gpu;
};

/// Calls `work(first, count)` without the GIL, for chunks that keep Ctrl-C prompt.
template <class Work>
void for_each_chunk(std::size_t count, std::size_t chunk, Work work) {
    for (std::size_t first = 0; first < count; first += chunk)
        without_gil([&] { work(first, std::min(chunk, count - first)); });
}

/// Likewise on all threads, for pieces that stay in the cache.
template <class Work>
void for_each_piece(std::size_t count, Work work) {
    constexpr std::size_t kPiece = 4096;
    if (count <= kPiece) return work(0, count);
    tbb::parallel_for(std::size_t{0}, count, kPiece,
                      [&](std::size_t first) { work(first, std::min(kPiece, count - first)); });
}

/// Calls `take(ray's number, answer, skipped t)` for each ray, with a Hit or a flag.
template <class Answer, class Real, class Take>
void cast_in_floats(const Caster& caster, const RayColumns<Real>& columns, const CellSpace& space,
                    Take take) {
    const auto cast = [&](std::size_t first, std::size_t count) {
        std::vector<Ray> rays(count);
        std::vector<double> skipped(count);
        std::vector<Answer> answers(count);
        for_each_piece(count, [&](std::size_t start, std::size_t length) {
            for (std::size_t i = start; i < start + length; ++i)
                rays[i] = space.narrow(columns[first + i], skipped[i]);
        });
        if constexpr (std::is_same_v<Answer, Hit>) {
            caster.rays.closest(rays, answers);
        } else {
            caster.rays.occluded(rays, answers);
        }
        for_each_piece(count, [&](std::size_t start, std::size_t length) {
            for (std::size_t i = start; i < start + length; ++i) take(first + i, answers[i], skipped[i]);
        });
    };
    for_each_chunk(columns.size(), 1 << 19, [&](std::size_t first, std::size_t count) {
        if (caster.is_on_gpu) return cast(first, count);
        for_each_piece(count, [&](std::size_t start, std::size_t length) { cast(first + start, length); });
    });
}

/// Calls `work(first, rays)` for chunks of them, as they are.
template <class Real, class Work>
void cast_in_doubles(const RayColumns<Real>& columns, Work work) {
    std::vector<PreciseRay> rays;
    for_each_chunk(columns.size(), 1 << 16, [&](std::size_t first, std::size_t count) {
        rays.resize(count);
        for (std::size_t i = 0; i < count; ++i) rays[i] = columns[first + i];
        work(first, std::span<const PreciseRay>(rays));
    });
}

template <class Real>
void bind_queries(nb::class_<Caster>& caster) {
    using Rays = RayArrays<Real>;
    caster.def("cast", [](const Caster& self, const Rays& given, Space space, const Array<double, -1>& t,
                          const Array<std::int32_t, -1, 3>& cell, const Array<float, -1, 3>& normal) {
        const CellSpace cell_space(self.scene, space);
        const auto take = [&cell_space, ts = t.data(), cells = items_of<glm::ivec3>(cell),
                           normals = items_of<glm::vec3>(normal)](std::size_t i, const Hit& hit,
                                                                  double skipped) {
            ts[i] = hit.found() ? skipped + hit.t : PreciseHit().t;
            cells[i] = hit.found() ? glm::ivec3(hit.cell) : PreciseHit().cell;
            normals[i] = cell_space.normal_of(hit);
        };
        cast_in_floats<Hit>(self, RayColumns<Real>(given), cell_space, take);
    });
    caster.def("occluded",
               [](const Caster& self, const Rays& given, Space space, const Array<bool, -1>& flags) {
                   const auto take = [to = flags.data()](std::size_t i, std::uint8_t flag,
                                                         double /*skipped*/) { to[i] = flag != 0; };
                   cast_in_floats<std::uint8_t>(self, RayColumns<Real>(given), {self.scene, space}, take);
               });
    caster.def("path_length", [](const Caster& self, const Rays& given, Space space,
                                 const Array<double, -1>& lengths) {
        cast_in_doubles(RayColumns<Real>(given), [&](std::size_t first, std::span<const PreciseRay> rays) {
            self.rays.path_lengths(rays, {lengths.data() + first, rays.size()}, space);
        });
    });
    caster.def("cast_all", [](const Caster& self, const Rays& given, Space space) {
        std::vector<std::uint64_t> offsets{0};
        std::vector<double> t_in, t_out;
        std::vector<Label> labels;
        cast_in_doubles(RayColumns<Real>(given),
                        [&](std::size_t /*first*/, std::span<const PreciseRay> rays) {
                            const Stretches found = self.rays.stretches(rays, space);
                            for (const std::uint64_t end : std::span(found.offsets).subspan(1))
                                offsets.push_back(labels.size() + end);
                            for (const Stretch& stretch : found.all) {
                                t_in.push_back(stretch.t_in);
                                t_out.push_back(stretch.t_out);
                                labels.push_back(stretch.label);
                            }
                        });
        return std::tuple(numbers_of<std::int64_t, std::uint64_t>(offsets), numbers_of<double, double>(t_in),
                          numbers_of<double, double>(t_out), numbers_of<Label, Label>(labels));
    });
}

}  // namespace

void bind_caster(nb::module_& module) {
    nb::class_<Caster> caster(module, "RayCaster");
    caster.def(nb::init<const Scene&, BackendChoice>(), nb::call_guard<ReleasedGil>());
    bind_queries<float>(caster);
    bind_queries<double>(caster);
    caster.def("contains", [](const Caster& self, const Array<const double, -1, 3>& points, Space space,
                              const Array<bool, -1>& flags) {
        without_gil([&] {
            self.rays.contains(items_of<const glm::dvec3>(points), items_of<std::uint8_t>(flags), space);
        });
    });
}

}  // namespace voxstage::python
