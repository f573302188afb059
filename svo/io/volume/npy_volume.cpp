// A NumPy array indexed [x, y, z]. Values above the threshold are voxels, and integers are also labels.

#include <algorithm>
#include <atomic>

#include "svo/io/core/formats.hpp"
#include "svo/io/core/import.hpp"
#include "svo/io/volume/dense_array.hpp"
#include "svo/io/volume/npy.hpp"
#include "svo/util/error.hpp"
#include "svo/util/host_device.hpp"
#include "svo/util/memory.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

/// A region's worth of the array. The box has the array's own axes, from the one that changes fastest.
struct LabelCube {
    CellBox box;
    std::vector<Label> labels;  // 0 for an empty cell. There are none if all are empty.
    bool all_fit = true;        // Otherwise some only stand for their colours.
};

bool holds_labels(const NpyHeader& header) {
    return header.kind == 'i' || header.kind == 'u';
}

bool is_label(double value) {
    return value >= 1 && value <= std::numeric_limits<Label>::max();
}

Label label_of(double value, const NpyHeader& header) {
    if (!holds_labels(header)) return 1;
    if (is_label(value)) return static_cast<Label>(value);
    return static_cast<Label>(static_cast<std::uint64_t>(std::clamp(value - 1, 0.0, 1e18)) % 255 + 1);
}

/// The cubes with voxels along a `band` of whole rows, each slice of which is one stretch of the file.
std::vector<LabelCube> read_band(const InputFile& file, const NpyHeader& header, glm::ivec3 size,
                                 const CellBox& band, double threshold) {
    std::vector<LabelCube> cubes;
    for (int x = 0; x < size.x; x += kRegionSide)
        cubes.push_back({band & CellBox{{x, 0, 0}, {x + kRegionSide, size.y, size.z}}, {}});

    const glm::ivec3 extent = band.high - band.low;
    RawVector<char> bytes(header.item_size * extent.x * extent.y);
    std::vector<double> values(size.x);
    for (int z = 0; z < extent.z; ++z) {
        const std::uint64_t first = (std::uint64_t(band.low.z + z) * size.y + band.low.y) * size.x;
        file.read(header.data_offset + first * header.item_size, bytes);
        for (int y = 0; y < extent.y; ++y) {
            header.decode(&bytes[header.item_size * size.x * y], values);
            for (int x = 0; x < size.x; ++x) {
                if (!(values[x] > threshold)) continue;
                auto& [box, labels, all_fit] = cubes[x >> kRegionShift];
                all_fit = all_fit && is_label(values[x]);
                if (labels.empty()) labels.resize(static_cast<std::size_t>(box.volume()));
                labels[(z * extent.y + y) * (box.high.x - box.low.x) + x - box.low.x] =
                    label_of(values[x], header);
            }
        }
    }
    std::erase_if(cubes, [](const LabelCube& cube) { return cube.labels.empty(); });
    return cubes;
}

/// Keeps two bytes a cell, and only where there are voxels, so the file may be larger than the memory.
std::vector<LabelCube> read_cubes(const InputFile& file, const NpyHeader& header, glm::ivec3 size,
                                  double threshold, Progress& progress) {
    constexpr std::size_t kCubesPerCheck = 256;
    constexpr double kBytesPerCheck = sizeof(Label) * kCubesPerCheck << (3 * kRegionShift);
    const std::size_t across = divide_up(size.y, kRegionSide);
    std::vector<std::vector<LabelCube>> bands(across * divide_up(size.z, kRegionSide));
    std::atomic<std::size_t> done = 0;
    std::atomic<std::size_t> kept = 0;
    parallel_for(bands.size(), [&](std::size_t i) {
        const glm::ivec3 low = glm::ivec3(0, i % across, i / across) * kRegionSide;
        const CellBox band{low, glm::min(low + glm::ivec3(size.x, kRegionSide, kRegionSide), size)};
        bands[i] = read_band(file, header, size, band, threshold);
        if (kept.fetch_add(bands[i].size()) % kCubesPerCheck + bands[i].size() >= kCubesPerCheck)
            require_memory(kBytesPerCheck * thread_count(), "the rest of the array");
        progress.report("reading", double(++done) / double(bands.size()));
    });
    std::vector<LabelCube> cubes;
    for (auto& band : bands) std::move(band.begin(), band.end(), std::back_inserter(cubes));
    return cubes;
}

}  // namespace

SceneData read_npy(const InputFile& file, const LoadOptions& options, Progress& progress) {
    const NpyHeader header = read_npy_header(file);
    if (header.shape.size() != 3)
        throw failure("a scene needs three dimensions, but the shape is {}", header.shape_text());
    const glm::ivec3 size = checked_size({header.shape[0], header.shape[1], header.shape[2]});
    // Between x, y, z and the order of the file, either way.
    const auto reorder = [&](glm::ivec3 v) { return header.fortran_order ? v : glm::ivec3(v.z, v.y, v.x); };

    std::vector<LabelCube> cubes;
    if (!CellBox{glm::ivec3(0), size}.empty())
        cubes = read_cubes(file, header, reorder(size), options.threshold, progress);
    if (cubes.empty()) progress.warn(fmt::format("no value of the array is above {}", options.threshold));
    std::vector<CellBox> boxes;
    boxes.reserve(cubes.size());
    for (const LabelCube& cube : cubes) boxes.push_back({reorder(cube.box.low), reorder(cube.box.high)});

    const bool is_labelled = holds_labels(header) && std::ranges::all_of(cubes, &LabelCube::all_fit);
    if (holds_labels(header) && !is_labelled)
        progress.warn("left out: the labels, since some are not from 1 to 65535; their colours are kept");
    const auto draw = [&](std::size_t part, Canvas& canvas) {
        const Label* label = cubes[part].labels.data();
        cubes[part].box.for_each_cell([&](glm::ivec3 cell) {
            if (*label != 0)
                canvas.set_labelled(reorder(cell), {label_colour(*label), is_labelled ? *label : Label{0}});
            ++label;
        });
    };
    return import_parts(boxes, draw, options, progress);
}

void write_npy(const SceneData& scene, OutputFile& file, Progress& progress) {
    const glm::ivec3 size = scene.tree.size();
    const double bytes = CellBox{glm::ivec3(0), size}.volume() * (scene.has_labels ? sizeof(Label) : 1);
    if (const auto room = static_cast<double>(file.room()); bytes > room) {
        throw failure("{}: an array of {}x{}x{} cells would take {}, and the disk has {} free; use .svo",
                      file.path().string(), size.x, size.y, size.z, format_bytes(bytes), format_bytes(room));
    }
    file.write(
        npy_file_header(scene.has_labels ? "<u2" : "|b1", std::vector<std::uint64_t>(&size.x, &size.x + 3)));

    // In C order, a piece is some whole slices or some whole rows of one.
    constexpr int kPieceCells = 1 << 24;
    const int rows = std::clamp(kPieceCells / std::max(size.z, 1), 1, std::max(size.y, 1));
    const int slices = rows < size.y ? 1 : kPieceCells / std::max(size.y * size.z, 1);
    std::vector<Label> piece;
    for (int x = 0; x < size.x; x += slices) {
        for (int y = 0; y < size.y; y += rows) {
            progress.report("writing", (x + double(y) / size.y) / size.x);
            const CellBox box{{x, y, 0}, glm::min(glm::ivec3(x + slices, y + rows, size.z), size)};
            piece.resize(static_cast<std::size_t>(box.volume()));
            read_array(scene, box, piece);
            if (scene.has_labels) {
                file.write(piece.data(), piece.size() * sizeof(Label));
            } else {
                file.write(std::string(piece.begin(), piece.end()));
            }
        }
    }
}

}  // namespace voxstage
