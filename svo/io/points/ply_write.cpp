// Writes a binary PLY point cloud: a coloured point at the centre of each voxel, with Y up.

#include "svo/io/core/bytes.hpp"
#include "svo/io/core/formats.hpp"
#include "svo/io/points/voxel_records.hpp"

namespace voxstage {

void write_ply(const SceneData& scene, OutputFile& file, Progress& progress) {
    file.write(
        fmt::format("ply\n"
                    "format binary_little_endian 1.0\n"
                    "comment Voxel centres, one unit apart, Y up\n"
                    "element vertex {}\n"
                    "property float x\nproperty float y\nproperty float z\n"
                    "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                    "end_header\n",
                    scene.tree.voxel_count()));
    write_voxel_records(scene, file, progress, [](std::string& bytes, glm::ivec3 cell, Attribute colour) {
        const glm::vec3 centre = glm::vec3(cell) + 0.5F;
        append_values(bytes, glm::vec3(centre.x, centre.z, -centre.y), colour.r, colour.g, colour.b);
    });
}

}  // namespace voxstage
