#include "python/binding.hpp"

namespace voxstage::python {
namespace {

/// A RayCaster, and the stream of one call: none for arrays in host memory.
using Call = std::tuple<const RayCaster&, std::optional<std::uintptr_t>>;

/// The count, the space, and the origins, directions, t_min and t_max. Each of those is an array with a row
/// for each ray, or one value for all.
using GivenRays = std::tuple<std::size_t, Space, nb::object, nb::object, nb::object, nb::object>;

/// Keeps the arrays for as long as it lives.
class Rays : public RayArrays {
public:
    explicit Rays(const GivenRays& given) {
        count = std::get<0>(given);
        space = std::get<1>(given);
        origins = rows_of(std::get<2>(given), kept_[0]);
        directions = rows_of(std::get<3>(given), kept_[1]);
        t_min = rows_of(std::get<4>(given), kept_[2]);
        t_max = rows_of(std::get<5>(given), kept_[3]);
    }

private:
    static NumberRows rows_of(nb::handle value, AnyArray& array) {
        if (nb::isinstance<nb::float_>(value)) return {.same = glm::dvec3(nb::cast<double>(value))};
        if (nb::isinstance<nb::list>(value)) return {.same = vector_of(nb::cast<Triple>(value))};
        array = nb::cast<AnyArray>(value);
        return {array.data(), holds_doubles(array), array.stride(0), array.ndim() > 1 ? array.stride(1) : 1};
    }

    std::array<AnyArray, 4> kept_;
};

/// JAX lends no array as writable, not even one that was made for the purpose.
template <class T>
T* answers_in(const AnyArray& array) {
    return static_cast<T*>(const_cast<void*>(array.data()));
}

RealArray reals_in(const AnyArray& array) {
    return {answers_in<void>(array), holds_doubles(array)};
}

/// Without the GIL, but for a look at the signals whenever there is progress.
class SignalWatch : public Progress {
    void show(std::string_view /*task*/, double /*fraction*/) override {
        released_.reset();
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
        released_.emplace();
    }

    std::optional<ReleasedGil> released_{std::in_place};
};

/// Calls `method` of an ArrayCaster.
template <class Method, class... Arguments>
void run(const Call& call, Method method, const Arguments&... arguments) {
    const auto& [caster, stream] = call;
    SignalWatch watch;
    ((stream ? ArrayCaster(caster, stream_of(*stream)) : ArrayCaster(caster, &watch)).*method)(arguments...);
}

void bind_rays(nb::module_& module) {
    module.def("cast", [](const Call& call, const GivenRays& rays, const AnyArray& t, const AnyArray& cells,
                          const AnyArray& normals) {
        run(call, &ArrayCaster::closest, Rays(rays),
            HitArrays{reals_in(t), answers_in<glm::ivec3>(cells), answers_in<glm::vec3>(normals)});
    });
    module.def("occluded", [](const Call& call, const GivenRays& rays, const AnyArray& flags) {
        run(call, &ArrayCaster::occluded, Rays(rays), answers_in<std::uint8_t>(flags));
    });
    module.def("path_length", [](const Call& call, const GivenRays& rays, const AnyArray& lengths) {
        run(call, &ArrayCaster::path_lengths, Rays(rays), reals_in(lengths));
    });
    module.def("count_stretches", [](const Call& call, const GivenRays& rays, const AnyArray& counts) {
        run(call, &ArrayCaster::count_stretches, Rays(rays), answers_in<std::int32_t>(counts));
    });
    module.def("stretches", [](const Call& call, const GivenRays& rays, const AnyArray& offsets,
                               const AnyArray& t_in, const AnyArray& t_out, const AnyArray& labels) {
        run(call, &ArrayCaster::stretches, Rays(rays), items_of<const std::int32_t>(offsets).data(),
            StretchArrays{reals_in(t_in), reals_in(t_out), answers_in<Label>(labels)});
    });
}

void bind_points_and_cells(nb::module_& module) {
    module.def("contains", [](const Call& call, const GivenRays& points, const AnyArray& flags) {
        run(call, &ArrayCaster::contains, Rays(points), answers_in<std::uint8_t>(flags));
    });
    module.def("lift_off", [](const Call& call, const GivenRays& points, const AnyArray& moved) {
        run(call, &ArrayCaster::lift_off, Rays(points), reals_in(moved));
    });
    module.def("smooth_normals",
               [](const Call& call, Space space, const AnyArray& cells, const AnyArray& normals) {
                   run(call, &ArrayCaster::smooth_normals, items_of<const glm::ivec3>(cells),
                       answers_in<glm::vec3>(normals), space);
               });
    module.def("colours_at", [](const Call& call, const AnyArray& cells, const AnyArray& colours) {
        run(call, &ArrayCaster::colours_at, items_of<const glm::ivec3>(cells),
            answers_in<glm::vec<3, std::uint8_t>>(colours));
    });
    module.def("labels_at", [](const Call& call, const AnyArray& cells, const AnyArray& labels) {
        run(call, &ArrayCaster::labels_at, items_of<const glm::ivec3>(cells), answers_in<Label>(labels));
    });
}

}  // namespace

void bind_caster(nb::module_& module) {
    nb::class_<RayCaster>(module, "RayCaster")
        .def(
            "__init__",
            [](RayCaster* self, const Scene& scene, BackendChoice backend, int device) {
                new (self) RayCaster(scene, backend, {.schedule = Schedule::automatic, .device = device});
            },
            nb::call_guard<ReleasedGil>());
    module.def("wait", [](const Call& call) { run(call, &ArrayCaster::wait); });
    bind_rays(module);
    bind_points_and_cells(module);
}

}  // namespace voxstage::python
