#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace voxstage::viewer {

struct Session;

/// voxstage-KIND-001.EXT in the working folder, or the first such name that is free.
std::filesystem::path unused_path(std::string_view kind, std::string_view extension);

/// One line of name=value pairs, for bug reports and scripts.
std::string describe_state(const Session& session);

}  // namespace voxstage::viewer
