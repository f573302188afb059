#pragma once

#include <string>
#include <string_view>

// The ways in which Minecraft compresses. Each throws Error if the data is damaged or unpacks past a limit.
namespace voxstage::minecraft {

/// A gzip or zlib stream. Bytes after it are ignored.
std::string inflated(std::string_view packed, std::size_t most_bytes);

/// The blocks of Java's LZ4BlockOutputStream, which are not an LZ4 frame.
std::string from_lz4_blocks(std::string_view packed, std::size_t most_bytes);

/// The NBT in a file: its bytes, unpacked if they are gzip.
std::string unpack_file(std::string_view file);

}  // namespace voxstage::minecraft
