#pragma once

#include <exception>
#include <string>
#include <string_view>

namespace voxstage {

/// `text` as a JSON string, quotes included. For writers that stream, or that have no other use for a parser.
std::string json_string(std::string_view text);

/// What the JSON library found wrong, without its error code.
std::string_view json_cause(const std::exception& error);

}  // namespace voxstage
