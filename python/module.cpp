#include "python/binding.hpp"

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): the macro's own.
    using namespace voxstage;
    using namespace voxstage::python;

    nb::set_leak_warnings(false);  // A daemon thread keeps its objects to the end.
    module.attr("__version__") = VOXSTAGE_VERSION;
    static PyObject* const error = PyErr_NewException("voxstage.Error", PyExc_RuntimeError, nullptr);
    static PyObject* const gpu_error = PyErr_NewException("voxstage.GpuError", error, nullptr);
    module.attr("Error") = nb::handle(error);
    module.attr("GpuError") = nb::handle(gpu_error);
    // Not nanobind's own translation, which fails at a file's name that is not UTF-8.
    nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
        try {
            std::rethrow_exception(thrown);
        } catch (const UsageError& failure) {
            PyErr_Format(PyExc_ValueError, "%s", failure.what());
        } catch (const GpuError& failure) {
            PyErr_Format(gpu_error, "%s", failure.what());
        } catch (const Error& failure) {
            PyErr_Format(error, "%s", failure.what());
        }
    });

    nb::enum_<Space>(module, "Space").value("cells", Space::cells).value("source", Space::source);
    nb::enum_<UpAxis>(module, "Up").value("y", UpAxis::y).value("z", UpAxis::z);
    nb::enum_<Normals>(module, "Normals").value("face", Normals::face).value("smooth", Normals::smooth);
    nb::enum_<BackendChoice>(module, "Backend")
        .value("auto", BackendChoice::automatic)
        .value("gpu", BackendChoice::gpu)
        .value("cpu", BackendChoice::cpu);
    module.def("has_gpu", [] { return find_backend().where == Where::gpu; });
    nb::class_<ThreadLimit>(module, "ThreadLimit").def(nb::init<int>());

    bind_scene(module);
    bind_caster(module);
    bind_renderer(module);
}
