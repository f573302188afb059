#include "python/binding.hpp"

namespace voxstage::python {
namespace {

template <class T, nb::ssize_t... kShape>
using Strided = nb::ndarray<const T, nb::shape<kShape...>, nb::device::cpu>;

/// Rays as Python has them: a row of each array for each, with any strides.
template <class Real>
struct RayColumns {
    Strided<Real, -1, 3> origins, directions;
    Strided<double, -1> t_min, t_max;  // Or one value for all.

    PreciseRay at(std::size_t i) const {
        const auto limit = [i](const Strided<double, -1>& values) {
            return values(values.shape(0) == 1 ? 0 : i);
        };
        return {{origins(i, 0), origins(i, 1), origins(i, 2)},
                limit(t_min),
                {directions(i, 0), directions(i, 1), directions(i, 2)},
                limit(t_max)};
    }

    /// Calls `work(first, rays)` without the GIL, for chunks that stay in the cache and keep Ctrl-C prompt.
    template <class Work>
    void for_each_chunk(Work work) const {
        constexpr std::size_t kChunk = 1 << 16;
        std::vector<PreciseRay> rays;
        for (std::size_t first = 0, count = origins.shape(0); first < count; first += kChunk) {
            without_gil([&] {
                rays.resize(std::min(kChunk, count - first));
                for (std::size_t i = 0; i < rays.size(); ++i) rays[i] = at(first + i);
                work(first, std::span<const PreciseRay>(rays));
            });
        }
    }
};

template <class Real>
void bind_queries(nb::class_<RayCaster>& caster) {
    using Rays =
        std::tuple<Strided<Real, -1, 3>, Strided<Real, -1, 3>, Strided<double, -1>, Strided<double, -1>>;
    static constexpr auto kColumns = [](const Rays& rays) {
        return std::make_from_tuple<RayColumns<Real>>(rays);
    };

    caster.def("cast", [](const RayCaster& self, const Scene& scene, const Rays& given, Space space,
                          Normals normals, const Array<double, -1>& t, const Array<std::int32_t, -1, 3>& cell,
                          const Array<float, -1, 3>& normal) {
        std::vector<PreciseHit> hits;
        kColumns(given).for_each_chunk([&](std::size_t first, std::span<const PreciseRay> rays) {
            hits.resize(rays.size());
            self.closest(rays, hits, space);
            if (normals == Normals::smooth) scene.smooth_normals(hits, space);
            const auto cells = items_of<glm::ivec3>(cell).subspan(first);
            const auto faces = items_of<glm::vec3>(normal).subspan(first);
            for (std::size_t i = 0; i < hits.size(); ++i) {
                t.data()[first + i] = hits[i].t;
                cells[i] = hits[i].cell;
                faces[i] = hits[i].normal;
            }
        });
    });
    caster.def("occluded",
               [](const RayCaster& self, const Rays& given, Space space, const Array<bool, -1>& flags) {
                   kColumns(given).for_each_chunk([&](std::size_t first, std::span<const PreciseRay> rays) {
                       self.occluded(rays, items_of<std::uint8_t>(flags).subspan(first, rays.size()), space);
                   });
               });
    caster.def("path_length",
               [](const RayCaster& self, const Rays& given, Space space, const Array<double, -1>& lengths) {
                   kColumns(given).for_each_chunk([&](std::size_t first, std::span<const PreciseRay> rays) {
                       self.path_lengths(rays, {lengths.data() + first, rays.size()}, space);
                   });
               });
    caster.def("cast_all", [](const RayCaster& self, const Rays& given, Space space) {
        std::vector<std::uint64_t> offsets{0};
        std::vector<double> t_in, t_out;
        std::vector<Label> labels;
        kColumns(given).for_each_chunk([&](std::size_t /*first*/, std::span<const PreciseRay> rays) {
            const Stretches found = self.stretches(rays, space);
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
    nb::class_<RayCaster> caster(module, "RayCaster");
    caster.def(nb::init<const Scene&, BackendChoice>(), nb::call_guard<nb::gil_scoped_release>());
    bind_queries<float>(caster);
    bind_queries<double>(caster);
    caster.def("contains", [](const RayCaster& self, const Array<const double, -1, 3>& points, Space space,
                              const Array<bool, -1>& flags) {
        without_gil(
            [&] { self.contains(items_of<const glm::dvec3>(points), items_of<std::uint8_t>(flags), space); });
    });
}

}  // namespace voxstage::python
