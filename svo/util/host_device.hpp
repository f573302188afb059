#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

/// Marks a per-ray function, which the CPU backend and the CUDA kernels both compile.
#ifdef __CUDACC__
#define SVO_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define SVO_HOST_DEVICE [[gnu::always_inline]] inline
#endif

/// Before a short loop whose counter picks from small arrays, which then stay in registers.
#if defined(__CUDA_ARCH__)
#define SVO_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define SVO_UNROLL
#else
#define SVO_UNROLL _Pragma("GCC unroll 16")
#endif

namespace voxstage {

SVO_HOST_DEVICE std::uint32_t count_bits(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
    return __popcll(bits);
#else
    return std::popcount(bits);
#endif
}

/// The position of the lowest set bit. `bits` must not be zero.
SVO_HOST_DEVICE std::uint32_t lowest_bit(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
    return __ffsll(static_cast<long long>(bits)) - 1;
#else
    return std::countr_zero(bits);
#endif
}

/// The position of the highest set bit. `bits` must not be zero.
SVO_HOST_DEVICE std::uint32_t highest_bit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
    std::uint32_t position;
    asm("bfind.u32 %0, %1;" : "=r"(position) : "r"(bits));
    return position;
#else
    return 31 - std::countl_zero(bits);
#endif
}

/// `value`, with its source hidden from the GPU's compiler, which then cannot rewrite or reuse that.
SVO_HOST_DEVICE std::uint32_t opaque(std::uint32_t value) {
#ifdef __CUDA_ARCH__
    asm volatile("" : "+r"(value));
#endif
    return value;
}

SVO_HOST_DEVICE std::uint32_t float_bits(float value) {
#ifdef __CUDA_ARCH__
    return __float_as_uint(value);
#else
    return std::bit_cast<std::uint32_t>(value);
#endif
}

SVO_HOST_DEVICE float bits_float(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __uint_as_float(bits);
#else
    return std::bit_cast<float>(bits);
#endif
}

/// All ones if `value` is negative, else zero.
SVO_HOST_DEVICE std::uint32_t sign_mask(float value) {
    return static_cast<std::int32_t>(float_bits(value)) >> 31;
}

/// The upper half of `bits << lift`. One instruction on the GPU, where the compiler would rather shift the
/// constant that the result is tested against, in two halves.
SVO_HOST_DEVICE std::uint32_t high_bits(std::uint64_t bits, std::uint32_t lift) {
#ifdef __CUDA_ARCH__
    std::uint32_t high;
    asm("{ .reg .b64 all; .reg .b32 low; shl.b64 all, %1, %2; mov.b64 {low, %0}, all; }"
        : "=r"(high)
        : "l"(bits), "r"(lift));
    return high;
#else
    return static_cast<std::uint32_t>((bits << lift) >> 32);
#endif
}

/// 1 / sqrt(value). The GPU's own is a call, around which a trace kernel would spill its registers.
SVO_HOST_DEVICE double inverse_root(double value) {
#ifdef __CUDA_ARCH__
    double root;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(root) : "d"(value));
    for (int step = 0; step < 2; ++step) root *= 1.5 - 0.5 * value * root * root;  // Newton's method.
    return root;
#else
    return 1 / std::sqrt(value);
#endif
}

/// Loads through the GPU's read-only cache. No running kernel may write to `place`.
template <class T>
SVO_HOST_DEVICE T read_only(const T* place) {
#ifdef __CUDA_ARCH__
    return __ldg(place);
#else
    return *place;
#endif
}

/// Of a vector of three. A NaN fails every comparison.
template <class Vector>
SVO_HOST_DEVICE bool is_finite(const Vector& vector) {
    return std::abs(vector.x) < INFINITY && std::abs(vector.y) < INFINITY && std::abs(vector.z) < INFINITY;
}

template <class T>
SVO_HOST_DEVICE constexpr T divide_up(T value, T divisor) {
    return (value + divisor - 1) / divisor;
}

}  // namespace voxstage
