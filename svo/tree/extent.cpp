#include "svo/tree/extent.hpp"

#include "svo/tree/memo.hpp"

namespace voxstage {
namespace {

/// Looks for the outermost voxel on one side. Its coordinates rise outwards, so on a low side they are
/// negated.
class FaceSearch {
public:
    FaceSearch(const NodeArrays& nodes, int axis, bool is_high, int least, int most)
        : nodes_(nodes), axis_(axis), is_high_(is_high), face_(least), most_(most) {}

    int face() const { return face_; }

    /// `outside` is the node's outer face.
    void visit(Node node, int height, int outside) {
        if (node.mask == 0 || outside <= face_ || face_ >= most_) return;
        int slab = 0;
        while ((node.mask & slab_from_outside(slab)) == 0) ++slab;
        outside -= slab * (width_at(height) / 4);
        if (height == 0) face_ = std::max(face_, outside);
        if (outside <= face_) return;
        visited_.get({node.mask, node.link, std::uint64_t(height), std::uint64_t(outside)}, [&] {
            for (std::uint64_t rest = node.mask & slab_from_outside(slab); rest != 0; rest &= rest - 1)
                visit(nodes_.child(node, lowest_bit(rest)), height - 1, outside);
            return true;
        });
    }

private:
    std::uint64_t slab_from_outside(int slab) const {
        constexpr std::array<std::uint64_t, 3> kLowestSlab{0x1111'1111'1111'1111, 0x000F'000F'000F'000F,
                                                           0xFFFF};
        return kLowestSlab[axis_] << ((is_high_ ? 3 - slab : slab) << 2 * axis_);
    }

    const NodeArrays& nodes_;
    int axis_;
    bool is_high_;
    int face_;
    int most_;
    Memo<4, bool> visited_;
};

}  // namespace

CellBox enclose(const NodeArrays& nodes, std::span<const Node> roots, int height, CellBox least,
                const CellBox& most) {
    for (int axis = 0; axis < 3; ++axis) {
        FaceSearch low(nodes, axis, false, -least.low[axis], -most.low[axis]);
        FaceSearch high(nodes, axis, true, least.high[axis], most.high[axis]);
        for (const Node root : roots) {
            low.visit(root, height, 0);
            high.visit(root, height, width_at(height));
        }
        least.low[axis] = -low.face();
        least.high[axis] = high.face();
    }
    return least;
}

}  // namespace voxstage
