#include "svo/build/edit/shift.hpp"

#include <glm/vector_relational.hpp>

#include "svo/tree/memo.hpp"

namespace voxstage {
namespace {

/// A cube of 2x2x2 nodes of one height, by x + 2y + 4z.
using Neighbours = std::array<Node, 8>;

int neighbour_at(glm::ivec3 place) {
    return place.x + 2 * place.y + 4 * place.z;
}

/// Cuts the nodes of a grid that starts at the cell `start` of the old one.
class Cutter {
public:
    Cutter(Store& store, glm::ivec3 start) : store_(store), start_(start) {}

    /// The new node that starts in the first of `old`.
    Node cut(const Neighbours& old, int height) {
        const glm::ivec3 into = start_ & (width_at(height) - 1);
        if (into == glm::ivec3(0) || old == Neighbours{}) return old.front();
        if (height == 0) return cut_leaf(old, into);
        decltype(memo_)::Key key{std::uint64_t(height)};
        for (std::size_t i = 0; i < old.size(); ++i) {
            key[2 * i + 1] = old[i].mask;
            key[2 * i + 2] = old[i].link;
        }
        return memo_.get(key, [&] { return cut_children(old, into / (width_at(height) / 4), height); });
    }

private:
    Node cut_children(const Neighbours& old, glm::ivec3 first_child, int height) {
        Children children;
        for (std::uint32_t bit = 0; bit < 64; ++bit) {
            Neighbours lower;
            for (int i = 0; i < 8; ++i) {
                const glm::ivec3 place =
                    first_child + child_offset(bit) + (glm::ivec3(i, i >> 1, i >> 2) & 1);
                lower[i] = store_.nodes().child(old[neighbour_at(place >> 2)], child_bit(place, 0));
            }
            children.add(bit, cut(lower, height - 1));
        }
        return store_.parent(children, height);
    }

    Node cut_leaf(const Neighbours& old, glm::ivec3 first_cell) {
        for (int i = 0; i < 8; ++i) store_.read_leaf(old[i], old_voxels_[i]);
        std::uint64_t mask = 0;
        for (std::uint32_t bit = 0; bit < 64; ++bit) {
            const glm::ivec3 place = first_cell + child_offset(bit);
            const int leaf = neighbour_at(place >> 2);
            mask |= std::uint64_t{has_child(old[leaf].mask, child_bit(place, 0))} << bit;
            voxels_[bit] = old_voxels_[leaf][child_bit(place, 0)];
        }
        return store_.leaf(mask, voxels_);
    }

    Store& store_;
    glm::ivec3 start_;
    Memo<17, Node> memo_;
    std::array<LeafValues, 8> old_voxels_;
    LeafValues voxels_;
};

}  // namespace

Node shifted(Store& store, Node root, glm::ivec3 step) {
    // Where the voxels move up an axis, the new root starts in the empty cube below the old one.
    Neighbours old{};
    old[neighbour_at(glm::greaterThan(step, glm::ivec3(0)))] = root;
    return Cutter(store, -step).cut(old, kTopHeight);
}

}  // namespace voxstage
