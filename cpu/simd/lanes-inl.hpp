// Short names for vectors. No -inl file has an include guard: each is compiled once per instruction set.

namespace voxstage::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> kFloats;
constexpr hn::ScalableTag<std::int32_t> kInts;
constexpr hn::ScalableTag<std::uint32_t> kUints;
constexpr int kLanes = static_cast<int>(hn::MaxLanes(kFloats));

using Floats = hn::Vec<decltype(kFloats)>;
using Ints = hn::Vec<decltype(kInts)>;
using Mask = hn::Mask<decltype(kFloats)>;

HWY_INLINE Floats all(float value) {
    return hn::Set(kFloats, value);
}
HWY_INLINE Ints all(int value) {
    return hn::Set(kInts, value);
}

HWY_INLINE Ints bits_of(Floats value) {
    return hn::BitCast(kInts, value);
}
HWY_INLINE Floats from_bits(Ints bits) {
    return hn::BitCast(kFloats, bits);
}
HWY_INLINE Floats to_floats(Ints value) {
    return hn::ConvertTo(kFloats, value);
}

/// Towards zero. A value out of range gives any result: Highway would spend three more instructions on it.
HWY_INLINE Ints to_ints(Floats value) {
#if HWY_TARGET == HWY_AVX3
    return Ints{_mm512_cvttps_epi32(value.raw)};
#elif HWY_TARGET == HWY_AVX2
    return Ints{_mm256_cvttps_epi32(value.raw)};
#else
    return hn::ConvertTo(kInts, value);
#endif
}

/// Unlike >> on signed lanes, this is one instruction everywhere.
HWY_INLINE Ints shift_right(Ints value, Ints count) {
    return hn::BitCast(kInts, hn::BitCast(kUints, value) >> hn::BitCast(kUints, count));
}

// Highway has a type of mask for each type of lane. We use that of floats throughout.
HWY_INLINE Mask equal(Ints a, Ints b) {
    return hn::RebindMask(kFloats, a == b);
}
HWY_INLINE Mask less(Ints a, Ints b) {
    return hn::RebindMask(kFloats, a < b);
}
HWY_INLINE Floats choose(Mask mask, Floats yes, Floats no) {
    return hn::IfThenElse(mask, yes, no);
}
HWY_INLINE Ints choose(Mask mask, Ints yes, Ints no) {
    return bits_of(choose(mask, from_bits(yes), from_bits(no)));
}
HWY_INLINE bool any(Mask mask) {
    return !hn::AllFalse(kFloats, mask);
}

/// The bits that are set in at least two of the three.
HWY_INLINE Ints majority(const std::array<Ints, 3>& bits) {
    return (bits[0] & bits[1]) | ((bits[0] | bits[1]) & bits[2]);
}

/// One value for each of `kRays` rays, which vectors read and write a lane per ray.
template <class T, int kRays>
struct Column {
    HWY_INLINE auto load(int first) const { return hn::LoadU(hn::ScalableTag<T>(), &values[first]); }
    HWY_INLINE void store(int first, hn::Vec<hn::ScalableTag<T>> lanes) {
        hn::StoreU(lanes, hn::ScalableTag<T>(), &values[first]);
    }
    T& operator[](int ray) { return values[ray]; }
    T operator[](int ray) const { return values[ray]; }

    alignas(64) T values[kRays];
};

/// Bit i is lane i.
HWY_INLINE std::uint64_t lane_bits(Mask mask) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(kFloats, mask, bytes.data());
    return kLanes > 8 ? bytes[0] | bytes[1] << 8 : bytes[0];
}

}  // namespace
}  // namespace voxstage::HWY_NAMESPACE
