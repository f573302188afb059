#pragma once

#include <memory>
#include <string>

#include "svo/build/texture.hpp"
#include "svo/io/core/input_file.hpp"

namespace voxstage {

/// An opacity image without an alpha channel gets its brightness as one.
enum class TextureRole { colour, opacity };

bool can_read_webp();

/// Reads an image file's header, and leaves the rest for when texels are wanted. Throws Error.
std::shared_ptr<Texture> open_texture(std::string name, const InputFile& file, TextureRole role);

}  // namespace voxstage
