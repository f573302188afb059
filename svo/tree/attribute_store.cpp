#include "svo/tree/attribute_store.hpp"

#include <cstring>

#include "svo/util/error.hpp"

namespace voxstage {
namespace {

template <class T>
std::uint32_t tag_of(std::span<const T> run, std::span<const Label> labels) {
    std::size_t of_labels = 0;  // It stays 0 if they all are, as if there were none.
    for (const Label label : labels) of_labels = of_labels * 65'599 + label;
    return RunIndex::tag(hash_items(run) ^ of_labels, run.size());
}

std::uint64_t key_of(VoxelValue value) {
    return std::uint64_t{value.label} << 32 | std::bit_cast<std::uint32_t>(value.attribute);
}

Label label_in(std::span<const Label> labels, std::size_t index) {
    return labels.empty() ? 0 : labels[index];
}

Attributes one_per_slot(const Attributes& from) {
    if (from.per_voxel) return from;
    const auto expand = [&]<class T>(const SharedArray<T>& palette) {
        SharedArray<T> values;
        if (palette.empty()) return values;
        std::ranges::transform(from.indices.span(), values.grow(from.indices.size()),
                               [&](std::uint8_t index) { return palette[index]; });
        return values;
    };
    return {.table = expand(from.table), .indices = {}, .per_voxel = true, .labels = expand(from.labels)};
}

}  // namespace

AttributeStore::AttributeStore(Attributes start) : arrays_(std::move(start)) {
    for (std::size_t index = 0; !arrays_.per_voxel && index < arrays_.table.size(); ++index) {
        keys_[index] = key_of({arrays_.table[index], arrays_.label_of_entry(index)});
        find_number(keys_[index]) = static_cast<std::uint16_t>(index + 1);
    }
}

inline std::uint16_t& AttributeStore::find_number(std::uint64_t key) {
    constexpr std::uint64_t kGoldenRatio = 0x9E37'79B9'7F4A'7C15;
    std::size_t place = (key * kGoldenRatio) >> (64 - kNumberBits);
    while (numbers_[place] != 0 && keys_[numbers_[place] - 1] != key) place = (place + 1) % numbers_.size();
    return numbers_[place];
}

inline std::uint8_t AttributeStore::number(VoxelValue value) {
    std::uint16_t& known = find_number(key_of(value));
    if (known == 0) [[unlikely]]
        known = add_to_palette(value);
    return static_cast<std::uint8_t>(known - 1);
}

std::uint16_t AttributeStore::add_to_palette(VoxelValue value) {
    if (arrays_.table.size() == kPaletteSize) {
        give_up_palette();
        return 0;
    }
    keys_[arrays_.table.size()] = key_of(value);
    append_entries({&value.attribute, 1}, {&value.label, 1});
    return static_cast<std::uint16_t>(arrays_.table.size());
}

/// Slots keep their numbers. The runs so far were hashed as indices, and are not found again.
void AttributeStore::give_up_palette() {
    arrays_ = one_per_slot(arrays_);
    index_ = {};
}

void AttributeStore::append_entries(std::span<const Attribute> entries, std::span<const Label> labels) {
    arrays_.table.make_room(entries.size());  // So that running out of memory leaves the two in step.
    if (!arrays_.labels.empty() || std::ranges::any_of(labels, [](Label label) { return label != 0; })) {
        const std::size_t missing = arrays_.table.size() + entries.size() - arrays_.labels.size();
        Label* end = std::fill_n(arrays_.labels.grow(missing), missing, Label{0});
        std::ranges::copy_backward(labels, end);
    }
    arrays_.table.append(entries);
}

template <class T>
std::uint32_t AttributeStore::intern(const SharedArray<T>& slots, std::span<const T> run,
                                     std::span<const Label> labels, std::uint32_t tag) {
    constexpr bool kIsTable = std::is_same_v<T, Attribute>;
    const auto equals = [&](std::uint32_t start) {
        if (std::memcmp(&slots[start], run.data(), run.size_bytes()) != 0) return false;
        if (!kIsTable || (labels.empty() && arrays_.labels.empty())) return true;
        for (std::size_t i = 0; i < run.size(); ++i) {
            if (arrays_.label_of_entry(start + i) != label_in(labels, i)) return false;
        }
        return true;
    };
    return index_.find_or_add(tag, equals, [&] {
        if (slots.size() + run.size() > kMaxStored)
            throw failure("the scene is past the limit of {} colours that it cannot share", kMaxStored);
        if constexpr (kIsTable) {
            append_entries(run, labels);
        } else {
            arrays_.indices.append(run);
        }
        lengths_.push_back(static_cast<std::uint8_t>(run.size()));
        return static_cast<std::uint32_t>(slots.size() - run.size());
    });
}

std::uint32_t AttributeStore::add(std::span<const Attribute> run, std::span<const Label> labels) {
    std::array<std::uint8_t, 64> indices;
    for (std::size_t i = 0; i < run.size() && !arrays_.per_voxel; ++i)
        indices[i] = number({run[i], label_in(labels, i)});
    if (arrays_.per_voxel) return intern(arrays_.table, run, labels, tag_of(run, labels));
    const std::span<const std::uint8_t> numbered(indices.data(), run.size());
    return intern(arrays_.indices, numbered, {}, tag_of(numbered, {}));
}

/// This is the part of a build that one thread does for all, and nearly every look-up misses the cache.
template <class T>
RawVector<std::uint32_t> AttributeStore::intern_all(const SharedArray<T>& slots, std::span<const T> runs,
                                                    std::span<const Label> labels,
                                                    std::span<const std::uint8_t> lengths) {
    constexpr std::size_t kAhead = 8;
    const auto part = [](auto all, std::size_t start, std::size_t length) {
        return all.empty() ? all : all.subspan(start, length);
    };
    RawVector<std::uint32_t> tags(lengths.size());
    for (std::size_t i = 0, start = 0; i < lengths.size(); start += lengths[i++])
        tags[i] = tag_of(part(runs, start, lengths[i]), part(labels, start, lengths[i]));
    RawVector<std::uint32_t> starts(runs.size());
    for (std::size_t i = 0, start = 0; i < lengths.size(); start += lengths[i++]) {
        if (i + kAhead < tags.size()) index_.prefetch(tags[i + kAhead]);
        starts[start] =
            intern(slots, part(runs, start, lengths[i]), part(labels, start, lengths[i]), tags[i]);
    }
    return starts;
}

RawVector<std::uint32_t> AttributeStore::absorb(const AttributeStore& piece) {
    const Attributes& theirs = piece.arrays_;
    if (theirs.per_voxel && !arrays_.per_voxel) give_up_palette();
    std::array<std::uint8_t, kPaletteSize> renamed{};
    for (std::size_t i = 0; i < theirs.table.size() && !arrays_.per_voxel; ++i)
        renamed[i] = number({theirs.table[i], theirs.label_of_entry(i)});
    if (arrays_.per_voxel) {
        const Attributes values = one_per_slot(theirs);
        return intern_all(arrays_.table, values.table.span(), values.labels.span(), piece.lengths_);
    }

    RawVector<std::uint8_t> indices(theirs.indices.size());
    std::ranges::transform(theirs.indices.span(), indices.begin(),
                           [&](std::uint8_t index) { return renamed[index]; });
    return intern_all<std::uint8_t>(arrays_.indices, indices, {}, piece.lengths_);
}

}  // namespace voxstage
