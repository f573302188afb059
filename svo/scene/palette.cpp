#include "svo/scene/palette.hpp"

#include <array>

namespace voxstage {

std::span<const float> srgb_table() {
    static const auto table = [] {
        std::array<float, 256> linear{};
        for (int code = 0; code < 256; ++code) linear[code] = srgb_to_linear(static_cast<float>(code) / 255);
        return linear;
    }();
    return table;
}

}  // namespace voxstage
