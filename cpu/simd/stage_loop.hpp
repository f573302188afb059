#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

// Runs a stage over a range of items. One that comes in three parts (see svo/render/frame.hpp) is run a part
// at a time on 64 items, with its values in columns, so that the compiler vectorises the arithmetic.
namespace voxstage {
namespace stage_loop {

inline constexpr std::uint32_t kItems = 64;

/// Some values of T, with a column for each of its 32-bit members.
template <class T, std::uint32_t kCount = kItems>
class Columns {
public:
    [[gnu::always_inline]] void set(std::uint32_t item, const T& value) { copy_in(item, &value); }

    [[gnu::always_inline]] void copy_in(std::uint32_t item, const void* value) {
        const auto* bytes = static_cast<const std::byte*>(value);
#pragma GCC unroll 32
        for (std::size_t w = 0; w < kWords; ++w) std::memcpy(&words_[w][item], bytes + 4 * w, 4);
    }

    [[gnu::always_inline]] T get(std::uint32_t item) const {
        T value;
        auto* bytes = reinterpret_cast<std::byte*>(&value);
#pragma GCC unroll 32
        for (std::size_t w = 0; w < kWords; ++w) std::memcpy(bytes + 4 * w, &words_[w][item], 4);
        return value;
    }

private:
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) % 4 == 0);
    static constexpr std::size_t kWords = sizeof(T) / 4;

    alignas(64) std::uint32_t words_[kWords][kCount];
};

/// A function of its own, because inside the loop OpenMP would give each temporary an array.
template <class Work, class In, class Out>
[[gnu::always_inline]] inline void compute_one(const Work& work, const Columns<In>& in, Columns<Out>& out,
                                               std::uint32_t item) {
    out.set(item, work.compute(in.get(item)));
}

/// `work` is a copy, which the compiler knows it may read on either side of a branch.
template <class Work, class In, class Out>
[[gnu::always_inline]] inline void compute_all(const Work work, const Columns<In>& __restrict in,
                                               Columns<Out>& __restrict out) {
#pragma omp simd  // Without it, GCC gives up on turning so many branches into selections.
    for (std::uint32_t item = 0; item < kItems; ++item) compute_one(work, in, out, item);
}

#ifdef __x86_64__
/// Without fused multiply-adds, so the results are those of any other processor.
template <class Work, class In, class Out>
[[gnu::target("avx2"), gnu::flatten]] void compute_with_avx2(const Work& work,
                                                             const Columns<In>& __restrict in,
                                                             Columns<Out>& __restrict out) {
    compute_all(work, in, out);
}
#endif

template <class Work, class In, class Out>
[[gnu::flatten]] void compute_anywhere(const Work& work, const Columns<In>& __restrict in,
                                       Columns<Out>& __restrict out) {
    compute_all(work, in, out);
}

template <class Work, class In, class Out>
void compute(const Work& work, const Columns<In>& in, Columns<Out>& out) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) return compute_with_avx2(work, in, out);
#endif
    compute_anywhere(work, in, out);
}

#ifdef __x86_64__
template <class Body>
[[gnu::target("avx2,bmi,bmi2,popcnt"), gnu::flatten]] void with_avx2(const Body& body) {
    body();
}
#endif

/// Runs a copy of `body` that is compiled for this processor, with the same results.
template <class Body>
void on_widest_vectors(const Body& body) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) return with_avx2(body);
#endif
    body();
}

}  // namespace stage_loop

template <class Work>
void run_stage(const Work& stage, std::uint32_t begin, std::uint32_t end) {
    const Work work = stage;  // So that writing a result cannot be taken to change it.
    if constexpr (requires { work.compute(work.fetch(begin)); }) {
        using namespace stage_loop;
        Columns<decltype(work.fetch(begin))> in;
        Columns<decltype(work.compute(work.fetch(begin)))> out;
        for (std::uint32_t first = begin; first < end; first += kItems) {
            const std::uint32_t count = std::min(kItems, end - first);
            for (std::uint32_t item = 0; item < kItems; ++item)  // The last item fills any spare lanes.
                in.set(item, work.fetch(first + std::min(item, count - 1)));
            compute(stage, in, out);
            for (std::uint32_t item = 0; item < count; ++item) work.finish(first + item, out.get(item));
        }
    } else {
        stage_loop::on_widest_vectors([&] {
            for (std::uint32_t i = begin; i < end; ++i) work(i);
        });
    }
}

}  // namespace voxstage
