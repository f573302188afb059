#pragma once

#include <array>
#include <cassert>
#include <cstdint>
#include <vector>

#include "svo/tree/attribute.hpp"
#include "svo/tree/octree_view.hpp"
#include "svo/util/raw_vector.hpp"

namespace voxstage {

inline constexpr int kRegionTiers = 3;
inline constexpr int kRegionHeight = kRegionTiers - 1;
inline constexpr int kRegionShift = 2 * kRegionTiers;
inline constexpr int kRegionSide = 1 << kRegionShift;
inline constexpr int kBlocksPerSide = kRegionSide / 4;

/// The cube of 64^3 cells that a source draws into: the lowest three tiers of the tree, held densely and
/// small enough to stay in cache. Cells are in the scene's coordinates, and the last write to one wins.
class Region {
public:
    Region() : attributes_(kLeaves * 64) {}

    /// The region is the box [low, high).
    glm::ivec3 low() const { return low_; }
    glm::ivec3 high() const { return low_ + kRegionSide; }

    bool contains(glm::ivec3 cell) const {
        return (((cell.x ^ low_.x) | (cell.y ^ low_.y) | (cell.z ^ low_.z)) >> kRegionShift) == 0;
    }

    /// `cell` must be inside, here and in the next three.
    bool has(glm::ivec3 cell) const { return has_child(block(cell), child_bit(cell, 0)); }
    std::uint64_t block(glm::ivec3 cell) const { return leaves_[leaf_index(cell)]; }

    void set(glm::ivec3 cell, Attribute attribute) {
        const std::uint32_t leaf = leaf_index(cell);
        const std::uint32_t bit = child_bit(cell, 0);
        if (needs_storing(attribute)) attributes_[leaf * 64 + bit] = attribute;
        add_bits(leaf, std::uint64_t{1} << bit);
    }

    /// A source that gives labels must give one with every cell.
    void set_labelled(glm::ivec3 cell, VoxelValue value) {
        set(cell, value.attribute);
        if (value.label != 0 && labels_.empty()) start_labels();
        if (!labels_.empty()) labels_[leaf_index(cell) * 64 + child_bit(cell, 0)] = value.label;
    }

    /// Sets the cells that `mask` names (bit x + 4y + 16z) in the aligned 4x4x4 block that holds `cell`.
    void set_block(glm::ivec3 cell, std::uint64_t mask, Attribute attribute) {
        const std::uint32_t leaf = leaf_index(cell);
        if (needs_storing(attribute)) paint(leaf, mask, attribute);
        add_bits(leaf, mask);
    }

    /// Sets or clears what lies inside of the box [low, high), a block at a time. A run is a thin box.
    void set_box(glm::ivec3 low, glm::ivec3 high, Attribute attribute);
    void clear_box(glm::ivec3 low, glm::ivec3 high);

    /// Empties the region and moves it to the cell `low`.
    void reset(glm::ivec3 low);

    /// Calls `visit(bit, mask, its 64 attributes, its 64 labels)` for each block that has voxels, in the
    /// region's child `middle`. The attributes are null while the region is uniform, and the labels while all
    /// are 0.
    template <class Visit>
    void for_each_block(std::uint32_t middle, Visit visit) const {
        for (std::uint64_t rest = touched_[middle]; rest != 0; rest &= rest - 1) {
            const std::uint32_t leaf = middle * 64 + lowest_bit(rest);
            if (leaves_[leaf] == 0) continue;
            visit(leaf % 64, leaves_[leaf],
                  colouring_ == Colouring::varied ? &attributes_[leaf * 64] : nullptr,
                  labels_.empty() ? nullptr : &labels_[leaf * 64]);
        }
    }
    Attribute uniform_attribute() const { return uniform_; }

private:
    static constexpr std::size_t kLeaves = 64 * 64;
    enum class Colouring : std::uint8_t { none, uniform, varied };

    std::uint32_t leaf_index(glm::ivec3 cell) const {
        assert(contains(cell));
        return child_bit(cell, 4) * 64 + child_bit(cell, 2);
    }

    void add_bits(std::uint32_t leaf, std::uint64_t bits) {
        leaves_[leaf] |= bits;
        touched_[leaf / 64] |= std::uint64_t{1} << (leaf % 64);
    }

    /// Attributes are written out only once a second one turns up, which in most big scenes is never.
    bool needs_storing(Attribute attribute) {
        if (colouring_ == Colouring::varied) return true;
        if (colouring_ == Colouring::uniform && attribute == uniform_) return false;
        return admit(attribute);
    }
    bool admit(Attribute attribute);
    void store_uniform();
    void start_labels();
    void paint(std::uint32_t leaf, std::uint64_t mask, Attribute attribute);

    template <class Visit>
    void for_each_touched(Visit visit) const {
        for (std::uint32_t group = 0; group < 64; ++group) {
            for (std::uint64_t rest = touched_[group]; rest != 0; rest &= rest - 1) {
                visit(group * 64 + std::countr_zero(rest));
            }
        }
    }

    glm::ivec3 low_{0};
    Colouring colouring_ = Colouring::none;
    Attribute uniform_;
    std::array<std::uint64_t, 64> touched_{};  // A bit per leaf, so that a sparse region costs little.
    std::array<std::uint64_t, kLeaves> leaves_{};
    RawVector<Attribute> attributes_;
    std::vector<Label> labels_;
};

}  // namespace voxstage
