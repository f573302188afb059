#include "svo/render/prefilter.hpp"

#include "svo/scene/scene_data.hpp"
#include "svo/trace/host_view.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

/// Every third of the set bits: a stride that meets each row and column of a node.
std::uint64_t every_third(std::uint64_t bits) {
    std::uint64_t kept = 0;
    for (int i = 0; bits != 0; bits &= bits - 1, ++i) {
        if (i % 3 == 0) kept |= bits & -bits;
    }
    return kept;
}

}  // namespace

std::vector<Attribute> prefilter(const SceneData& scene) {
    const TraceScene view = host_view(scene);
    const int leaves = scene.tree.tiers() - 1;
    std::vector<Attribute> blended(scene.tree.tier_begin(leaves));
    for (int tier = leaves - 1; tier >= 0; --tier) {
        const std::size_t first = scene.tree.tier_begin(tier);
        parallel_ranges(
            scene.tree.tier_begin(tier + 1) - first, 1024, [&](std::size_t begin, std::size_t end) {
                for (auto node = static_cast<std::uint32_t>(first + begin); node < first + end; ++node) {
                    const std::uint64_t exposed = exposed_children(view.tree.masks[node]);
                    // This tier is all of the work, and a third of its leaves is still a hundred voxels.
                    blended[node] =
                        tier + 1 == leaves
                            ? blend_children(view.tree, node, every_third(exposed),
                                             [&](std::uint32_t leaf) { return blend_leaf(view, leaf); })
                            : blend_children(view.tree, node, exposed,
                                             [&](std::uint32_t child) { return blended[child]; });
                }
            });
    }
    return blended;
}

}  // namespace voxstage
