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

    /// Returns the first slot of a run of 1 to 64.
    std::uint32_t add(std::span<const Attribute> run);

    /// Adds all runs of a store that began empty. Returns where each now starts, by where it started there.
    RawVector<std::uint32_t> absorb(const AttributeStore& piece);

private:
    static constexpr std::size_t kPaletteSize = 256;
    static constexpr int kNumberBits =
        12;  // So few collide that the look-up of a voxel's colour seldom branches.

    /// The attribute's place in the palette, to which it is added if new. If there is no room, the store
    /// gives up its palette and the result means nothing.
    std::uint8_t number(Attribute attribute);
    std::uint16_t& find_number(Attribute attribute);
    std::uint16_t add_to_palette(Attribute attribute);
    void give_up_palette();

    template <class T>
    std::uint32_t intern(SharedArray<T>& slots, std::span<const T> run, std::uint32_t tag);
    template <class T>
    RawVector<std::uint32_t> intern_all(SharedArray<T>& slots, std::span<const T> runs,
                                        std::span<const std::uint8_t> lengths);

    Attributes arrays_;
    RunIndex index_;
    std::vector<std::uint8_t> lengths_;  // Of the runs that were added.
    /// An open-addressed hash table of places in the palette, plus one.
    std::array<std::uint16_t, 1 << kNumberBits> numbers_{};
};

}  // namespace voxstage
