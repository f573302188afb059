// prepare_ray of svo/trace/walk_ray.hpp, for a vector of rays. The reasons for each step are given there.

namespace voxstage::HWY_NAMESPACE {
namespace {

/// The rays that are prepared together, and that are traced together if they are coherent.
constexpr int kPacketRays = 64;

/// WalkRay, a column for each member.
template <int kRays>
struct WalkRays {
    static constexpr float kEnded = -1;  // The t_end of a ray that has nothing more to meet.

    using Numbers = Column<float, kRays>;

    std::array<Numbers, 3> origin, direction, inverse, bias;
    Numbers t_start;  // How far the ray has come.
    Numbers t_end;
    Numbers t_scale, t_offset;

    HWY_INLINE Mask is_live(int first) const { return t_end.load(first) >= all(0.0F); }

    /// Of one ray's t_start.
    HWY_INLINE float caller_t(int ray) const { return fixed::fma(t_start[ray], t_scale[ray], t_offset[ray]); }

    /// For Query::coarse: the width in cells that will do at `t`.
    HWY_INLINE Floats cone_width(const TraceScene& scene, int first, Floats t) const {
        const Floats callers = hn::MulAdd(t, t_scale.load(first), t_offset.load(first));
        return hn::MulAdd(callers, all(scene.cone), all(scene.cone_start));
    }

    /// Calls `visit(column, the same column of other)` for each.
    template <class Other, class Visit>
    HWY_INLINE void for_each_column(const Other& other, Visit visit) {
        for (int a = 0; a < 3; ++a) {
            visit(origin[a], other.origin[a]);
            visit(direction[a], other.direction[a]);
            visit(inverse[a], other.inverse[a]);
            visit(bias[a], other.bias[a]);
        }
        visit(t_start, other.t_start);
        visit(t_end, other.t_end);
        visit(t_scale, other.t_scale);
        visit(t_offset, other.t_offset);
    }
};

using Packet = WalkRays<kPacketRays>;
using Vector3 = std::array<Floats, 3>;

struct Lines {
    Vector3 origin, direction, inverse;
    Floats t_min, t_max;

    HWY_INLINE explicit Lines(const Ray* rays) {
        // A ray is two groups of four floats, so even lanes get the first group and odd lanes the second.
        std::array<Floats, 4> low, high;
        const auto* numbers = reinterpret_cast<const float*>(rays);
        hn::LoadInterleaved4(kFloats, numbers, low[0], low[1], low[2], low[3]);
        hn::LoadInterleaved4(kFloats, numbers + 4 * kLanes, high[0], high[1], high[2], high[3]);
        for (int a = 0; a < 3; ++a) {
            origin[a] = hn::ConcatEven(kFloats, high[a], low[a]);
            direction[a] = hn::ConcatOdd(kFloats, high[a], low[a]);
        }
        t_min = hn::ConcatEven(kFloats, high[3], low[3]);
        t_max = hn::ConcatOdd(kFloats, high[3], low[3]);
    }

    HWY_INLINE Mask is_still(int a) const { return inverse[a] == all(0.0F); }

    /// Moves the origins to the box's near planes, or by `least` if that is further. Returns the t moved.
    HWY_INLINE Floats move_to_box(const Vector3& size, Floats least) {
        Floats t = least;
        for (int a = 0; a < 3; ++a) {
            const Floats plane = hn::IfThenElseZero(inverse[a] < all(0.0F), size[a]);
            t = choose(is_still(a), t, hn::Max(t, (plane - origin[a]) * inverse[a]));
        }
        for (int a = 0; a < 3; ++a) origin[a] = hn::MulAdd(direction[a], t, origin[a]);
        return t;
    }

    /// Like detail::enter_box.
    HWY_INLINE Floats enter_box(const Vector3& size, float quantum) {
        const Floats zero = all(0.0F);
        const Floats far_move = move_to_box(size, t_min);
        Floats moved = far_move + move_to_box(size, t_min - far_move);
        for (int a = 0; a < 3; ++a) {
            const Mask reaches = hn::And(hn::Or(inverse[a] > zero, origin[a] >= zero),
                                         hn::Or(inverse[a] < zero, origin[a] < size[a]));
            moved = choose(hn::And(reaches, hn::Abs(origin[a]) < all(kInfinity)), moved, all(kInfinity));
            origin[a] = hn::Min(hn::Max(origin[a], zero), size[a] - all(quantum));
        }
        return moved;
    }
};

/// Prepares kLanes rays, as those from `first` on in `packet`.
HWY_INLINE void prepare_rays(const OctreeView& tree, const Ray* rays, Packet& packet, int first) {
    const Floats zero = all(0.0F);
    const Ints exponent_bits = all(0x7F80'0000);
    Lines lines(rays);

    Ints largest = all(0);
    for (const Floats component : lines.direction) largest = hn::Max(largest, bits_of(hn::Abs(component)));
    Mask valid =
        hn::And(hn::And(less(all(0), largest), less(largest, exponent_bits)), lines.t_min < lines.t_max);
    const Ints exponent = hn::Max(largest & exponent_bits, all(0x0080'0000));
    const Floats scale = from_bits(exponent_bits - exponent);
    const Floats unscale = from_bits(exponent) * all(0.5F);

    Vector3 size;
    Mask starts_in_box = lines.t_min == zero;
    for (int a = 0; a < 3; ++a) {
        const Floats direction = lines.direction[a] * scale;
        const Mask still = hn::Abs(direction) < all(detail::kNegligible);
        lines.direction[a] = hn::IfThenZeroElse(still, direction);
        lines.inverse[a] = hn::IfThenZeroElse(still, all(1.0F) / direction);
        size[a] = all(static_cast<float>(tree.size[a]));
        starts_in_box = hn::And(starts_in_box, hn::And(lines.origin[a] >= zero, lines.origin[a] < size[a]));
    }
    lines.t_min *= unscale;
    lines.t_max *= unscale;

    const float quanta_per_cell = detail::power_of_two(fixed::kBits - tree.depth);
    const float quantum = detail::power_of_two(tree.depth - fixed::kBits);
    Floats moved = zero;
    if (!hn::AllTrue(kFloats, starts_in_box)) {
        moved = lines.enter_box(size, quantum);
        valid = hn::And(valid, moved < lines.t_max);
    }

    Floats t_box = all(kInfinity);
    for (int a = 0; a < 3; ++a) {
        const Floats origin = lines.origin[a] * all(quanta_per_cell);
        const Floats inverse = lines.inverse[a];
        const Floats overshoot =
            choose(lines.is_still(a), all(kInfinity), hn::Abs(inverse) * all(detail::kOvershootQuanta));
        packet.origin[a].store(first, origin);
        packet.direction[a].store(first, lines.direction[a]);
        packet.inverse[a].store(first, inverse);
        packet.bias[a].store(first, hn::NegMulAdd(origin, inverse, overshoot));
        const Floats wall = hn::IfThenElseZero(inverse > zero, size[a] * all(quanta_per_cell) - all(1.0F));
        t_box = choose(lines.is_still(a), t_box, hn::Min(t_box, (wall - origin) * inverse));
    }
    const Floats t_end = hn::Min((lines.t_max - moved) * all(quanta_per_cell), t_box * all(1 - 0x1p-22F));
    packet.t_start.store(first, zero);
    packet.t_end.store(first, choose(valid, hn::Max(t_end, zero), all(Packet::kEnded)));
    packet.t_scale.store(first, scale * all(quantum));
    packet.t_offset.store(first, moved * scale);
}

/// `count` is at most kPacketRays. The rest of the packet is filled with rays that meet nothing.
HWY_NOINLINE void prepare_packet(const OctreeView& tree, const Ray* rays, int count, Packet& packet) {
    if (count < kPacketRays) {
        std::array<Ray, kPacketRays> padded;
        std::copy_n(rays, count, padded.begin());
        return prepare_packet(tree, padded.data(), kPacketRays, packet);
    }
    for (int first = 0; first < kPacketRays; first += kLanes) prepare_rays(tree, rays + first, packet, first);
}

}  // namespace
}  // namespace voxstage::HWY_NAMESPACE
