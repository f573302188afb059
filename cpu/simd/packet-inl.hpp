// The walk for rays that stay together.

namespace voxstage::HWY_NAMESPACE {
namespace {

/// child_offset() of each bit, padded to a vector of four.
constexpr auto kChildCorners = [] {
    std::array<std::array<float, 4>, 64> corners{};
    for (int n = 0; n < 64 * 3; ++n) corners[n / 3][n % 3] = kChildOffsets[n % 3].values[n / 3];
    return corners;
}();

/// Takes a packet through the tree once, front to back. The beam culls each node's children and the rays are
/// tested against what is left, so a node is read once for all of them and no lane needs a stack.
///
/// It is watertight because a plane's t is always worked out in the same way, so that one cell ends exactly
/// when the next begins, and because a ray that only touches a box meets it.
template <Query kQuery>
class PacketWalk {
public:
    HWY_INLINE PacketWalk(const TraceScene& scene, const Beam& beam, Packet& packet)
        : scene_(scene), beam_(beam), packet_(packet), cell_shift_(fixed::kBits - scene.tree.depth) {
        for (int first = 0; first < kPacketRays; first += kLanes) {
            // An odd quantum is farther from any plane than the bias is rounded: the origin keeps its cell.
            for (int a = 0; a < 3; ++a) {
                const Floats origin = to_floats(to_ints(packet.origin[a].load(first)) | all(1));
                bias_[a].store(first, hn::Neg(origin * packet.inverse[a].load(first)));
            }
            const Mask live = packet.is_live(first);
            limit_.store(first, choose(live, bits_of(packet.t_end.load(first)), all(kStopped)));
            found_.store(first, all(kNothing));
            live_ |= Vectors{any(live)} << first / kLanes;
        }
        for (int a = 0; a < 3; ++a) {
            near_side_[a] = beam.descends(a) ? 1 : 0;
            mirror_ |= beam.descends(a) ? 3 << 2 * a : 0;
        }
    }

    /// Writes the hits that it finds. Rays that reach a place where the beam has grown too wide stay live in
    /// the packet, with their t_start there. Returns whether any do.
    HWY_INLINE bool run(WalkHit* hits) {
        const int shift = cell_shift_ + 2 * (scene_.tree.tiers - 1);
        visit({scene_.tree.root, shift, glm::vec3(0)}, beam_.root_gaps(shift));
        std::uint64_t in_voxel = 0;
        for (int first = 0; first < kPacketRays; first += kLanes) {
            const Ints found = found_.load(first);
            const Mask stays = equal(found, all(kHandedOver));
            packet_.t_end.store(first, choose(stays, packet_.t_end.load(first), all(Packet::kEnded)));
            if (hands_over_) back_away_from_edges(first, stays);
            in_voxel |= lane_bits(less(all(kNothing), found)) << first;
        }
        for (; in_voxel != 0; in_voxel &= in_voxel - 1) write_hit(std::countr_zero(in_voxel), hits);
        return hands_over_;
    }

private:
    static constexpr int kNothing = -1;
    static constexpr int kHandedOver = -2;
    static constexpr int kStopped = -1;  // A limit before any t.

    /// In children. Beyond this the rays share too few of them, and the pool is faster.
    static constexpr float kWidestBeam = 2;

    using Vectors = std::uint32_t;  // A bit for each vector of the packet.

    struct Node {
        std::uint32_t index;
        int shift;  // Of its children.
        glm::vec3 corner;

        float child_size() const { return detail::power_of_two(shift); }
    };

    struct Leaf {
        std::uint64_t mask;
        std::uint64_t place;  // Of its lowest cell.
        std::uint32_t link;
    };

    /// A child, by the corner that faces the rays and the one opposite. The fourth numbers are padding.
    struct Box {
        alignas(16) std::array<float, 4> near, far;
        int bit;
    };

    HWY_INLINE void visit(const Node& node, Beam::Gaps gaps) {
        const std::uint64_t mask = scene_.tree.masks[node.index];
        const std::uint64_t children = mask & beam_.children_touched(gaps);
        if (children == 0) return;
        const Vectors vectors = vectors_meeting(node);
        if (vectors == 0) return;

        if (node.shift == cell_shift_) {
            leaves_[leaf_count_] = {
                mask, WalkHit::pack((glm::ivec3(node.corner) >> node.shift) - scene_.tree.origin),
                scene_.tree.links[node.index]};
            leaf_count_ += stop_at(node, children, vectors, leaf_count_ * 64) ? 1 : 0;
        } else if (Beam::is_wider(gaps, kWidestBeam) || children_may_do(node)) {
            hands_over_ |= stop_at(node, children, vectors, kHandedOver);
        } else {
            visit_each(node, children, vectors, gaps);
        }
    }

    HWY_NOINLINE void visit_each(const Node& node, std::uint64_t children, Vectors vectors, Beam::Gaps gaps) {
        const std::uint64_t mask = scene_.tree.masks[node.index];
        const std::uint32_t link = scene_.tree.links[node.index];
        for (std::uint64_t rest = mirrored(children); rest != 0 && (vectors & live_) != 0; rest &= rest - 1) {
            const std::uint32_t bit = std::countr_zero(rest) ^ mirror_;
            glm::vec3 corner;
            for (int a = 0; a < 3; ++a) {
                corner[a] = fixed::fma(kChildOffsets[a].values[bit], node.child_size(), node.corner[a]);
            }
            visit({link + children_before(mask, bit), node.shift - 2, corner}, beam_.child_gaps(gaps, bit));
        }
    }

    /// Puts children in the order that the rays meet them, by moving each bit b to b ^ mirror_.
    HWY_INLINE std::uint64_t mirrored(std::uint64_t children) const {
        constexpr std::array<std::uint64_t, 6> kLowerHalves{0x5555'5555'5555'5555, 0x3333'3333'3333'3333,
                                                            0x0F0F'0F0F'0F0F'0F0F, 0x00FF'00FF'00FF'00FF,
                                                            0x0000'FFFF'0000'FFFF, 0x0000'0000'FFFF'FFFF};
        for (int k = 0; k < 6; ++k) {
            if (!beam_.descends(k / 2)) continue;
            children = (children & kLowerHalves[k]) << (1 << k) | (children >> (1 << k) & kLowerHalves[k]);
        }
        return children;
    }

    /// When the rays cross the three planes through `point`.
    template <class Point>
    HWY_INLINE Vector3 t_at(const Point& point, int first) const {
        Vector3 t;
        for (int a = 0; a < 3; ++a) {
            t[a] = hn::MulAdd(all(point[a]), packet_.inverse[a].load(first), bias_[a].load(first));
        }
        return t;
    }

    // Times are compared as integers, which takes one cycle on any port. That misorders only negative
    // times, and those all lose against zero.
    HWY_INLINE static Ints latest(const Vector3& t) {
        return hn::Max(hn::Max(bits_of(t[0]), bits_of(t[1])), hn::Max(bits_of(t[2]), all(0)));
    }

    HWY_INLINE static Ints earliest(const Vector3& t) {
        return hn::Min(hn::Min(bits_of(t[0]), bits_of(t[1])), bits_of(t[2]));
    }

    HWY_INLINE glm::vec3 far_corner(const Node& node) const {
        return node.corner + (1.0F - near_side_) * (4 * node.child_size());
    }

    /// The vectors with a ray that meets `node`. Testing all is quicker than branching to skip ended ones.
    HWY_INLINE Vectors vectors_meeting(const Node& node) const {
        const glm::vec3 near = node.corner + near_side_ * (4 * node.child_size());
        const glm::vec3 far = far_corner(node);
        Vectors meeting = 0;
        for (int first = 0; first < kPacketRays; first += kLanes) {
            const Ints t_leave = hn::Min(earliest(t_at(far, first)), limit_.load(first));
            meeting |= Vectors{!hn::AllTrue(kFloats, less(t_leave, latest(t_at(near, first))))}
                       << first / kLanes;
        }
        return meeting;
    }

    /// Whether Query::coarse might let a ray end at a child of this node. The pool decides that ray by ray.
    HWY_INLINE bool children_may_do(const Node& node) const {
        if constexpr (kQuery != Query::coarse) return false;
        const Floats width = all(detail::power_of_two(node.shift - cell_shift_));
        bool may_do = false;
        for (int first = 0; first < kPacketRays; first += kLanes) {
            const Floats allowed =
                packet_.cone_width(scene_, first, from_bits(earliest(t_at(far_corner(node), first))));
            may_do |= any(hn::And(less(all(kStopped), limit_.load(first)), width <= allowed));
        }
        return may_do;
    }

    /// Stops each ray at the first of `children` that it meets, and notes `label` in found_. Returns whether
    /// any ray stopped.
    HWY_NOINLINE bool stop_at(const Node& node, std::uint64_t children, Vectors vectors, int label) {
        std::array<Box, 64> storage;
        const std::span<const Box> boxes = boxes_of(node, children, storage);
        bool stopped = false;
        for (; vectors != 0; vectors &= vectors - 1) {
            const int vector = std::countr_zero(vectors);
            const int first = vector * kLanes;
            const Ints limit = limit_.load(first);
            const auto [t, bit] = first_box(boxes, first);
            const Mask stops = less(all(kNothing), bit);
            const Ints found = label == kHandedOver ? all(label) : all(label) + bit;
            found_.store(first, choose(stops, found, found_.load(first)));
            packet_.t_start.store(first, choose(stops, from_bits(t), packet_.t_start.load(first)));

            const Ints new_limit = choose(stops, all(kStopped), limit);
            limit_.store(first, new_limit);
            live_ &= ~(Vectors{!any(less(all(kStopped), new_limit))} << vector);
            stopped |= any(stops);
        }
        return stopped;
    }

    struct Entry {
        Ints t, bit;
    };

    HWY_INLINE std::span<const Box> boxes_of(const Node& node, std::uint64_t children,
                                             std::array<Box, 64>& storage) const {
        constexpr hn::FixedTag<float, 4> kCorner;
        const auto size = hn::Set(kCorner, node.child_size());
        const auto load = [&](const glm::vec4& point) { return hn::LoadU(kCorner, &point.x); };
        const auto corner = load({node.corner, 0});
        const auto near = hn::MulAdd(load({near_side_, 0}), size, corner);
        const auto far = hn::MulAdd(load({1.0F - near_side_, 0}), size, corner);
        Box* box = storage.data();
        for (; children != 0; children &= children - 1, ++box) {
            box->bit = std::countr_zero(children);
            const auto offset = hn::LoadU(kCorner, kChildCorners[box->bit].data());
            hn::Store(hn::MulAdd(offset, size, near), kCorner, box->near.data());
            hn::Store(hn::MulAdd(offset, size, far), kCorner, box->far.data());
        }
        return {storage.data(), box};
    }

    /// The first of `boxes` that each ray meets within its limit. Its bit is kNothing if there is none.
    HWY_INLINE Entry first_box(std::span<const Box> boxes, int first) const {
        Entry best{limit_.load(first), all(kNothing)};
        for (const Box& box : boxes) {
            const Ints t = latest(t_at(box.near, first));
            const Mask misses = less(hn::Min(earliest(t_at(box.far, first)), best.t), t);
            best = {choose(misses, best.t, t), choose(misses, best.bit, all(box.bit))};
        }
        return best;
    }

    /// The pool finds a ray's cell from its t, with other roundings than ours. Near an edge that could be a
    /// cell on the far side of two voxels, so such rays go back until they are clear of edges, or at their
    /// origin.
    HWY_INLINE void back_away_from_edges(int first, Mask handed_over) {
        constexpr int kNear = 8;  // Quanta: more than the roundings of both walks.
        Floats t = packet_.t_start.load(first);
        for (float back = detail::power_of_two(cell_shift_ - 4);; back *= 3) {
            std::array<Ints, 3> near_plane;
            for (int a = 0; a < 3; ++a) {
                const Ints position =
                    to_ints(hn::MulAdd(packet_.direction[a].load(first), t, packet_.origin[a].load(first)));
                near_plane[a] =
                    ((position + all(kNear)) & all((1 << cell_shift_) - 1)) - all(2 * kNear);  // Its sign.
            }
            const Mask near_edge =
                hn::And(hn::And(handed_over, t > all(0.0F)), less(majority(near_plane), all(0)));
            if (!any(near_edge)) return;
            t = choose(near_edge, hn::Max(t - all(back), all(0.0F)), t);
            packet_.t_start.store(first, t);
        }
    }

    HWY_INLINE void write_hit(int ray, WalkHit* hits) const {
        const auto found = static_cast<std::uint32_t>(found_[ray]);
        const Leaf& leaf = leaves_[found / 64];
        hits[ray] = {
            .t = packet_.caller_t(ray),
            .voxel = leaf.link + children_before(leaf.mask, found % 64),
            .place = leaf.place + WalkHit::pack(child_offset(found % 64)) - WalkHit::pack(glm::ivec3(0))};
    }

    const TraceScene& scene_;
    const Beam& beam_;
    Packet& packet_;
    const int cell_shift_;
    glm::vec3 near_side_;  // The corner of a unit cube that faces the rays.
    std::uint32_t mirror_ = 0;
    Vectors live_ = 0;
    bool hands_over_ = false;

    std::array<Column<float, kPacketRays>, 3> bias_;  // A plane's t is plane * inverse + bias.
    Column<std::int32_t, kPacketRays> limit_;         // The bits of the ray's t_end, or kStopped.
    Column<std::int32_t, kPacketRays> found_;   // For a hit, 64 * its place in leaves_ + the voxel's bit.
    std::array<Leaf, kPacketRays + 1> leaves_;  // Those in which a ray stopped.
    int leaf_count_ = 0;
};

}  // namespace
}  // namespace voxstage::HWY_NAMESPACE
