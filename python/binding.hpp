#pragma once

#include <bit>
#include <cstring>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include "voxstage/voxstage.hpp"

// The thin layer under python/voxstage/, which checks the arguments and makes the arrays for the results.
namespace voxstage::python {

namespace nb = nanobind;

template <class T, nb::ssize_t... kShape>
using Array = nb::ndarray<T, nb::shape<kShape...>, nb::c_contig, nb::device::cpu>;

/// In host or device memory. The caller vouches for its type and its layout.
using AnyArray = nb::ndarray<nb::ro>;

inline bool holds_doubles(const AnyArray& array) {
    return array.dtype() == nb::dtype<double>();
}

inline CudaStream stream_of(std::uintptr_t handle) {
    return CudaStream(std::bit_cast<void*>(handle));
}

using Triple = std::array<double, 3>;
using Matrix = std::array<std::array<double, 4>, 4>;  // By rows.

/// Its rows, as items of the same layout.
template <class Item, class Numbers>
std::span<Item> items_of(const Numbers& array) {
    return {reinterpret_cast<Item*>(array.data()), array.nbytes() / sizeof(Item)};
}

/// A copy, as a flat NumPy array of its numbers.
template <class Number, class Item>
auto numbers_of(std::span<const Item> items) {
    auto numbers = std::make_unique<std::vector<Number>>(items.size_bytes() / sizeof(Number));
    if (!items.empty()) std::memcpy(numbers->data(), items.data(), items.size_bytes());
    const nb::capsule owner(numbers.get(),
                            [](void* kept) noexcept { delete static_cast<std::vector<Number>*>(kept); });
    const std::span<Number> kept = *numbers.release();
    return nb::ndarray<nb::numpy, Number, nb::ndim<1>>(kept.data(), {kept.size()}, owner);
}

inline glm::dvec3 vector_of(const Triple& triple) {
    return {triple[0], triple[1], triple[2]};
}

inline glm::dmat4 matrix_of(const Matrix& rows) {
    glm::dmat4 matrix;
    for (int i = 0; i < 16; ++i) matrix[i % 4][i / 4] = rows[i / 4][i % 4];
    return matrix;
}

/// Releases the GIL while it lives.
class ReleasedGil {
public:
    ReleasedGil() = default;
    ReleasedGil(const ReleasedGil&) = delete;
    ReleasedGil& operator=(const ReleasedGil&) = delete;

    /// Python ends a daemon thread that asks for the GIL at exit by unwinding it, which would abort the
    /// process here. So it waits for the end instead, as it does in Python 3.14.
    ~ReleasedGil() {
        try {
            PyEval_RestoreThread(state_);
        } catch (...) {
            for (;;) pause();
        }
    }

private:
    PyThreadState* state_ = PyEval_SaveThread();
};

/// Lets other threads run during `work()`, and afterwards raises what a signal asks for, such as
/// KeyboardInterrupt.
template <class Work>
void without_gil(Work work) {
    {
        const ReleasedGil released;
        work();
    }
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

void bind_scene(nb::module_& module);
void bind_caster(nb::module_& module);
void bind_renderer(nb::module_& module);

}  // namespace voxstage::python
