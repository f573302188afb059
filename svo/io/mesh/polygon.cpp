#include "svo/io/mesh/polygon.hpp"

#include <algorithm>

#include <glm/geometric.hpp>

#include "svo/io/mesh/vertices.hpp"

namespace voxstage {
namespace {

constexpr std::uint32_t kCutOff = UINT32_MAX;

/// Positive if the way from `a` through `b` to `c` turns left.
double left_turn(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

}  // namespace

std::span<const CornerIndices> PolygonSplitter::split(std::span<const std::uint32_t> vertices) {
    triangles_.clear();
    if (vertices.size() < 3) file_.leave_out("faces of fewer than three corners");
    if (vertices.size() == 3) triangles_.push_back({0, 1, 2});
    if (vertices.size() <= 3) return triangles_;

    const bool has_area = project(vertices);
    notches_.clear();
    bool convex = true;
    for (std::uint32_t corner = 0; has_area && corner < corners_.size(); ++corner) {
        const double turn = turn_at(corner);
        if (turn <= 0) notches_.push_back(corner);
        // A repeated corner turns neither way, and may hide a notch.
        convex = convex && turn >= 0 && corners_[corner].at != corners_[corners_[corner].after].at;
    }
    if (convex) {
        add_fan(file_.solid() ? hub_shared_with_back(vertices) : 0);
    } else if (vertices.size() == 4 && notches_.size() == 1) {
        add_fan(notches_[0]);
    } else {
        clip_ears();
    }
    // Corners in a row give triangles without area, which would smear one corner's colour along the edge.
    std::erase_if(triangles_, [&](CornerIndices triangle) {
        const auto at = [&](int i) { return positions_[vertices[triangle[i]]]; };
        return has_area && glm::cross(at(1) - at(0), at(2) - at(0)) == glm::dvec3(0);
    });
    return triangles_;
}

/// Lays the face on the plane of the axes that it faces most, running anticlockwise. False if it has no area.
bool PolygonSplitter::project(std::span<const std::uint32_t> vertices) {
    const auto count = static_cast<std::uint32_t>(vertices.size());
    const auto at = [&](std::size_t i) { return positions_[vertices[i]] - positions_[vertices[0]]; };
    glm::dvec3 normal(0);
    for (std::uint32_t i = 2; i < count; ++i) normal += glm::cross(at(i - 1), at(i));
    int axis = std::abs(normal.x) > std::abs(normal.y) ? 0 : 1;
    if (std::abs(normal.z) > std::abs(normal[axis])) axis = 2;
    const int x = (axis + (normal[axis] > 0 ? 1 : 2)) % 3;
    const int y = 3 - axis - x;
    corners_.clear();
    for (std::uint32_t i = 0; i < count; ++i)
        corners_.push_back(
            {.at = {at(i)[x], at(i)[y]}, .before = (i + count - 1) % count, .after = (i + 1) % count});
    return std::isnormal(glm::dot(normal, normal));
}

/// A warped face and its back must be split along the same diagonals, or --solid would fill only the sliver
/// between the two.
std::uint32_t PolygonSplitter::hub_shared_with_back(std::span<const std::uint32_t> vertices) {
    std::uint64_t hash = 0;
    for (const std::uint32_t vertex : vertices) hash += position_hash(positions_[vertex]);
    const auto [entry, is_new] = hubs_.try_emplace(hash, vertices[0]);
    if (is_new) return 0;
    const glm::dvec3 hub = positions_[entry->second];
    const auto found =
        std::ranges::find_if(vertices, [&](std::uint32_t vertex) { return positions_[vertex] == hub; });
    return static_cast<std::uint32_t>((found - vertices.begin()) % vertices.size());
}

double PolygonSplitter::turn_at(std::uint32_t corner) const {
    const Corner& middle = corners_[corner];
    return left_turn(corners_[middle.before].at, middle.at, corners_[middle.after].at);
}

/// Whether the triangle of a corner and its neighbours lies within the face, so that it can be cut off.
bool PolygonSplitter::is_ear(std::uint32_t corner) {
    // Some seconds' work. A face of 100,000 corners, shaped like a comb, takes a small part of it.
    constexpr std::uint64_t kMostSteps = 1'000'000'000;
    if (++steps_ > kMostSteps)
        throw failure("a face of {} corners is too tangled to split: export the mesh as triangles",
                      corners_.size());
    const double turn = turn_at(corner);
    if (turn <= 0) return turn == 0;
    const glm::dvec2 a = corners_[corners_[corner].before].at;
    const glm::dvec2 b = corners_[corner].at;
    const glm::dvec2 c = corners_[corners_[corner].after].at;
    const auto [left, right] = std::minmax({a.x, b.x, c.x});
    const auto x_of = [&](std::uint32_t notch) { return corners_[notch].at.x; };
    for (auto notch = std::ranges::lower_bound(notches_, left, {}, x_of);
         notch != notches_.end() && x_of(*notch) <= right; ++notch, ++steps_) {
        const glm::dvec2 p = corners_[*notch].at;
        // A face with a hole passes twice through the ends of the cut that leads to it.
        if (corners_[*notch].after == kCutOff || p == a || p == b || p == c) continue;
        if (left_turn(a, b, p) >= 0 && left_turn(b, c, p) >= 0 && left_turn(c, a, p) >= 0) return false;
    }
    return true;
}

void PolygonSplitter::clip_ears() {
    steps_ = 0;
    std::ranges::sort(notches_, {}, [&](std::uint32_t notch) { return corners_[notch].at.x; });
    std::size_t left = corners_.size();
    const auto cut_off = [&](std::uint32_t corner) {
        const auto [at, before, after] = corners_[corner];
        triangles_.push_back({before, corner, after});
        corners_[before].after = after;
        corners_[after].before = before;
        corners_[corner].after = kCutOff;
        --left;
        return after;
    };
    // Repeated corners go first, since they hide which way the face turns there.
    std::uint32_t corner = 0;
    for (std::size_t i = corners_.size(); i > 0 && left > 3; --i) {
        const std::uint32_t after = corners_[corner].after;
        corner = corners_[corner].at == corners_[after].at ? cut_off(corner) : after;
    }
    for (std::size_t misses = 0; left > 3 && misses < left; corner = corners_[corner].after) {
        ++misses;
        if (!is_ear(corner)) continue;
        corner = cut_off(corner);  // The loop passes over the next one, which avoids fans of long slivers.
        misses = 0;
    }
    if (left > 3) file_.leave_out("the true outline of faces that cross themselves");
    add_fan(corner);
}

void PolygonSplitter::add_fan(std::uint32_t hub) {
    for (std::uint32_t rim = corners_[hub].after; corners_[rim].after != hub; rim = corners_[rim].after)
        triangles_.push_back({hub, rim, corners_[rim].after});
}

}  // namespace voxstage
