#pragma once

#include <bit>
#include <cstdint>

/// Marks a per-ray function, which the CPU backend and the CUDA kernels both compile.
#ifdef __CUDACC__
#define SVO_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define SVO_HOST_DEVICE [[gnu::always_inline]] inline
#endif

namespace voxstage {

SVO_HOST_DEVICE std::uint32_t count_bits(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
    return __popcll(bits);
#else
    return std::popcount(bits);
#endif
}

/// `bits` must not be zero.
SVO_HOST_DEVICE std::uint32_t highest_bit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
    std::uint32_t position;
    asm("bfind.u32 %0, %1;" : "=r"(position) : "r"(bits));
    return position;
#else
    return 31 - std::countl_zero(bits);
#endif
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

template <class T>
SVO_HOST_DEVICE constexpr T divide_up(T value, T divisor) {
    return (value + divisor - 1) / divisor;
}

}  // namespace voxstage
