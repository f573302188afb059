#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <glm/mat4x4.hpp>

#include "svo/build/texture.hpp"

// A block's shape, as the game's models describe it. Lengths are in sixteenths of a block: x east, y up, z
// south.
namespace voxstage::minecraft {

/// The top row comes first.
struct Sprite {
    glm::ivec2 size{16};
    std::vector<Rgba> texels;

    /// `place` runs from 0 to 1.
    Rgba at(glm::vec2 place) const;
};

/// In the order in which they are painted: a cell on an edge has one colour, and the top's matters most.
enum Side : std::uint8_t { kDown, kWest, kEast, kSouth, kNorth, kUp };

struct Face {
    std::string texture;             // As the model names it,
    const Sprite* sprite = nullptr;  // and once that is found.
    std::optional<glm::vec4> uv{};   // By default, where the face lies in its block.
    int quarter_turns = 0;
    bool is_tinted = false;
};

struct Element {
    glm::vec3 from{0};
    glm::vec3 to{16};
    glm::mat4 to_block{1};
    std::array<std::optional<Face>, 6> faces{};  // By Side.
    bool locks_uv = false;                       // Its textures do not turn with it.
    bool glows = false;
};

using Model = std::vector<Element>;

/// Turns by `degrees` about x, then y, then z, anticlockwise as seen from their positive ends.
glm::mat4 turn_about(glm::vec3 origin, glm::vec3 degrees);

/// As a blockstate turns a model: x = 90 points north down, and y = 90 points it east.
inline glm::mat4 block_turn(float x, float y, float z = 0) {
    return turn_about(glm::vec3(8), {-x, -y, -z});
}

}  // namespace voxstage::minecraft
