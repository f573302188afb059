#pragma once

#include "svo/trace/walk_ray.hpp"

namespace voxstage {

/// The nodes from the root to where a walk stands, by the shift of their children.
class LocalStack {
public:
    SVO_HOST_DEVICE std::uint32_t& operator[](std::uint32_t shift) { return nodes_[shift / 2]; }

private:
    std::uint32_t nodes_[fixed::kBits / 2 + 1];
};

enum class WalkState : std::uint8_t { walking, hit, missed };

/// One ray's way through the tree, a step at a time: down into an occupied child, or on past an empty one.
template <Query kQuery>
class Walk {
public:
    SVO_HOST_DEVICE WalkState start(const TraceScene& scene, const Ray& ray, float t = 0) {
        if constexpr (kQuery == Query::leave) {
            const std::uint32_t voxel = voxel_at_start(scene.tree, ray);
            if (voxel == kNoVoxel) return WalkState::missed;
            medium_ = scene.attributes[voxel].material;
        }
        if (!prepare_ray<kQuery != Query::leave>(scene.tree, ray, ray_)) return WalkState::missed;
        move_to(t);
        node_ = 0;
        shift_ = cell_shift(scene.tree) + 2 * (scene.tree.tiers - 1);
        return WalkState::walking;
    }

    template <class Stack>
    SVO_HOST_DEVICE WalkState step(const TraceScene& scene, Stack& stack) {
        const OctreeView& tree = scene.tree;
        const std::uint64_t mask = tree.masks[node_];
        const std::uint32_t bit = child_bit(glm::ivec3(position_), static_cast<int>(shift_));
        stack[shift_] = node_;
        if (has_child(mask, bit)) {
            node_ = tree.links[node_] + children_before(mask, bit);
            if (shift_ != cell_shift(tree) && !is_fine_enough(scene)) {
                shift_ -= 2;
                return WalkState::walking;
            }
            if (kQuery != Query::leave || scene.attributes[node_].material != medium_) return WalkState::hit;
            return advance(tree, stack, shift_);
        }
        if constexpr (kQuery == Query::leave) {
            node_ = kNoVoxel;
            return WalkState::hit;
        }
        const bool group_is_empty = ((mask >> (bit & 0b101010)) & 0x0033'0033) == 0;
        return advance(tree, stack, shift_ + (group_is_empty ? 1 : 0));
    }

    SVO_HOST_DEVICE Hit result(const TraceScene& scene, WalkState state) const {
        if (state != WalkState::hit) return {};
        if constexpr (kQuery == Query::any) return {.t = ray_.caller_t(t_)};
        const std::uint32_t cell = cell_shift(scene.tree);
        return {.t = ray_.caller_t(t_),
                .voxel = node_,
                .place = Hit::pack(glm::ivec3(position_) >> static_cast<int>(cell),
                                   kQuery == Query::coarse ? shift_ - cell : 0)};
    }

private:
    SVO_HOST_DEVICE static std::uint32_t cell_shift(const OctreeView& tree) {
        return fixed::kBits - tree.depth;
    }

    SVO_HOST_DEVICE static std::uint32_t voxel_at_start(const OctreeView& tree, const Ray& ray) {
        glm::ivec3 cell;
        for (int a = 0; a < 3; ++a) {
            const float coordinate = fixed::fma(ray.direction[a], ray.t_min, ray.origin[a]);
            if (!detail::within(coordinate, tree.size[a])) return kNoVoxel;
            cell[a] = static_cast<int>(coordinate);
        }
        return find_voxel(tree, cell);
    }

    SVO_HOST_DEVICE bool is_fine_enough(const TraceScene& scene) const {
        if constexpr (kQuery != Query::coarse) return false;
        const float width = detail::power_of_two(static_cast<int>(shift_ - cell_shift(scene.tree)));
        return width <= fixed::fma(ray_.caller_t(t_), scene.cone, scene.cone_start);
    }

    SVO_HOST_DEVICE void move_to(float t) {
        const auto to_fixed = [](float position) {
            return kQuery == Query::leave ? fixed::from_signed_float(position) : fixed::from_float(position);
        };
        t_ = t;
        position_ = {to_fixed(ray_.x.at(t)), to_fixed(ray_.y.at(t)), to_fixed(ray_.z.at(t))};
    }

    template <class Stack>
    SVO_HOST_DEVICE WalkState advance(const OctreeView& tree, Stack& stack, std::uint32_t span_shift) {
        const std::uint32_t inner_bits = (1U << span_shift) - 1;
        const float t = fixed::min(fixed::min(ray_.x.t_past(ray_.x.far_side(position_.x, inner_bits)),
                                              ray_.y.t_past(ray_.y.far_side(position_.y, inner_bits))),
                                   ray_.z.t_past(ray_.z.far_side(position_.z, inner_bits)));
        if (!(t < ray_.t_end)) return WalkState::missed;
        const glm::uvec3 before = position_;
        move_to(t);
        const std::uint32_t changed =
            (before.x ^ position_.x) | (before.y ^ position_.y) | (before.z ^ position_.z);
        if (kQuery == Query::leave && (changed >> fixed::kBits) != 0) {
            node_ = kNoVoxel;
            return WalkState::hit;
        }
        const std::uint32_t top = highest_bit(changed);
        shift_ = top - ((top ^ cell_shift(tree)) & 1);
        node_ = stack[shift_];
        return WalkState::walking;
    }

    WalkRay ray_;
    float t_;
    glm::uvec3 position_;
    std::uint32_t node_;
    std::uint32_t shift_;
    std::uint8_t medium_;
};

/// Walks one ray to its end.
template <Query kQuery>
SVO_HOST_DEVICE Hit trace_ray(const TraceScene& scene, const Ray& ray) {
    Walk<kQuery> walk;
    LocalStack stack;
    WalkState state = walk.start(scene, ray);
    while (state == WalkState::walking) state = walk.step(scene, stack);
    return walk.result(scene, state);
}

}  // namespace voxstage
