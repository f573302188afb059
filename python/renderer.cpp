#include <glm/glm.hpp>

#include "python/binding.hpp"

namespace voxstage::python {
namespace {

using Pair = std::array<double, 2>;
using Size = std::array<int, 2>;

/// Where the cells are not cubes, it stands back to see the ball around their box.
Camera true_overview(const Scene& scene, glm::ivec2 size) {
    Camera view = scene.overview(size);
    view.cell_shape = scene.camera_from_source({}).cell_shape;
    if (view.cell_shape == glm::dmat3(1)) return view;
    double radius = 0;
    for (const glm::dvec3 corner : {glm::dvec3(1), {-1, 1, 1}, {1, -1, 1}, {1, 1, -1}})
        radius = std::max(radius, glm::length(view.cell_shape * (corner * view.target)));
    glm::dmat3 turn = view.cell_shape;
    for (int axis = 0; axis < 3; ++axis) turn[axis] = glm::normalize(turn[axis]);
    const glm::dvec3 back = glm::normalize(turn * (view.eye - view.target));
    view.eye = view.target +
               glm::inverse(view.cell_shape) * back * (radius / std::sin(glm::radians(view.fov_degrees) / 2));
    return view;
}

void bind_cameras(nb::module_& module) {
    const nb::class_<Camera> camera(module, "Camera");
    module.def("posed_camera", [](const Scene& scene, Size size, Pair focal, Pair centre, double skew,
                                  const std::array<double, 5>& distortion, const Matrix& pose) {
        return scene.camera_from_pose(
            {{size[0], size[1]}, {focal[0], focal[1]}, {centre[0], centre[1]}, skew, distortion},
            matrix_of(pose));
    });
    module.def("aimed_camera", [](const Scene& scene, const Matrix& pose, double fov, double ortho) {
        Camera view = scene.camera_from_pose({{1, 1}, {1, 1}}, matrix_of(pose));
        view.intrinsics.reset();
        view.fov_degrees = fov;
        view.ortho_height = scene.camera_from_source({.ortho_height = ortho}).ortho_height;
        return view;
    });
    module.def("overview",
               [](const Scene& scene, Size size) { return true_overview(scene, {size[0], size[1]}); });
}

void add_samples(Renderer& renderer, const RenderSettings& settings, std::uint32_t count) {
    // The GPU gains by taking many at once. On the CPU that would only hold up Ctrl-C.
    const std::uint32_t group = renderer.backend().where == Where::gpu ? kSamplesAtOnce : 1;
    renderer.restart();
    while (renderer.samples() < count)
        without_gil([&] { renderer.add_samples(settings, std::min(group, count - renderer.samples())); });
}

}  // namespace

void bind_renderer(nb::module_& module) {
    bind_cameras(module);
    nb::enum_<Shading>(module, "Shading")
        .value("flat", Shading::flat)
        .value("lit", Shading::lit)
        .value("path", Shading::path)
        .value("normal", Shading::normal)
        .value("depth", Shading::depth);
    nb::class_<RenderSettings>(module, "RenderSettings")
        .def(
            "__init__",
            [](RenderSettings* self, const Camera& camera, Size size, Shading shading, std::uint32_t seed,
               const std::optional<Triple>& sun) {
                new (self) RenderSettings{
                    .size = {size[0], size[1]}, .camera = camera, .shading = shading, .seed = seed};
                if (sun) self->lighting.sun_direction = vector_of(*sun);
            },
            nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());

    nb::class_<Renderer> renderer(module, "Renderer");
    renderer.def(nb::init<const Scene&, BackendChoice>(), nb::call_guard<ReleasedGil>());
    renderer.def("picture",
                 [](Renderer& self, const RenderSettings& settings, std::uint32_t samples, bool denoise) {
                     add_samples(self, settings, samples);
                     std::vector<Rgba8> pixels(static_cast<std::size_t>(settings.size.x) * settings.size.y);
                     without_gil([&] { self.read_pixels(pixels, {.denoise = denoise}); });
                     return numbers_of<std::uint8_t, Rgba8>(pixels);
                 });
    renderer.def("data", [](Renderer& self, const RenderSettings& settings, Normals normals) {
        DataImages data;
        without_gil([&] { data = self.read_data_in(Space::source, settings, normals); });
        return std::tuple(numbers_of<float, float>(data.depth), numbers_of<float, float>(data.z),
                          numbers_of<float, glm::vec3>(data.normal), numbers_of<Label, Label>(data.label),
                          numbers_of<std::int32_t, glm::ivec3>(data.cell));
    });
}

}  // namespace voxstage::python
