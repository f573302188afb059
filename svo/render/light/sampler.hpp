#pragma once

#include <cstdint>

#include <glm/vec2.hpp>

#include "svo/util/host_device.hpp"

namespace voxstage {

/// MurmurHash3's finaliser.
SVO_HOST_DEVICE std::uint32_t mix_bits(std::uint32_t bits) {
    bits = (bits ^ (bits >> 16)) * 0x85EB'CA6B;
    bits = (bits ^ (bits >> 13)) * 0xC2B2'AE35;
    return bits ^ (bits >> 16);
}

SVO_HOST_DEVICE std::uint32_t reverse_bits(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __brev(bits);
#else
    bits = __builtin_bswap32(bits);
    bits = (bits & 0x0F0F'0F0F) << 4 | ((bits >> 4) & 0x0F0F'0F0F);
    bits = (bits & 0x3333'3333) << 2 | ((bits >> 2) & 0x3333'3333);
    return (bits & 0x5555'5555) << 1 | ((bits >> 1) & 0x5555'5555);
#endif
}

/// What a pair of random numbers is for. Each vertex of a path has its own set.
enum class Use : std::uint8_t { pixel, lens, bounce, light, choices, lamp, roulette, count };

/// The random numbers of one sample of one pixel. Over the samples, each pair is an Owen-scrambled Sobol
/// sequence, shuffled so that pairs do not correlate (Burley, "Practical Hash-based Owen Scrambling", 2020).
struct Sampler {
    std::uint32_t seed;  // Differs from pixel to pixel.
    std::uint32_t sample;
    std::uint32_t vertex = 0;

    /// Both in [0, 1).
    SVO_HOST_DEVICE glm::vec2 pair(Use use) const {
        const std::uint32_t stream =
            vertex * static_cast<std::uint32_t>(Use::count) + static_cast<std::uint32_t>(use);
        const std::uint32_t key = mix_bits(seed + stream * 0x9E37'79B9);
        const std::uint32_t index = scramble(reverse_bits(sample), key);
        const std::uint32_t x_key = mix_bits(key + 1);
        const std::uint32_t x = scramble(index, x_key);
        const std::uint32_t y = scramble(times_pascal(index), mix_bits(x_key + 1));
        return glm::vec2(static_cast<int>(x >> 8), static_cast<int>(y >> 8)) * 0x1p-24F;
    }

private:
    /// Owen-scrambles a fraction that comes with its bits reversed: carries let each bit change only those
    /// above it (Laine and Karras's hash, with Vegdahl's constants).
    SVO_HOST_DEVICE static std::uint32_t scramble(std::uint32_t bits, std::uint32_t key) {
        bits ^= bits * 0x3D20'ADEA;
        bits = (bits + key) * ((key >> 16) | 1);
        bits ^= bits * 0x0552'6C56;
        bits ^= bits * 0x53A2'2864;
        return reverse_bits(bits);
    }

    /// Sobol's second dimension. Its matrix is Pascal's triangle modulo 2, which factors into five shifts.
    SVO_HOST_DEVICE static std::uint32_t times_pascal(std::uint32_t bits) {
        bits ^= (bits >> 1) & 0x5555'5555;
        bits ^= (bits >> 2) & 0x3333'3333;
        bits ^= (bits >> 4) & 0x0F0F'0F0F;
        bits ^= (bits >> 8) & 0x00FF'00FF;
        return bits ^ (bits >> 16);
    }
};

}  // namespace voxstage
