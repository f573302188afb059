// The walk for rays that go their own ways.

namespace voxstage::HWY_NAMESPACE {
namespace {

/// The most rays that one Pool sees in its life.
constexpr int kPoolBatch = 1024;

/// A hundred or so rays in flight, which all take one step of svo/trace/walk.hpp in each round. No part of a
/// step branches on what a ray does, and the cache misses of many rays overlap. A ray that ends gives its
/// place to the last, so the vectors stay full.
template <Query kQuery>
class Pool {
public:
    /// `hits` must start as misses.
    Pool(const TraceScene& scene, WalkHit* hits)
        : scene_(scene),
          hits_(hits),
          cell_shift_(fixed::kBits - scene.tree.depth),
          root_shift_(cell_shift_ + 2 * (scene.tree.tiers - 1)) {}

    /// Takes in the live rays of `packet`, whose first ray has that `number` in the batch.
    void admit(const Packet& packet, int number) {
        while (count_ > kMostRays - kPacketRays) run_round();
        for (int first = 0; first < kPacketRays; first += kLanes) {
            const Mask live = packet.is_live(first);
            if (!any(live)) continue;
            const int at = count_;
            count_ += kLanes;
            rays_.for_each_column(packet,
                                  [&](auto& to, const auto& from) { to.store(at, from.load(first)); });
            number_.store(at, hn::Iota(kInts, 0) + all(number + first));
            for (int a = 0; a < 3; ++a) position_[a].store(at, position_at(at, a));
            shift_.store(at, all(descend_together(at, live, number + first)));
            aim(at);
            remove_each(lane_bits(hn::Not(live)), at);
        }
    }

    void finish() {
        while (count_ > 0) run_round();
    }

private:
    static constexpr int kMostRays = 128;  // With more, their nodes crowd the first-level cache.
    // Neither of these is a power of two, or the rows would compete for the same few cache sets.
    static constexpr int kCapacity = kMostRays + 16;
    static constexpr int kStackRow = kPoolBatch + 16;

    /// Children form groups of 2x2x2. These bits of a child's number give the first of its group,
    static constexpr int kGroupBits = 0b101010;
    /// and these are the group's children in a mask shifted down by that.
    static constexpr int kGroupMask = 0x0033'0033;

    using Integers = Column<std::int32_t, kCapacity>;

    /// A bit for each of up to 64 rays.
    struct Endings {
        std::uint64_t hits = 0;  // Yet to be written.
        std::uint64_t done = 0;  // Misses, and hits that are written.
    };

    /// Takes a vector of rays down through the nodes that they all start in. Returns the shift reached.
    HWY_INLINE int descend_together(int first, Mask live, int number) {
        const int leader = first + std::countr_zero(lane_bits(live));
        const glm::ivec3 position(position_[0][leader], position_[1][leader], position_[2][leader]);
        Ints differences = all(0);
        for (int a = 0; a < 3; ++a) differences |= position_[a].load(first) ^ all(position[a]);

        std::uint32_t node = scene_.tree.root;
        for (int shift = root_shift_;; shift -= 2) {
            hn::StoreU(hn::Set(kUints, node), kUints, &stacks_[shift / 2 * kStackRow + number]);
            const std::uint64_t mask = scene_.tree.masks[node];
            const std::uint32_t bit = child_bit(position, shift);
            const bool apart = any(hn::And(live, less(all((1 << shift) - 1), differences)));
            const bool may_end = any(hn::And(live, will_do(first, all(shift - cell_shift_))));
            if (apart || may_end || !has_child(mask, bit)) return shift;
            node = scene_.tree.links[node] + children_before(mask, bit);
        }
    }

    /// Every ray takes one step. In one loop that would be a long chain of dependent operations; cut into
    /// short loops, the processor overlaps many rays and runs twice as fast.
    HWY_NOINLINE void run_round() {
        look_up();
        for (int begin = (count_ - 1) / 64 * 64; begin >= 0; begin -= 64) {
            const int end = std::min(count_, begin + 64);
            Endings endings = pass_empty_children(begin, end);
            std::uint64_t past_edges = 0;
            for (int first = begin; first < end; first += kLanes) move(first, past_edges);
            for (std::uint64_t rest = past_edges & ~endings.done; rest != 0; rest &= rest - 1) {
                const int bit = std::countr_zero(rest);
                if (begin + bit < end && ends_at_edge(begin + bit)) endings.done |= std::uint64_t{1} << bit;
            }
            for (int first = begin; first < end; first += kLanes) aim(first);
            for (std::uint64_t rest = endings.hits; rest != 0; rest &= rest - 1) {
                write_hit(begin + std::countr_zero(rest));
            }
            remove_each(endings.hits | endings.done, begin);
        }
    }

    /// Reads each ray's node, and puts the child on its stack whether there is one or not. This part is
    /// scalar: gathers are slow on many processors, and AVX2 can neither scatter nor count bits.
    HWY_INLINE void look_up() {
        const std::uint64_t* masks = scene_.tree.masks;
        const std::uint32_t* links = scene_.tree.links;
        const int count = count_;
#pragma GCC unroll 4
        for (int i = 0; i < count; ++i) {
            std::uint32_t* entry = &stacks_[static_cast<std::uint32_t>(entry_[i])];
            const std::uint32_t node = *entry;
            const std::uint64_t mask = masks[node];
            const auto bit = static_cast<std::uint32_t>(bit_[i]);
            entry[-kStackRow] = links[node] + children_before(mask, bit);
            group_[i] = static_cast<std::int32_t>(mask >> (bit & kGroupBits));
        }
    }

    /// Each ray in an empty child gets the t that lies past it, or past its whole group if that is empty.
    HWY_INLINE Endings pass_empty_children(int begin, int end) {
        const Ints one = all(1);
        const Ints cell_shift = all(cell_shift_);
        Endings endings;
        for (int first = begin; first < end; first += kLanes) {
            const Ints shift = shift_.load(first);
            const Ints group = group_.load(first);
            const Mask occupied =
                equal(shift_right(group, bit_.load(first) & all(63 - kGroupBits)) & one, one);
            const Mask hits = hn::And(occupied, will_do(first, shift - cell_shift));
            const Ints width = choose(equal(group & all(kGroupMask), all(0)), all(2), one) << shift;
            inner_bits_.store(first, width - one);
            const Floats t = t_past(first, width - one);
            rays_.t_start.store(first, choose(occupied, rays_.t_start.load(first), t));
            endings.hits |= lane_bits(hits) << (first - begin);
            endings.done |= lane_bits(hn::AndNot(occupied, t >= rays_.t_end.load(first))) << (first - begin);
        }
        const std::uint64_t present = ~std::uint64_t{0} >> (64 - (end - begin));
        return {endings.hits & present, endings.done & present};
    }

    /// The t just past the aligned cube around each ray's position, whose side is `inner_bits` + 1.
    HWY_INLINE Floats t_past(int first, Ints inner_bits) const {
        Vector3 t;
        for (int a = 0; a < 3; ++a) {
            const Floats inverse = rays_.inverse[a].load(first);
            const Ints descends = hn::BroadcastSignBit(bits_of(inverse));
            const Ints far_side = (position_[a].load(first) | inner_bits) ^ (descends & inner_bits);
            t[a] = hn::MulAdd(to_floats(far_side), inverse, rays_.bias[a].load(first));
        }
        return hn::Min(hn::Min(t[0], t[1]), t[2]);
    }

    /// Whether an occupied child of 2^level cells ends the walk.
    HWY_INLINE Mask will_do(int first, Ints level) const {
        if constexpr (kQuery != Query::coarse) return equal(level, all(0));
        const Floats allowed = rays_.cone_width(scene_, first, rays_.t_start.load(first));
        return hn::Or(equal(level, all(0)), to_floats(all(1) << level) <= allowed);
    }

    HWY_INLINE Ints position_at(int first, int a) const {
        const Floats t = rays_.t_start.load(first);
        return to_ints(hn::MulAdd(rays_.direction[a].load(first), t, rays_.origin[a].load(first)));
    }

    /// A ray that stayed where it was goes down a tier; the others go up to the highest bit that changed.
    /// Rays that have jumped an edge get their bit in `past_edges`, and their change of position in moved_.
    HWY_INLINE void move(int first, std::uint64_t& past_edges) {
        std::array<Ints, 3> moved;
        for (int a = 0; a < 3; ++a) {
            const Ints position = position_at(first, a);
            moved[a] = position ^ position_[a].load(first);
            position_[a].store(first, position);
        }
        const Ints changed = moved[0] | moved[1] | moved[2];
        const Mask jumped_edge = less(inner_bits_.load(first), majority(moved));
        // The exponent of a whole number below 2^24 is its highest bit.
        const Ints top = hn::ShiftRight<23>(bits_of(to_floats(changed))) - all(127);
        const Ints shift = shift_.load(first);
        shift_.store(first, choose(equal(changed, all(0)), shift - all(2), top - ((top ^ shift) & all(1))));
        if (const std::uint64_t lanes = lane_bits(jumped_edge); HWY_UNLIKELY(lanes != 0)) {
            for (int a = 0; a < 3; ++a) moved_[a].store(first, moved[a]);
            past_edges |= lanes << first % 64;
        }
    }

    /// Like Walk::go_round_edge(). If a cell between holds a voxel, this writes the hit.
    HWY_NOINLINE bool ends_at_edge(int i) {
        const glm::uvec3 moved(moved_[0][i], moved_[1][i], moved_[2][i]);
        const WalkRay ray{rays_.axis(i, 0), rays_.axis(i, 1), rays_.axis(i, 2), 0, 0, 0};
        const glm::uvec3 landing(position_[0][i], position_[1][i], position_[2][i]);
        const auto inner_bits = static_cast<std::uint32_t>(inner_bits_[i]);
        const auto in_box = [&](const WalkAxis& axis, int a) {
            return moved[a] > inner_bits ? axis.far_side(landing[a] ^ moved[a], ~inner_bits) : landing[a];
        };
        glm::uvec3 between{in_box(ray.x, 0), in_box(ray.y, 1), in_box(ray.z, 2)};
        while ((between = ray.cross_first_plane(between, landing)) != landing) {
            const glm::ivec3 cell = (glm::ivec3(between) >> cell_shift_) - scene_.tree.origin;
            const std::uint32_t voxel = find_voxel(scene_.tree, cell);
            if (voxel == kNoVoxel) continue;
            WalkHit& hit = hits_[number_[i]];
            hit.t = rays_.caller_t(i);
            if constexpr (kQuery != Query::any) hit = {hit.t, voxel, WalkHit::pack(cell)};
            return true;
        }
        return false;
    }

    /// Works out what look_up() is to read.
    HWY_INLINE void aim(int first) {
        const Ints shift = shift_.load(first);
        const auto child = [&](int a) { return shift_right(position_[a].load(first), shift) & all(3); };
        bit_.store(first, child(0) | hn::ShiftLeft<2>(child(1)) | hn::ShiftLeft<4>(child(2)));
        entry_.store(first, hn::ShiftRight<1>(shift) * all(kStackRow) + number_.load(first));
    }

    /// For a ray that has just gone down into what it hit, so that is on top of its stack.
    HWY_INLINE void write_hit(int i) {
        WalkHit& hit = hits_[number_[i]];
        hit.t = rays_.caller_t(i);
        if constexpr (kQuery == Query::any) return;
        hit.voxel = stacks_[entry_[i]];
        const int level = kQuery == Query::coarse ? shift_[i] + 2 - cell_shift_ : 0;
        const glm::ivec3 position(position_[0][i], position_[1][i], position_[2][i]);
        hit.place = WalkHit::pack((position >> (cell_shift_ + level) << level) - scene_.tree.origin, level);
    }

    /// Moves the last ray into each place in `bits`, highest first, so that no ended ray is moved.
    HWY_INLINE void remove_each(std::uint64_t bits, int first) {
        while (bits != 0) {
            const int highest = 63 - std::countl_zero(bits);
            bits ^= std::uint64_t{1} << highest;
            const int last = --count_;
            const auto fill = [&](auto& column, const auto&...) { column[first + highest] = column[last]; };
            rays_.for_each_column(rays_, fill);
            for (Integers& coordinate : position_) fill(coordinate);
            fill(number_), fill(shift_), fill(bit_), fill(entry_);
        }
    }

    const TraceScene scene_;
    WalkHit* const hits_;
    const int cell_shift_, root_shift_;
    int count_ = 0;

    WalkRays<kCapacity> rays_{};
    Integers number_{};  // In the batch.
    std::array<Integers, 3> position_{};
    Integers shift_{};
    Integers bit_{};         // Of the child that the ray is in,
    Integers entry_{};       // and where its node is in stacks_.
    Integers group_{};       // That node's mask, shifted down to the child's group.
    Integers inner_bits_{};  // Of the empty box that the ray is passing.

    std::array<Integers, 3> moved_{};

    /// The rays' stacks: a row per tier, indexed by number_, so that moving a ray need not move its stack.
    std::array<std::uint32_t, (fixed::kBits / 2 + 1) * kStackRow> stacks_;
};

}  // namespace
}  // namespace voxstage::HWY_NAMESPACE
