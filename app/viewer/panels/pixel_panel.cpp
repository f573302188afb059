#include "app/viewer/panels/panels.hpp"
#include "app/viewer/session.hpp"
#include "app/viewer/ui/charts.hpp"

namespace voxstage::viewer {
namespace {

std::string face_name(glm::ivec3 normal) {
    for (int axis = 0; axis < 3; ++axis) {
        if (normal[axis] != 0) return fmt::format("{}{}", normal[axis] > 0 ? '+' : '-', "XYZ"[axis]);
    }
    return "from inside";
}

void draw_voxel(const Inspection& inspection) {
    fact("Pixel", fmt::format("{}, {}", inspection.pixel.x, inspection.pixel.y));
    if (!inspection.voxel) return fact("Cell", "none: the ray misses");
    const auto& [surface, attribute, material] = *inspection.voxel;
    fact("Cell", fmt::format("{}, {}, {}", surface.cell.x, surface.cell.y, surface.cell.z));
    fact("Face", face_name(surface.normal));
    fact("Distance", fmt::format("{:.2f}", surface.t));
    const std::uint32_t hex = attribute.r << 16 | attribute.g << 8 | attribute.b;
    fact("Colour", fmt::format("{:06x}", hex));
    ImGui::SameLine();
    Canvas::take(em(1), em(1)).fill(0, 0, 1, 1, rgb(hex));
    constexpr std::array kKinds{"diffuse", "metal", "glass"};
    fact("Material", fmt::format("{}{}", kKinds[static_cast<int>(material.kind)],
                                 material.emission > 0 ? ", glowing" : ""));
}

void draw(Session& session) {
    if (!session.inspection) return text("Click a pixel of the picture.", colour::kDim);
    draw_voxel(*session.inspection);
}

}  // namespace

const Panel kPixelPanel{"Pixel", "A pixel and its warp", function_key(11), Dock::bottom, draw};

}  // namespace voxstage::viewer
