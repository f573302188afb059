#include "svo/build/interior.hpp"

#include <span>

#include "svo/build/region_bins.hpp"
#include "svo/build/voxelizer.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

using Span = Interior::Span;

/// Where a line passes through a triangle. Packed so that sorting groups the lines and orders each.
struct Crossing {
    static constexpr int kDepthShift = 12;  // Depths are in 4096ths of a cell.
    std::uint64_t bits;

    Crossing(int u, int v, double depth, bool entering)
        : bits(std::uint64_t(v * kRegionSide + u) << 32 | std::uint64_t(depth * (1 << kDepthShift)) << 1 |
               int{entering}) {}
    std::uint64_t line() const { return bits >> 32; }
    int depth() const { return static_cast<int>((bits & UINT32_MAX) >> 1); }
    /// The first whose centre is beyond.
    int cell() const { return (depth() + (1 << kDepthShift) / 2) >> kDepthShift; }
    int turn() const { return (bits & 1) != 0 ? 1 : -1; }
    bool operator<(Crossing other) const { return bits < other.bits; }
};

/// Adds the crossings of the bundle of lines along `axis` that starts at the cell `low`. Vertices are snapped
/// to integers, so that a line through a shared edge or vertex crosses exactly one of the triangles there.
void add_crossings(const Corners& corners, int axis, glm::ivec3 low, std::vector<Crossing>& crossings) {
    using Point = glm::vec<2, std::int64_t>;
    constexpr std::int64_t kSteps = 1024;  // Per cell.
    const int u_axis = (axis + 1) % 3;
    const int v_axis = (axis + 2) % 3;
    std::array<Point, 3> p{};
    for (int i = 0; i < 3; ++i) {
        p[i] = Point(corners[i][u_axis] * kSteps, corners[i][v_axis] * kSteps) -
               Point(low[u_axis], low[v_axis]) * kSteps;
    }
    const auto cross = [](Point a, Point b) { return a.x * b.y - a.y * b.x; };
    const std::int64_t area = cross(p[1] - p[0], p[2] - p[0]);
    if (area == 0) return;
    const std::int64_t facing = area > 0 ? 1 : -1;

    // Depths come from the true plane, so that two sides of a face agree even if they are split differently.
    const glm::dvec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    const auto [nearest, farthest] = std::minmax({corners[0][axis], corners[1][axis], corners[2][axis]});
    const auto depth_at = [&, least = nearest, most = farthest](int u, int v) {
        const double rise = normal[u_axis] * (corners[0][u_axis] - (low[u_axis] + u + 0.5)) +
                            normal[v_axis] * (corners[0][v_axis] - (low[v_axis] + v + 0.5));
        return normal[axis] == 0 ? least : std::clamp(corners[0][axis] + rise / normal[axis], least, most);
    };

    const glm::ivec2 first = glm::max(glm::ivec2(glm::min(p[0], glm::min(p[1], p[2])) / kSteps), 0);
    const glm::ivec2 last =
        glm::min(glm::ivec2(glm::max(p[0], glm::max(p[1], p[2])) / kSteps), kRegionSide - 1);
    for (int v = first.y; v <= last.y; ++v) {
        for (int u = first.x; u <= last.x; ++u) {
            const Point centre = Point(u, v) * kSteps + kSteps / 2;
            bool inside = true;
            for (int i = 0; i < 3 && inside; ++i) {
                const Point edge = (p[(i + 2) % 3] - p[(i + 1) % 3]) * facing;
                const std::int64_t weight = cross(edge, centre - p[(i + 1) % 3]);
                const bool owns_edge = edge.y > 0 || (edge.y == 0 && edge.x > 0);
                inside = weight > 0 || (weight == 0 && owns_edge);
            }
            if (inside) crossings.emplace_back(u, v, depth_at(u, v), area < 0);
        }
    }
}

/// Turns the crossings of one line after another into the stretches of a bundle.
class LineVote {
public:
    explicit LineVote(Interior::Bundle& bundle) : bundle_(bundle) {}

    void add_line(std::span<const Crossing> line) {
        line_ = line[0].line();
        pair_sides(line);
        if (one_sided_.size() % 2 == 0 && !one_sided_.empty()) {
            add_by_winding();
            std::erase_if(two_sided_, [&](Crossing face) { return is_between_solids(face); });
            if (two_sided_.size() % 2 == 0) add_by_parity(two_sided_);
            return;
        }
        two_sided_.insert(two_sided_.end(), one_sided_.begin(), one_sided_.end());
        std::sort(two_sided_.begin(), two_sided_.end());
        // An odd count means that the line went through a hole, and it gets no vote.
        if (two_sided_.size() % 2 != 0) return bundle_.abstaining.push_back(stretch(0, kMaxSide));
        add_by_parity(two_sided_);
    }

private:
    /// A line that enters and leaves at one depth has met the two sides of one face.
    void pair_sides(std::span<const Crossing> line) {
        constexpr int kSameDepth = 1 << Crossing::kDepthShift >> 7;  // A 128th of a cell.
        one_sided_.clear();
        two_sided_.clear();
        for (const Crossing crossing : line) {
            if (!one_sided_.empty() && one_sided_.back().turn() != crossing.turn() &&
                crossing.depth() - one_sided_.back().depth() <= kSameDepth) {
                one_sided_.pop_back();
                two_sided_.push_back(crossing);
            } else {
                one_sided_.push_back(crossing);
            }
        }
    }

    /// Where two solids touch, their faces look like one with two sides.
    bool is_between_solids(Crossing face) const {
        return (std::lower_bound(one_sided_.begin(), one_sided_.end(), face) - one_sided_.begin()) % 2 != 0;
    }

    /// The winding number joins parts that overlap. If flipped faces spoil it, parity still holds.
    void add_by_winding() {
        int total = 0;
        for (const Crossing crossing : one_sided_) total += crossing.turn();
        if (total != 0) return add_by_parity(one_sided_);
        int winding = 0;
        for (std::size_t i = 0; i + 1 < one_sided_.size(); ++i) {
            winding += one_sided_[i].turn();
            if (winding != 0) add_inside(one_sided_[i], one_sided_[i + 1]);
        }
    }

    void add_by_parity(std::span<const Crossing> crossings) {
        for (std::size_t i = 0; i < crossings.size(); i += 2) add_inside(crossings[i], crossings[i + 1]);
    }

    void add_inside(Crossing from, Crossing to) {
        if (from.cell() < to.cell()) bundle_.inside.push_back(stretch(from.cell(), to.cell()));
    }

    Span stretch(int first, int end) const {
        return {.u = static_cast<std::uint8_t>(line_ % kRegionSide),
                .v = static_cast<std::uint8_t>(line_ / kRegionSide),
                .first = static_cast<std::uint16_t>(first),
                .last = static_cast<std::uint16_t>(end - 1)};
    }

    Interior::Bundle& bundle_;
    std::uint64_t line_ = 0;
    std::vector<Crossing> one_sided_;
    std::vector<Crossing> two_sided_;
};

void find_regions(Interior::Bundle& bundle) {
    std::array<int, kMaxSide / kRegionSide> whole_lines{};
    int line = -1;
    int counted = 0;  // The stretches of a line may overlap, and it must count only once.
    for (const Span& stretch : bundle.inside) {
        if (std::exchange(line, stretch.v * kRegionSide + stretch.u) != stretch.v * kRegionSide + stretch.u)
            counted = 0;
        for (int i = stretch.first / kRegionSide; i <= stretch.last / kRegionSide; ++i) {
            bundle.reaches[i] = true;
            if (i < counted || stretch.first > i * kRegionSide || stretch.last + 1 < (i + 1) * kRegionSide)
                continue;
            bundle.fills[i] = ++whole_lines[i] == kRegionSide * kRegionSide;
            counted = i + 1;
        }
    }
}

void add_lines(std::vector<Crossing> crossings, Interior::Bundle& bundle) {
    std::sort(crossings.begin(), crossings.end());
    LineVote vote(bundle);
    for (auto first = crossings.begin(); first != crossings.end();) {
        const auto end =
            std::find_if(first, crossings.end(), [&](Crossing c) { return c.line() != first->line(); });
        vote.add_line({first, end});
        first = end;
    }
    bundle.inside.shrink_to_fit();
    find_regions(bundle);
}

RegionBins bin_shadows(const Mesh& mesh, glm::ivec3 size, int axis) {
    const glm::ivec3 regions = (size + (kRegionSide - 1)) / kRegionSide;
    RegionBins bins;
    for (std::uint32_t index = 0; index < mesh.triangles.size(); ++index) {
        Corners shadow = corners_of(mesh, mesh.triangles[index]);
        for (glm::dvec3& corner : shadow) {
            corner /= kRegionSide;
            corner[axis] = 0;
        }
        for_each_touched_cell(shadow, regions, glm::ivec3(0), regions,
                              [&](glm::ivec3 region) { bins.add(region, index); });
    }
    return bins;
}

using Blocks = std::array<std::uint64_t, std::size_t{kBlocksPerSide} * kBlocksPerSide * kBlocksPerSide>;

/// Marks the part of `stretch` in the region that starts at `low` along `axis`. Blocks are in x, y, z order.
void mark(const Span& stretch, int axis, int low, Blocks& blocks) {
    constexpr std::array<int, 3> kBitStride{1, 4, 16};
    constexpr std::array<int, 3> kBlockStride{1, kBlocksPerSide, kBlocksPerSide * kBlocksPerSide};
    constexpr std::array<std::uint64_t, 3> kWholeLine{0xF, 0x1111, 0x0001'0001'0001'0001};
    const int u_axis = (axis + 1) % 3;
    const int v_axis = (axis + 2) % 3;
    const int first_bit = stretch.u % 4 * kBitStride[u_axis] + stretch.v % 4 * kBitStride[v_axis];
    const int first_block = stretch.u / 4 * kBlockStride[u_axis] + stretch.v / 4 * kBlockStride[v_axis];
    const int end = std::min(stretch.last + 1 - low, kRegionSide);
    for (int cell = std::max(stretch.first - low, 0); cell < end;) {
        const bool whole = cell % 4 == 0 && cell + 4 <= end;
        const std::uint64_t bits = whole ? kWholeLine[axis] : std::uint64_t{1} << cell % 4 * kBitStride[axis];
        blocks[first_block + cell / 4 * kBlockStride[axis]] |= bits << first_bit;
        cell += whole ? 4 : 1;
    }
}

}  // namespace

Interior::Interior(const Mesh& mesh, glm::ivec3 size, Progress& progress) {
    for (int axis = 0; axis < 3; ++axis) {
        RegionBins bins = bin_shadows(mesh, size, axis);
        const std::vector<glm::ivec3> rows = bins.sort();
        for (const glm::ivec3 region : rows) bundles_[axis][region_key(region)].region = region;
        parallel_for(rows.size(), [&](std::size_t row) {
            progress.report("finding the inside", axis / 3.0);
            std::vector<Crossing> crossings;
            bins.for_each_item(row, [&](std::uint32_t triangle) {
                add_crossings(corners_of(mesh, mesh.triangles[triangle]), axis, rows[row] * kRegionSide,
                              crossings);
            });
            add_lines(std::move(crossings), bundles_[axis].at(region_key(rows[row])));
        });
    }
}

const Interior::Bundle* Interior::bundle_through(glm::ivec3 region, int axis) const {
    region[axis] = 0;
    const auto found = bundles_[axis].find(region_key(region));
    return found == bundles_[axis].end() ? nullptr : &found->second;
}

void Interior::for_each_region(const std::function<void(glm::ivec3, bool)>& visit) const {
    for (int axis = 0; axis < 3; ++axis) {
        for (const auto& [key, bundle] : bundles_[axis]) {
            for (glm::ivec3 region = bundle.region; region[axis] < kMaxSide / kRegionSide; ++region[axis]) {
                if (!bundle.reaches[region[axis]]) continue;
                int filling_axes = 0;
                bool is_visited = false;
                for (int other = 0; other < 3; ++other) {
                    const Bundle* crossing = bundle_through(region, other);
                    if (crossing == nullptr) continue;
                    filling_axes += crossing->fills[region[other]] ? 1 : 0;
                    is_visited |= other < axis && crossing->reaches[region[other]];
                }
                if (!is_visited) visit(region, filling_axes >= 2);
            }
        }
    }
}

void Interior::draw(Attribute attribute, Region& region) const {
    std::vector<Blocks> ayes(3);
    std::vector<Blocks> abstentions(3);
    for (int axis = 0; axis < 3; ++axis) {
        const Bundle* bundle = bundle_through(region.low() >> kRegionShift, axis);
        if (bundle == nullptr) continue;
        const int low = region.low()[axis];
        for (const Span& stretch : bundle->inside) mark(stretch, axis, low, ayes[axis]);
        for (const Span& stretch : bundle->abstaining) mark(stretch, axis, low, abstentions[axis]);
    }
    for (int i = 0; i < std::ssize(ayes[0]); ++i) {
        std::uint64_t inside = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const int second = (axis + 1) % 3;
            const int third = (axis + 2) % 3;
            inside |= ayes[axis][i] & (ayes[second][i] | (abstentions[second][i] & abstentions[third][i]));
        }
        const glm::ivec3 block =
            glm::ivec3(i, i / kBlocksPerSide, i / kBlocksPerSide / kBlocksPerSide) % kBlocksPerSide;
        const glm::ivec3 cell = region.low() + 4 * block;
        if (inside != 0) region.set_block(cell, inside & ~region.block(cell), attribute);
    }
}

}  // namespace voxstage
