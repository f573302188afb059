#pragma once

#include <vector>

#include <glm/vec2.hpp>

#include "svo/tree/attribute.hpp"

namespace voxstage::builtin {

// The island's units are cells at a resolution of 1024. North is +y, and the sea is at z = 0.
inline constexpr int kIslandSide = 1024;
inline constexpr float kSeaDepth = 8;

inline constexpr glm::vec2 kVillage{520, 425};
inline constexpr glm::vec2 kLighthouse{772, 268};
inline constexpr glm::vec2 kFarm{292, 400};

/// The lie of the land, computed once per unit and interpolated for finer cells.
class Terrain {
public:
    struct Sample {
        float height = 0;
        float slope = 0;
        float dryness = 0;    // About -1 to 1.
        float path_gap = 99;  // To the middle of the nearest path.
    };

    Terrain();

    Sample at(glm::vec2 p) const;

    /// The least and the greatest height in the rectangle.
    glm::vec2 height_range(glm::vec2 low, glm::vec2 high) const;

private:
    Sample& node(int x, int y) { return nodes_[y * (kIslandSide + 1) + x]; }
    const Sample& node(int x, int y) const { return nodes_[y * (kIslandSide + 1) + x]; }
    void lay_path(glm::vec2 from, glm::vec2 to);

    std::vector<Sample> nodes_;
};

/// Whether fields cover `p`, so that no tree should.
bool is_farmland(glm::vec2 p);

// `grain` is a number from 0 to 1 that differs from cell to cell.
Attribute ground_attribute(const Terrain::Sample& ground, glm::vec2 p, float z, float grain);
Attribute water_attribute(const Terrain::Sample& ground, float grain);
bool has_foam(const Terrain::Sample& ground, glm::vec2 p);

}  // namespace voxstage::builtin
