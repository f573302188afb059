// Writes a binary PLY point cloud: a coloured point at the centre of each voxel.

#include <glm/geometric.hpp>

#include "svo/io/core/bytes.hpp"
#include "svo/io/core/formats.hpp"
#include "svo/io/points/voxel_records.hpp"

namespace voxstage {
namespace {

std::string cloud_header(const SceneData& scene, std::string_view comment, std::string_view coordinate_type) {
    return fmt::format(
        "ply\n"
        "format binary_little_endian 1.0\n"
        "comment Voxel centres, {0}\n"
        "element vertex {1}\n"
        "property {2} x\nproperty {2} y\nproperty {2} z\n"
        "property uchar red\nproperty uchar green\nproperty uchar blue\n"
        "end_header\n",
        comment, scene.tree.voxel_count(), coordinate_type);
}

}  // namespace

void write_ply(const SceneData& scene, OutputFile& file, Progress& progress) {
    file.write(cloud_header(scene, "one unit apart, Y up", "float"));
    write_voxel_records(scene, file, progress, [](std::string& bytes, glm::ivec3 cell, Attribute colour) {
        const glm::vec3 centre = glm::vec3(cell) + 0.5F;
        append_values(bytes, glm::vec3(centre.x, centre.z, -centre.y), colour.r, colour.g, colour.b);
    });
}

/// In doubles: five million metres from its datum, a float is off by a quarter of a metre.
void write_source_ply(const SceneData& scene, OutputFile& file, Progress& progress) {
    const double spacing = glm::length(scene.source_from_cells[0]);
    file.write(
        cloud_header(scene, fmt::format("{} apart, in the source's units and axes", spacing), "double"));
    write_voxel_records(scene, file, progress, [&](std::string& bytes, glm::ivec3 cell, Attribute colour) {
        const glm::dvec3 centre = scene.source_from_cells * glm::dvec4(glm::dvec3(cell) + 0.5, 1);
        append_values(bytes, centre, colour.r, colour.g, colour.b);
    });
}

}  // namespace voxstage
