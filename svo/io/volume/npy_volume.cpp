// A NumPy array indexed [x, y, z]. Values above the threshold are voxels, and integers are also labels.

#include <atomic>

#include "svo/io/core/formats.hpp"
#include "svo/io/core/import.hpp"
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
    std::vector<std::uint8_t> labels;  // 0 for an empty cell. There are none if all are empty.
};

std::uint8_t label_of(double value, const NpyHeader& header) {
    if (header.kind != 'i' && header.kind != 'u') return 1;
    return static_cast<std::uint8_t>(static_cast<std::uint64_t>(std::clamp(value - 1, 0.0, 1e18)) % 255 + 1);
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
                auto& [box, labels] = cubes[x >> kRegionShift];
                if (labels.empty()) labels.resize(static_cast<std::size_t>(box.volume()));
                labels[(z * extent.y + y) * (box.high.x - box.low.x) + x - box.low.x] =
                    label_of(values[x], header);
            }
        }
    }
    std::erase_if(cubes, [](const LabelCube& cube) { return cube.labels.empty(); });
    return cubes;
}

/// Keeps a byte a cell, and only where there are voxels, so the file may be larger than the memory.
std::vector<LabelCube> read_cubes(const InputFile& file, const NpyHeader& header, glm::ivec3 size,
                                  double threshold, Progress& progress) {
    constexpr std::size_t kCubesPerCheck = 256;
    constexpr double kBytesPerCheck = kCubesPerCheck << (3 * kRegionShift);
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

    std::array<Attribute, 256> colours;
    for (std::size_t label = 1; label < colours.size(); ++label) colours[label] = label_colour(label);
    const auto draw = [&](std::size_t part, Canvas& canvas) {
        const std::uint8_t* label = cubes[part].labels.data();
        cubes[part].box.for_each_cell([&](glm::ivec3 cell) {
            if (*label != 0) canvas.set(reorder(cell), colours[*label]);
            ++label;
        });
    };
    return import_parts(boxes, draw, options, progress);
}

}  // namespace voxstage
