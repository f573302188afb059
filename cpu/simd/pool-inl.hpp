// The walk for rays that go their own ways.

namespace voxstage::HWY_NAMESPACE {
namespace {

/// The most rays that one Pool sees in its life.
constexpr int kPoolBatch = 1024;

/// A hundred or so rays in flight, which all take one step of svo/trace/walk.hpp in each round. No part of a
/// round branches on what a ray does, and the cache misses of many rays overlap. A ray that ends gives its
/// place to the last, so the vectors stay full.
template <Query kQuery>
class Pool {
public:
    /// `hits` must start as misses.
    Pool(const TraceScene& scene, Hit* hits)
        : scene_(scene),
          hits_(hits),
          cell_shift_(fixed::kBits - scene.tree.depth),
          root_shift_(cell_shift_ + 2 * (scene.tree.tiers - 1)) {}

    /// Takes in the rays of `packet` that can meet the scene. Its first ray is number `number` in the batch.
    void admit(const Packet& packet, int number) {
        while (count_ > kMostRays - kPacketRays) run_round();
        for (int first = 0; first < kPacketRays; first += kLanes) {
            const Mask useless = packet.t_end.load(first) < all(0.0F);
            if (hn::AllTrue(kFloats, useless)) continue;
            const int at = count_;
            count_ += kLanes;
            rays_.for_each_column(packet,
                                  [&](auto& to, const auto& from) { to.store(at, from.load(first)); });
            number_.store(at, hn::Iota(kInts, 0) + all(number + first));
            std::fill_n(&stacks_[root_shift_ / 2 * kStackRow + number + first], kLanes, 0);
            shift_.store(at, all(root_shift_));
            for (int a = 0; a < 3; ++a) position_[a].store(at, position_at(at, a));
            aim(at);
            remove_each(lane_bits(useless), at);
        }
    }

    void finish() {
        while (count_ > 0) run_round();
    }

private:
    static constexpr int kMostRays = 128;
    static constexpr int kCapacity = kMostRays + 16;
    static constexpr int kStackRow =
        kPoolBatch + 16;  // Not a power of two, or the rows would share cache sets.

    using Integers = Column<std::int32_t, kCapacity>;

    /// Short loops, because the processor cannot overlap the turns of one long chain of dependent operations.
    HWY_NOINLINE void run_round() {
        look_up();
        for (int first = (count_ - 1) / 64 * 64; first >= 0; first -= 64) {
            const int count = std::min(count_ - first, 64);
            const Outcome outcome = choose_ways(first, count);
            move(first, count);
            aim_all(first, count);
            retire(outcome, first);
        }
    }

    struct Outcome {
        std::uint64_t hits = 0, misses = 0;
    };

    HWY_NOINLINE void aim_all(int begin, int count) {
        for (int first = begin; first < begin + count; first += kLanes) aim(first);
    }
    HWY_NOINLINE void retire(Outcome outcome, int first) {
        for (std::uint64_t rest = outcome.hits; rest != 0; rest &= rest - 1)
            write_hit(first + std::countr_zero(rest));
        remove_each(outcome.hits | outcome.misses, first);
    }

    /// Lets a ray in an empty child go on to the t past it.
    HWY_NOINLINE Outcome choose_ways(int begin, int count) {
        Outcome outcome;
        const Ints one = all(1);
        const Ints cell_shift = all(cell_shift_);
        for (int first = begin; first < begin + count; first += kLanes) {
            const Ints shift = shift_.load(first);
            const Ints group = group_.load(first);
            const Mask occupied = equal(shift_right(group, bit_.load(first) & all(0b010101)) & one, one);
            const Ints inner_bits =
                (choose(equal(group & all(0x0033'0033), all(0)), all(2), one) << shift) - one;
            Vector3 t_past;
            for (int a = 0; a < 3; ++a) {
                const Floats inverse = rays_.inverse[a].load(first);
                const Ints far_side = (position_[a].load(first) | inner_bits) ^
                                      (hn::BroadcastSignBit(bits_of(inverse)) & inner_bits);
                t_past[a] = hn::MulAdd(to_floats(far_side), inverse, rays_.bias[a].load(first));
            }
            const Floats t_here = rays_.t_start.load(first);
            const Floats t_on = min_of(t_past[0], t_past[1], t_past[2]);
            rays_.t_start.store(first, choose(occupied, t_here, t_on));
            outcome.hits |= lane_bits(hn::And(occupied, will_do(first, t_here, shift - cell_shift)))
                            << (first - begin);
            outcome.misses |= lane_bits(hn::AndNot(occupied, t_on >= rays_.t_end.load(first)))
                              << (first - begin);
        }
        const std::uint64_t present = ~std::uint64_t{0} >> (64 - count);
        return {outcome.hits & present, outcome.misses & present};
    }

    /// A ray that stayed where it was goes down a tier; the others go up to the highest bit that changed.
    HWY_NOINLINE void move(int begin, int count) {
        for (int first = begin; first < begin + count; first += kLanes) {
            Ints changed = all(0);
            for (int a = 0; a < 3; ++a) {
                const Ints position = position_at(first, a);
                changed |= position ^ position_[a].load(first);
                position_[a].store(first, position);
            }
            // The exponent of a whole number below 2^24 is its highest bit.
            const Ints top = hn::ShiftRight<23>(bits_of(to_floats(changed))) - all(127);
            const Ints shift = shift_.load(first);
            shift_.store(first,
                         choose(equal(changed, all(0)), shift - all(2), top - ((top ^ shift) & all(1))));
        }
    }

    /// Reads each ray's node, and puts the child on its stack whether there is one or not. Plain loads do
    /// this in half the time of gathers, and AVX2 can neither scatter nor count bits.
    HWY_NOINLINE void look_up() {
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
            group_[i] = static_cast<std::int32_t>(mask >> (bit & 0b101010));
        }
    }

    /// Whether an occupied child of this size ends the walk.
    HWY_INLINE Mask will_do(int first, Floats t, Ints level) const {
        if constexpr (kQuery != Query::coarse) return equal(level, all(0));
        return hn::Or(equal(level, all(0)), to_floats(all(1) << level) <= rays_.cone_width(scene_, first, t));
    }

    HWY_INLINE Ints position_at(int first, int a) const {
        return to_ints(hn::MulAdd(rays_.direction[a].load(first), rays_.t_start.load(first),
                                  rays_.origin[a].load(first)));
    }

    /// Works out what look_up() is to read.
    HWY_INLINE void aim(int first) {
        const Ints shift = shift_.load(first);
        std::array<Ints, 3> child;
        for (int a = 0; a < 3; ++a) child[a] = shift_right(position_[a].load(first), shift) & all(3);
        bit_.store(first, child[0] | hn::ShiftLeft<2>(child[1]) | hn::ShiftLeft<4>(child[2]));
        entry_.store(first, hn::ShiftRight<1>(shift) * all(kStackRow) + number_.load(first));
    }

    /// The ray has just stepped down into what it hit.
    HWY_INLINE void write_hit(int i) {
        Hit& hit = hits_[number_[i]];
        hit.t = fixed::fma(rays_.t_start[i], rays_.t_scale[i], rays_.t_offset[i]);
        if constexpr (kQuery == Query::any) return;
        hit.voxel = stacks_[entry_[i]];
        hit.place = Hit::pack(glm::ivec3(position_[0][i], position_[1][i], position_[2][i]) >> cell_shift_,
                              kQuery == Query::coarse ? shift_[i] + 2 - cell_shift_ : 0);
    }

    /// From the top down, so that the last ray is never one that is yet to be removed.
    HWY_INLINE void remove_each(std::uint64_t bits, int first) {
        while (bits != 0) {
            const int highest = 63 - std::countl_zero(bits);
            bits ^= std::uint64_t{1} << highest;
            remove(first + highest);
        }
    }

    HWY_INLINE void remove(int i) {
        const int last = --count_;
        const auto fill = [&](auto& column, const auto&...) { column[i] = column[last]; };
        rays_.for_each_column(rays_, fill);
        for (Integers& coordinate : position_) fill(coordinate);
        fill(number_), fill(shift_), fill(bit_), fill(entry_);
    }

    const TraceScene scene_;
    Hit* const hits_;
    const int cell_shift_, root_shift_;
    int count_ = 0;

    WalkRays<kCapacity> rays_{};
    Integers number_{};  // In the batch.
    std::array<Integers, 3> position_{};
    Integers shift_{};
    Integers bit_{};    // Of the child that the ray is in,
    Integers entry_{};  // and where its node is in stacks_.
    Integers group_{};  // The node's mask, shifted to the 2x2x2 group around that child.

    /// A row for each two bits of shift, and in it a node for each ray of the batch. These never move.
    std::array<std::uint32_t, (fixed::kBits / 2 + 1) * kStackRow> stacks_;
};

}  // namespace
}  // namespace voxstage::HWY_NAMESPACE
