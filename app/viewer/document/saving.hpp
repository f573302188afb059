#pragma once

#include "app/viewer/document/document.hpp"

namespace voxstage::viewer {

/// What Save As offers: the scene's name as .svo, beside its file or in the working folder.
std::filesystem::path suggested_path(const Document& document);

/// Adds .svo to a name without an extension. Throws UsageError if the format cannot be written, or one frame
/// would replace the animation that it is from.
std::filesystem::path path_to_save(std::filesystem::path typed, const Document& document);

/// Whether the file would open as this scene again. A .ply has only points, and only .svo has frames.
bool can_hold(const std::filesystem::path& path, const Scene& scene);

/// Makes the document that of the file that its scene has been saved to, and gives that file its views.
void move_to_file(Document& document, const std::filesystem::path& path, Preferences& preferences);

}  // namespace voxstage::viewer
