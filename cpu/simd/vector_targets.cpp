// Highway includes this file once for each instruction set, in a namespace of that name. Headers included
// before HWY_BEFORE_NAMESPACE keep the baseline instructions, except where they are inlined into ours, so no
// function that the linker could share with other files holds an instruction that a processor may lack.

// Every target here has a fused multiply-add, which the scalar walk cannot tell from the compiler's flags.
#define __FP_FAST_FMAF 1

#include "cpu/simd/vector_targets.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <glm/vec4.hpp>

#include "svo/trace/walk.hpp"

// SSSE3 and SSE4 have no fused multiply-add, and SVE's vectors cannot be members of a class.
// The bits below HWY_AVX3 are its successors, one of which -march=native would put in its place.
#define HWY_DISABLED_TARGETS \
    ((HWY_AVX3 - 1) | HWY_SSSE3 | HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd/vector_targets.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if HWY_TARGET & (HWY_AVX3 | HWY_AVX2 | HWY_NEON)

HWY_BEFORE_NAMESPACE();

// clang-format off: each builds on those before it.
#include "cpu/simd/lanes-inl.hpp"
#include "cpu/simd/prepare-inl.hpp"
#include "cpu/simd/beam-inl.hpp"
#include "cpu/simd/packet-inl.hpp"
#include "cpu/simd/pool-inl.hpp"
// clang-format on

namespace voxstage::HWY_NAMESPACE {
namespace {

template <Query kQuery>
void walk_each(const TraceScene& scene, const RayBatch& batch) {
    const TraceScene local = scene;  // So that writing a hit cannot be taken to change it.
    for (std::uint32_t i = 0; i < batch.count; ++i) batch.hits[i] = trace_ray<kQuery>(local, batch.rays[i]);
}

void trace_scalar(const TraceScene& scene, const RayBatch& batch) {
    with_query(batch.query, [&]<Query kQuery>() { walk_each<kQuery>(scene, batch); });
}

template <Query kQuery>
void trace_part(const TraceScene& scene, const Ray* rays, WalkHit* hits, int count) {
    std::fill_n(hits, count, WalkHit{});
    Pool<kQuery> pool(scene, hits);
    const WalkSpace space(scene.tree);
    Packet packet;
    for (int first = 0; first < count; first += kPacketRays) {
        prepare_packet(space, rays + first, std::min(kPacketRays, count - first), packet);
        // Rays that ask Query::any start on surfaces, too far apart for a beam to pay.
        if constexpr (kQuery != Query::any) {
            Beam beam;
            if (beam.fit(packet) && !PacketWalk<kQuery>(scene, beam, packet).run(hits + first)) continue;
        }
        pool.admit(packet, first);
    }
    pool.finish();
}

void trace(const TraceScene& scene, const RayBatch& batch) {
    with_query(batch.query, [&]<Query kQuery>() {
        if constexpr (kQuery == Query::leave) {
            walk_each<kQuery>(scene, batch);
        } else {
            for (std::size_t first = 0; first < batch.count; first += kPoolBatch) {
                const auto count = static_cast<int>(std::min<std::size_t>(kPoolBatch, batch.count - first));
                trace_part<kQuery>(scene, batch.rays + first, batch.hits + first, count);
            }
        }
    });
}

}  // namespace
}  // namespace voxstage::HWY_NAMESPACE

HWY_AFTER_NAMESPACE();

#endif

#if HWY_ONCE

std::vector<voxstage::SimdTarget> voxstage::vector_targets() {
    std::vector<SimdTarget> targets;
    [[maybe_unused]] const std::int64_t supported = hwy::SupportedTargets();
#if HWY_TARGETS & HWY_AVX3
    if ((supported & HWY_AVX3) != 0) targets.push_back({"AVX-512", N_AVX3::trace, N_AVX3::trace_scalar});
#endif
#if HWY_TARGETS & HWY_AVX2
    if ((supported & HWY_AVX2) != 0) targets.push_back({"AVX2", N_AVX2::trace, N_AVX2::trace_scalar});
#endif
#if HWY_TARGETS & HWY_NEON
    if ((supported & HWY_NEON) != 0) targets.push_back({"NEON", N_NEON::trace, N_NEON::trace_scalar});
#endif
    return targets;
}

#endif
