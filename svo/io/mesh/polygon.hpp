#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "svo/io/mesh/mesh_file.hpp"

namespace voxstage {

/// Splits the faces of a mesh, concave or not, into triangles that cover just what they do.
class PolygonSplitter {
public:
    PolygonSplitter(const std::vector<glm::dvec3>& positions, MeshFile& file)
        : positions_(positions), file_(file) {}

    /// Takes a face's vertices, and returns triangles as places in that list, valid until the next call.
    std::span<const CornerIndices> split(std::span<const std::uint32_t> vertices);

private:
    /// A corner in the face's plane, linked to those that are not yet cut off.
    struct Corner {
        glm::dvec2 at;
        std::uint32_t before, after;
    };

    bool project(std::span<const std::uint32_t> vertices);
    std::uint32_t hub_shared_with_back(std::span<const std::uint32_t> vertices);
    double turn_at(std::uint32_t corner) const;
    bool is_ear(std::uint32_t corner);
    void clip_ears();
    void add_fan(std::uint32_t hub);

    const std::vector<glm::dvec3>& positions_;
    MeshFile& file_;
    std::vector<Corner> corners_;
    std::vector<std::uint32_t> notches_;  // The corners that were not convex at first, by x.
    std::vector<CornerIndices> triangles_;
    std::uint64_t steps_ = 0;
    std::unordered_map<std::uint64_t, std::uint32_t> hubs_;  // By a hash of the positions of a face.
};

}  // namespace voxstage
