#include "svo/build/point_cloud.hpp"

#include <algorithm>

#include "svo/build/builder.hpp"
#include "svo/build/footprint.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

/// The points of one label in one cell.
struct Tally {
    static constexpr int kLabelBits = 16;
    static constexpr int kInRegionBits = 3 * kRegionShift;
    static constexpr int kRegionAxisBits = kMaxDepth - kRegionShift;

    std::uint64_t key;  // From the top: the region, the cell within it, and the label.
    glm::uvec3 colour_sum;
    std::uint32_t count;

    static Tally of(glm::ivec3 cell, const CloudPoint& point) {
        const auto joined = [](glm::ivec3 v, int bits) {
            return std::uint64_t(v.x) | std::uint64_t(v.y) << bits | std::uint64_t(v.z) << 2 * bits;
        };
        const std::uint64_t place = joined(cell >> kRegionShift, kRegionAxisBits) << kInRegionBits |
                                    joined(cell & (kRegionSide - 1), kRegionShift);
        return {place << kLabelBits | point.label, point.colour, 1};
    }

    std::uint64_t place() const { return key >> kLabelBits; }
    glm::ivec3 region() const { return parted(place() >> kInRegionBits, kRegionAxisBits); }
    glm::ivec3 cell_in_region() const { return parted(place(), kRegionShift); }

    void add(const Tally& other) {
        constexpr std::uint32_t kMostPoints = 1 << 23;  // Twice as many still leave room for their sum.
        colour_sum += other.colour_sum;
        count += other.count;
        if (count <= kMostPoints) return;
        colour_sum = glm::dvec3(colour_sum) * (double{kMostPoints} / count);
        count = kMostPoints;
    }

private:
    static glm::ivec3 parted(std::uint64_t number, int bits) {
        const std::uint64_t mask = (std::uint64_t{1} << bits) - 1;
        return {number & mask, number >> bits & mask, number >> 2 * bits & mask};
    }
};

/// Gathers points, and now and then merges those of each cell.
class TallyList {
public:
    void add(const Tally& tally) {
        if (!tallies_.empty() && tallies_.back().key == tally.key) return tallies_.back().add(tally);
        if (tallies_.size() == tallies_.capacity()) make_room();
        tallies_.push_back(tally);
    }

    /// In the order of their keys, each once.
    std::span<const Tally> merged() {
        std::vector<Tally> fresh(tallies_.begin() + sorted_, tallies_.end());
        std::ranges::sort(fresh, {}, &Tally::key);
        // From the back, so that it needs no third array.
        for (auto to = tallies_.end(); !fresh.empty();) {
            const bool old_is_later = sorted_ > 0 && tallies_[sorted_ - 1].key > fresh.back().key;
            *--to = old_is_later ? tallies_[--sorted_] : fresh.back();
            if (!old_is_later) fresh.pop_back();
        }
        sorted_ = 0;
        for (const Tally& tally : tallies_) {
            if (sorted_ > 0 && tallies_[sorted_ - 1].key == tally.key) {
                tallies_[sorted_ - 1].add(tally);
            } else {
                tallies_[sorted_++] = tally;
            }
        }
        tallies_.resize(sorted_);
        return tallies_;
    }

private:
    void make_room() {
        constexpr std::size_t kLeastRoom = 1 << 18;
        const std::size_t kept = merged().size();
        if (tallies_.capacity() >= kept + std::max(kept / 4, kLeastRoom / 2)) return;
        const std::size_t capacity = kept + std::max(kept / 2, kLeastRoom);
        require_memory(static_cast<double>(capacity * sizeof(Tally)), "gathering the points");
        tallies_.reserve(capacity);
    }

    std::vector<Tally> tallies_;
    std::ptrdiff_t sorted_ = 0;
};

void draw_tallies(std::span<const Tally> tallies, Region& region) {
    for (auto next = tallies.begin(); next != tallies.end();) {
        const Tally* commonest = &*next;
        glm::dvec3 sum(0);
        double count = 0;
        for (; next != tallies.end() && next->place() == commonest->place(); ++next) {
            if (next->count > commonest->count) commonest = &*next;
            sum += glm::dvec3(next->colour_sum);
            count += next->count;
        }
        const glm::vec<3, std::uint8_t> mean(sum / count + 0.5);
        region.set_labelled(region.low() + commonest->cell_in_region(),
                            {{mean.r, mean.g, mean.b}, static_cast<Label>(commonest->key)});
    }
}

SceneData build_tallies(std::span<const Tally> tallies, Progress& progress) {
    std::vector<glm::ivec3> regions;
    std::vector<std::size_t> starts;
    for (std::size_t i = 0; i < tallies.size(); ++i) {
        if (!regions.empty() && regions.back() == tallies[i].region()) continue;
        regions.push_back(tallies[i].region());
        starts.push_back(i);
    }
    starts.push_back(tallies.size());
    const auto fill = [&](std::size_t index, Region& region) {
        draw_tallies(tallies.subspan(starts[index], starts[index + 1] - starts[index]), region);
    };
    return build_scene(regions, fill, progress);
}

Footprint cloud_footprint(double points, double side) {
    // Scans are a few sheets, but where cells are finer than the scan, each point has nodes to itself.
    const double voxels = std::min(points, 4 * side * side);
    double nodes = 0;
    for (int shift = 2; shift <= kMaxDepth; shift += 2)
        nodes += std::min(points, std::ldexp(side * side, 1 - 2 * shift));
    return {.bytes = voxels * sizeof(Attribute) + nodes * kNodeBytes, .scratch = 2 * voxels * sizeof(Tally)};
}

}  // namespace

Grid cloud_grid(const SourceBox& box, std::uint64_t count, std::uint64_t missing, const LoadOptions& options,
                Progress& progress) {
    if (count == 0) throw failure("there are no points");
    if (missing == count) throw failure("every point has a coordinate that is infinite or not a number");
    if (missing > 0)
        progress.warn(
            fmt::format("left out: {} of {} points, whose coordinates are NaN or infinite", missing, count));

    const Grid grid(box, options, true);
    const auto estimate = [&](double side) { return cloud_footprint(static_cast<double>(count), side); };
    require_fit(grid.resolution(), estimate, options.gpu_memory);
    return grid;
}

SceneData voxelize_cloud(const std::function<void(const TakePoint&)>& read, const LoadOptions& options,
                         Progress& progress) {
    constexpr std::uint64_t kPointsPerReport = 1 << 16;
    SourceBox box;
    std::uint64_t count = 0;
    std::uint64_t missing = 0;
    read([&](const CloudPoint& point) {
        if (count++ % kPointsPerReport == 0) progress.report("measuring the points", 0);
        if (is_finite(point.position)) return box.include(point.position);
        ++missing;
    });
    const Grid grid = cloud_grid(box, count, missing, options, progress);
    TallyList tallies;
    std::uint64_t done = 0;
    read([&](const CloudPoint& point) {
        if (done++ % kPointsPerReport == 0)
            progress.report("sorting the points", double(done) / double(count));
        if (is_finite(point.position)) tallies.add(Tally::of(grid.cell_of(point.position), point));
    });
    SceneData scene = build_tallies(tallies.merged(), progress);
    scene.source_from_cells = grid.source_from_cells() * scene.source_from_cells;
    return scene;
}

}  // namespace voxstage
