#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <glm/vec2.hpp>

namespace voxstage::minecraft {

/// An .mca file: up to 32x32 chunks. The game may be writing it, so nothing of it is kept between calls, and
/// a chunk is looked up just before it is read.
class RegionFile {
public:
    explicit RegionFile(std::filesystem::path path);

    const std::filesystem::path& path() const { return path_; }

    /// The x and z of its first chunk, if its name is like r.2.-1.mca.
    std::optional<glm::ivec2> corner() const { return corner_; }

    /// Those that it has, from 0 to 31 on both axes. Throws Error.
    std::vector<glm::ivec2> chunks() const;

    /// A chunk's NBT. Throws Error.
    std::string read(glm::ivec2 chunk) const;

private:
    std::filesystem::path path_;
    std::optional<glm::ivec2> corner_;
};

}  // namespace voxstage::minecraft
