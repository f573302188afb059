#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "svo/build/texture.hpp"
#include "voxstage/progress.hpp"

namespace voxstage {

/// Finds a file that a model in `folder` names. Models often come from another machine, so the name may have
/// backslashes, URL escapes, the wrong letter case, or folders that are gone.
std::optional<std::filesystem::path> find_companion(const std::filesystem::path& folder, std::string name);

/// An opacity image without an alpha channel gets its brightness as one.
enum class TextureRole { colour, opacity };

// Where these fail, they warn, naming the texture, and return null.
std::shared_ptr<const Texture> decode_texture(std::string_view bytes, const std::string& name,
                                              TextureRole role, Progress& progress);
std::shared_ptr<const Texture> load_texture(const std::filesystem::path& folder, const std::string& name,
                                            TextureRole role, Progress& progress);

}  // namespace voxstage
