#pragma once

#include <glm/mat4x4.hpp>

#include "svo/io/mesh/gltf_document.hpp"

namespace voxstage::gltf {

enum class Mode : std::uint8_t { points, lines, line_loop, line_strip, triangles, strip, fan };

Mode mode_of(const Json& primitive);

/// How a node bends its mesh.
struct Pose {
    const Json& morph_weights;
    std::span<const glm::dmat4> joints;  // Empty without a skin.
};

/// Reads one primitive into a mesh.
class Primitive {
public:
    Primitive(Document& document, const Json& primitive);

    /// Adds the vertices, with a colour each if `with_colours`. They are white if the primitive has none.
    void add_vertices(const Pose& pose, bool with_colours, Mesh& mesh);

    /// Call after add_vertices(). `uv_set` is the n of a TEXCOORD_n that the primitive has, if it is
    /// textured.
    void add_triangles(std::uint32_t surface, std::optional<std::uint64_t> uv_set, Mesh& mesh,
                       MeshFile& file);

private:
    std::optional<Accessor> attribute(const std::string& name);

    Document& document_;
    const Json& primitive_;
    std::map<std::string, Accessor> decoded_;
    std::optional<Accessor> indices_;
    std::vector<std::uint32_t> vertices_;  // Their places in the mesh.
};

}  // namespace voxstage::gltf
