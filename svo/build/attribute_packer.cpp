#include "svo/build/attribute_packer.hpp"

#include <algorithm>

#include "svo/util/memory.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

constexpr std::size_t kPaletteSize = 256;

void copy_values(const AttributeRun& run, Attribute* out) {
    const AttributeView view = run.attributes.view();
    for (std::uint32_t voxel = 0; voxel < run.count; ++voxel) out[voxel] = view[voxel];
}

/// `renamed` has the joint palette's index for each entry of the run's own.
void copy_indices(const AttributeRun& run, const std::uint8_t* renamed, std::uint8_t* out) {
    const auto& indices = run.attributes.indices;
    if (indices.empty()) std::fill_n(out, run.count, *renamed);
    std::transform(indices.begin(), indices.end(), out, [&](std::uint8_t index) { return renamed[index]; });
}

}  // namespace

std::size_t AttributePacker::find_or_add(Attribute attribute) {
    constexpr std::uint32_t kGoldenRatio = 0x9E37'79B1;
    std::size_t slot = (std::bit_cast<std::uint32_t>(attribute) * kGoldenRatio) >> 22;
    for (; slots_[slot] != 0; slot = (slot + 1) % slots_.size()) {
        if (packed_.table[slots_[slot] - 1] == attribute) return slots_[slot] - 1;
    }
    if (packed_.table.size() == kPaletteSize) return kPaletteSize;
    packed_.table.push_back(attribute);
    slots_[slot] = static_cast<std::uint16_t>(packed_.table.size());
    return slots_[slot] - 1;
}

void AttributePacker::append_slowly(Attribute attribute, std::size_t repeats) {
    if (form_ != Form::per_voxel) {
        const std::size_t index = find_or_add(attribute);
        if (form_ == Form::one && index == 0) return;
        if (form_ == Form::one) packed_.indices.assign(count_, 0);
        if (index < kPaletteSize) {
            form_ = Form::palette;
            last_index_ = static_cast<std::uint8_t>(index);
            for (; repeats > 0; --repeats) packed_.indices.push_back(last_index_);
            return;
        }
        const AttributeRun so_far{std::move(packed_), count_};
        packed_ = {.table = RawVector<Attribute>(count_), .indices = {}};
        copy_values(so_far, packed_.table.data());
        form_ = Form::per_voxel;
    }
    packed_.table.insert(packed_.table.end(), repeats, attribute);
}

Attributes AttributePacker::finish() {
    packed_.table.shrink_to_fit();
    packed_.indices.shrink_to_fit();
    return std::move(packed_);
}

Attributes join_attributes(std::span<AttributeRun> runs) {
    // Packing the runs' own palettes, end to end, gives the joint palette and each entry's index in it.
    AttributePacker packer;
    std::vector<std::size_t> first_voxel{0};
    std::vector<std::size_t> first_entry{0};
    bool per_voxel = false;
    for (const AttributeRun& run : runs) {
        per_voxel = per_voxel || run.attributes.view().per_voxel;
        first_voxel.push_back(first_voxel.back() + run.count);
        if (per_voxel) continue;
        for (const Attribute entry : run.attributes.table) packer.append(entry);
        first_entry.push_back(first_entry.back() + run.attributes.table.size());
    }
    const Attributes palette = packer.finish();
    per_voxel = per_voxel || palette.view().per_voxel;
    if (first_voxel.back() == 0) return {};
    if (!per_voxel && palette.table.size() == 1) return {.table = palette.table, .indices = {}};

    Attributes joined{.table = per_voxel ? RawVector<Attribute>(first_voxel.back()) : palette.table,
                      .indices = RawVector<std::uint8_t>(per_voxel ? 0 : first_voxel.back())};
    parallel_for(runs.size(), [&](std::size_t i) {
        if (runs[i].count == 0) return;
        if (per_voxel) {
            copy_values(runs[i], &joined.table[first_voxel[i]]);
        } else {
            copy_indices(runs[i], &palette.indices[first_entry[i]], &joined.indices[first_voxel[i]]);
        }
        give_back(runs[i].attributes.table);
        give_back(runs[i].attributes.indices);
    });
    return joined;
}

}  // namespace voxstage
