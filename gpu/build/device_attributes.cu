#include <algorithm>

#include "gpu/build/device_attributes.cuh"

namespace voxstage {
namespace {

constexpr std::uint32_t kMostInPalette = 256;
constexpr PackedValue kNoValue = ~PackedValue{0};

/// Each value once and in order; or, if they are too many for a palette, just enough to show that.
std::vector<PackedValue> find_palette(const DeviceWork& device, const DeviceArray<PackedValue>& slots) {
    constexpr int kPlaceBits = 10;
    constexpr std::uint32_t kPlaces = 1 << kPlaceBits;
    const auto hash_table = device.ones<PackedValue>(kPlaces);
    const std::uint32_t none = 0;
    const auto counter = device.upload(std::span(&none, 1));
    const PackedValue* const values = slots.data();
    PackedValue* const table = hash_table.data();
    std::uint32_t* const count = counter.data();
    device.for_each(slots.size(), [=] __device__(std::uint32_t i) {
        constexpr std::uint64_t kGoldenRatio = 0x9E37'79B9'7F4A'7C15;
        const PackedValue value = values[i];
        std::uint32_t place = value * kGoldenRatio >> (64 - kPlaceBits);
        for (; table[place] != value && *static_cast<volatile std::uint32_t*>(count) <= kMostInPalette;
             place = (place + 1) % kPlaces) {
            const PackedValue held = atomicCAS(table + place, kNoValue, value);
            if (held == kNoValue) atomicAdd(count, 1);
            if (held == kNoValue || held == value) return;
        }
    });
    std::vector<PackedValue> palette = device.download(hash_table);
    std::erase(palette, kNoValue);
    std::sort(palette.begin(), palette.end());
    return palette;
}

void download_indices(const DeviceWork& device, const DeviceArray<PackedValue>& slots,
                      const DeviceArray<PackedValue>& palette, Attributes& to) {
    const DeviceArray<std::uint8_t> all_indices(slots.size());
    const PackedValue* const values = slots.data();
    const PackedValue* const sorted = palette.data();
    const std::uint32_t size = palette.size();
    std::uint8_t* const indices = all_indices.data();
    device.for_each(slots.size(), [=] __device__(std::uint32_t i) {
        std::uint32_t index = 0;  // By binary search.
        for (std::uint32_t step = kMostInPalette / 2; step > 0; step /= 2) {
            if (index + step < size && sorted[index + step] <= values[i]) index += step;
        }
        indices[i] = static_cast<std::uint8_t>(index);
    });
    device.download(indices, slots.size(), to.indices.grow(slots.size()));
}

void download_table(const DeviceWork& device, const DeviceArray<PackedValue>& entries, Attributes& to) {
    const std::uint32_t count = entries.size();
    const DeviceArray<Attribute> all_attributes(count);
    const DeviceArray<Label> all_labels(count);
    const PackedValue* const values = entries.data();
    Attribute* const attributes = all_attributes.data();
    Label* const labels = all_labels.data();
    device.for_each(count, [=] __device__(std::uint32_t i) {
        attributes[i] = unpacked(values[i]).attribute;
        labels[i] = unpacked(values[i]).label;
    });
    device.download(attributes, count, to.table.grow(count));
    if (device.select(count, [=] __device__(std::uint32_t i) { return labels[i] != 0; }).size() > 0)
        device.download(labels, count, to.labels.grow(count));
}

}  // namespace

Attributes download_attributes(const DeviceWork& device, const DeviceArray<PackedValue>& slots) {
    Attributes attributes;
    const std::vector<PackedValue> values = find_palette(device, slots);
    attributes.per_voxel = values.size() > kMostInPalette;
    if (attributes.per_voxel) {
        download_table(device, slots, attributes);
    } else {
        const auto palette = device.upload(std::span(values));
        download_table(device, palette, attributes);
        download_indices(device, slots, palette, attributes);
    }
    return attributes;
}

}  // namespace voxstage
