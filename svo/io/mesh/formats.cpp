#include "svo/io/mesh/formats.hpp"

#include "svo/build/voxelizer.hpp"
#include "svo/io/core/input_file.hpp"

namespace voxstage {

SceneData read_mesh(const std::filesystem::path& path, const LoadOptions& options, Progress& progress) {
    return voxelize(import_mesh(path, progress), options, progress);
}

SceneData read_ply(const std::filesystem::path& path, const LoadOptions& options, Progress& progress) {
    Mesh mesh = parse_ply(MappedFile(path).bytes(), path.parent_path(), progress);
    if (mesh.positions.empty()) {  // As an empty scene is written.
        progress.warn(path.string() + ": the file has no points");
        return {};
    }
    return voxelize(std::move(mesh), options, progress);
}

}  // namespace voxstage
