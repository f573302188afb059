#include "svo/tree/attribute_store.hpp"

#include <cstring>

#include "svo/util/error.hpp"

namespace voxstage {
namespace {

template <class T>
std::uint32_t tag_of(std::span<const T> run) {
    return RunIndex::tag(hash_items(run), run.size());
}

SharedArray<Attribute> one_per_slot(const Attributes& attributes) {
    if (attributes.per_voxel) return attributes.table;
    SharedArray<Attribute> values;
    std::ranges::transform(attributes.indices.span(), values.grow(attributes.indices.size()),
                           [&](std::uint8_t index) { return attributes.table[index]; });
    return values;
}

}  // namespace

AttributeStore::AttributeStore(Attributes start) : arrays_(std::move(start)) {
    for (std::size_t index = 0; !arrays_.per_voxel && index < arrays_.table.size(); ++index)
        find_number(arrays_.table[index]) = static_cast<std::uint16_t>(index + 1);
}

inline std::uint16_t& AttributeStore::find_number(Attribute attribute) {
    constexpr std::uint32_t kGoldenRatio = 0x9E37'79B1;
    const auto bits = std::bit_cast<std::uint32_t>(attribute);
    std::size_t place = (bits * kGoldenRatio) >> (32 - kNumberBits);
    while (numbers_[place] != 0 && std::bit_cast<std::uint32_t>(arrays_.table[numbers_[place] - 1]) != bits)
        place = (place + 1) % numbers_.size();
    return numbers_[place];
}

inline std::uint8_t AttributeStore::number(Attribute attribute) {
    std::uint16_t& known = find_number(attribute);
    if (known == 0) [[unlikely]]
        known = add_to_palette(attribute);
    return static_cast<std::uint8_t>(known - 1);
}

std::uint16_t AttributeStore::add_to_palette(Attribute attribute) {
    if (arrays_.table.size() == kPaletteSize) {
        give_up_palette();
        return 0;
    }
    arrays_.table.push_back(attribute);
    return static_cast<std::uint16_t>(arrays_.table.size());
}

/// Slots keep their numbers. The runs so far were hashed as indices, and are not found again.
void AttributeStore::give_up_palette() {
    arrays_ = {.table = one_per_slot(arrays_), .indices = {}, .per_voxel = true};
    index_ = {};
}

template <class T>
std::uint32_t AttributeStore::intern(SharedArray<T>& slots, std::span<const T> run, std::uint32_t tag) {
    const auto equals = [&](std::uint32_t start) {
        return std::memcmp(&slots[start], run.data(), run.size_bytes()) == 0;
    };
    return index_.find_or_add(tag, equals, [&] {
        if (slots.size() + run.size() > kMaxStored)
            throw failure("the scene is past the limit of {} colours that it cannot share", kMaxStored);
        slots.append(run);
        lengths_.push_back(static_cast<std::uint8_t>(run.size()));
        return static_cast<std::uint32_t>(slots.size() - run.size());
    });
}

std::uint32_t AttributeStore::add(std::span<const Attribute> run) {
    std::array<std::uint8_t, 64> indices;
    for (std::size_t i = 0; i < run.size() && !arrays_.per_voxel; ++i) indices[i] = number(run[i]);
    if (arrays_.per_voxel) return intern(arrays_.table, run, tag_of(run));
    const std::span<const std::uint8_t> numbered(indices.data(), run.size());
    return intern(arrays_.indices, numbered, tag_of(numbered));
}

/// This is the part of a build that one thread does for all, and nearly every look-up misses the cache.
template <class T>
RawVector<std::uint32_t> AttributeStore::intern_all(SharedArray<T>& slots, std::span<const T> runs,
                                                    std::span<const std::uint8_t> lengths) {
    constexpr std::size_t kAhead = 8;
    RawVector<std::uint32_t> tags(lengths.size());
    for (std::size_t i = 0, start = 0; i < lengths.size(); start += lengths[i++])
        tags[i] = tag_of(runs.subspan(start, lengths[i]));
    RawVector<std::uint32_t> starts(runs.size());
    for (std::size_t i = 0, start = 0; i < lengths.size(); start += lengths[i++]) {
        if (i + kAhead < tags.size()) index_.prefetch(tags[i + kAhead]);
        starts[start] = intern(slots, runs.subspan(start, lengths[i]), tags[i]);
    }
    return starts;
}

RawVector<std::uint32_t> AttributeStore::absorb(const AttributeStore& piece) {
    const Attributes& theirs = piece.arrays_;
    if (theirs.per_voxel && !arrays_.per_voxel) give_up_palette();
    std::array<std::uint8_t, kPaletteSize> renamed{};
    for (std::size_t i = 0; i < theirs.table.size() && !arrays_.per_voxel; ++i)
        renamed[i] = number(theirs.table[i]);
    if (arrays_.per_voxel) return intern_all(arrays_.table, one_per_slot(theirs).span(), piece.lengths_);

    RawVector<std::uint8_t> indices(theirs.indices.size());
    std::ranges::transform(theirs.indices.span(), indices.begin(),
                           [&](std::uint8_t index) { return renamed[index]; });
    return intern_all<std::uint8_t>(arrays_.indices, indices, piece.lengths_);
}

}  // namespace voxstage
