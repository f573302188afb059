#pragma once

#include <array>
#include <cstdint>

#include "voxstage/profile.hpp"

namespace voxstage::viewer {

/// As ImGui packs it.
using Colour = std::uint32_t;

constexpr Colour rgb(std::uint32_t hex, std::uint32_t alpha = 255) {
    return hex >> 16 | (hex & 0xFF00) | (hex & 0xFF) << 16 | alpha << 24;
}

constexpr Colour faded(Colour colour, std::uint32_t alpha) {
    return (colour & 0xFF'FFFF) | alpha << 24;
}

namespace colour {

inline constexpr Colour kText = rgb(0xE8EBF1);
inline constexpr Colour kDim = rgb(0x939CAD);
inline constexpr Colour kPanel = rgb(0x15181F, 246);
inline constexpr Colour kWell = rgb(0x242934);
inline constexpr Colour kRule = rgb(0x333947);
inline constexpr Colour kAccent = rgb(0x6CB4FF);
inline constexpr Colour kSelected = rgb(0x2E64A3);
inline constexpr Colour kProblem = rgb(0xFF7B72);

// What a lane was doing. They differ in lightness as well as in hue.
inline constexpr Colour kActive = rgb(0x2FBF9B);
inline constexpr Colour kWaiting = rgb(0xF6C560);
inline constexpr Colour kEnded = rgb(0x525B6E);

constexpr Colour of(Step step) {
    constexpr std::array kSteps{rgb(0x8FA6CC), kActive,       rgb(0xB08CF5), rgb(0xFF9447),
                                rgb(0xF57FB5), rgb(0xE9DC6B), rgb(0x4F9BF0), rgb(0x7C8598)};
    return kSteps[static_cast<int>(step)];
}

}  // namespace colour
}  // namespace voxstage::viewer
