// Four planes around a packet of rays, which cull the 64 children of a node at once.

namespace voxstage::HWY_NAMESPACE {
namespace {

/// child_offset() of each bit, by axis.
constexpr auto kChildOffsets = [] {
    std::array<Column<float, 64>, 3> offsets{};
    for (int a = 0; a < 3; ++a) {
        for (int bit = 0; bit < 64; ++bit) offsets[a].values[bit] = static_cast<float>((bit >> 2 * a) & 3);
    }
    return offsets;
}();

/// Tells which of a node's children the rays may meet. A point's height above a side is dot(normal, point),
/// and every ray stays above all four sides. Measured in children from its node's corner, a child's height is
/// the same in every node. So each side has one table of 64 bytes, to compare with one number per node.
class Beam {
public:
    /// How far a node's lowest corner lies below each side, in units of 1 / kSteps of a child.
    /// Every group of four lanes holds all four sides.
    using Gaps = Floats;

    /// False if the rays are too unlike to walk together, or if none can meet the scene.
    HWY_INLINE bool fit(const Packet& packet) {
        if (!share_octant(packet)) return false;
        for (int pair = 0; pair < 2; ++pair) {
            const int axis = (main_axis_ + 1 + pair) % 3;
            const Range slopes = range_over(packet, [&](int first) {
                return packet.direction[axis].load(first) * hn::Abs(packet.inverse[main_axis_].load(first));
            });
            if (slopes.most - slopes.least > kWidestSlope) return false;
            set_side(packet, 2 * pair, axis, 1, -slopes.least);
            set_side(packet, 2 * pair + 1, axis, -1, slopes.most);
        }
        return true;
    }

    /// Whether the rays move down that axis.
    bool descends(int axis) const { return descends_[axis]; }

    HWY_INLINE Gaps root_gaps(int shift) const {
        return hn::LoadDup128(kFloats, distances_.data()) * all(detail::power_of_two(-shift) * kSteps);
    }

    HWY_INLINE Gaps child_gaps(Gaps gaps, std::uint32_t bit) const {
        const auto rise = [&](int a) { return hn::LoadDup128(kFloats, rises_[a].data()); };
        const auto offset = [&](int a) { return all(kChildOffsets[a].values[bit]); };
        return hn::NegMulAdd(rise(0), offset(0), gaps * all(4.0F)) -
               hn::MulAdd(rise(1), offset(1), rise(2) * offset(2));
    }

    HWY_INLINE std::uint64_t children_touched(Gaps gaps) const {
        constexpr hn::ScalableTag<std::int8_t> kBytes;
        const auto needed = hn::BitCast(kBytes, to_byte_range(gaps));
        std::uint64_t touched = 0;
        for (std::size_t first = 0; first < 64; first += hn::Lanes(kBytes)) {
            const auto reaches = [&](int side) {
                const auto low_byte_of_side = hn::Set(kBytes, static_cast<std::int8_t>(4 * side));
                return hn::Load(kBytes, &tops_[side][first]) > hn::TableLookupBytes(needed, low_byte_of_side);
            };
            const auto inside = hn::And(hn::And(reaches(0), reaches(1)), hn::And(reaches(2), reaches(3)));
            std::uint64_t bits = 0;
            hn::StoreMaskBits(kBytes, inside, reinterpret_cast<std::uint8_t*>(&bits));
            touched |= bits << first;
        }
        return touched;
    }

    /// Whether the beam, level with a node's corner, spans more than so many of its children.
    HWY_INLINE static bool is_wider(Gaps gaps, float children) {
        const Floats opposite_sides = gaps + hn::Shuffle2301(gaps);
        return any(opposite_sides < all(-children * kSteps));
    }

private:
    static constexpr int kSides = 4;
    static constexpr float kSteps = 15;  // Per child. At a slope of 1 a node is 8 high, and fills a byte.
    static constexpr float kWidestSlope = 0.25F;
    static constexpr float kMarginQuanta = 64;  // For the roundings of heights, which reach 2^26 quanta.

    struct Range {
        float least, most;
    };

    /// Narrows heights to bytes. Two may become equal, but never swap order, so culling stays safe.
    HWY_INLINE static Ints to_byte_range(Floats steps) {
        return to_ints(hn::Clamp(steps, all(-128.0F), all(126.0F)));
    }

    /// The least and the most of `value(first)` over the live rays.
    template <class Value>
    HWY_INLINE static Range range_over(const Packet& packet, Value value) {
        Floats least = all(kInfinity);
        Floats most = all(-kInfinity);
        for (int first = 0; first < kPacketRays; first += kLanes) {
            const Mask counts = packet.is_live(first);
            const Floats lanes = value(first);
            least = hn::Min(least, choose(counts, lanes, all(kInfinity)));
            most = hn::Max(most, choose(counts, lanes, all(-kInfinity)));
        }
        return {hn::GetLane(hn::MinOfLanes(kFloats, least)), hn::GetLane(hn::MaxOfLanes(kFloats, most))};
    }

    HWY_INLINE bool share_octant(const Packet& packet) {
        float fastest = 0;
        for (int a = 0; a < 3; ++a) {
            const Range range =
                range_over(packet, [&](int first) { return packet.direction[a].load(first); });
            if (range.least > range.most) return false;
            descends_[a] = range.most < 0;
            const float speed = descends_[a] ? -range.most : range.least;
            // The rays go both ways on this axis, or one lies in a plane, where only the pool can keep it.
            if (speed <= detail::kNegligible) return false;
            if (speed > fastest) main_axis_ = a;
            fastest = std::max(fastest, speed);
        }
        return fastest > 1;  // No component of a prepared direction reaches 4, so then no slope does.
    }

    /// Fits one side. Its normal is `across` on `axis`, and `along` on the main axis, the way the rays go.
    /// No ray loses height as it goes, so the side passes through the lowest origin.
    HWY_INLINE void set_side(const Packet& packet, int side, int axis, float across, float along) {
        if (descends_[main_axis_]) along = -along;
        const auto height = [&](const auto& points, int first) {
            return hn::MulAdd(points[axis].load(first), all(across),
                              points[main_axis_].load(first) * all(along));
        };
        const Range origins = range_over(packet, [&](int first) { return height(packet.origin, first); });
        distances_[side] = origins.least - kMarginQuanta;
        rises_[axis][side] = across * 4 * kSteps;
        rises_[main_axis_][side] = along * 4 * kSteps;

        constexpr hn::Rebind<std::int8_t, decltype(kInts)> kNarrowed;
        const Floats to_highest_corner = all(std::max(across, 0.0F) + std::max(along, 0.0F));
        for (int first = 0; first < 64; first += kLanes) {
            const Ints top = to_byte_range((height(kChildOffsets, first) + to_highest_corner) * all(kSteps));
            hn::StoreU(hn::DemoteTo(kNarrowed, top + all(1)), kNarrowed, &tops_[side][first]);
        }
    }

    alignas(64) std::array<std::array<std::int8_t, 64>, kSides> tops_;  // Just above each child's height.
    alignas(16) std::array<float, kSides> distances_{};
    alignas(16) std::array<std::array<float, kSides>, 3> rises_{};  // The normals, in a grandchild's steps.
    std::array<bool, 3> descends_{};
    int main_axis_ = 0;
};

}  // namespace
}  // namespace voxstage::HWY_NAMESPACE
