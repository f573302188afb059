#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <glm/vec3.hpp>

#include "voxstage/progress.hpp"

namespace voxstage::minecraft {

/// Where a player stands, and how they look.
struct Stance {
    std::string name;  // "Player" or "Spawn".
    std::string dimension;
    glm::dvec3 feet;
    double yaw = 0;    // In degrees, clockwise from south.
    double pitch = 0;  // Downwards.
};

/// One dimension of a world.
struct Level {
    std::filesystem::path regions;  // The folder of its .mca files.
    std::optional<Stance> start;    // The player or else the spawn point, if either is in it.
};

/// Finds a dimension of the world in `folder`: by default the player's. Throws Error if it is no such world.
Level find_level(const std::filesystem::path& folder, const std::string& dimension, Progress& progress);

/// Sorted. Without an extension, all that is in the folder; and nothing if that cannot be read.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder, std::string_view extension);

[[noreturn]] void refuse_bedrock();

}  // namespace voxstage::minecraft
