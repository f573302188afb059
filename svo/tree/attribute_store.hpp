#pragma once

#include <array>
#include <span>
#include <vector>

#include "svo/tree/arrays.hpp"
#include "svo/tree/run_index.hpp"
#include "svo/util/raw_vector.hpp"

namespace voxstage {

/// Stores equal runs of attributes once, as indices into a palette for as long as 256 entries will do.
class AttributeStore {
public:
    /// Appends to `start`, whose runs are not found again.
    explicit AttributeStore(Attributes start = {});

    const Attributes& arrays() const { return arrays_; }

    /// Returns the first slot of a run of 1 to 64. Here and below, there may be no labels if all are 0.
    std::uint32_t add(std::span<const Attribute> run, std::span<const Label> labels = {});

    /// Adds all runs of a store that began empty. Returns where each now starts, by where it started there.
    RawVector<std::uint32_t> absorb(const AttributeStore& piece);

private:
    static constexpr std::size_t kPaletteSize = 256;
    static constexpr int kNumberBits = 12;  // So few collide that a look-up seldom branches.

    /// The value's place in the palette, to which it is added if new. If there is no room, the store gives up
    /// its palette and the result means nothing.
    std::uint8_t number(VoxelValue value);
    std::uint16_t& find_number(std::uint64_t key);
    std::uint16_t add_to_palette(VoxelValue value);
    void give_up_palette();
    void append_entries(std::span<const Attribute> entries, std::span<const Label> labels);

    template <class T>
    std::uint32_t intern(const SharedArray<T>& slots, std::span<const T> run, std::span<const Label> labels,
                         std::uint32_t tag);
    template <class T>
    RawVector<std::uint32_t> intern_all(const SharedArray<T>& slots, std::span<const T> runs,
                                        std::span<const Label> labels, std::span<const std::uint8_t> lengths);

    Attributes arrays_;
    RunIndex index_;
    std::vector<std::uint8_t> lengths_;  // Of the runs that were added.
    /// An open-addressed hash table of places in the palette, plus one.
    std::array<std::uint16_t, 1 << kNumberBits> numbers_{};
    std::array<std::uint64_t, kPaletteSize> keys_;  // The palette's values, each as one number.
};

}  // namespace voxstage
