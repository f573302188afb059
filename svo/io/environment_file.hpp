#pragma once

#include <filesystem>
#include <memory>

#include "svo/render/environment.hpp"

namespace voxstage {

/// Reads an equirectangular Radiance .hdr or OpenEXR image. Throws Error, naming the file.
std::shared_ptr<const Environment> load_environment(const std::filesystem::path& path);

}  // namespace voxstage
