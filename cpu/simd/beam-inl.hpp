// A few planes around a packet of rays, which cull the 64 children of a node at once.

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

class Beam {
public:
    /// False if the rays are too unlike to walk together, or if none can meet the scene.
    HWY_INLINE bool fit(const Packet& packet) {
        if (!share_octant(packet)) return false;
        std::array<Range, 2> slopes;
        const int u = (main_axis_ + 1) % 3;
        const int v = (main_axis_ + 2) % 3;
        for (int side = 0; side < 2; ++side) {
            const auto& across = packet.direction[side == 0 ? u : v];
            slopes[side] = range_over(packet, [&](int first) {
                return across.load(first) * hn::Abs(packet.inverse[main_axis_].load(first));
            });
            if (slopes[side].most - slopes[side].least > kWidestSlope) return false;
        }
        // Every ray moves to the inner side of each plane, so it is enough that it starts there.
        set_plane(packet, 0, u, 1, -slopes[0].least);
        set_plane(packet, 1, u, -1, slopes[0].most);
        set_plane(packet, 2, v, 1, -slopes[1].least);
        set_plane(packet, 3, v, -1, slopes[1].most);
        set_plane(packet, 4, u, 0, 1);
        return true;
    }

    /// Whether the rays move down that axis.
    bool descends(int axis) const { return descends_[axis]; }

    struct Cut {
        std::uint64_t children;  // Those that the beam touches.
        float width;             // Of the beam there, in children.
    };

    HWY_INLINE Cut cut(glm::vec3 corner, float children_per_quantum) const {
        std::array<float, kPlanes> needed;
        for (int p = 0; p < kPlanes; ++p) {
            const glm::vec3 n = normals_[p];
            needed[p] =
                (distances_[p] - n.x * corner.x - n.y * corner.y - n.z * corner.z) * children_per_quantum;
        }
        std::uint64_t outside = 0;
        for (int first = 0; first < 64; first += kLanes) {
            Floats signs = reach_[0].load(first) - all(needed[0]);
            for (int p = 1; p < kPlanes; ++p) signs = hn::Or(signs, reach_[p].load(first) - all(needed[p]));
            outside |= lane_bits(less(bits_of(signs), all(0))) << first;
        }
        return {~outside, -std::min(needed[0] + needed[1], needed[2] + needed[3])};
    }

private:
    static constexpr int kPlanes = 5;  // Four sides and the start.
    static constexpr float kWidestSlope = 0.25F;
    /// In quanta. It covers the roundings of a plane's equation, whose terms reach 2^26.
    static constexpr float kMargin = 64;

    struct Range {
        float least, most;
    };

    /// Of `value(first)`, over the rays that can meet the scene.
    template <class Value>
    HWY_INLINE static Range range_over(const Packet& packet, Value value) {
        Floats least = all(kInfinity);
        Floats most = all(-kInfinity);
        for (int first = 0; first < kPacketRays; first += kLanes) {
            const Mask counts = packet.t_end.load(first) >= all(0.0F);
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
            if (range.least > range.most || (range.least <= 0 && range.most >= 0)) return false;
            descends_[a] = range.most < 0;
            const float speed = descends_[a] ? -range.most : range.least;
            if (speed > fastest) fastest = speed, main_axis_ = a;
        }
        return fastest >
               1;  // A prepared direction's largest component is below 4, and so then are the slopes.
    }

    /// The plane's normal is `across` on `axis` and `along` in the rays' sense of the main axis.
    HWY_INLINE void set_plane(const Packet& packet, int p, int axis, float across, float along) {
        if (descends_[main_axis_]) along = -along;
        const auto height = [&](const auto& points, int first) {
            return hn::MulAdd(points[axis].load(first), all(across),
                              points[main_axis_].load(first) * all(along));
        };
        normals_[p] = glm::vec3(0);
        normals_[p][axis] = across;
        normals_[p][main_axis_] = along;
        distances_[p] =
            range_over(packet, [&](int first) { return height(packet.origin, first); }).least - kMargin;
        const Floats to_innermost_corner = all(std::max(across, 0.0F) + std::max(along, 0.0F));
        for (int first = 0; first < 64; first += kLanes) {
            reach_[p].store(first, height(kChildOffsets, first) + to_innermost_corner);
        }
    }

    std::array<bool, 3> descends_;
    int main_axis_;
    std::array<glm::vec3, kPlanes> normals_;  // The rays lie where dot(normal, point) >= distance.
    std::array<float, kPlanes> distances_;
    /// The most that dot(normal, point) reaches in each child of a node at 0 with children of size 1.
    std::array<Column<float, 64>, kPlanes> reach_;
};

}  // namespace
}  // namespace voxstage::HWY_NAMESPACE
