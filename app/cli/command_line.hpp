#pragma once

#include <string>
#include <vector>

namespace voxstage {

/// Runs the command that `arguments` name, or prints the help. Throws UsageError at a wrong call.
void run_command_line(std::vector<std::string> arguments);

}  // namespace voxstage
