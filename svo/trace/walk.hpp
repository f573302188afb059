#pragma once

#include "svo/trace/phase.hpp"
#include "svo/trace/skip_table.hpp"
#include "svo/trace/walk_ray.hpp"

namespace voxstage {

struct WalkScene : TraceScene {
    WalkSpace space;

    SVO_HOST_DEVICE explicit WalkScene(const TraceScene& scene) : TraceScene(scene), space(scene.tree) {}
};

/// A walk's stack and skip table on the CPU. Kernels keep theirs in shared memory.
class LocalMemory {
public:
    /// A node's place on the stack is the shift of its children, which is two less than its parent's.
    void push(std::uint32_t parent_shift, Node node) { stack_[parent_shift / 2 - 1] = node; }
    Node pop(std::uint32_t shift) const { return stack_[shift / 2]; }

    void set_octant(std::uint32_t octant) { ahead_ = kSkipTable.ahead + 64 * octant; }
    std::uint64_t ahead(std::uint32_t child) const { return ahead_[child]; }

private:
    Node stack_[fixed::kBits / 2 + 1];
    const std::uint64_t* ahead_;
};

/// One ray's way through the tree, after Laine and Karras (2010), with two octree levels to a node:
///
///     bool walking = walk.start(ray) && walk.resume(0);
///     while (walking) walking = walk.step();
///     WalkHit hit = walk.result();
///
/// Where the walk goes next depends on nothing but its ray and t(). So a paused ray is one float, and
/// resume(t()) goes on to the very same hit, in another thread or another kernel.
///
/// The walk is watertight: it goes from cell to cell only through faces, never through an edge or a corner.
template <Query kQuery, class Memory = LocalMemory, class Probe = NoProbe>
class Walk {
public:
    SVO_HOST_DEVICE explicit Walk(const WalkScene& scene, Probe probe = {}) : scene_(scene), probe_(probe) {}
    SVO_HOST_DEVICE Walk(const WalkScene& scene, Memory memory, Probe probe)
        : scene_(scene), memory_(memory), probe_(probe) {}

    /// False if the ray misses without a walk.
    SVO_HOST_DEVICE bool start(const Ray& ray) {
        probe_(Phase::start);
        occupied_ = 0;
        if constexpr (kLeaving) {
            const std::uint32_t voxel = voxel_at_start(ray);
            if (voxel == kNoVoxel) return false;
            medium_ = scene_.attributes[voxel].material;
        }
        return prepare_ray<!kLeaving>(scene_.space, ray, ray_, probe_);
    }

    /// Takes up the walk at `t`, below t_end(), by going down from the root. False if the walk ends there.
    SVO_HOST_DEVICE bool resume(float t) {
        probe_(Phase::root);
        memory_.set_octant((ray_.x.backward & 1) | (ray_.y.backward & 2) | (ray_.z.backward & 4));
        t_ = t;
        if (!move()) return false;
        shift_ = scene_.space.root_shift + 2;
        if (!push(scene_.tree.root)) return false;
        while (is_occupied()) {
            if (!descend()) return false;
        }
        return true;
    }

    /// Moves past an empty box if it stands in one, then down a tier if it can. False when the walk has
    /// ended. A warp's lanes are nearly always in both states, so doing both in one step costs nothing.
    SVO_HOST_DEVICE bool step() {
        probe_(Phase::turn);
        if (!is_occupied() && !advance()) return false;
        return !is_occupied() || descend();
    }

    SVO_HOST_DEVICE Probe& probe() { return probe_; }

    /// How far the walk has come, and may go, in its own units. WalkRay::caller_t() converts them.
    SVO_HOST_DEVICE float t() const { return t_; }
    SVO_HOST_DEVICE float t_end() const { return ray_.t_end; }

    /// Once the walk has ended.
    SVO_HOST_DEVICE WalkHit result() const {
        if (!is_occupied()) return {};
        if constexpr (kQuery == Query::any) return {.t = ray_.caller_t(t_)};
        const std::uint32_t level = kQuery == Query::coarse ? shift_ - scene_.space.cell_shift : 0;
        return {.t = ray_.caller_t(t_),
                .voxel = kLeaving && !has_child(node_.mask, 63 - lift_) ? kNoVoxel : voxel(),
                .place = WalkHit::pack(scene_.space.cell_at(position_, level), level)};
    }

    // For face.hpp, once the walk has found a voxel.
    SVO_HOST_DEVICE const WalkRay& ray() const { return ray_; }
    SVO_HOST_DEVICE glm::uvec3 position() const { return position_; }

    /// Goes to `position`, which may lie just outside the tree, and tells whether it is in a voxel.
    SVO_HOST_DEVICE bool visit(glm::uvec3 position) {
        const glm::uvec3 before = position_;
        position_ = position;
        if (((position.x | position.y | position.z) >> fixed::kBits) != 0) return false;
        pop(changed_bits(before, position));
        while (is_occupied()) {
            if (!descend()) return true;
        }
        return false;
    }

private:
    static constexpr bool kLeaving = kQuery == Query::leave;

    SVO_HOST_DEVICE bool advance() {
        probe_(Phase::advance);
        const std::uint32_t outer_bits = empty_box() << shift_;
        const glm::uvec3 corner{ray_.x.far_side(position_.x, outer_bits),
                                ray_.y.far_side(position_.y, outer_bits),
                                ray_.z.far_side(position_.z, outer_bits)};
        t_ =
            fixed::min_of_positive(ray_.x.t_past(corner.x), ray_.y.t_past(corner.y), ray_.z.t_past(corner.z));
        if (!(t_ < ray_.t_end)) return false;

        probe_(Phase::pop);
        if (!move()) return false;
        // The lowest outer bit changes on each axis on which the step has left the box.
        const std::uint32_t x = opaque((corner.x ^ position_.x) & outer_bits);
        const std::uint32_t y = opaque((corner.y ^ position_.y) & outer_bits);
        const std::uint32_t z = opaque((corner.z ^ position_.z) & outer_bits);
        if (((x & y) | (x & z) | (y & z)) == 0) [[likely]]
            return pop(x | y | z);

        // Never true. With a way out of the loop here, the GPU's assembler lets this branch rejoin the other
        // at the barrier that the step has anyway, and spares every step two instructions.
        if (opaque(outer_bits) == 0) return false;
        position_ = {x != 0 ? corner.x : position_.x, y != 0 ? corner.y : position_.y,
                     z != 0 ? corner.z : position_.z};
        return go_round_edge();
    }

    /// Keeps the walk watertight. A step that lands past two or three faces of its box has jumped an edge,
    /// where two voxels may meet. This takes it again from inside the box, one face at a time. It stays in
    /// any cell between that bars the way, so that the same step ends there. It is too rare to count as a
    /// phase.
    SVO_HOST_DEVICE bool go_round_edge() {
        for (;;) {
            const glm::uvec3 before = position_;
            t_ = bits_float(opaque(float_bits(t_)));  // Finding the landing again spares three registers.
            move();
            const glm::uvec3 landing = position_;
            position_ = ray_.cross_first_plane(before, landing);
            // Below the present tier, the stack holds the nodes of an earlier place.
            if (!pop(changed_bits(before, position_) | 1U << shift_)) return false;
            if (position_ == landing) return true;
            while (is_occupied() && !is_last_tier()) {
                shift_ = opaque(shift_);  // Or the compiler spends registers on copies of it.
                if (!push(child_index())) return false;
            }
            if (is_occupied() && !(kLeaving && is_in_medium())) return true;
        }
    }

    SVO_HOST_DEVICE static std::uint32_t changed_bits(glm::uvec3 a, glm::uvec3 b) {
        return (a.x ^ b.x) | (a.y ^ b.y) | (a.z ^ b.z);
    }

    /// Goes up to the lowest node that holds the old position too. The highest `changed` bit tells which.
    SVO_HOST_DEVICE bool pop(std::uint32_t changed) {
        const std::uint32_t top = highest_bit(changed);
        const std::uint32_t shift = top - ((top ^ scene_.space.cell_shift) & 1);
        is_in_body_ = kLeaving && is_in_body_ && shift == shift_;
        shift_ = shift;
        node_ = memory_.pop(shift_);
        return look();
    }

    SVO_HOST_DEVICE bool descend() {
        probe_(Phase::descend);
        if (is_last_tier()) {
            if (kLeaving && is_in_medium()) occupied_ = 0;
            return kLeaving && !is_occupied();
        }
        probe_(Phase::push);
        return push(child_index());
    }

    SVO_HOST_DEVICE bool push(std::size_t index) {
        node_ = {read_only(scene_.tree.masks + index), read_only(scene_.tree.links + index)};
        is_in_body_ = kLeaving && scene_.bodies != nullptr && medium_ != 0 && scene_.bodies[index] == medium_;
        memory_.push(shift_, node_);
        shift_ -= 2;
        return look();
    }

    /// Of the occupied child that the position is in: a node, or a voxel. It is wide so that the - 1 can
    /// become part of an address.
    SVO_HOST_DEVICE std::size_t child_index() const {
        const std::uint64_t up_to_child =
            std::uint64_t{occupied_} << 32 | static_cast<std::uint32_t>(node_.mask << lift_);
        return std::size_t{node_.link + count_bits(up_to_child)} - 1;
    }

    SVO_HOST_DEVICE std::uint32_t voxel() const { return static_cast<std::uint32_t>(child_index()); }
    SVO_HOST_DEVICE bool is_in_medium() const { return scene_.attributes[voxel()].material == medium_; }

    /// Finds the child that the position is in.
    SVO_HOST_DEVICE bool look() {
        const std::uint32_t digit = 3U << shift_;
        lift_ = ((~position_.x & digit) + 4 * (~position_.y & digit) + 16 * (~position_.z & digit)) >> shift_;
        occupied_ = high_bits(node_.mask, lift_);
        if (kLeaving && !is_occupied()) return stop_in_empty_cell();
        if (kLeaving && is_in_body_) occupied_ = 0;
        return true;
    }

    /// The largest empty aligned box that the ray may cross, as the bits of a child's coordinate that stay
    /// the same in it: the rest of the node, a group of 2x2x2 children, or this child alone.
    SVO_HOST_DEVICE std::uint32_t empty_box() const {
        constexpr std::uint32_t kGroupCorner = 0b10'10'10;
        constexpr std::uint32_t kGroup = 0xCC00'CC00;  // With its last child on top.
        if (kLeaving && !is_in_body_) return ~0U;
        const std::uint64_t barred = kLeaving ? ~node_.mask : node_.mask;
        const std::uint32_t near = (high_bits(barred, lift_ & kGroupCorner) & kGroup) == 0 ? ~1U : ~0U;
        return (barred & memory_.ahead(63 - lift_)) == 0 ? ~3U : near;
    }

    SVO_HOST_DEVICE bool move() {
        const auto to_fixed = [](float position) {
            return kLeaving ? fixed::from_signed_float(position) : fixed::from_float(position);
        };
        position_ = {to_fixed(ray_.x.at(t_)), to_fixed(ray_.y.at(t_)), to_fixed(ray_.z.at(t_))};
        return !kLeaving || ((position_.x | position_.y | position_.z) >> fixed::kBits) == 0 ||
               stop_in_empty_cell();
    }

    SVO_HOST_DEVICE bool is_occupied() const { return static_cast<std::int32_t>(occupied_) < 0; }

    SVO_HOST_DEVICE bool stop_in_empty_cell() {
        node_.mask = 0;
        occupied_ = 1U << 31;
        return false;
    }

    SVO_HOST_DEVICE bool is_last_tier() const {
        return shift_ == scene_.space.cell_shift || is_fine_enough();
    }

    /// Whether this child ends a coarse walk. Judged at its entry, not at t_, so a resumed walk agrees.
    SVO_HOST_DEVICE bool is_fine_enough() const {
        if constexpr (kQuery != Query::coarse) return false;
        const std::uint32_t outer_bits = ~0U << shift_;
        const float t = fixed::max(
            fixed::max(ray_.x.t_into(position_.x, outer_bits), ray_.y.t_into(position_.y, outer_bits)),
            fixed::max(ray_.z.t_into(position_.z, outer_bits), 0));
        const float width = detail::power_of_two(static_cast<int>(shift_ - scene_.space.cell_shift));
        return width <= fixed::fma(ray_.caller_t(t), scene_.cone, scene_.cone_start);
    }

    SVO_HOST_DEVICE std::uint32_t voxel_at_start(const Ray& ray) const {
        glm::ivec3 cell;
        for (int a = 0; a < 3; ++a) {
            const float coordinate = fixed::fma(ray.direction[a], ray.t_min, ray.origin[a]);
            if (!(coordinate >= 0 && coordinate < scene_.space.size[a])) return kNoVoxel;
            cell[a] = static_cast<int>(coordinate);
        }
        return find_voxel(scene_.tree, cell);
    }

    const WalkScene& scene_;
    Memory memory_;
    Probe probe_;
    WalkRay ray_{};
    float t_ = 0;
    glm::uvec3 position_{0};   // In quanta.
    Node node_{};              // The lowest node reached that holds the position.
    std::uint32_t shift_ = 0;  // Its children are 2^shift_ quanta wide.
    // Lifting the mask until the position's child is its top bit tells whether that is occupied, by the sign,
    // and leaves just the children to count for its index.
    std::uint32_t lift_ = 0;      // 63 - the child.
    std::uint32_t occupied_ = 0;  // The lifted mask's upper half. Negative if the child bars the way.
    std::uint8_t medium_ = 0;
    bool is_in_body_ = false;  // All the node's children are of the medium, and full of it.
};

/// Walks one ray to its end, on the CPU.
template <Query kQuery>
[[gnu::always_inline]] inline WalkHit trace_ray(const TraceScene& scene, const Ray& ray) {
    const WalkScene walk_scene(scene);
    Walk<kQuery> walk(walk_scene);
    bool walking = walk.start(ray) && walk.resume(0);
    while (walking) walking = walk.step();
    return walk.result();
}

}  // namespace voxstage
