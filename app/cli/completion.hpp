#pragma once

#include <span>

#include "app/cli/command.hpp"

namespace voxstage {

/// What the last of `words` may become, for the scripts in packaging/. Nothing means a file's name.
/// The first of `commands` is the default.
std::vector<std::string> complete(std::span<const Command> commands, std::span<const std::string> words);

}  // namespace voxstage
