#pragma once

#include <string_view>

#include "svo/io/core/input_file.hpp"
#include "svo/io/scene_io.hpp"

namespace voxstage {

// The readers and writers behind the table in scene_io.cpp. Each lives in the folder of its format.

/// These take the whole file as bytes.
using Parser = SceneData (*)(std::string_view bytes, const LoadOptions& options, Progress& progress);
SceneData read_litematic(std::string_view bytes, const LoadOptions& options, Progress& progress);
SceneData read_schem(std::string_view bytes, const LoadOptions& options, Progress& progress);
SceneData read_structure(std::string_view bytes, const LoadOptions& options, Progress& progress);
SceneData read_svo(std::string_view bytes, const LoadOptions& options, Progress& progress);
SceneData read_vdb(std::string_view bytes, const LoadOptions& options, Progress& progress);
SceneData read_vox(std::string_view bytes, const LoadOptions& options, Progress& progress);

/// These read a piece at a time, because their files can be many times the size of their scenes.
using StreamParser = SceneData (*)(const InputFile& file, const LoadOptions& options, Progress& progress);
SceneData read_binvox(const InputFile& file, const LoadOptions& options, Progress& progress);
SceneData read_npy(const InputFile& file, const LoadOptions& options, Progress& progress);
SceneData read_pts(const InputFile& file, const LoadOptions& options, Progress& progress);
SceneData read_qb(const InputFile& file, const LoadOptions& options, Progress& progress);
SceneData read_txt(const InputFile& file, const LoadOptions& options, Progress& progress);
SceneData read_xyz(const InputFile& file, const LoadOptions& options, Progress& progress);

/// These need a path, to open files beside it or for a library's sake.
SceneData read_las(const std::filesystem::path& path, const LoadOptions& options, Progress& progress);
SceneData read_mesh(const std::filesystem::path& path, const LoadOptions& options, Progress& progress);
SceneData read_ply(const std::filesystem::path& path, const LoadOptions& options, Progress& progress);
SceneData read_region(const std::filesystem::path& path, const LoadOptions& options, Progress& progress);
/// A Minecraft world's folder, or its level.dat.
SceneData read_world(const std::filesystem::path& path, const LoadOptions& options, Progress& progress);

void write_npy(const SceneData& scene, OutputFile& file, Progress& progress);
void write_ply(const SceneData& scene, OutputFile& file, Progress& progress);
void write_source_ply(const SceneData& scene, OutputFile& file, Progress& progress);
void write_svo(const SceneData& scene, OutputFile& file, Progress& progress);
void write_txt(const SceneData& scene, OutputFile& file, Progress& progress);
void write_vox(const SceneData& scene, OutputFile& file, Progress& progress);

}  // namespace voxstage
