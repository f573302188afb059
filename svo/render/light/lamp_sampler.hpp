#pragma once

#include "svo/render/light/sampling.hpp"
#include "svo/scene/lamp_tree.hpp"

namespace voxstage {

/// Picks points on lamps to aim shadow rays at. Each lamp's chance is roughly the light that it gives to the
/// shaded point, so a near lamp is not lost among many far ones (after Conty Estevez and Kulla 2018).
class LampSampler {
public:
    struct Sample {
        LightSample light;  // Without its radiance.
        glm::ivec3 cell{0};
    };

    /// How far a choice has come down the tree.
    struct Descent {
        std::uint32_t node = 0;
        float chance = 1;  // Of reaching that.
        float passed = 0;  // The chances of the nodes before it. The rest of the choice is found at the end.
    };

    SVO_HOST_DEVICE LampSampler(const LampNode* nodes, glm::vec3 point, glm::vec3 normal)
        : nodes_(nodes), point_(point), normal_(normal) {}

    SVO_HOST_DEVICE Descent choose(float choice) const {
        return descend([&](const LampNode&, float first_chance, float passed) {
            return choice >= passed + first_chance;
        });
    }

    /// One step of choose(), to `first` or `second`. It is arithmetic alone, so the CPU runs it on vectors.
    SVO_HOST_DEVICE Descent step(Descent from, std::uint32_t child, const LampNode& first,
                                 const LampNode& second, float choice) const {
        return turn(from, child, first, second, [&](const LampNode&, float first_chance, float passed) {
            return choice >= passed + first_chance;
        });
    }

    SVO_HOST_DEVICE Sample sample(float choice, glm::vec2 random, float lift) const {
        return sample(choose(choice), choice, random, lift);
    }

    /// The sample lies `lift` cells off its face, so that a shadow ray can reach it. It keeps a quarter of
    /// that from the face's rim, or the ray could end unnoticed just behind an edge that hides the lamp.
    SVO_HOST_DEVICE Sample sample(Descent chosen, float choice, glm::vec2 random, float lift) const {
        const LampNode leaf = nodes_[chosen.node];
        const float chance = chosen.chance;
        const glm::vec3 shares = face_shares(leaf);
        if (chance == 0 || shares == glm::vec3(0)) return {};

        choice = glm::min((choice - chosen.passed) / chance, 0x1.fffffep-1F);
        const bool x = choice < shares.x;
        const bool y = !x && choice < shares.x + shares.y;
        const glm::vec3 axis(x, y, !x && !y);
        const glm::vec3 size = leaf.high - leaf.low;
        const glm::vec3 across = x   ? glm::vec3(0.5F, random)
                                 : y ? glm::vec3(random.x, 0.5F, random.y)
                                     : glm::vec3(random, 0.5F);
        const glm::vec3 on_face = glm::clamp(across * size, glm::vec3(lift / 4), size - lift / 4);
        const glm::vec3 outwards = axis * glm::sign(point_ - leaf.low - size / 2.0F);
        const glm::vec3 to_lamp = leaf.low - point_ + on_face + outwards * (size / 2.0F + lift);
        const float distance = glm::length(to_lamp);
        const float facing = -glm::dot(to_lamp, outwards);
        if (facing <= 0 || glm::dot(shares, axis) == 0) return {};
        const float pdf =
            chance * glm::dot(shares / face_areas(leaf), axis) * distance * distance * distance / facing;
        const glm::vec3 cell = glm::min(glm::floor(on_face + outwards * size / 2.0F), size - 1.0F);
        return {{.direction = to_lamp / distance, .distance = distance, .pdf = pdf}, leaf.low + cell};
    }

    /// The density with which sample() draws the point where a ray from here enters `cell` through `face`.
    SVO_HOST_DEVICE float pdf(glm::ivec3 cell, glm::ivec3 face, glm::vec3 direction, float distance) const {
        const glm::vec3 corner = cell;
        const Descent found = descend([&](const LampNode& first, float, float) {
            return glm::clamp(corner, first.low, first.high - 1.0F) != corner;
        });
        const LampNode leaf = nodes_[found.node];
        const glm::vec3 axis = glm::abs(glm::vec3(face));
        const float share = found.chance * glm::dot(face_shares(leaf) / face_areas(leaf), axis);
        if (glm::clamp(corner, leaf.low, leaf.high - 1.0F) != corner || share == 0) return 0;
        return share * distance * distance / fabsf(glm::dot(direction, axis));
    }

private:
    /// Goes the way that `takes_second(first, chance of reaching it, chance passed)` says. The turns are
    /// unpredictable, so they are arithmetic and not branches.
    template <class TakesSecond>
    SVO_HOST_DEVICE Descent turn(Descent from, std::uint32_t child, const LampNode& first,
                                 const LampNode& second, TakesSecond takes_second) const {
        const float first_weight = importance(first);
        const float second_weight = importance(second);
        const float total = first_weight + second_weight;
        const float scale = total > 0 ? from.chance / total : 0;
        const float is_second = takes_second(first, first_weight * scale, from.passed) ? 1 : 0;
        return {child + static_cast<std::uint32_t>(static_cast<int>(is_second)),
                scale * (first_weight * (1 - is_second) + second_weight * is_second),
                from.passed + first_weight * scale * is_second};
    }

    template <class TakesSecond>
    SVO_HOST_DEVICE Descent descend(TakesSecond takes_second) const {
        Descent at;
        for (std::uint32_t child = nodes_[0].first_child(); child != 0 && at.chance > 0;
             child = nodes_[at.node].first_child())
            at = turn(at, child, LampNode(nodes_[child]), LampNode(nodes_[child + 1]), takes_second);
        return at;
    }

    /// The faces of `node` that may look at the point.
    SVO_HOST_DEVICE std::uint32_t facing(const LampNode& node) const {
        std::uint32_t faces = 0;
        for (int a = 0; a < 3; ++a) {
            faces |= point_[a] < node.high[a] - 1 ? face_bit(a, false) : 0;
            faces |= point_[a] > node.low[a] + 1 ? face_bit(a, true) : 0;
        }
        return faces & node.faces();
    }

    SVO_HOST_DEVICE float importance(const LampNode& node) const {
        const glm::vec3 half = (node.high - node.low) * 0.5F;
        const glm::vec3 to_centre = node.low + half - point_;
        const float above_horizon = glm::dot(normal_, to_centre) + glm::dot(glm::abs(normal_), half);
        const float power = facing(node) != 0 ? node.power : 0;
        const float nearness = 1 / sqrtf(glm::max(glm::dot(to_centre, to_centre), glm::dot(half, half) / 2));
        return power * glm::clamp(above_horizon * nearness, 0.0F, 1.0F) * nearness * nearness;
    }

    SVO_HOST_DEVICE static glm::vec3 face_areas(const LampNode& leaf) {
        const glm::vec3 size = leaf.high - leaf.low;
        return {size.y * size.z, size.x * size.z, size.x * size.y};
    }

    /// At most one face on each axis looks at the point. They are drawn by how large they seem from it.
    SVO_HOST_DEVICE glm::vec3 face_shares(const LampNode& leaf) const {
        glm::vec3 sizes = face_areas(leaf);
        for (int a = 0; a < 3; ++a) {
            const bool is_above = point_[a] > leaf.high[a];
            const float gap = is_above ? point_[a] - leaf.high[a] : leaf.low[a] - point_[a];
            sizes[a] *= gap > 0 && (leaf.faces() & face_bit(a, is_above)) != 0 ? gap : 0;
        }
        const float total = sizes.x + sizes.y + sizes.z;
        return total > 0 ? sizes / total : glm::vec3(0);
    }

    const LampNode* nodes_;
    glm::vec3 point_;
    glm::vec3 normal_;
};

}  // namespace voxstage
