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
using Cells = Array<const std::int32_t, -1, 3>;
using Points = Array<const double, -1, 3>;
using Colours = Array<const std::uint8_t, -1, 4>;

void bind_making(nb::module_& module, nb::class_<Scene>& scene) {
    nb::class_<LoadOptions>(module, "LoadOptions")
        .def(nb::init<>())
        .def_rw("resolution", &LoadOptions::resolution)
        .def_rw("voxel_size", &LoadOptions::voxel_size)
        .def_rw("up", &LoadOptions::up)
        .def_rw("solid", &LoadOptions::solid)
        .def_rw("grid", &LoadOptions::grid)
        .def_rw("threshold", &LoadOptions::threshold)
        .def_rw("animate", &LoadOptions::animate);

    scene.def_static("load", [](const std::filesystem::path& path, const LoadOptions& options) {
        return interruptibly([&](Progress* progress) { return Scene::load(path, options, progress); });
    });
    scene.def_static(
        "from_array", [](const Array<const Label, -1, -1, -1>& cells, const Matrix& affine, bool has_labels) {
            const Volume volume{items_of<const Label>(cells),
                                {cells.shape(0), cells.shape(1), cells.shape(2)},
                                matrix_of(affine),
                                has_labels};
            return interruptibly([&](Progress* progress) { return Scene::from_array(volume, progress); });
        });
    scene.def_static("from_points", [](const Points& points, const Colours& colours,
                                       const Array<const Label, -1>& labels, const LoadOptions& options) {
        const PointCloud cloud{items_of<const glm::dvec3>(points), items_of<const Rgba8>(colours),
                               items_of<const Label>(labels)};
        return interruptibly(
            [&](Progress* progress) { return Scene::from_points(cloud, options, progress); });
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
    scene.def("colours_at",
              [](const Scene& self, const Cells& cells, const Array<std::uint8_t, -1, 3>& colours) {
                  const auto colour_at = [&](glm::ivec3 cell) {
                      const Attribute found = self.at(cell).value_or(Attribute{0, 0, 0});
                      return Colour{found.r, found.g, found.b};
                  };
                  without_gil([&] {
                      std::ranges::transform(items_of<const glm::ivec3>(cells),
                                             items_of<Colour>(colours).begin(), colour_at);
                  });
              });
    scene.def("labels_at", [](const Scene& self, const Cells& cells, const Array<Label, -1>& labels) {
        const auto label_at = [&](glm::ivec3 cell) { return self.label_at(cell); };
        without_gil(
            [&] { std::ranges::transform(items_of<const glm::ivec3>(cells), labels.data(), label_at); });
    });
    scene.def("smooth_normals",
              [](const Scene& self, const Cells& cells, const Array<float, -1, 3>& normals, Space space) {
                  constexpr std::size_t kChunk = 1 << 16;
                  std::vector<PreciseHit> hits;
                  for (std::size_t first = 0; first < cells.shape(0); first += kChunk) {
                      const auto own = items_of<glm::vec3>(normals).subspan(first);
                      hits.resize(std::min(kChunk, own.size()));
                      for (std::size_t i = 0; i < hits.size(); ++i)
                          hits[i] = {0, items_of<const glm::ivec3>(cells)[first + i], own[i]};
                      without_gil([&] { self.smooth_normals(hits, space); });
                      std::ranges::transform(hits, own.begin(), &PreciseHit::normal);
                  }
              });
    scene.def("lift_off",
              [](const Scene& self, const Array<double, -1, 3>& points, const Points& normals, Space space) {
                  const auto lift = [&](glm::dvec3 point, glm::dvec3 normal) {
                      return normal == glm::dvec3(0) ? point : self.lift_off(point, normal, space);
                  };
                  const auto moved = items_of<glm::dvec3>(points);
                  without_gil([&] {
                      std::ranges::transform(moved, items_of<const glm::dvec3>(normals), moved.begin(), lift);
                  });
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
    bind_reading(scene);
    bind_editing(module, scene);
}

}  // namespace voxstage::python
