#include "gpu/build/device_tree.cuh"
#include "svo/tree/store.hpp"

namespace voxstage {
namespace {

constexpr int kTierBits = 6;
constexpr std::uint32_t kNoRun = UINT32_MAX;

__device__ std::uint64_t hashed(std::uint64_t hash, PackedValue value) {
    constexpr std::uint64_t kGoldenRatio = 0x9E37'79B9'7F4A'7C15;
    hash = (hash ^ value) * kGoldenRatio;
    return hash ^ hash >> 32;
}

__device__ std::uint64_t hashed(std::uint64_t hash, Node node) {
    return hashed(hashed(hash, node.mask), node.link);
}

/// Runs of siblings, or of the values of a leaf.
template <class Item>
struct Runs {
    const Item* items;
    const std::uint32_t* starts;
    std::uint32_t count;

    __device__ std::uint32_t length(std::uint32_t run) const { return starts[run + 1] - starts[run]; }

    __device__ std::uint64_t hash(std::uint32_t run) const {
        std::uint64_t hash = length(run);
        for (std::uint32_t i = starts[run]; i < starts[run + 1]; ++i) hash = hashed(hash, items[i]);
        return hash;
    }

    __device__ bool are_equal(std::uint32_t run, std::uint32_t other) const {
        bool equal = length(run) == length(other);
        for (std::uint32_t i = 0; equal && i < length(run); ++i)
            equal = items[starts[run] + i] == items[starts[other] + i];
        return equal;
    }
};

/// For each run, the first that equals it. So the result does not depend on the order of the threads.
template <class Item>
DeviceArray<std::uint32_t> find_firsts(const DeviceWork& device, Runs<Item> runs) {
    // An open-addressed hash table, at most two thirds full. A place only passes on to an equal run.
    const auto table = device.ones<std::uint32_t>(runs.count + runs.count / 2 + 1);
    DeviceArray<std::uint32_t> result(runs.count);
    std::uint32_t* const holders = table.data();
    std::uint32_t* const firsts = result.data();
    const std::uint32_t places = table.size();
    device.for_each(runs.count, [=] __device__(std::uint32_t run) {
        for (std::uint32_t place = __umulhi(runs.hash(run) >> 32, places);; place = (place + 1) % places) {
            // Reading first spares the atomics where millions of runs are the same.
            std::uint32_t holder = __ldcg(holders + place);
            if (holder == kNoRun) holder = atomicCAS(holders + place, kNoRun, run);
            if (holder != kNoRun && !runs.are_equal(run, holder)) continue;
            if (holder != kNoRun && run < holder) atomicMin(holders + place, run);
            firsts[run] = place;
            return;
        }
    });
    device.for_each(runs.count, [=] __device__(std::uint32_t run) { firsts[run] = holders[firsts[run]]; });
    return result;
}

template <class Item>
struct SharedTier {
    DeviceArray<Item> stored;  // Each run once.
    SortedTier<Node> parents;
};

/// The parents' links count from `first_id`.
template <class Item>
SharedTier<Item> share_siblings(const DeviceWork& device, SortedTier<Item> tier, std::uint32_t first_id) {
    const auto run_starts = find_runs(device, tier.keys, kTierBits);
    const Runs<Item> runs{tier.items.data(), run_starts.data(), run_starts.size() - 1};
    const auto first_runs = find_firsts(device, runs);
    const DeviceArray<std::uint32_t> run_places(runs.count + 1);
    const std::uint32_t* const firsts = first_runs.data();
    std::uint32_t* const places = run_places.data();
    device.for_each(runs.count, [=] __device__(std::uint32_t run) {
        places[run] = firsts[run] == run ? runs.length(run) : 0;
    });

    SharedTier<Item> shared{DeviceArray<Item>(device.sum_up(run_places)),
                            {DeviceArray<std::uint64_t>(runs.count), DeviceArray<Node>(runs.count)}};
    const std::uint64_t* const keys = tier.keys.data();
    Item* const stored = shared.stored.data();
    std::uint64_t* const parent_keys = shared.parents.keys.data();
    Node* const parents = shared.parents.items.data();
    device.for_each(runs.count, [=] __device__(std::uint32_t run) {
        const std::uint32_t start = runs.starts[run];
        const std::uint32_t place = places[firsts[run]];
        std::uint64_t mask = 0;
        for (std::uint32_t i = 0; i < runs.length(run); ++i) {
            mask |= std::uint64_t{1} << keys[start + i] % 64;
            if (firsts[run] == run) stored[place + i] = runs.items[start + i];
        }
        parent_keys[run] = keys[start] >> kTierBits;
        parents[run] = Node{mask, first_id + place};
    });
    return shared;
}

void append_tier(const DeviceWork& device, const DeviceArray<Node>& tier, int height, NodeArrays& nodes) {
    const DeviceArray<std::uint64_t> all_masks(tier.size());
    const DeviceArray<std::uint32_t> all_links(tier.size());
    const Node* const whole = tier.data();
    std::uint64_t* const masks = all_masks.data();
    std::uint32_t* const links = all_links.data();
    device.for_each(tier.size(), [=] __device__(std::uint32_t i) {
        masks[i] = whole[i].mask;
        links[i] = whole[i].link;
    });
    device.download(masks, tier.size(), nodes.masks.grow(tier.size()));
    device.download(links, tier.size(), nodes.links.grow(tier.size()));
    std::fill(nodes.packed_below.begin() + height + 1, nodes.packed_below.end(),
              static_cast<std::uint32_t>(nodes.size()));
}

}  // namespace

DeviceArray<std::uint32_t> find_runs(const DeviceWork& device, const DeviceArray<std::uint64_t>& keys,
                                     int bits) {
    const std::uint64_t* const key = keys.data();
    const std::uint32_t count = keys.size();
    return device.select(count + 1, [=] __device__(std::uint32_t i) {
        return i == 0 || i == count || (key[i] ^ key[i - 1]) >> bits != 0;
    });
}

SceneData build_tree(const DeviceWork& device, SortedTier<PackedValue> voxels, glm::ivec3 size) {
    const std::uint32_t voxel_count = voxels.keys.size();
    SceneData scene;
    SharedTier<PackedValue> values = share_siblings(device, std::move(voxels), 0);
    scene.attributes = download_attributes(device, std::exchange(values.stored, {}));
    scene.has_labels = !scene.attributes.labels.empty();

    NodeArrays nodes;
    SortedTier<Node> tier = std::move(values.parents);
    const int top = height_for_size(size);
    for (int height = 0; height < top; ++height) {
        SharedTier<Node> shared = share_siblings(device, std::move(tier), nodes.packed_below[height]);
        append_tier(device, shared.stored, height, nodes);
        tier = std::move(shared.parents);
    }
    append_tier(device, tier.items, top, nodes);
    reserve_for_edits(nodes, scene.attributes);
    const Root root{nodes.packed_below[top], voxel_count};
    scene.tree = Octree(std::move(nodes), {root}, {glm::ivec3(0), size});
    return scene;
}

}  // namespace voxstage
