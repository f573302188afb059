#pragma once

#include <optional>

#include "svo/build/mesh.hpp"
#include "svo/build/triangle_cells.hpp"

namespace voxstage {

/// Colours the cells of one triangle of a mesh whose positions are in cells.
class Painter {
public:
    Painter(const Mesh& mesh, std::size_t triangle);

    /// Tells the textures what at() will sample. They must be loaded between the two.
    void request_texels() const;

    /// Whether at() is the same everywhere.
    bool uniform() const { return uniform_; }

    /// Whether `point` lies over the triangle rather than beside it.
    bool covers(glm::dvec3 point) const;

    /// The colour and alpha of the triangle near `point`; nothing where it is cut out.
    std::optional<Rgba> at(glm::dvec3 point) const;

private:
    /// A texture as it lies on this triangle.
    struct Layer {
        const TextureMap* map = nullptr;
        std::array<glm::vec2, 3> uvs{};
        int level = 0;
    };

    void prepare_interpolation(const Corners& corners);
    glm::dvec3 barycentric(glm::dvec3 point) const;
    Rgba sample(const Layer& layer, glm::vec3 weights) const;

    const MeshSurface& surface_;
    std::array<glm::vec4, 3> colours_{};
    Layer colour_;
    Layer opacity_;
    glm::dvec3 origin_{0};
    glm::dvec3 towards_second_{0};  // The gradients of two barycentric coordinates.
    glm::dvec3 towards_third_{0};
    bool uniform_ = true;
};

}  // namespace voxstage
