#include "svo/io/volume/run_list.hpp"

#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

#include "svo/build/region_bins.hpp"
#include "svo/io/core/bytes.hpp"
#include "svo/util/error.hpp"
#include "svo/util/memory.hpp"

namespace voxstage {
namespace {

constexpr std::uint32_t kHasLength = 1;
constexpr std::uint32_t kHasRows = 2;
constexpr std::uint32_t kHasColour = 4;
constexpr int kFlagBits = 3;
constexpr double kLeastSolidCells = 1 << 14;
constexpr std::uint32_t kRegionCells = 1 << (3 * kRegionShift);

/// Numbers 0, -1, 1, -2 and so on in turn, so that a small one of either sign makes a short varint.
std::uint32_t to_zigzag(int value) {
    return value < 0 ? -2 * value - 1 : 2 * value;
}

int from_zigzag(std::uint32_t code) {
    const auto half = static_cast<int>(code / 2);
    return code % 2 == 0 ? half : -half - 1;
}

void append_byte(RawVector<char>& code, std::uint32_t byte) {
    if (code.size() == code.capacity()) {  // The heap would keep the outgrown buffers: as much again.
        RawVector<char> larger;
        larger.reserve(2 * code.size() + 16);
        larger.assign(code.begin(), code.end());
        give_back(code);
        code = std::move(larger);
    }
    code.push_back(static_cast<char>(byte));
}

void append_varint(RawVector<char>& code, std::uint32_t value) {
    for (; value >= 0x80; value >>= 7) append_byte(code, value | 0x80);
    append_byte(code, value);
}

}  // namespace

void RunList::start_grid(const CellBox& box, bool mirror_z) {
    grid_ = box;
    mirror_z_ = mirror_z;
    next_ = glm::ivec3(0);
    cubes_of_grid_ = decltype(cubes_of_grid_)();
    last_cube_ = nullptr;
}

void RunList::add(std::uint64_t count, std::optional<Attribute> colour) {
    const glm::ivec3 size = grid_.high - grid_.low;
    const int width = size[axes_[0]];
    const int height = size[axes_[1]];
    while (count > 0) {
        const auto length = static_cast<int>(std::min<std::uint64_t>(count, width - next_.x));
        const auto rows =
            static_cast<int>(length == width ? std::min<std::uint64_t>(count / width, height - next_.y) : 1);
        if (colour) add_rectangle(length, rows, *colour);
        count -= std::uint64_t(length) * rows;
        next_.x += length;
        if (next_.x == width) next_ = {0, next_.y + rows, next_.z};
        if (next_.y == height) next_ = {0, 0, next_.z + 1};
    }
}

void RunList::add_rectangle(int length, int rows, Attribute colour) {
    const glm::ivec3 extent(length, rows, 1);
    CellBox box = grid_;
    for (int i = 0; i < 3; ++i) {
        box.low[axes_[i]] += next_[i];
        box.high[axes_[i]] = box.low[axes_[i]] + extent[i];
    }
    if (mirror_z_) box.high.z = -std::exchange(box.low.z, -box.high.z);

    totals_.bounds = totals_.bounds | box;
    ++totals_.rectangles;
    if (box.volume() >= kLeastSolidCells) {
        if (origin_) parts_.push_back({.box = box, .colour = colour});
        return;
    }
    totals_.pieces += static_cast<double>(divide_up(length, kRegionSide) * divide_up(rows, kRegionSide));
    if (!origin_) return;

    const CellBox regions{(box.low - *origin_) >> kRegionShift,
                          ((box.high - 1 - *origin_) >> kRegionShift) + 1};
    regions.for_each_cell([&](glm::ivec3 region) {
        const glm::ivec3 low = *origin_ + region * kRegionSide;
        if (last_cube_ == nullptr || last_cube_->low != low) last_cube_ = &cube_at(region);
        store(box & CellBox{low, low + kRegionSide}, colour);
    });
}

RunList::Cube& RunList::cube_at(glm::ivec3 region) {
    Cube*& cube = cubes_of_grid_[region_key(region)];
    if (cube != nullptr) return *cube;
    // Long thin runs that lie apart would make hundreds of cubes from every few bytes.
    constexpr std::size_t kMaxSpareCubes = 1 << 20;
    if (cubes_.size() >= totals_.rectangles + kMaxSpareCubes)
        throw failure("the file's runs reach too many regions: the limit is one each, and {} more",
                      kMaxSpareCubes);
    const glm::ivec3 low = *origin_ + region * kRegionSide;
    parts_.push_back({{low, low + kRegionSide}, static_cast<std::uint32_t>(cubes_.size())});
    cube = &cubes_.emplace_back();
    cube->low = low;
    return *cube;
}

void RunList::store(const CellBox& box, Attribute colour) {
    Cube& cube = *last_cube_;
    const glm::ivec3 inside = box.low - cube.low;
    const glm::ivec3 extent = box.high - box.low;
    const std::uint32_t start =
        inside[axes_[0]] | inside[axes_[1]] << kRegionShift | inside[axes_[2]] << 2 * kRegionShift;
    const auto skip = int((start - cube.end_of_last) % kRegionCells);  // Going back is going round.
    const std::uint32_t length = extent[axes_[0]];
    const std::uint32_t rows = extent[axes_[1]];
    const std::uint32_t flags = (length != 1 ? kHasLength : 0) | (rows != 1 ? kHasRows : 0) |
                                (colour != cube.colour ? kHasColour : 0);

    append_varint(cube.code, to_zigzag(skip - std::exchange(cube.last_skip, skip)) << kFlagBits | flags);
    if ((flags & kHasLength) != 0) append_byte(cube.code, length);
    if ((flags & kHasRows) != 0) append_byte(cube.code, rows);
    if ((flags & kHasColour) != 0) {
        for (const std::uint8_t channel : {colour.r, colour.g, colour.b}) append_byte(cube.code, channel);
    }
    cube.end_of_last = start + length;
    cube.colour = colour;
}

void RunList::draw(const Cube& cube, Canvas& canvas) const {
    std::uint32_t start = 0;
    int skip = 0;
    Attribute colour;
    for (ByteReader code({cube.code.data(), cube.code.size()}, "a region's runs"); !code.at_end();) {
        const std::uint32_t head = code.read_varint();
        skip += from_zigzag(head >> kFlagBits);
        start += skip;
        glm::ivec3 extent(1);
        if ((head & kHasLength) != 0) extent[axes_[0]] = code.read<std::uint8_t>();
        if ((head & kHasRows) != 0) extent[axes_[1]] = code.read<std::uint8_t>();
        if ((head & kHasColour) != 0) {
            const auto [r, g, b] = code.read<std::array<std::uint8_t, 3>>();
            colour = {r, g, b};
        }
        glm::ivec3 low = cube.low;
        for (int i = 0; i < 3; ++i) low[axes_[i]] += int((start >> i * kRegionShift) % kRegionSide);
        if (extent == glm::ivec3(1)) {
            canvas.set(low, colour);
        } else {
            canvas.fill({low, low + extent}, colour);
        }
        start += extent[axes_[0]];
    }
}

SceneData RunList::import(glm::ivec3 axes, const std::function<void(RunList&)>& read,
                          const LoadOptions& options, Progress& progress) {
    RunList runs(axes);
    read(runs);
    const Totals totals = std::exchange(runs.totals_, {});
    const CellBox& bounds = totals.bounds;
    if (bounds.empty()) return {};
    checked_size(bounds.high - bounds.low);
    require_memory(totals.pieces, "sorting the file's runs");  // A byte each at the least.

    runs.origin_ = bounds.low;
    if (options.up == UpAxis::y) runs.origin_->z = bounds.high.z - kMaxSide;  // The turn reverses z.
    read(runs);
    // Only with the same box is each cube drawn once, which lets it be freed then.
    if (runs.totals_.bounds != bounds) throw failure("the file changed while it was being read");

    for (FilePart& part : runs.parts_) part.box = part.box & bounds;
    const std::size_t cubes_per_trim = std::max<std::size_t>(runs.cubes_.size() / 32, 64);
    std::atomic<std::size_t> drawn = 0;
    const auto draw = [&](const FilePart& part, Canvas& canvas) {
        runs.draw(runs.cubes_[part.shape], canvas);
        give_back(runs.cubes_[part.shape].code);
        if (++drawn % cubes_per_trim == 0) trim_heap();
    };
    return import_parts(std::move(runs.parts_), draw, options, progress);
}

}  // namespace voxstage
