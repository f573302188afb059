#pragma once

#include <string_view>

#include "svo/io/scene_io.hpp"

namespace voxstage {

// The readers and writers behind the table in scene_io.cpp. Each lives in the file named after its format.

/// Readers take the whole file as bytes, which lets tests and the fuzzer call them without a disk.
using Parser = Scene (*)(std::string_view bytes, const LoadOptions& options, Progress& progress);

Scene read_binvox(std::string_view bytes, const LoadOptions& options, Progress& progress);
Scene read_litematic(std::string_view bytes, const LoadOptions& options, Progress& progress);
Scene read_npy(std::string_view bytes, const LoadOptions& options, Progress& progress);
Scene read_qb(std::string_view bytes, const LoadOptions& options, Progress& progress);
Scene read_schem(std::string_view bytes, const LoadOptions& options, Progress& progress);
Scene read_svo(std::string_view bytes, const LoadOptions& options, Progress& progress);
Scene read_txt(std::string_view bytes, const LoadOptions& options, Progress& progress);
Scene read_vox(std::string_view bytes, const LoadOptions& options, Progress& progress);

Scene read_vdb(const std::filesystem::path& path, const LoadOptions& options, Progress& progress);

void write_ply(const Scene& scene, OutputFile& file, Progress& progress);
void write_svo(const Scene& scene, OutputFile& file, Progress& progress);
void write_txt(const Scene& scene, OutputFile& file, Progress& progress);
void write_vox(const Scene& scene, OutputFile& file, Progress& progress);

}  // namespace voxstage
