#pragma once

#include "svo/util/host_device.hpp"
#include "voxstage/array_caster.hpp"

// Reads and writes the arrays of an ArrayCaster.
namespace voxstage {

SVO_HOST_DEVICE double number_at(const NumberRows& rows, std::size_t row, int column = 0) {
    if (rows.data == nullptr) return rows.same[column];
    const std::ptrdiff_t place =
        static_cast<std::ptrdiff_t>(row) * rows.row_stride + column * rows.column_stride;
    return rows.is_double ? static_cast<const double*>(rows.data)[place]
                          : static_cast<const float*>(rows.data)[place];
}

SVO_HOST_DEVICE glm::dvec3 vector_at(const NumberRows& rows, std::size_t row) {
    return {number_at(rows, row, 0), number_at(rows, row, 1), number_at(rows, row, 2)};
}

/// Of an array of floats.
SVO_HOST_DEVICE glm::vec3 floats_at(const NumberRows& rows, std::uint32_t row) {
    const float* const first = static_cast<const float*>(rows.data) + row * rows.row_stride;
    return {read_only(first), read_only(first + rows.column_stride),
            read_only(first + 2 * rows.column_stride)};
}

SVO_HOST_DEVICE PreciseRay ray_at(const RayArrays& rays, std::size_t i) {
    return {vector_at(rays.origins, i), number_at(rays.t_min, i), vector_at(rays.directions, i),
            number_at(rays.t_max, i)};
}

SVO_HOST_DEVICE void set_real(RealArray array, std::size_t place, double value) {
    if (array.is_double) {
        static_cast<double*>(array.data)[place] = value;
    } else {
        static_cast<float*>(array.data)[place] = static_cast<float>(value);
    }
}

constexpr std::size_t real_bytes(bool is_double) {
    return is_double ? sizeof(double) : sizeof(float);
}

/// The same rays as arrays.
inline RayArrays arrays_of(const PreciseRay* rays, std::size_t count, Space space) {
    const auto member = [&](std::size_t offset) {
        return NumberRows{reinterpret_cast<const std::byte*>(rays) + offset, true,
                          sizeof(PreciseRay) / sizeof(double)};
    };
    if (count == 0) return {};
    return {count,
            space,
            member(offsetof(PreciseRay, origin)),
            member(offsetof(PreciseRay, direction)),
            member(offsetof(PreciseRay, t_min)),
            member(offsetof(PreciseRay, t_max))};
}

}  // namespace voxstage
