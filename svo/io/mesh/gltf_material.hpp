#pragma once

#include "svo/io/mesh/gltf_document.hpp"

namespace voxstage::gltf {

/// Turns a document's materials into surfaces.
class Materials {
public:
    Materials(Document& document, MeshFile& file) : document_(document), file_(file) {}

    struct Look {
        MeshSurface surface;
        std::uint64_t uv_set = 0;  // The n of TEXCOORD_n.
    };

    /// `index` may be null. `painted` is for a primitive with vertex colours.
    Look look(const Json& index, bool painted);

private:
    void add_texture(const Json& use, Look& look);
    std::shared_ptr<Texture> image(const Json& index);

    Document& document_;
    MeshFile& file_;
    std::map<std::uint64_t, std::shared_ptr<Texture>> images_;
};

/// From linear fractions to sRGB from 0 to 255.
glm::vec4 encoded_colour(glm::dvec4 linear);

}  // namespace voxstage::gltf
