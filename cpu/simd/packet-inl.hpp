// The walk for rays that stay together.

namespace voxstage::HWY_NAMESPACE {
namespace {

/// Takes a packet through the tree once, front to back. The beam culls each node's children, and the rays are
/// tested against those that are left, so each node is read once and no lane needs memory of its own.
template <Query kQuery>
class PacketWalk {
public:
    HWY_INLINE PacketWalk(const TraceScene& scene, const Beam& beam, Packet& packet)
        : scene_(scene), beam_(beam), packet_(packet), cell_shift_(fixed::kBits - scene.tree.depth) {
        for (int first = 0; first < kPacketRays; first += kLanes) {
            // A quantum up, which outweighs the rounding: a ray that starts on a plane starts above it.
            for (int a = 0; a < 3; ++a) {
                const Floats inverse = packet.inverse[a].load(first);
                bias_[a].store(first, hn::NegMulSub(packet.origin[a].load(first), inverse, inverse));
            }
            const Floats t_end = packet.t_end.load(first);
            const Mask valid = t_end >= all(0.0F);
            limit_.store(first, choose(valid, bits_of(t_end) + all(1), all(0)));
            found_.store(first, all(kNothing));
            if (any(valid)) live_ |= 1U << first / kLanes;
        }
        for (int a = 0; a < 3; ++a) {
            near_side_[a] = beam.descends(a) ? 1 : 0;
            mirror_ |= beam.descends(a) ? 3 << 2 * a : 0;
        }
    }

    /// Writes the hits. Rays that got to where the beam is too wide stay in the packet, with their t_start
    /// there; the others are marked as having nothing to meet. Returns whether any stay.
    HWY_INLINE bool run(Hit* hits) {
        visit(0, glm::vec3(0), cell_shift_ + 2 * (scene_.tree.tiers - 1), live_);
        std::uint64_t in_voxel = 0;
        for (int first = 0; first < kPacketRays; first += kLanes) {
            const Ints found = found_.load(first);
            const Mask stays = equal(found, all(kHandedOver));
            packet_.t_end.store(first, choose(stays, packet_.t_end.load(first), all(-1.0F)));
            in_voxel |= lane_bits(less(all(kNothing), found)) << first;
        }
        for (; in_voxel != 0; in_voxel &= in_voxel - 1) write_hit(std::countr_zero(in_voxel), hits);
        return hands_over_;
    }

private:
    static constexpr int kNothing = -1;
    static constexpr int kHandedOver = -2;
    static constexpr float kWidestBeam = 6;

    using Vectors = std::uint32_t;  // A bit for each vector of the packet.

    struct Leaf {
        std::uint64_t mask;
        std::uint64_t place;  // Of its lowest cell.
        std::uint32_t link;
    };

    void visit(std::uint32_t node, glm::vec3 corner, int shift, Vectors vectors) {
        const std::uint64_t mask = scene_.tree.masks[node];
        const std::uint32_t link = scene_.tree.links[node];
        const float size = detail::power_of_two(shift);
        const Beam::Cut cut = beam_.cut(corner, detail::power_of_two(-shift));
        const std::uint64_t children = mask & cut.children;
        if (children == 0) return;
        if (shift == cell_shift_) {
            leaves_[leaf_count_] = {mask, Hit::pack(glm::ivec3(corner) >> shift), link};
            leaf_count_ += stop_at(children, corner, size, vectors, leaf_count_ * 64) ? 1 : 0;
            return;
        }
        if (cut.width > kWidestBeam || children_may_do(corner, shift)) {
            hands_over_ |= stop_at(children, corner, size, vectors, kHandedOver);
            return;
        }
        for (std::uint64_t rest = front_to_back(children); rest != 0; rest &= rest - 1) {
            const std::uint32_t bit = std::countr_zero(rest) ^ mirror_;
            const glm::vec3 low =
                corner +
                glm::vec3(kChildOffsets[0][bit], kChildOffsets[1][bit], kChildOffsets[2][bit]) * size;
            const Vectors meeting = cut.width < 0.5F ? vectors & live_ : vectors_meeting(low, size);
            if (meeting == 0) continue;
            visit(link + children_before(mask, bit), low, shift - 2, meeting);
            if ((vectors & live_) == 0) return;
        }
    }

    /// Whether Query::coarse might let a ray end at a child of this node. The pool decides that ray by ray.
    HWY_INLINE bool children_may_do(glm::vec3 corner, int shift) const {
        if constexpr (kQuery != Query::coarse) return false;
        const glm::vec3 far = corner + (1.0F - near_side_) * detail::power_of_two(shift + 2);
        const Floats width = all(detail::power_of_two(shift - cell_shift_));
        bool may_do = false;
        for (int first = 0; first < kPacketRays; first += kLanes) {
            const Floats t = min_of(t_at(0, first, far.x), t_at(1, first, far.y), t_at(2, first, far.z));
            may_do |=
                any(hn::And(less(all(0), limit_.load(first)), width <= packet_.cone_width(scene_, first, t)));
        }
        return may_do;
    }

    /// Moves each bit b to b ^ mirror_. Rays that move up all axes meet children in the order of their bits.
    HWY_INLINE std::uint64_t front_to_back(std::uint64_t children) const {
        constexpr std::array<std::uint64_t, 6> kLowerHalves{0x5555'5555'5555'5555, 0x3333'3333'3333'3333,
                                                            0x0F0F'0F0F'0F0F'0F0F, 0x00FF'00FF'00FF'00FF,
                                                            0x0000'FFFF'0000'FFFF, 0x0000'0000'FFFF'FFFF};
        for (int k = 0; k < 6; ++k) {
            if (!beam_.descends(k / 2)) continue;
            children = (children & kLowerHalves[k]) << (1 << k) | (children >> (1 << k) & kLowerHalves[k]);
        }
        return children;
    }

    HWY_INLINE Floats t_at(int a, int first, float plane) const {
        return hn::MulAdd(all(plane), packet_.inverse[a].load(first), bias_[a].load(first));
    }

    // Times are compared as integers, which takes one cycle on any port. That misorders only negative
    // times, and those all lose against zero.
    HWY_INLINE static Ints latest(const Vector3& t) {
        return hn::Max(hn::Max(bits_of(t[0]), bits_of(t[1])), hn::Max(bits_of(t[2]), all(0)));
    }

    HWY_INLINE static Ints earliest(const Vector3& t) {
        return hn::Min(hn::Min(bits_of(t[0]), bits_of(t[1])), bits_of(t[2]));
    }

    /// Testing all is quicker than the branches that would leave some out.
    HWY_INLINE Vectors vectors_meeting(glm::vec3 low, float size) const {
        const glm::vec3 near = low + near_side_ * size;
        const glm::vec3 far = low + (1.0F - near_side_) * size;
        Vectors meeting = 0;
        for (int first = 0; first < kPacketRays; first += kLanes) {
            Vector3 t_near, t_far;
            for (int a = 0; a < 3; ++a)
                t_near[a] = t_at(a, first, near[a]), t_far[a] = t_at(a, first, far[a]);
            const Mask meets = less(latest(t_near), hn::Min(earliest(t_far), limit_.load(first)));
            meeting |= Vectors{any(meets)} << first / kLanes;
        }
        return meeting;
    }

    /// Ends each ray at the first of `children` that it meets. Returns whether any ray ended.
    HWY_NOINLINE bool stop_at(std::uint64_t children, glm::vec3 corner, float size, Vectors vectors,
                              int label) {
        const glm::vec3 near = corner + near_side_ * size;
        std::uint64_t stopped = 0;
        for (; vectors != 0; vectors &= vectors - 1) {
            const int vector = std::countr_zero(vectors);
            const int first = vector * kLanes;
            Vector3 t_corner, t_step, t_across;
            for (int a = 0; a < 3; ++a) {
                t_corner[a] = t_at(a, first, near[a]);
                t_step[a] = packet_.inverse[a].load(first) * all(size);
                t_across[a] = hn::Abs(t_step[a]);
            }
            const Ints limit = limit_.load(first);
            Ints t = limit;
            Ints found = all(0);
            for (std::uint64_t rest = children; rest != 0; rest &= rest - 1) {
                const int bit = std::countr_zero(rest);
                Vector3 t_near, t_far;
                for (int a = 0; a < 3; ++a) {
                    t_near[a] = hn::MulAdd(all(kChildOffsets[a][bit]), t_step[a], t_corner[a]);
                    t_far[a] = t_near[a] + t_across[a];
                }
                const Ints t_enter = latest(t_near);
                const Mask nearer = less(t_enter, hn::Min(earliest(t_far), t));
                t = choose(nearer, t_enter, t);
                found = choose(nearer, all(bit), found);
            }
            const Mask stops = less(t, limit);
            found = label == kHandedOver ? all(label) : found + all(label);
            found_.store(first, choose(stops, found, found_.load(first)));
            packet_.t_start.store(first, choose(stops, from_bits(t), packet_.t_start.load(first)));
            const Ints new_limit = choose(stops, all(0), limit);
            limit_.store(first, new_limit);
            live_ &= ~(Vectors{!any(less(all(0), new_limit))} << vector);
            stopped |= lane_bits(stops);
        }
        return stopped != 0;
    }

    HWY_INLINE void write_hit(int ray, Hit* hits) const {
        Hit& hit = hits[ray];
        hit.t = fixed::fma(packet_.t_start[ray], packet_.t_scale[ray], packet_.t_offset[ray]);
        if constexpr (kQuery == Query::any) return;
        const auto found = static_cast<std::uint32_t>(found_[ray]);
        const Leaf& leaf = leaves_[found / 64];
        hit.voxel = leaf.link + children_before(leaf.mask, found % 64);
        hit.place = leaf.place + Hit::pack(child_offset(found % 64) - 1);
    }

    const TraceScene& scene_;
    const Beam& beam_;
    Packet& packet_;
    const int cell_shift_;
    glm::vec3 near_side_;  // Of a unit cube.
    std::uint32_t mirror_ = 0;
    Vectors live_ = 0;
    bool hands_over_ = false;

    std::array<Column<float, kPacketRays>, 3> bias_;  // A plane's t is plane * inverse + bias.
    Column<std::int32_t, kPacketRays> limit_;  // The bits of the first t past the ray's end; 0 once it stops.
    Column<std::int32_t, kPacketRays> found_;  // 64 * a place in leaves_ + the voxel's bit.
    std::array<Leaf, kPacketRays + 1> leaves_;  // Those in which a ray stopped.
    int leaf_count_ = 0;
};

}  // namespace
}  // namespace voxstage::HWY_NAMESPACE
