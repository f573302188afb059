#pragma once

#include <string>
#include <string_view>

// A file's name may hold any bytes, but JSON, ImGui, the clipboard and a window's title take only UTF-8.
namespace voxstage {

/// Writes each byte that is not UTF-8 as \xHH, for people to read.
std::string as_utf8(std::string_view bytes);

/// Likewise, in a way that unescape_bytes() undoes even if `bytes` holds such an escape of its own.
std::string escape_bytes(std::string_view bytes);
std::string unescape_bytes(std::string_view text);

}  // namespace voxstage
