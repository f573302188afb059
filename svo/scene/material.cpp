#include "svo/scene/material.hpp"

#include "svo/util/error.hpp"

namespace voxstage {

std::string find_fault(std::span<const Material> materials) {
    if (materials.empty() || materials.size() > 256)
        return fmt::format("{} materials is not 1 to 256", materials.size());
    struct Part {
        const char* name;
        float value, least, most;
    };
    for (const Material& m : materials) {
        for (const Part& part : {Part{"kind", static_cast<float>(m.kind), 0, 2},
                                 {"weight", m.weight, 0, 1},
                                 {"roughness", m.roughness, 0, 1},
                                 {"index of refraction", m.ior, 1e-3F, 1e3F},
                                 {"density", m.density, 0, 1e30F},
                                 {"emission", m.emission, 0, 1e30F},
                                 {"scattering", m.scattering, 0, 1e30F}}) {
            if (part.value >= part.least && part.value <= part.most) continue;
            return fmt::format("a material's {} is {}, outside {} to {}", part.name, part.value, part.least,
                               part.most);
        }
    }
    return {};
}

void refuse_material(const Voxel& voxel, std::size_t count) {
    throw wrong_call("the voxel at {},{},{} has material {}, but there are only {}", voxel.cell.x,
                     voxel.cell.y, voxel.cell.z, voxel.attribute.material, count);
}

}  // namespace voxstage
