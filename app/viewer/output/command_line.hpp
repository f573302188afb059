#pragma once

#include <string>

#include "app/viewer/viewer.hpp"

namespace voxstage::viewer {

/// The `voxstage render` command, for a POSIX shell, that makes `view.picture`.
/// It has only the options that differ from their defaults.
std::string render_command(const ViewerOptions& view);

}  // namespace voxstage::viewer
