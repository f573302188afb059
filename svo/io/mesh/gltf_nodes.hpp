#pragma once

#include <glm/mat4x4.hpp>

#include "svo/io/mesh/gltf_document.hpp"

namespace voxstage::gltf {

/// Where a document's nodes are, with no animation playing.
class Nodes {
public:
    /// Throws Error unless they form trees. With shared children, a few dozen could stand for billions.
    Nodes(Document& document, MeshFile& file);

    /// The visible nodes of the default scene that have a mesh, parents first.
    std::span<const std::size_t> with_meshes() const { return with_meshes_; }

    std::uint64_t count_instances(std::size_t node) const;

    /// From the node's mesh to the scene, for each copy of it.
    std::vector<glm::dmat4> instances(std::size_t node) const;

    /// From a skinned mesh to the scene, for each joint of the skin.
    std::vector<glm::dmat4> joints(const Json& skin) const;

private:
    void place_all();
    void list_scene(MeshFile& file);
    std::size_t checked(const Json& index) const;

    Document& document_;
    const Json& nodes_;
    std::vector<std::size_t> roots_;
    std::vector<glm::dmat4> scene_from_node_;
    std::vector<std::size_t> with_meshes_;
};

}  // namespace voxstage::gltf
