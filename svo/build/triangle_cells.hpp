#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

namespace voxstage {

using Corners = std::array<glm::dvec3, 3>;

/// Finds every cell that a triangle touches, by the test of Schwarz and Seidel, "Fast parallel surface and
/// solid voxelization on GPUs", 2010: the cell meets the triangle's plane, and its three projections meet the
/// triangle's.
///
/// Axis W is the one that the triangle faces most, so each column along it holds at most three cells. Rows
/// along U are cut to the triangle, and columns wholly inside it need the plane alone.
template <int W>
class TriangleCells {
public:
    TriangleCells(const Corners& corners, glm::dvec3 normal, bool has_plane)
        : uv_(project(corners, U, V, normal[W])),
          vw_(project(corners, V, W, normal[U])),
          wu_(project(corners, W, U, normal[V])),
          has_plane_(has_plane) {
        if (!has_plane) return;
        slope_u_ = -normal[U] / normal[W];
        slope_v_ = -normal[V] / normal[W];
        const double w_at_origin = corners[0][W] - slope_u_ * corners[0][U] - slope_v_ * corners[0][V];
        w_low_ = w_at_origin + std::min(slope_u_, 0.0) + std::min(slope_v_, 0.0) - kSlack;
        w_high_ = w_at_origin + std::max(slope_u_, 0.0) + std::max(slope_v_, 0.0) + kSlack;
    }

    /// Calls `visit(cell)` for those from `first` to `last`: a box within the triangle's own, not negative.
    template <class Visit>
    void for_each(glm::ivec3 first, glm::ivec3 last, Visit& visit) const {
        glm::ivec3 cell;
        for (cell[V] = first[V]; cell[V] <= last[V]; ++cell[V]) {
            const Span touched = row(cell[V], first[U], last[U], false);
            const Span inside = has_plane_ ? row(cell[V], touched.first, touched.last, true) : Span{};
            const double row_low = w_low_ + slope_v_ * cell[V];
            const double row_high = w_high_ + slope_v_ * cell[V];
            for (cell[U] = touched.first; cell[U] <= touched.last; ++cell[U]) {
                const double rise = slope_u_ * cell[U];
                const int top = std::min(static_cast<int>(row_high + rise + 1) - 1, last[W]);
                const bool certain = cell[U] >= inside.first && cell[U] <= inside.last;
                for (cell[W] = std::max(static_cast<int>(row_low + rise), first[W]); cell[W] <= top;
                     ++cell[W]) {
                    if (certain || (meets(vw_, cell[V], cell[W]) && meets(wu_, cell[W], cell[U])))
                        visit(cell);
                }
            }
        }
    }

private:
    static constexpr int U = (W + 1) % 3;
    static constexpr int V = (W + 2) % 3;

    /// Cells are grown by this, far more than rounding can move them, so that no gap opens between triangles.
    static constexpr double kSlack = 1e-8;

    /// The square at (x, y) reaches the inner side of an edge if a x + b y + c >= 0.
    struct Edge {
        double a, b, c;
    };
    using Edges = std::array<Edge, 3>;

    struct Span {
        int first = 0;
        int last = -1;
    };

    static Edges project(const Corners& corners, int x, int y, double facing) {
        Edges edges{};
        for (int i = 0; i < 3; ++i) {
            const glm::dvec3 along = (corners[(i + 1) % 3] - corners[i]) * (facing < 0 ? -1.0 : 1.0);
            const double a = -along[y];
            const double b = along[x];
            const double reach = std::max(a, 0.0) + std::max(b, 0.0) + kSlack * (std::abs(a) + std::abs(b));
            edges[i] = {a, b, reach - a * corners[i][x] - b * corners[i][y]};
        }
        return edges;
    }

    static bool meets(const Edges& edges, int x, int y) {
        return std::all_of(edges.begin(), edges.end(),
                           [&](const Edge& e) { return e.a * x + e.b * y + e.c >= 0; });
    }

    /// The columns of row `v`, from `first` to `last`, that touch the triangle or are `wholly` inside it.
    Span row(int v, double first, double last, bool wholly) const {
        for (const Edge& edge : uv_) {
            const double rest = edge.b * v + edge.c - (wholly ? std::abs(edge.a) + std::abs(edge.b) : 0);
            if (edge.a > 0) first = std::max(first, -rest / edge.a);
            if (edge.a < 0) last = std::min(last, -rest / edge.a);
            if (edge.a == 0 && rest < 0) return {};
        }
        return first > last ? Span{} : Span{static_cast<int>(std::ceil(first)), static_cast<int>(last)};
    }

    Edges uv_;
    Edges vw_;
    Edges wu_;
    bool has_plane_;
    double slope_u_ = 0;
    double slope_v_ = 0;
    double w_low_ = 0;  // The plane's extent along W in column (0, 0); without a plane, everything.
    double w_high_ = 1 << 20;
};

/// Calls `visit(cell)` for each cell of the box [low, high) that the triangle touches, in a grid of `size`.
/// A face on the plane x = i belongs to the cells i, but the grid's far sides belong to its last cells.
template <class Visit>
void for_each_touched_cell(const Corners& corners, glm::ivec3 size, glm::ivec3 low, glm::ivec3 high,
                           Visit visit) {
    const auto& [a, b, c] = corners;
    const glm::ivec3 least = glm::min(glm::ivec3(glm::min(a, glm::min(b, c))), size - 1);
    const glm::ivec3 most = glm::min(glm::ivec3(glm::max(a, glm::max(b, c))), size - 1);
    const glm::ivec3 first = glm::max(least, low);
    const glm::ivec3 last = glm::min(most, high - 1);
    if (first.x > last.x || first.y > last.y || first.z > last.z) return;
    if (least == most) return visit(least);

    // A needle's normal is mostly rounding error. Its projections suffice, scanned along its thinnest axis.
    constexpr double kNeedle = 1e-8;
    const glm::dvec3 normal = glm::cross(b - a, c - a);
    const bool has_plane = glm::length(normal) > kNeedle * (glm::dot(b - a, b - a) + glm::dot(c - a, c - a));
    const glm::dvec3 merit = has_plane ? glm::abs(normal) : glm::dvec3(least - most);
    if (merit.x >= merit.y && merit.x >= merit.z) {
        TriangleCells<0>(corners, normal, has_plane).for_each(first, last, visit);
    } else if (merit.y >= merit.z) {
        TriangleCells<1>(corners, normal, has_plane).for_each(first, last, visit);
    } else {
        TriangleCells<2>(corners, normal, has_plane).for_each(first, last, visit);
    }
}

}  // namespace voxstage
