#pragma once

#include "svo/render/stages/work.hpp"
#include "svo/schedule/lanes.hpp"
#include "svo/trace/walk.hpp"

// What the host and the kernels tell each other.
namespace voxstage {

/// One 64-bit atomic adds to both.
struct alignas(8) ListCount {
    std::uint32_t rays;
    std::uint32_t warps;  // As in Outcome::warps_with_survivors.
};

/// Where a kernel puts the rays that go on: in a mask for the CPU to compact, or straight into a list.
/// A ray is put there at most once, so a list as long as the queue cannot overflow.
struct Survivors {
    std::uint32_t* mask = nullptr;  // All clear at first.
    std::uint32_t* list = nullptr;
    ListCount* count = nullptr;  // Zero at first.
};

/// For the counted variants of the kernels.
struct Counting {
    LaneCounts* lanes = nullptr;
    RayStats* stats = nullptr;  // By item; zero at first.
    std::uint32_t pass = 0;
};

/// The first argument of the kernels that run a stage's work, which is the second.
struct PassArgs {
    WalkScene scene;
    const SkipTable* skip_table = nullptr;
    Queue stage{};  // All its items.
    /// The slots of `stage` that this pass takes: at first all, and later those that were paused.
    Queue pass{};
    const ListCount* counted = nullptr;  // If only the GPU knows how many. `pass.count` is then their limit,
    ListCount* report = nullptr;         // and the kernel copies the number here, in pinned memory.
    std::uint32_t budget = kUnlimited;
    float* paused_t = nullptr;      // By item.
    Survivors paused{};             // Its mask has a bit for each place in `pass`, and its list takes slots.
    Survivors onward{};             // Their masks have a bit for each slot, and their lists take items.
    Survivors shadows{};            //
    const WalkHit* hits = nullptr;  // By item, for a kernel that only delivers them.
    ListCount* next_ray = nullptr;  // Where refilling warps draw from; zero at first.
    Counting counting{};
};

/// A __global__ function, as cudaLaunchKernel takes it. Only the files that define one need nvcc.
using Kernel = const void*;

/// The kernels that trace the rays of one kind of work. Only work that just stores its hits has all of them.
struct TraceKernels {
    Kernel single = nullptr;
    Kernel plain = nullptr;
    Kernel refill = nullptr;
    Kernel budgeted_refill = nullptr;
    Kernel teams = nullptr;

    Kernel of(PassPlan how, int pass) const {
        const bool is_only_pass = pass == 0 && how.budget == kUnlimited;
        if (how.kind == PassKind::teams) return teams;
        if (how.kind == PassKind::plain) return is_only_pass ? single : plain;
        return is_only_pass ? refill : budgeted_refill;
    }

    bool can_run(const Plan& plan) const {
        for (int pass = 0; pass < plan.pass_count; ++pass) {
            if (of(plan.passes[pass], pass) == nullptr) return false;
        }
        return true;
    }
};

/// A RayCaster's closest hits, which each walk works out as it ends.
struct StoreFaces : StoredRays {
    static constexpr std::array kQueries{Query::face};
    static constexpr bool kOnlyStores = true;

    Hit* results;
};

/// Each is instantiated in gpu/stages/, for the work that needs it.
template <class Work>
TraceKernels trace_kernels(Query query);
template <class Work>
Kernel deliver_kernel();
template <class Work>
Kernel for_each_kernel();

/// For StoreHits, counting lanes as they go.
TraceKernels counted_kernels(Query query);

/// For the samples of svo/render/whole_sample.hpp.
template <class Sample>
Kernel mega_kernel(bool counted);

/// What a block of a trace kernel needs.
std::size_t walk_shared_bytes(int block_size, int tiers);

}  // namespace voxstage
