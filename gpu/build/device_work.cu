#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "gpu/build/device_work.cuh"

namespace voxstage {
namespace {

/// CUB's functions are called once to ask for their working memory, and once with it.
template <class Call>
void run_cub(Call call) {
    std::size_t bytes = 0;
    cuda::check(call(nullptr, bytes), "planning a step of a build");
    const DeviceArray<std::byte> memory(static_cast<std::uint32_t>(bytes));
    cuda::check(call(memory.data(), bytes), "launching a step of a build");
}

}  // namespace

void DeviceWork::copy(void* to, const void* from, std::size_t bytes) const {
    cuda::check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_), "copying memory");
    cuda::check(cudaStreamSynchronize(stream_), "building a scene");
}

std::uint32_t DeviceWork::sum_up(const DeviceArray<std::uint32_t>& counts) const {
    std::uint32_t* const last = counts.data() + counts.size() - 1;
    cuda::check(cudaMemsetAsync(last, 0, sizeof(*last), stream_), "clearing a count");
    run_cub([&](void* memory, std::size_t& bytes) {
        return cub::DeviceScan::ExclusiveSum(memory, bytes, counts.data(), counts.data(),
                                             static_cast<int>(counts.size()), stream_);
    });
    std::uint32_t total = 0;
    download(last, 1, &total);
    return total;
}

void DeviceWork::sort(DeviceArray<std::uint64_t>& keys, DeviceArray<std::uint32_t>& values, int bits) const {
    DeviceArray<std::uint64_t> other_keys(keys.size());
    DeviceArray<std::uint32_t> other_values(keys.size());
    cub::DoubleBuffer<std::uint64_t> both_keys(keys.data(), other_keys.data());
    cub::DoubleBuffer<std::uint32_t> both_values(values.data(), other_values.data());
    run_cub([&](void* memory, std::size_t& bytes) {
        return cub::DeviceRadixSort::SortPairs(memory, bytes, both_keys, both_values,
                                               static_cast<int>(keys.size()), 0, bits, stream_);
    });
    if (both_keys.Current() != keys.data()) keys = std::move(other_keys);
    if (both_values.Current() != values.data()) values = std::move(other_values);
}

DeviceArray<std::uint32_t> DeviceWork::list_bits(const DeviceArray<std::uint32_t>& mask,
                                                 const DeviceArray<std::uint32_t>& counts) const {
    using detail::kWordBits;
    DeviceArray<std::uint32_t> list(sum_up(counts));
    const std::uint32_t* const words = mask.data();
    const std::uint32_t* const before = counts.data();
    std::uint32_t* const listed = list.data();
    for_each(mask.size() * kWordBits, [=] __device__(std::uint32_t i) {
        const std::uint32_t word = words[i / kWordBits];
        const std::uint32_t bit = 1U << i % kWordBits;
        if ((word & bit) != 0) listed[before[i / kWordBits] + __popc(word & (bit - 1))] = i;
    });
    return list;
}

}  // namespace voxstage
