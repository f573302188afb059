#pragma once

#include "svo/io/core/import.hpp"

namespace voxstage {

/// Collects what a run-length code describes, as boxes of one colour.
class RunList {
public:
    /// Starts a grid that fills `box`. `axes` lists the axes from the one that changes fastest.
    void start_grid(const Box& box, glm::ivec3 axes);

    /// Colours `count` cells of the grid from the one numbered `first`. They must be inside it.
    void add(std::uint64_t first, std::uint64_t count, Attribute attribute);

    /// Turns each cell's z into -1 - z.
    void mirror_z();

    SceneData import(const LoadOptions& options, Progress& progress) const;

private:
    Box grid_;
    glm::ivec3 axes_{0};
    std::uint64_t end_of_last_ = 0;
    std::uint64_t voxel_count_ = 0;
    std::vector<Box> boxes_;
    std::vector<Attribute> attributes_;
};

}  // namespace voxstage
