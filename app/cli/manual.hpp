#pragma once

#include <span>
#include <string>

#include "app/cli/command.hpp"

namespace voxstage {

/// The manual page in roff, made from the same options as the help.
std::string manual_page(std::span<const Command> commands);

}  // namespace voxstage
