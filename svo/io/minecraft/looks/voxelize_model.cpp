// A texel of a 16x16 texture becomes a cell. An element is filled from its nearest faces, and then those are
// painted on, which also draws what is thinner than a cell.

#include <algorithm>
#include <map>

#include <glm/matrix.hpp>

#include "svo/io/minecraft/looks/block_cells.hpp"
#include "svo/tree/cell_box.hpp"

namespace voxstage::minecraft {
namespace {

constexpr std::array<int, 6> kAxisOfSide{1, 0, 0, 2, 2, 1};
constexpr int kCutOutAlpha = 128;

bool is_high(int side) {
    return side == kEast || side == kSouth || side == kUp;
}

/// Where a point lies in the texture of a whole block's side, from 0 to 16.
glm::vec2 projected(glm::vec3 point, int side) {
    if (side == kUp) return {point.x, point.z};
    if (side == kDown) return {point.x, 16 - point.z};
    const float along = kAxisOfSide[side] == 0 ? point.z : point.x;
    return {side == kSouth || side == kWest ? along : 16 - along, 16 - point.y};
}

class ElementPainter {
public:
    ElementPainter(const Element& element, const Finish& finish, BlockCells& cells)
        : element_(element), finish_(finish), cells_(cells), size_(element.to - element.from) {}

    void paint() {
        std::vector<std::pair<glm::ivec3, Attribute>> skin;
        int faces = 0;
        for (int side = 0; side < 6; ++side) {
            if (!element_.faces[side] || !has_area(side)) continue;
            ++faces;
            paint_face(side, skin);
        }
        // Leaves and cages are hollow, as in the game. A door with a window is not.
        constexpr float kThin = 4;
        const bool is_thin = std::min({size_.x, size_.y, size_.z}) <= kThin;
        if (faces >= 3 && (!has_holes_ || is_thin)) fill();
        for (const auto& [cell, attribute] : skin) cells_[cell] = attribute;
    }

private:
    bool has_area(int side) const {
        return size_[(kAxisOfSide[side] + 1) % 3] > 0 && size_[(kAxisOfSide[side] + 2) % 3] > 0;
    }

    glm::vec3 to_block(glm::vec3 point) const { return element_.to_block * glm::vec4(point, 1); }

    /// The side of the block that one of the element's has been turned to.
    int turned(int side) const {
        const glm::vec3 normal =
            glm::vec3(element_.to_block[kAxisOfSide[side]]) * (is_high(side) ? 1.0F : -1.0F);
        for (int other = 0; other < 6; ++other) {
            if (normal[kAxisOfSide[other]] * (is_high(other) ? 1.0F : -1.0F) > 0.7F) return other;
        }
        return side;
    }

    /// The tinted texel that a face has over a point of the element.
    glm::vec4 texel(int side, glm::vec3 point) const {
        const Face& face = *element_.faces[side];
        glm::vec2 uv = projected(to_block(point), turned(side));
        if (!element_.locks_uv) {
            const glm::vec2 one = projected(element_.from, side);
            const glm::vec2 other = projected(element_.to, side);
            glm::vec2 across = (projected(point, side) - glm::min(one, other)) / glm::abs(one - other);
            for (int turn = 0; turn < face.quarter_turns; ++turn) across = {across.y, 1 - across.x};
            const glm::vec4 part = face.uv.value_or(glm::vec4(glm::min(one, other), glm::max(one, other)));
            uv = glm::mix(glm::vec2(part), glm::vec2(part.z, part.w), across);
        }
        const glm::vec4 tint(finish_.tint.r, finish_.tint.g, finish_.tint.b, 255);
        return glm::vec4(face.sprite->at(uv / 16.0F)) * (face.is_tinted ? tint / 255.0F : glm::vec4(1));
    }

    /// Nothing where it is cut out.
    std::optional<Attribute> voxel_of(glm::vec4 texel) const {
        constexpr float kFaintest = 16;
        const Rgba bytes = texel + 0.5F;
        const Attribute colour{bytes.r, bytes.g, bytes.b};
        Substance substance = finish_.substance;
        if (is_clear(substance) && texel.a < kOpaqueAlpha)
            return made_of(texel.a < kFaintest ? finish_.colour : colour, substance);
        if (texel.a < kCutOutAlpha) return std::nullopt;
        const bool is_dull =
            substance >= Substance::flame && std::max({texel.r, texel.g, texel.b}) < finish_.least_flame;
        if (is_dull || substance == Substance::glass) substance = Substance::matte;
        if (element_.glows && substance == Substance::matte) substance = Substance::glow;
        return made_of(colour, substance);
    }

    /// Adds the cells just under a face, each with the mean of the texels that fall in it.
    void paint_face(int side, std::vector<std::pair<glm::ivec3, Attribute>>& skin) {
        const int axis = kAxisOfSide[side];
        const int u = (axis + 1) % 3;
        const int v = (axis + 2) % 3;
        const float per_cell = element_.faces[side]->sprite->size.x > 16 ? 4 : 2;
        const auto steps_along = [&](int along) {
            return static_cast<int>(std::clamp(std::ceil(size_[along] * per_cell), 1.0F, 96.0F));
        };
        const glm::ivec2 steps(steps_along(u), steps_along(v));
        const float depth = std::min(0.49F, size_[axis] / 2);
        glm::vec3 point;
        point[axis] = is_high(side) ? element_.to[axis] - depth : element_.from[axis] + depth;

        struct Sum {
            glm::vec4 texels{0};  // Weighted by their alpha.
            float count = 0;
        };
        std::map<std::array<int, 3>, Sum> sums;
        for (int i = 0; i < steps.x * steps.y; ++i) {
            const glm::vec2 share = (glm::vec2(i % steps.x, i / steps.x) + 0.5F) / glm::vec2(steps);
            point[u] = element_.from[u] + size_[u] * share.x;
            point[v] = element_.from[v] + size_[v] * share.y;
            // The nudge keeps a plane that lies between two cells in one of them, whatever the rounding.
            const glm::vec3 place = to_block(point) + 0.002F;
            if (glm::clamp(place, -0.3F, 16.3F) != place) continue;
            const glm::ivec3 cell = glm::clamp(place, 0.0F, 15.0F);
            const glm::vec4 own = texel(side, point);
            Sum& sum = sums[{cell.x, cell.y, cell.z}];
            sum.texels += glm::vec4(glm::vec3(own) * own.a, own.a);
            ++sum.count;
        }
        for (const auto& [cell, sum] : sums) {
            const float alpha = sum.texels.a / sum.count + 0.5F;  // A cell that is half covered is kept.
            const auto voxel =
                voxel_of({glm::vec3(sum.texels) / std::max(sum.texels.a, 1.0F), std::min(alpha, 255.0F)});
            if (voxel) skin.emplace_back(glm::ivec3(cell[0], cell[1], cell[2]), *voxel);
            has_holes_ |= !voxel;
        }
    }

    void fill() {
        const glm::mat4 from_block = glm::inverse(element_.to_block);
        CellBox{glm::ivec3(0), glm::ivec3(16)}.for_each_cell([&](glm::ivec3 cell) {
            const glm::vec3 point = from_block * glm::vec4(glm::vec3(cell) + 0.5F, 1);
            if (glm::clamp(point, element_.from, element_.to) != point) return;
            int nearest = 0;
            float least = INFINITY;
            for (int side = 0; side < 6; ++side) {
                const float depth =
                    (is_high(side) ? element_.to - point : point - element_.from)[kAxisOfSide[side]];
                if (!element_.faces[side] || !has_area(side) || depth > least) continue;
                nearest = side;
                least = depth;
            }
            std::optional<Attribute> voxel = voxel_of(texel(nearest, point));
            // The frame of a block of glass stays on its surface.
            if (finish_.substance == Substance::glass && voxel && voxel->material == 0)
                voxel = made_of(finish_.colour, Substance::glass);
            if (voxel) cells_[cell] = voxel;
        });
    }

    const Element& element_;
    const Finish& finish_;
    BlockCells& cells_;
    glm::vec3 size_;
    bool has_holes_ = false;
};

float brightest_texel(const Model& model) {
    std::uint8_t brightest = 0;
    for (const Element& element : model) {
        for (const std::optional<Face>& face : element.faces) {
            for (const Rgba texel : face ? std::span(face->sprite->texels) : std::span<const Rgba>()) {
                if (texel.a >= kCutOutAlpha) brightest = std::max({brightest, texel.r, texel.g, texel.b});
            }
        }
    }
    return brightest;
}

}  // namespace

BlockCells voxelize_model(const Model& model, Finish finish) {
    // A pack may paint a flame in any brightness, but a torch or a lantern is sure to have one.
    constexpr float kShareOfBrightest = 0.8F;
    if (finish.substance == Substance::flame || finish.substance == Substance::lantern)
        finish.least_flame = std::min(finish.least_flame, kShareOfBrightest * brightest_texel(model));
    BlockCells cells;
    for (const Element& element : model) ElementPainter(element, finish, cells).paint();
    return cells;
}

}  // namespace voxstage::minecraft
