#pragma once

#include <string>
#include <vector>

#include "svo/build/builder.hpp"
#include "svo/io/scene_io.hpp"

namespace voxstage::test {

struct Warnings : Progress {
    void warn(std::string_view message) override { messages.emplace_back(message); }
    std::vector<std::string> messages;
};

SceneData load(const std::filesystem::path& path, const LoadOptions& options = {});

/// Loads `bytes` from a file called `name`.
SceneData load_bytes(std::string_view name, std::string_view bytes, const LoadOptions& options = {});

/// The message of the Error that this throws, or "no error".
std::string load_error(std::string_view name, std::string_view bytes, const LoadOptions& options = {});

/// The warnings that this gives, a line each.
std::string warnings_of(std::string_view name, std::string_view bytes, const LoadOptions& options = {});

/// The bytes that `scene` is saved as, in a file called `name`.
std::string saved(const SceneData& scene, std::string_view name);

enum class Detail { cells, colours, materials };

/// A line "x y z", with " r g b" and " material" as asked, for each voxel, sorted by x, then y, then z.
std::string listing(const SceneData& scene, Detail detail = Detail::cells);

std::string sha256(std::string_view bytes);

const Material& material_at(const SceneData& scene, glm::ivec3 cell);

/// Seeded clusters and solid blocks in a box of `side` cells, whose corners are occupied, with up to
/// `colours` attributes over three materials.
SceneData random_scene(unsigned seed, int side, int colours);

}  // namespace voxstage::test
