#include <algorithm>
#include <future>
#include <mutex>

#include "python/binding.hpp"

namespace voxstage::python {
namespace {

class KeptWarnings : public Progress {
public:
    void warn(std::string_view message) override {
        const std::lock_guard lock(mutex_);
        messages_.emplace_back(message);
    }

    /// Once the work has ended.
    void raise() const {
        constexpr int kCallersFrame = 2;
        const nb::object category = nb::module_::import_("voxstage._common").attr("SceneWarning");
        for (const std::string& message : messages_) {
            if (PyErr_WarnFormat(category.ptr(), kCallersFrame, "%s", message.c_str()) != 0)
                throw nb::python_error();
        }
    }

private:
    std::mutex mutex_;
    std::vector<std::string> messages_;
};

/// Returns `work(progress)`, which runs on another thread so that this one can answer Ctrl-C.
template <class Work>
auto interruptibly(Work work) {
    KeptWarnings progress;
    auto result = std::async(std::launch::async, work, &progress);
    try {
        for (bool is_done = false; !is_done;)
            without_gil([&] {
                is_done = result.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
            });
    } catch (const nb::python_error&) {
        progress.cancel();
        const ReleasedGil released;
        result.wait();
        throw;
    }
    progress.raise();
    return result.get();
}

template <class Item, class Numbers>
std::vector<Item> copy_of(const Numbers& array) {
    const auto items = items_of<const Item>(array);
    return {items.begin(), items.end()};
}

using Colour = std::array<std::uint8_t, 3>;
using Points = Array<const double, -1, 3>;
using Colours = Array<const std::uint8_t, -1, 4>;

/// The stream and the device of arrays in device memory.
using OnGpu = std::optional<std::tuple<std::uintptr_t, int>>;

/// On the calling thread, as the stream may be that thread's own.
template <class Build>
Scene build_on(const std::tuple<std::uintptr_t, int>& gpu, Build build) {
    KeptWarnings progress;
    std::optional<Scene> scene;
    without_gil([&] { scene = build(GpuBuilder(stream_of(std::get<0>(gpu)), std::get<1>(gpu)), &progress); });
    progress.raise();
    return *scene;
}

void bind_arrays(nb::class_<Scene>& scene) {
    const auto from_array = [](const AnyArray& cells, const Matrix& affine, bool has_labels,
                               const OnGpu& gpu) {
        const Volume volume{items_of<const Label>(cells),
                            {cells.shape(0), cells.shape(1), cells.shape(2)},
                            matrix_of(affine),
                            has_labels};
        if (gpu)
            return build_on(*gpu, [&](GpuBuilder builder, Progress*) { return builder.from_array(volume); });
        return interruptibly([&](Progress* progress) { return Scene::from_array(volume, progress); });
    };
    const auto from_points = [](const AnyArray& points, const AnyArray& colours, const AnyArray& labels,
                                const LoadOptions& options, const OnGpu& gpu) {
        PointCloud cloud{.colours = items_of<const Rgba8>(colours), .labels = items_of<const Label>(labels)};
        if (holds_doubles(points)) {
            cloud.positions = items_of<const glm::dvec3>(points);
        } else {
            cloud.float_positions = items_of<const glm::vec3>(points);
        }
        if (gpu) {
            return build_on(*gpu, [&](GpuBuilder builder, Progress* progress) {
                return builder.from_points(cloud, options, progress);
            });
        }
        return interruptibly(
            [&](Progress* progress) { return Scene::from_points(cloud, options, progress); });
    };
    scene.def_static("from_array", from_array, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
    scene.def_static("from_points", from_points, nb::arg(), nb::arg(), nb::arg(), nb::arg(),
                     nb::arg().none());
}

void bind_making(nb::module_& module, nb::class_<Scene>& scene) {
    nb::class_<LoadOptions>(module, "LoadOptions")
        .def(nb::init<>())
        .def_rw("resolution", &LoadOptions::resolution)
        .def_rw("voxel_size", &LoadOptions::voxel_size)
        .def_rw("up", &LoadOptions::up)
        .def_rw("solid", &LoadOptions::solid)
        .def_rw("grid", &LoadOptions::grid)
        .def_rw("threshold", &LoadOptions::threshold)
        .def_rw("animate", &LoadOptions::animate)
        .def_rw("block_cells", &LoadOptions::block_cells)
        .def_rw("resource_packs", &LoadOptions::resource_packs)
        .def_rw("area", &LoadOptions::area)
        .def_rw("heights", &LoadOptions::heights)
        .def_rw("dimension", &LoadOptions::dimension);

    scene.def_static("load", [](const std::filesystem::path& path, const LoadOptions& options) {
        return interruptibly([&](Progress* progress) { return Scene::load(path, options, progress); });
    });
    scene.def_static("from_mesh", [](const Points& vertices, const Array<const std::uint32_t, -1, 3>& faces,
                                     const Colours& colours, const LoadOptions& options) {
        return interruptibly([&](Progress* progress) {
            return Scene::from_triangles(
                {copy_of<glm::dvec3>(vertices), copy_of<glm::uvec3>(faces), copy_of<Rgba8>(colours)}, options,
                progress);
        });
    });
    scene.def("save", [](const Scene& self, const std::filesystem::path& path, Space space) {
        interruptibly([&](Progress* progress) { self.save_in(space, path, progress); });
    });
}

void bind_reading(nb::class_<Scene>& scene) {
    scene.def_prop_ro("voxel_count", &Scene::voxel_count)
        .def_prop_ro("memory_bytes", &Scene::memory_bytes)
        .def_prop_ro("has_labels", &Scene::has_labels)
        .def_prop_ro("label_names", &Scene::label_names)
        .def_prop_ro("frame_count", &Scene::frame_count)
        .def_prop_ro("frame_number", &Scene::frame_number)
        .def_prop_ro("size", [](const Scene& self) {
            return std::tuple(self.size().x, self.size().y, self.size().z);
        });
    scene.def("source_from_cells", [](const Scene& self) {
        const glm::dmat4 matrix = self.source_from_cells();
        return numbers_of<double>(std::span(&matrix, 1));
    });
    scene.def("to_array", [](const Scene& self, const Array<Label, -1, -1, -1>& cells) {
        without_gil([&] { self.to_array(items_of<Label>(cells)); });
    });
}

void bind_editing(nb::module_& module, nb::class_<Scene>& scene) {
    nb::class_<Sphere>(module, "Sphere")
        .def("__init__", [](Sphere* self, const Triple& centre, double radius) {
            new (self) Sphere{vector_of(centre), radius};
        });
    nb::class_<Box>(module, "Box").def("__init__", [](Box* self, const Triple& low, const Triple& high) {
        new (self) Box{vector_of(low), vector_of(high)};
    });
    const nb::call_guard<ReleasedGil> released;
    const auto fill = [](const Scene& self, const Shape& shape, Colour rgb, Label label, Space space) {
        return self.fill(shape, {rgb[0], rgb[1], rgb[2]}, space, label);
    };
    const auto paint = [](const Scene& self, const Shape& shape, Colour rgb, Space space) {
        return self.paint(shape, {rgb[0], rgb[1], rgb[2]}, space);
    };
    const auto stamp = [](const Scene& self, const Scene& other, std::array<int, 3> cell) {
        return self.stamp(other, {cell[0], cell[1], cell[2]});
    };
    scene.def("fill", fill, released).def("paint", paint, released).def("stamp", stamp, released);
    scene.def("erase", &Scene::erase, released).def("frame", &Scene::frame, released);
}

}  // namespace

void bind_scene(nb::module_& module) {
    nb::class_<Scene> scene(module, "Scene");
    bind_making(module, scene);
    bind_arrays(scene);
    bind_reading(scene);
    bind_editing(module, scene);
}

}  // namespace voxstage::python
