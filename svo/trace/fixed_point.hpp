#pragma once

#include <cmath>
#include <cstdint>

#include "svo/util/host_device.hpp"

/// The walk measures space in quanta: 2^24 to the tree's side. As an integer, a coordinate's bits are the
/// children to take from the root down; as a float it meets planes. The walk changes between the two six
/// times a step. On the GPU that is free: a quantum is the smallest denormal, so the float's bits are the
/// integer. CPUs are slow with denormals, and convert.
namespace voxstage::fixed {

inline constexpr int kBits = 24;

#ifdef __CUDA_ARCH__

inline constexpr float kQuantum = 0x1p-149F;
inline constexpr float kDirectionScale = 0x1p-60F;  // Keeps directions, their inverses and t all normal.

SVO_HOST_DEVICE float to_float(std::uint32_t quanta) {
    return __uint_as_float(quanta);
}

SVO_HOST_DEVICE std::uint32_t from_float(float position) {
    return __float_as_uint(position);
}

/// Like from_float(), but any negative position gives all ones.
SVO_HOST_DEVICE std::uint32_t from_signed_float(float position) {
    return ::max(__float_as_int(position), -1);
}

/// From cells to quanta. It rounds down, so that a point stays in its cell.
SVO_HOST_DEVICE float scale(float cells, float quanta_per_cell) {
    return __fmul_rd(fabsf(cells), quanta_per_cell);
}

/// A sum of quanta that is never rounded up, into the next cell.
SVO_HOST_DEVICE float add_whole(float position, std::uint32_t quanta) {
    return position + to_float(quanta);
}

/// One Newton step on the hardware's estimate: as good as division, without its path for denormals.
SVO_HOST_DEVICE float reciprocal(float value) {
    float estimate;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(value));
    return fmaf(fmaf(-value, estimate, 1.0F), estimate, estimate);
}

#else

inline constexpr float kQuantum = 1;
inline constexpr float kDirectionScale = 1;

SVO_HOST_DEVICE float to_float(std::uint32_t quanta) {
    return static_cast<float>(static_cast<std::int32_t>(quanta));
}

SVO_HOST_DEVICE std::uint32_t from_float(float position) {
    return static_cast<std::int32_t>(position);
}

SVO_HOST_DEVICE std::uint32_t from_signed_float(float position) {
    return position < 0 ? ~0U : from_float(position);
}

SVO_HOST_DEVICE float scale(float cells, float quanta_per_cell) {
    return cells * quanta_per_cell;
}

SVO_HOST_DEVICE float add_whole(float position, std::uint32_t quanta) {
    return quanta == 0 ? position : to_float(from_float(position) + quanta);
}

SVO_HOST_DEVICE float reciprocal(float value) {
    return 1 / value;
}

#endif

/// The t in which a direction of length 1 moves one quantum.
inline constexpr float kTimeUnit = kQuantum / kDirectionScale;

/// a * b + c with one rounding. A build for CPUs without the instruction takes the exact product in double,
/// which is many times faster than the library's fmaf.
SVO_HOST_DEVICE float fma(float a, float b, float c) {
#if defined(__CUDA_ARCH__) || defined(__FP_FAST_FMAF)
    return fmaf(a, b, c);
#else
    return static_cast<float>(static_cast<double>(a) * b + c);
#endif
}

/// Not for NaNs. Unlike fminf and fmaxf on x86, min and max are one instruction.
SVO_HOST_DEVICE float min(float a, float b) {
#ifdef __CUDA_ARCH__
    return fminf(a, b);
#else
    return a < b ? a : b;
#endif
}

SVO_HOST_DEVICE float max(float a, float b) {
#ifdef __CUDA_ARCH__
    return fmaxf(a, b);
#else
    return a > b ? a : b;
#endif
}

/// Positive floats order like integers, and Hopper has a three-way minimum only for those.
SVO_HOST_DEVICE float min_of_positive(float a, float b, float c) {
#ifdef __CUDA_ARCH__
    return __int_as_float(__vimin3_s32(__float_as_int(a), __float_as_int(b), __float_as_int(c)));
#else
    return min(min(a, b), c);
#endif
}

}  // namespace voxstage::fixed
