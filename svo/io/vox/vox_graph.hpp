#pragma once

#include <functional>

#include "svo/io/vox/vox_file.hpp"

namespace voxstage::vox {

struct Instance {
    std::size_t model;
    Rotation rotation;
    glm::ivec3 origin;  // The cell that the model's voxel (0, 0, 0) fills.
};

/// What a file's scene graph shows, frame by frame. The file must outlive it.
class Graph {
public:
    /// Throws Error if the graph is broken or unfolds too far.
    explicit Graph(const File& file);

    /// Up to the last key of any visible node that has several.
    std::int64_t frame_count() const { return frame_count_; }

    /// Frame 0, and each that may differ from the one before it. Throws Error if they are past a limit.
    std::vector<int> changing_frames() const;

    /// Calls `place` for the visible instances, in drawing order.
    void for_each_instance(int frame, const std::function<void(const Instance&)>& place) const;

private:
    const File& file_;
    std::vector<const Node*> animated_;
    std::size_t visits_ = 0;  // In any one frame.
    std::int64_t frame_count_ = 1;
};

}  // namespace voxstage::vox
