#include "gpu/build/device_build.hpp"
#include "gpu/build/device_tree.cuh"
#include "svo/build/builder.hpp"
#include "svo/build/point_cloud.hpp"
#include "svo/scene/material.hpp"

namespace voxstage {
namespace {

constexpr int kLabelBits = 16;

/// What one item of a source puts in a cell.
struct Entry {
    glm::ivec3 cell;
    Attribute attribute;
    Label label;
};

/// `size` boxes, which together hold `box_at(i)` for each i below `count`.
template <class BoxAt>
DeviceArray<SourceBox> join_boxes(const DeviceWork& device, std::uint32_t count, std::uint32_t size,
                                  BoxAt box_at) {
    DeviceArray<SourceBox> boxes(size);
    SourceBox* const joined = boxes.data();
    device.for_each(size, [=] __device__(std::uint32_t first) {
        SourceBox all;
        for (std::uint32_t i = first; i < count; i += size) {
            const SourceBox box = box_at(i);
            all = SourceBox{glm::min(all.low, box.low), glm::max(all.high, box.high)};
        }
        joined[first] = all;
    });
    return boxes;
}

template <class PointAt>
SourceBox find_box(const DeviceWork& device, std::uint32_t count, PointAt point_at) {
    constexpr std::uint32_t kThreads = 1 << 18;
    constexpr std::uint32_t kForTheHost = 1 << 10;
    const std::uint32_t size = std::min(count, kThreads);
    const auto many = join_boxes(device, count, size, [=] __device__(std::uint32_t i) {
        const glm::dvec3 point = point_at(i);
        return SourceBox{point, point};
    });
    const SourceBox* const boxes = many.data();
    const auto few = join_boxes(device, size, std::min(size, kForTheHost),
                                [=] __device__(std::uint32_t i) { return boxes[i]; });
    SourceBox all;
    for (const SourceBox& box : device.download(few)) {
        all.include(box.low);
        all.include(box.high);
    }
    return all;
}

/// Entries in the order of their cells and then of their labels. A key has the label in its lowest bits.
struct Entries {
    DeviceArray<std::uint64_t> keys;
    DeviceArray<std::uint32_t> attributes;
    int label_bits;
};

/// Their mean colour and their commonest label, as voxelize_cloud has them.
__device__ PackedValue blend(const std::uint64_t* keys, const std::uint32_t* attributes, std::uint32_t count,
                             int label_bits) {
    glm::dvec3 sum(0);
    std::uint32_t commonest = 0;
    for (std::uint32_t i = 0, run = 0, longest = 0; i < count; ++i) {
        const Attribute colour = unpacked(attributes[i]).attribute;
        sum += glm::dvec3(colour.r, colour.g, colour.b);
        run = i > 0 && keys[i] == keys[i - 1] ? run + 1 : 1;
        commonest = run > longest ? i : commonest;
        longest = run > longest ? run : longest;
    }
    const glm::vec<3, std::uint8_t> mean(sum / static_cast<double>(count) + 0.5);
    return packed(packed(Attribute{mean.r, mean.g, mean.b}),
                  label_bits > 0 ? static_cast<Label>(keys[commonest]) : 0);
}

/// What becomes of entries that share a cell.
enum class Merge : std::uint8_t { last_wins, blend };

SortedTier<PackedValue> merge_entries(const DeviceWork& device, Entries entries, Merge merge) {
    const int label_bits = entries.label_bits;
    const auto runs = find_runs(device, entries.keys, label_bits);
    const std::uint32_t count = runs.size() - 1;
    SortedTier<PackedValue> voxels{DeviceArray<std::uint64_t>(count), DeviceArray<PackedValue>(count)};
    const std::uint32_t* const starts = runs.data();
    const std::uint64_t* const keys = entries.keys.data();
    const std::uint32_t* const attributes = entries.attributes.data();
    std::uint64_t* const cells = voxels.keys.data();
    PackedValue* const values = voxels.items.data();
    device.for_each(count, [=] __device__(std::uint32_t i) {
        const std::uint32_t first = starts[i];
        const std::uint32_t end = starts[i + 1];
        cells[i] = keys[first] >> label_bits;
        values[i] = merge == Merge::blend ? blend(keys + first, attributes + first, end - first, label_bits)
                                          : packed(attributes[end - 1], 0);
    });
    return voxels;
}

/// `cells` is the tight box of the entries, with its high corner included.
template <class EntryAt>
SceneData build_entries(const DeviceWork& device, std::uint32_t count, EntryAt entry_at,
                        const SourceBox& cells, Merge merge, bool has_labels) {
    require_within_limit(cells.high - cells.low + 1.0);
    const glm::ivec3 low = cells.low;
    const glm::ivec3 size = cells.high - cells.low + 1.0;
    const int tiers = height_for_size(size) + 1;
    const int label_bits = has_labels ? kLabelBits : 0;
    Entries entries{DeviceArray<std::uint64_t>(count), DeviceArray<std::uint32_t>(count), label_bits};
    std::uint64_t* const keys = entries.keys.data();
    std::uint32_t* const attributes = entries.attributes.data();
    device.for_each(count, [=] __device__(std::uint32_t i) {
        const Entry entry = entry_at(i);
        keys[i] = tree_key(entry.cell - low, tiers) << label_bits | entry.label;
        attributes[i] = packed(entry.attribute);
    });
    device.sort(entries.keys, entries.attributes, 6 * tiers + label_bits);
    SortedTier<PackedValue> voxels = merge_entries(device, std::move(entries), merge);
    SceneData scene = build_tree(device, std::move(voxels), size);
    scene.source_from_cells[3] = glm::dvec4(low, 1);
    return scene;
}

/// A PointCloud as kernels can read it.
struct Cloud {
    const glm::dvec3* positions;
    const glm::vec3* float_positions;
    const Rgba8* colours;
    const Label* labels;

    __device__ glm::dvec3 position(std::uint32_t i) const {
        return positions != nullptr ? positions[i] : glm::dvec3(float_positions[i]);
    }
};

template <class T>
const T* or_null(std::span<const T> array) {
    return array.empty() ? nullptr : array.data();
}

}  // namespace

SceneData build_on_gpu(BuildPlace place, std::span<const Voxel> voxels, std::size_t materials) {
    const cuda::DeviceScope scope(place.device);
    const DeviceWork device(static_cast<cudaStream_t>(place.stream.handle));
    const auto count = static_cast<std::uint32_t>(voxels.size());
    const Voxel* const list = voxels.data();
    const auto faulty = device.select(
        count, [=] __device__(std::uint32_t i) { return list[i].attribute.material >= materials; });
    if (faulty.size() > 0) {
        std::uint32_t first = 0;
        Voxel voxel;
        device.download(faulty.data(), 1, &first);
        device.download(list + first, 1, &voxel);
        refuse_material(voxel, materials);
    }
    const SourceBox cells = find_box(device, count, [=] __device__(std::uint32_t i) { return list[i].cell; });
    const auto entry_at = [=] __device__(std::uint32_t i) {
        return Entry{list[i].cell, list[i].attribute, 0};
    };
    return build_entries(device, count, entry_at, cells, Merge::last_wins, false);
}

SceneData build_on_gpu(BuildPlace place, const PointCloud& points, std::span<const Attribute> label_colours,
                       const LoadOptions& options, Progress& progress) {
    const cuda::DeviceScope scope(place.device);
    const DeviceWork device(static_cast<cudaStream_t>(place.stream.handle));
    const auto count = static_cast<std::uint32_t>(points.size());
    const Cloud cloud{or_null(points.positions), points.float_positions.data(), or_null(points.colours),
                      or_null(points.labels)};
    const auto present =
        device.select(count, [=] __device__(std::uint32_t i) { return is_finite(cloud.position(i)); });
    const std::uint32_t* const listed = present.data();
    const SourceBox box = find_box(device, present.size(),
                                   [=] __device__(std::uint32_t i) { return cloud.position(listed[i]); });
    const Grid grid = cloud_grid(box, count, count - present.size(), options, progress);

    const auto palette = device.upload(label_colours);
    const Attribute* const colour_of_label = palette.data();
    const auto entry_at = [=] __device__(std::uint32_t i) {
        const std::uint32_t point = listed[i];
        const Label label = cloud.labels != nullptr ? cloud.labels[point] : 0;
        const Rgba8* const own = cloud.colours;
        return Entry{
            grid.cell_of(cloud.position(point)),
            own != nullptr ? Attribute{own[point].r, own[point].g, own[point].b} : colour_of_label[label],
            label};
    };
    SourceBox cells;
    cells.include(grid.cell_of(box.low));
    cells.include(grid.cell_of(box.high));
    SceneData scene =
        build_entries(device, present.size(), entry_at, cells, Merge::blend, cloud.labels != nullptr);
    scene.source_from_cells = grid.source_from_cells() * scene.source_from_cells;
    return scene;
}

SceneData build_on_gpu(BuildPlace place, const Volume& volume, std::span<const Attribute> label_colours) {
    const cuda::DeviceScope scope(place.device);
    const DeviceWork device(static_cast<cudaStream_t>(place.stream.handle));
    const Label* const labels = volume.cells.data();
    const auto occupied = device.select(static_cast<std::uint32_t>(volume.cells.size()),
                                        [=] __device__(std::uint32_t i) { return labels[i] != 0; });
    if (occupied.size() == 0) return {};

    const auto palette = device.upload(label_colours);
    const Attribute* const colour_of_label = palette.data();
    const std::uint32_t* const listed = occupied.data();
    const glm::uvec3 size = volume.size;
    const bool has_labels = volume.has_labels;
    const auto entry_at = [=] __device__(std::uint32_t i) {
        const std::uint32_t index = listed[i];
        const Label label = has_labels ? labels[index] : 0;
        return Entry{glm::ivec3(index / size.z / size.y, index / size.z % size.y, index % size.z),
                     colour_of_label[label], label};
    };
    const SourceBox cells =
        find_box(device, occupied.size(), [=] __device__(std::uint32_t i) { return entry_at(i).cell; });
    return build_entries(device, occupied.size(), entry_at, cells, Merge::blend, has_labels);
}

}  // namespace voxstage
