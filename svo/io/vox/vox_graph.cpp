// Keys are played as opengametools' reader documents them, since the specification does not say.

#include "svo/io/vox/vox_graph.hpp"

#include <algorithm>
#include <set>

#include <glm/common.hpp>

#include "svo/io/core/import.hpp"

namespace voxstage::vox {
namespace {

/// Holds each key until the next, but moves evenly between their translations.
Pose pose_at(const Node& node, int frame) {
    if (node.keys.empty()) return {};
    const Key& first = node.keys.front();
    if (frame <= first.frame || node.keys.size() == 1) return first.pose;
    if (node.loops) frame = first.frame + (frame - first.frame) % (node.keys.back().frame - first.frame + 1);
    const auto next = std::ranges::upper_bound(node.keys, frame, {}, &Key::frame);
    const Key& last = next[-1];
    Pose pose = last.pose;
    if (next == node.keys.end() || frame == last.frame) return pose;
    // Dividing last keeps a position that is whole from being rounded to just below it.
    const glm::dvec3 weighted = last.pose.translation * double(next->frame - frame) +
                                next->pose.translation * double(frame - last.frame);
    pose.translation = glm::trunc(weighted / double(next->frame - last.frame));
    return pose;
}

/// Goes through the visible nodes of one frame, in drawing order.
class GraphWalk {
public:
    using Visit = std::function<void(const Node&, const Pose&, const glm::dmat4& world_from_node)>;

    GraphWalk(const File& file, int frame, const Visit& visit) : file_(file), frame_(frame), visit_(visit) {}

    /// Returns how many nodes it met.
    std::size_t run() && {
        if (!file_.nodes.empty()) enter(0, glm::dmat4(1));
        return visits_;
    }

private:
    // Groups may share children, so a small file can describe more instances than any machine holds.
    static constexpr std::size_t kMaxVisits = 1 << 20;
    static constexpr std::size_t kMaxNesting = 256;

    bool is_hidden(const Node& node) const {
        const auto layer = file_.layer_hidden.find(node.layer);
        return node.hidden || (layer != file_.layer_hidden.end() && layer->second);
    }

    void enter(std::int32_t id, const glm::dmat4& world_from_parent) {
        const auto found = file_.nodes.find(id);
        if (found == file_.nodes.end()) throw failure("the scene graph refers to a missing node, {}", id);
        if (std::find(ancestors_.begin(), ancestors_.end(), id) != ancestors_.end()) {
            throw failure("the scene graph has a cycle through node {}", id);
        }
        if (ancestors_.size() == kMaxNesting) throw failure("the scene graph is over {} deep", kMaxNesting);
        if (++visits_ > kMaxVisits) throw failure("the scene graph unfolds to over {} nodes", kMaxVisits);
        const Node& node = found->second;
        if (is_hidden(node)) return;

        const Pose pose = pose_at(node, frame_);
        glm::dmat4 parent_from_node(glm::dmat3(pose.rotation));
        parent_from_node[3] = {pose.translation, 1};
        const glm::dmat4 world_from_node = world_from_parent * parent_from_node;
        visit_(node, pose, world_from_node);
        ancestors_.push_back(id);
        for (const std::int32_t child : node.children) enter(child, world_from_node);
        ancestors_.pop_back();
    }

    const File& file_;
    int frame_;
    const Visit& visit_;
    std::vector<std::int32_t> ancestors_;
    std::size_t visits_ = 0;
};

}  // namespace

Graph::Graph(const File& file) : file_(file) {
    std::set<const Node*> animated;
    visits_ = GraphWalk(file, 0, [&](const Node& node, const Pose&, const glm::dmat4&) {
                  if (node.last_frame > 0) animated.insert(&node);
                  frame_count_ = std::max<std::int64_t>(frame_count_, node.last_frame + 1);
              }).run();
    animated_.assign(animated.begin(), animated.end());
}

std::vector<int> Graph::changing_frames() const {
    constexpr std::int64_t kMaxSceneFrames = 1 << 18;  // What a .svo file holds.
    constexpr std::size_t kMaxPoses = 1 << 24;
    if (frame_count_ > kMaxSceneFrames)
        throw failure("the animation's {} frames are past the limit of {}", frame_count_, kMaxSceneFrames);
    const auto require_few_poses = [&](std::size_t nodes, std::size_t frames) {
        if (nodes * frames <= kMaxPoses) return;
        throw failure("the animation places {} nodes in each of {} frames, past the limit of {} in all",
                      nodes, frames, kMaxPoses);
    };
    require_few_poses(animated_.size(), frame_count_);
    std::vector<int> frames{0};
    for (int frame = 1; frame < frame_count_; ++frame) {
        const auto moves = [&](const Node* node) {
            return pose_at(*node, frame) != pose_at(*node, frame - 1);
        };
        if (std::ranges::any_of(animated_, moves)) frames.push_back(frame);
    }
    require_few_poses(visits_, frames.size());
    return frames;
}

void Graph::for_each_instance(int frame, const std::function<void(const Instance&)>& place) const {
    GraphWalk(file_, frame, [&](const Node&, const Pose& pose, const glm::dmat4& world_from_node) {
        if (!pose.model) return;
        if (*pose.model < 0 || *pose.model >= std::ssize(file_.models))
            throw failure("the scene graph refers to a missing model, {}", *pose.model);
        // A voxel's centre is turned, not its corner, about a pivot that is rounded down.
        const glm::dvec3 first_centre = 0.5 - glm::dvec3(file_.models[*pose.model].size / 2);
        const glm::ivec3 origin = checked_position(glm::floor(world_from_node * glm::dvec4(first_centre, 1)));
        place({std::size_t(*pose.model), Rotation(glm::dmat3(world_from_node)), origin});
    }).run();
}

}  // namespace voxstage::vox
