#pragma once

#include "svo/io/core/bytes.hpp"
#include "svo/io/minecraft/block_state.hpp"
#include "svo/io/minecraft/files/nbt.hpp"
#include "voxstage/progress.hpp"

// What several of Minecraft's formats have in common.
namespace voxstage::minecraft {

/// A list of block states or of biomes, each as text.
std::vector<std::string> read_palette(const nbt::Tag& list);

std::vector<StateNumber> numbers_of(const std::vector<std::string>& palette, StateTable& states);

[[noreturn]] void fail_not_in_palette(std::int64_t index);

template <class T>
const T& from_palette(const std::vector<T>& palette, std::size_t index) {
    if (index >= palette.size()) fail_not_in_palette(static_cast<std::int64_t>(index));
    return palette[index];
}

/// Reads indices into a palette from an array of longs, lowest bits first.
class PackedIndices {
public:
    /// Until 1.16, and in Litematica, an index `may_straddle` two longs.
    PackedIndices(std::string_view longs, unsigned bits, bool may_straddle)
        : longs_(longs), bits_(bits), may_straddle_(may_straddle) {}

    static unsigned bits_for(std::size_t palette_size, unsigned least) {
        return std::max(least,
                        static_cast<unsigned>(std::bit_width(std::max<std::size_t>(palette_size, 1) - 1)));
    }

    /// The caller sees that there are enough longs.
    std::size_t next() {
        if (!may_straddle_ && position_ % 64 + bits_ > 64) position_ = (position_ | 63) + 1;
        const std::size_t shift = position_ % 64;
        std::uint64_t index = word(position_ / 64) >> shift;
        if (shift + bits_ > 64) index |= word(position_ / 64 + 1) << (64 - shift);
        position_ += bits_;
        return index & ((std::uint64_t{1} << bits_) - 1);
    }

private:
    std::uint64_t word(std::size_t i) const {
        return __builtin_bswap64(load_value<std::uint64_t>(&longs_[8 * i]));
    }

    std::string_view longs_;
    unsigned bits_;
    bool may_straddle_;
    std::size_t position_ = 0;  // In bits.
};

/// Entities, such as mobs, paintings and minecarts, are not drawn.
void warn_of_entities(std::size_t count, Progress& progress);

}  // namespace voxstage::minecraft
