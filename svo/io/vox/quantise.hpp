#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "svo/scene/scene_data.hpp"

namespace voxstage {

/// A palette for a scene's voxels: their own attributes if those fit, and otherwise means of similar colours.
/// Colours of different materials stay apart for as long as there are entries enough.
class Quantiser {
public:
    Quantiser(const SceneData& scene, std::size_t max_entries);

    const std::vector<Attribute>& palette() const { return palette_; }
    bool is_exact() const { return is_exact_; }

    /// `attribute` must be that of a voxel.
    std::size_t index_of(Attribute attribute) const;

private:
    std::vector<Attribute> palette_;
    std::unordered_map<std::uint32_t, std::size_t> index_by_key_;
    int dropped_bits_ = 0;
    bool is_exact_ = false;
};

}  // namespace voxstage
