// Traces a NanoVDB mask grid leaf by leaf, on the CPU and the GPU. Each level of its tree has a DDA of its
// own (Amanatides and Woo), which stays within the tight box that the node stores. The library's firstActive
// is no use as a peer: it steps a whole voxel past each boundary, and so misses thin walls.

#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include <nanovdb/NanoVDB.h>

#include "svo/trace/ray.hpp"

namespace voxstage::bench::march {

// Each is one instruction. The fma is written out because our CUDA flags forbid contraction.
#ifdef __CUDA_ARCH__
SVO_HOST_DEVICE float lesser(float a, float b) {
    return fminf(a, b);
}
SVO_HOST_DEVICE float greater(float a, float b) {
    return fmaxf(a, b);
}
SVO_HOST_DEVICE float multiply_add(float a, float b, float c) {
    return fmaf(a, b, c);
}
#else
SVO_HOST_DEVICE float lesser(float a, float b) {
    return a < b ? a : b;
}
SVO_HOST_DEVICE float greater(float a, float b) {
    return a > b ? a : b;
}
SVO_HOST_DEVICE float multiply_add(float a, float b, float c) {
    return a * b + c;
}
#endif

/// A ray along one axis.
struct Axis {
    SVO_HOST_DEVICE Axis(float from, float along)
        : origin(from), direction(along), inverse(1 / (std::abs(along) < kTiny ? kTiny : along)) {}

    SVO_HOST_DEVICE bool is_forward() const { return inverse > 0; }
    SVO_HOST_DEVICE int sign() const { return static_cast<int>(sign_mask(inverse) | 1); }
    SVO_HOST_DEVICE float t_at(int plane) const { return (static_cast<float>(plane) - origin) * inverse; }

    static constexpr float kTiny = 1e-20F;  // In place of zero, so that no t is a NaN.
    float origin, direction, inverse;
};

struct Line {
    Axis x, y, z;
    float t_min, t_max;
};

/// Goes through the children of one node, or the voxels of a leaf, in the order that a ray meets them.
template <class Node>
class Dda {
public:
    /// If the ray misses the node's box, there is nothing to go through.
    SVO_HOST_DEVICE void enter(const Node& node, const Line& line) {
        const nanovdb::CoordBBox box = node.bbox();
        float t_out = line.t_max;
        t_ = line.t_min;
        clip(line.x, box[0][0], box[1][0], t_out);
        clip(line.y, box[0][1], box[1][1], t_out);
        clip(line.z, box[0][2], box[1][2], t_out);
        node_ = &node;
        state_ = kPastTheBox;
        if (!(t_ < t_out)) return;
        state_ = start<0>(line.x, box[0][0], box[1][0]) + start<1>(line.y, box[0][1], box[1][1]) +
                 start<2>(line.z, box[0][2], box[1][2]);
    }

    SVO_HOST_DEVICE bool is_done() const { return (state_ & kPastTheBox) != 0; }

    /// Finds the next one that is occupied, if there is any.
    SVO_HOST_DEVICE bool advance(const Line& line) {
        while (!is_done()) {
            found_ = static_cast<std::uint32_t>(state_ >> kOffsetAt);
            if constexpr (Node::LEVEL == 0) {
                if (has(node_->valueMask())) return true;
                step(line);
            } else {
                step(line);
                if (has(node_->childMask())) return true;
            }
        }
        return false;
    }

    SVO_HOST_DEVICE const auto& child() const { return *node_->data()->getChild(found_); }
    /// Where the ray enters a leaf's voxel.
    SVO_HOST_DEVICE float t() const { return t_; }

private:
    static constexpr int kBits = Node::LOG2DIM;
    static constexpr int kChildBits = Node::TOTAL - kBits;
    static constexpr int kLast = (1 << kBits) - 1;

    // A step is one addition to the state. Its top bits are the child's offset in the node. Its low bits hold
    // a counter for each axis, which carries into a spare bit when the ray leaves the box.
    using State = std::conditional_t<6 * kBits + 3 <= 32, std::uint32_t, std::uint64_t>;
    static constexpr int kOffsetAt = 8 * sizeof(State) - 3 * kBits;
    template <int kAxis>
    static constexpr State kOffsetUnit = State{1} << (kOffsetAt + (2 - kAxis) * kBits);
    template <int kAxis>
    static constexpr State kCounterUnit = State{1} << (kAxis * (kBits + 1));
    static constexpr State kPastTheBox = (kCounterUnit<0> | kCounterUnit<1> | kCounterUnit<2>) << kBits;

    /// Mask::isOn() reads 64 bits, which takes the GPU twice the instructions.
    SVO_HOST_DEVICE bool has(const nanovdb::Mask<kBits>& mask) const {
        return (mask.template getWord<std::uint32_t>(static_cast<int>(found_ / 32)) >> (found_ % 32) & 1) !=
               0;
    }

    SVO_HOST_DEVICE void clip(const Axis& axis, int low, int high, float& t_out) {
        const float t_low = axis.t_at(low);
        const float t_high = axis.t_at(high + 1);
        t_ = greater(t_, lesser(t_low, t_high));
        t_out = lesser(t_out, greater(t_low, t_high));
    }

    /// Returns this axis's part of the state. Cells are never negative, so truncating rounds down.
    template <int kAxis>
    SVO_HOST_DEVICE State start(const Axis& axis, int low, int high) {
        const int cell = static_cast<int>(multiply_add(t_, axis.direction, axis.origin));
        const int place = std::min(std::max(cell, low), high) >> kChildBits;
        const int steps_left = axis.is_forward() ? (high >> kChildBits) - place : place - (low >> kChildBits);
        t_next_[kAxis] = axis.t_at((place + axis.is_forward()) << kChildBits);
        return (place & kLast) * kOffsetUnit<kAxis> + (kLast - steps_left) * kCounterUnit<kAxis>;
    }

    SVO_HOST_DEVICE void step(const Line& line) {
        t_ = lesser(t_next_.x, lesser(t_next_.y, t_next_.z));
        const bool along_x = t_next_.x == t_;
        const bool along_y = !along_x && t_next_.y == t_;
        step_if<0>(along_x, line.x);
        step_if<1>(along_y, line.y);
        step_if<2>(!along_x && !along_y, line.z);
    }

    template <int kAxis>
    SVO_HOST_DEVICE void step_if(bool is_nearest, const Axis& axis) {
        if (!is_nearest) return;
        t_next_[kAxis] = multiply_add(std::abs(axis.inverse), 1 << kChildBits, t_);
        state_ += kCounterUnit<kAxis> + axis.sign() * kOffsetUnit<kAxis>;
    }

    const Node* node_ = nullptr;
    State state_ = kPastTheBox;
    std::uint32_t found_ = 0;
    float t_ = 0;
    glm::vec3 t_next_{0};
};

using Upper = nanovdb::NanoUpper<nanovdb::ValueMask>;
using Lower = Upper::ChildNodeType;
using Leaf = Lower::ChildNodeType;

/// One loop for all levels, so that a warp's rays come together at each: they find a lower node, then a leaf,
/// and then march through their leaves.
SVO_HOST_DEVICE float first_voxel_under(const Upper& node, const Line& line) {
    Dda<Upper> lowers;
    Dda<Lower> leaves;
    Dda<Leaf> voxels;
    lowers.enter(node, line);
    for (;;) {
        if (leaves.is_done()) {
            if (!lowers.advance(line)) return kInfinity;
            leaves.enter(lowers.child(), line);
        }
        if (leaves.advance(line)) {
            voxels.enter(leaves.child(), line);
            if (voxels.advance(line)) return voxels.t();
        }
    }
}

/// Where the ray enters its first voxel, or infinity. No query can stop sooner than this one.
SVO_HOST_DEVICE float first_voxel(const nanovdb::MaskGrid& grid, const Ray& ray) {
    Line line{{ray.origin.x, ray.direction.x},
              {ray.origin.y, ray.direction.y},
              {ray.origin.z, ray.direction.z},
              ray.t_min,
              ray.t_max};
    // The root is a list of upper nodes, in no order along the ray. Up to a resolution of 4096 it has one.
    const auto& root = *grid.tree().root().data();
    for (std::uint32_t tile = 0; tile < root.mTableSize; ++tile)
        line.t_max = lesser(line.t_max, first_voxel_under(*root.getChild(root.tile(tile)), line));
    return line.t_max < ray.t_max ? line.t_max : kInfinity;
}

}  // namespace voxstage::bench::march
