#include "svo/build/builtin/figure.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "svo/build/builtin/noise.hpp"

namespace voxstage::builtin {
namespace {

/// From a line through (`foot`, -`half_height`) and (`top`, `half_height`), positive beyond it.
float beyond_slope(float across, float z, float foot, float top, float half_height) {
    const glm::vec2 normal(2 * half_height, foot - top);
    return glm::dot(glm::vec2(across - foot, z + half_height), normal) / glm::length(normal);
}

/// Negative inside, and never more than the true distance. `p` is relative to the centre.
float smooth_distance(const Figure& figure, glm::vec3 p) {
    const glm::vec3 half = figure.half;
    const glm::vec3 out = glm::abs(p) - half;
    switch (figure.form) {
        case Form::box:
            return std::max({out.x, out.y, out.z});
        case Form::ball:
            return (glm::length(p / half) - 1) * std::min({half.x, half.y, half.z});
        case Form::cone:
            return std::max(
                out.z, beyond_slope(glm::length(glm::vec2(p)), p.z, half.x, half.x * figure.taper, half.z));
        case Form::roof_x:
            return std::max({out.x, out.z, beyond_slope(std::abs(p.y), p.z, half.y, 0, half.z)});
        case Form::roof_y:
            return std::max({out.y, out.z, beyond_slope(std::abs(p.x), p.z, half.x, 0, half.z)});
        case Form::rod:
            break;
    }
    return glm::distance(p, half * std::clamp(glm::dot(p, half) / glm::dot(half, half), -1.0F, 1.0F)) -
           figure.taper;
}

float shade_at(const Figure& figure, glm::vec3 p, float grain) {
    const auto piece = [](glm::vec3 index) {
        return chance(int(index.x), int(index.y), int(index.z + 64)) - 0.5F;
    };
    switch (figure.pattern) {
        case Pattern::plain:
            return figure.shade + 0.15F * (grain - 0.5F);
        case Pattern::planks:
            return figure.shade + 0.6F * piece(p * glm::vec3(0.1F, 1, 1));
        case Pattern::courses: {
            const auto stagger = static_cast<float>(static_cast<int>(p.z + 64) % 2);
            return figure.shade + 0.2F * (stagger - 0.5F) +
                   0.4F * piece({(p.x + stagger) / 2, (p.y + stagger) / 2, p.z});
        }
        case Pattern::foliage:
            break;
    }
    return figure.shade + 0.2F * (p.z - figure.centre.z) / figure.reach().z + 0.3F * (grain - 0.5F);
}

class ShapeDrawer {
public:
    ShapeDrawer(const Figure& figure, const Placement& placement, Region& region)
        : figure_(figure), placement_(placement), region_(region) {}

    /// Halves a cube of cells for as long as the skin may pass through it.
    void draw(glm::ivec3 low, int side) {
        if (!region_.contains(low)) return;
        const glm::vec3 p = placement_.to_units(glm::vec3(low) + static_cast<float>(side) / 2);
        // The noise makes distances up to this much too long.
        const float stretch = figure_.roughness > 0 ? 1.6F : 1;
        const float radius = kHalfDiagonal * static_cast<float>(side - 1);
        const float scale = placement_.cells_per_unit;

        float distance = smooth_distance(figure_, p - figure_.centre) * scale;
        const auto beyond = [&](float slack) {
            return distance > slack || distance < -kSkin * stretch - slack;
        };
        if (beyond(radius + figure_.roughness * scale)) return;
        if (figure_.roughness > 0) {
            distance += figure_.roughness * scale * roughness_at(p);
            if (beyond(radius * stretch)) return;
        }
        if (side == 1)
            return region_.set(
                low, paint_attribute(figure_.paint, shade_at(figure_, p, chance(low.x, low.y, low.z))));
        for (int child = 0; child < 8; ++child)
            draw(low + glm::ivec3(child % 2, child / 2 % 2, child / 4) * (side / 2), side / 2);
    }

private:
    static constexpr float kHalfDiagonal = 0.867F;
    static constexpr float kSkin = 1.5F;  // In cells.

    float roughness_at(glm::vec3 p) const {
        const float clumps = 0.75F * noise(p * 0.45F);
        return placement_.cells_per_unit > 1.5F ? clumps + 0.25F * noise(p * 1.7F) : clumps;
    }

    const Figure& figure_;
    const Placement& placement_;
    Region& region_;
};

}  // namespace

glm::vec3 Figure::reach() const {
    return glm::abs(half) + roughness + (form == Form::rod ? taper : 0);
}

void draw_figure(const Figure& figure, const Placement& placement, Region& region) {
    constexpr int kCube = 8;
    const glm::ivec3 low =
        glm::max(glm::ivec3(placement.to_cells(figure.centre - figure.reach())), region.low());
    const glm::ivec3 high =
        glm::min(glm::ivec3(placement.to_cells(figure.centre + figure.reach())) + 1, region.high());
    ShapeDrawer drawer(figure, placement, region);
    for (int z = low.z; z < high.z; z += kCube) {
        for (int y = low.y; y < high.y; y += kCube) {
            for (int x = low.x; x < high.x; x += kCube) drawer.draw({x, y, z}, kCube);
        }
    }
}

}  // namespace voxstage::builtin
