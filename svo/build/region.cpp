#include "svo/build/region.hpp"

#include <algorithm>

#include <glm/common.hpp>

namespace voxstage {
namespace {

/// The bits of a block whose coordinate on one axis is in [begin, end). `stride` is 1, 4 or 16 for x, y or z,
/// and `repeat` has a bit at the start of each run of such bits.
std::uint64_t slab_mask(int begin, int end, int stride, std::uint64_t repeat) {
    const int from = std::max(begin, 0) * stride;
    const int to = std::min(end, 4) * stride;
    return ((~std::uint64_t{0} >> (64 - (to - from))) << from) * repeat;
}

/// Calls `visit(lowest cell, mask)` for the blocks that the box [low, high) reaches.
template <class Visit>
void for_each_block_of_box(glm::ivec3 low, glm::ivec3 high, Visit visit) {
    if (low.x >= high.x || low.y >= high.y || low.z >= high.z) return;
    for (int z = low.z & ~3; z < high.z; z += 4) {
        const std::uint64_t layers = slab_mask(low.z - z, high.z - z, 16, 1);
        for (int y = low.y & ~3; y < high.y; y += 4) {
            const std::uint64_t rows = layers & slab_mask(low.y - y, high.y - y, 4, 0x0001'0001'0001'0001);
            for (int x = low.x & ~3; x < high.x; x += 4) {
                visit(glm::ivec3(x, y, z), rows & slab_mask(low.x - x, high.x - x, 1, 0x1111'1111'1111'1111));
            }
        }
    }
}

}  // namespace

void Region::set_box(glm::ivec3 low, glm::ivec3 high, Attribute attribute) {
    for_each_block_of_box(glm::max(low, low_), glm::min(high, this->high()),
                          [&](glm::ivec3 cell, std::uint64_t mask) { set_block(cell, mask, attribute); });
}

void Region::clear_box(glm::ivec3 low, glm::ivec3 high) {
    for_each_block_of_box(glm::max(low, low_), glm::min(high, this->high()),
                          [&](glm::ivec3 cell, std::uint64_t mask) { leaves_[leaf_index(cell)] &= ~mask; });
}

void Region::reset(glm::ivec3 low) {
    for_each_touched([&](std::uint32_t leaf) { leaves_[leaf] = 0; });
    touched_ = {};
    labels_.clear();
    colouring_ = Colouring::none;
    low_ = low;
}

bool Region::admit(Attribute attribute) {
    if (colouring_ == Colouring::none) {
        colouring_ = Colouring::uniform;
        uniform_ = attribute;
        return false;
    }
    store_uniform();
    return true;
}

void Region::store_uniform() {
    for_each_touched([&](std::uint32_t leaf) { paint(leaf, leaves_[leaf], uniform_); });
    colouring_ = Colouring::varied;
}

void Region::start_labels() {
    if (colouring_ == Colouring::uniform) store_uniform();
    labels_.resize(kLeaves * 64);
}

void Region::paint(std::uint32_t leaf, std::uint64_t mask, Attribute attribute) {
    for (; mask != 0; mask &= mask - 1) attributes_[leaf * 64 + std::countr_zero(mask)] = attribute;
}

}  // namespace voxstage
