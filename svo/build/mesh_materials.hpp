#pragma once

#include <array>
#include <vector>

#include "svo/build/mesh.hpp"
#include "voxstage/progress.hpp"

namespace voxstage {

/// Numbers the materials that a mesh's cells can have. Its textures must be loaded.
class MeshMaterials {
public:
    /// Light takes on the colour of transmissive glass in `glass_thickness` cells.
    MeshMaterials(const Mesh& mesh, float glass_thickness, Progress& progress);

    const std::vector<Material>& table() const { return table_; }

    Attribute attribute(const Triangle& triangle, Rgba colour) const {
        return {colour.r, colour.g, colour.b, surfaces_[triangle.surface][opacity_step(colour.a)]};
    }

private:
    /// Opacity goes in few steps, since a byte must number all materials. The last is opaque.
    static constexpr int kSteps = 8;

    static int opacity_step(int alpha) {
        return alpha >= kOpaqueAlpha ? kSteps : std::min((alpha * kSteps + 127) / 255, kSteps - 1);
    }
    std::uint8_t number(const Material& material);

    std::vector<Material> table_{Material{}};
    std::vector<std::array<std::uint8_t, kSteps + 1>> surfaces_;
    bool crowded_ = false;
};

}  // namespace voxstage
