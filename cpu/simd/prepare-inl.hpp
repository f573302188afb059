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

    /// One ray's t_start in the caller's units.
    HWY_INLINE float caller_t(int ray) const { return fixed::fma(t_start[ray], t_scale[ray], t_offset[ray]); }

    HWY_INLINE WalkAxis axis(int ray, int a) const {
        return {origin[a][ray], direction[a][ray], inverse[a][ray], bias[a][ray], sign_mask(inverse[a][ray])};
    }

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

    /// See detail::Line::move_into().
    HWY_INLINE Floats move_into(glm::vec3 size, Floats t) {
        for (int a = 0; a < 3; ++a)
            t = hn::Max(t, (choose(descends(a), all(size[a]), all(0.0F)) - origin[a]) * inverse[a]);
        for (int a = 0; a < 3; ++a) origin[a] = hn::MulAdd(direction[a], t, origin[a]);
        return t;
    }

    HWY_INLINE Mask has_yet_to_leave(glm::vec3 size) const {
        Mask inside = hn::Abs(origin[0] + origin[1] + origin[2]) < all(kInfinity);
        for (int a = 0; a < 3; ++a) {
            const Floats t = (choose(descends(a), all(0.0F), all(size[a])) - origin[a]) * inverse[a];
            inside = hn::And(inside, t > all(0.0F));
        }
        return inside;
    }

    HWY_INLINE Mask starts_within(glm::vec3 size) const {
        Mask within = t_min == all(0.0F);
        for (int a = 0; a < 3; ++a)
            within = hn::And(within, hn::And(origin[a] >= all(0.0F), origin[a] < all(size[a])));
        return within;
    }

    HWY_INLINE Mask descends(int a) const { return inverse[a] < all(0.0F); }
};

/// Prepares kLanes rays, as those from `first` on in `packet`.
HWY_INLINE void prepare_rays(const WalkSpace& space, const Ray* rays, Packet& packet, int first) {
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
    for (int a = 0; a < 3; ++a) {
        const Floats component = hn::MulAdd(lines.direction[a], scale, zero);
        lines.direction[a] =
            hn::CopySignToAbs(hn::Max(hn::Abs(component), all(detail::kNegligible)), component);
        lines.inverse[a] = all(1.0F) / lines.direction[a];
    }

    const Floats t_min = lines.t_min * unscale;
    const Floats t_max = lines.t_max * unscale;
    Floats moved = zero;
    if (const Mask within = lines.starts_within(space.size); any(hn::Not(within))) {
        moved = lines.move_into(space.size, t_min);
        moved += lines.move_into(space.size, t_min - moved);
        valid = hn::And(valid, hn::Or(within, hn::And(lines.has_yet_to_leave(space.size), moved < t_max)));
    }

    const Floats quanta_per_cell = all(space.quanta_per_cell);
    Floats t_end = (t_max - moved) * quanta_per_cell;
    for (int a = 0; a < 3; ++a) {
        const Floats low_wall = all(fixed::to_float(space.first_quantum[a]));
        Floats origin = hn::Clamp(lines.origin[a], zero, all(space.last_origin[a])) * quanta_per_cell;
        if (space.first_quantum[a] != 0)
            origin = to_floats(to_ints(origin)) + low_wall;  // fixed::add_whole()
        const Floats inverse = lines.inverse[a];
        packet.origin[a].store(first, origin);
        packet.direction[a].store(first, lines.direction[a]);
        packet.inverse[a].store(first, inverse);
        packet.bias[a].store(
            first, hn::NegMulAdd(origin, inverse, hn::Abs(inverse) * all(detail::kOvershootQuanta)));
        const Floats wall = choose(lines.descends(a), low_wall, all(fixed::to_float(space.last_quantum[a])));
        t_end = hn::Min(t_end, (wall - origin) * inverse * all(1 - 0x1p-22F));
    }
    packet.t_start.store(first, zero);
    // Not -0, because a packet compares times as integers.
    packet.t_end.store(first, choose(valid, hn::Abs(t_end), all(Packet::kEnded)));
    packet.t_scale.store(first, scale * all(space.cells_per_quantum));
    packet.t_offset.store(first, moved * scale);
}

/// `count` is at most kPacketRays. The rest of the packet is filled with rays that meet nothing.
HWY_NOINLINE void prepare_packet(const WalkSpace& space, const Ray* rays, int count, Packet& packet) {
    if (count < kPacketRays) {
        std::array<Ray, kPacketRays> padded;
        std::copy_n(rays, count, padded.begin());
        return prepare_packet(space, padded.data(), kPacketRays, packet);
    }
    for (int first = 0; first < kPacketRays; first += kLanes)
        prepare_rays(space, rays + first, packet, first);
}

}  // namespace
}  // namespace voxstage::HWY_NAMESPACE
