#include "svo/io/mesh_formats.hpp"

#include "svo/io/input_file.hpp"
#include "svo/tree/voxelizer.hpp"

namespace voxstage {
namespace {

VoxelizeOptions voxelize_options(const LoadOptions& options) {
    return {.resolution = options.resolution,
            .voxel_size = options.voxel_size,
            .y_up = options.up == UpAxis::y,
            .solid = options.solid,
            .gpu_memory = options.gpu_memory};
}

}  // namespace

Scene read_mesh(const std::filesystem::path& path, const LoadOptions& options, Progress& progress) {
    return voxelize(import_mesh(path, progress), voxelize_options(options), progress);
}

Scene read_ply(const std::filesystem::path& path, const LoadOptions& options, Progress& progress) {
    Mesh mesh = parse_ply(MappedFile(path).bytes(), path.parent_path(), progress);
    return voxelize(std::move(mesh), voxelize_options(options), progress);
}

}  // namespace voxstage
