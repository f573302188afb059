#pragma once

#include "gpu/trace/plain.cuh"
#include "gpu/trace/refill.cuh"

// The definitions of what pass.hpp declares, for the files of gpu/stages/ to instantiate.
namespace voxstage {

template <class Work>
__global__ void __launch_bounds__(128) for_each_item(const __grid_constant__ Work work, std::uint32_t count) {
    if (thread_index() < count) work(thread_index());
}

/// The second half of a stage whose rays were traced apart from its work.
template <class Work>
__global__ void __launch_bounds__(128)
    deliver_hits(const __grid_constant__ PassArgs args, const __grid_constant__ Work work) {
    const std::uint32_t slot = thread_index();
    std::uint32_t item = 0;
    Fate fate;
    if (slot < args.stage.count) {
        item = args.stage.item(slot);
        fate = deliver(work, item, work.ray(item), WalkHit(args.hits[item]));
    }
    keep(args, fate, slot, item);
}

template <class Function>
Kernel as_kernel(Function* function) {
    return reinterpret_cast<Kernel>(function);
}

/// Where rays end a few at a time, shading would run on a few lanes. So it is fused only with a single pass,
/// or with plain passes if it is as short as it is after Query::any.
template <class Work, bool kCounted, std::size_t kIndex = 0>
TraceKernels find_kernels(Query query) {
    constexpr Query kQuery = Work::kQueries[kIndex];
    if constexpr (kIndex + 1 < Work::kQueries.size()) {
        if (query != kQuery) return find_kernels<Work, kCounted, kIndex + 1>(query);
    }
    TraceKernels kernels{as_kernel(trace_single<kQuery, Work, kCounted>)};
    if constexpr (Work::kOnlyStores || kQuery == Query::any)
        kernels.plain = as_kernel(trace_plain<kQuery, Work, kCounted>);
    if constexpr (Work::kOnlyStores) {
        kernels.refill = as_kernel(trace_refill<kQuery, Work, kCounted, false>);
        kernels.budgeted_refill = as_kernel(trace_refill<kQuery, Work, kCounted, true>);
        kernels.teams = as_kernel(trace_teams<kQuery, Work, kCounted>);
    }
    return kernels;
}

template <class Work>
TraceKernels trace_kernels(Query query) {
    return find_kernels<Work, false>(query);
}

template <class Work>
Kernel deliver_kernel() {
    return as_kernel(deliver_hits<Work>);
}

template <class Work>
Kernel for_each_kernel() {
    return as_kernel(for_each_item<Work>);
}

/// Instantiates a stage's kernels: fused with the walk, and for hits that were traced apart.
#define VOXSTAGE_STAGE_KERNELS(Work)                  \
    template TraceKernels trace_kernels<Work>(Query); \
    template Kernel deliver_kernel<Work>()

}  // namespace voxstage
