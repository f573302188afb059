#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <glm/mat3x3.hpp>

#include "svo/io/core/bytes.hpp"
#include "svo/scene/scene_data.hpp"

/// The parts of a MagicaVoxel file, as github.com/ephtracy/voxel-model specifies them.
namespace voxstage::vox {

inline constexpr int kMaxModelSide = 256;
inline constexpr int kCameraSlots = 10;

/// The DICT type: keys and values that are all text.
class Dict {
public:
    Dict() = default;
    explicit Dict(ByteReader& reader);

    std::string_view text(std::string_view key) const;

    /// The value if it is a finite number.
    double number(std::string_view key, double otherwise = 0) const;

    /// Three numbers, or zeros if the key is absent.
    glm::dvec3 vector(std::string_view key) const;

private:
    std::vector<std::pair<std::string_view, std::string_view>> entries_;
};

/// A DICT to be written.
using Properties = std::vector<std::pair<std::string_view, std::string>>;

struct Model {
    glm::ivec3 size{0};
    std::string_view voxels;  // Four bytes each: x, y, z and a palette index.
};

using Rotation = glm::mat<3, 3, int>;

/// What a node does in one frame.
struct Pose {
    Rotation rotation{1};
    glm::dvec3 translation{0};
    std::optional<std::int32_t> model{};

    bool operator==(const Pose&) const = default;
};

struct Key {
    int frame;
    Pose pose;
};

/// A node of the scene graph. Transforms, groups and shapes differ only in what they use of it.
struct Node {
    std::vector<Key> keys;  // By rising frame.
    int last_frame = 0;     // That of the last key, read or not, if there are several.
    bool loops = false;
    std::vector<std::int32_t> children;
    std::int32_t layer = -1;
    bool hidden = false;
};

/// Views into the file's bytes.
struct File {
    std::vector<Model> models;
    std::map<std::int32_t, Node> nodes;  // A file without a graph gets a shape that has a key for each model.
    std::map<std::int32_t, bool> layer_hidden;
    std::array<Attribute, 256> colours;   // By palette index; 0 is not used.
    std::array<Material, 256> materials;  // Likewise.
    std::vector<Dict> cameras;
    std::map<std::string_view, Dict> settings;  // The rOBJ chunks, by their type.
    int last_colour = 255;                      // Those past a short palette stay as in the default one.
    std::size_t clashing_keys = 0;  // Left out, since an earlier key of their node has their frame.
    std::size_t unread_bytes = 0;   // After the MAIN chunk.
};

/// Without `all_keys`, each node gets only its first.
File parse_file(std::string_view bytes, bool all_keys);

/// From and to the properties of a MATL chunk.
Material parse_material(const Dict& properties);
Properties describe_material(const Material& material);

/// Gives clouds of about the same density one material, since a path can cross only so many borders.
std::array<Material, 256> with_clouds_joined(std::array<Material, 256> materials);

/// Nothing for a file without such settings.
std::optional<StoredLook> parse_look(const std::map<std::string_view, Dict>& settings,
                                     const SceneData& scene);

/// From a MATT chunk, which versions before 0.99 wrote, after its id.
Material parse_old_material(ByteReader& chunk);

/// The cameras of `file` that look at `scene`, which was built from it.
std::vector<SceneCamera> parse_cameras(const File& file, const SceneData& scene);

/// The properties of an rCAM chunk, in a file whose zero is at the cell `origin`.
Properties describe_camera(const SceneCamera& camera, glm::dvec3 origin);

}  // namespace voxstage::vox
