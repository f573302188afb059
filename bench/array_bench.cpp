// Measures the C++ calls that Python's stand on: building from a list of cells, and casting a file of rays.

#include <algorithm>
#include <chrono>
#include <fstream>
#include <random>

#include "api/internals.hpp"
#include "bench/program.hpp"
#include "svo/io/core/text.hpp"
#include "svo/util/error.hpp"
#include "voxstage/voxstage.hpp"

#if VOXSTAGE_HAS_CUDA
#include "gpu/cuda/resources.hpp"
#endif

namespace voxstage {
namespace {

constexpr const char* kUsage =
    "usage: voxstage-array-bench build SCENE RESOLUTION\n"
    "       voxstage-array-bench cast SCENE RAYS     (voxstage::Ray after voxstage::Ray, in cells)";

/// After one call to warm up.
template <class Call>
void report(std::string_view name, int repeats, Call call) {
    std::vector<double> ms;
    for (int i = 0; i <= repeats; ++i) {
        const auto start = std::chrono::steady_clock::now();
        call();
        ms.push_back(
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(ms.begin() + 1, ms.end());
    fmt::print("{:<24}{:9.3f} ms (least {:.3f}, first {:.3f})\n", name, ms[1 + repeats / 2], ms[1], ms[0]);
}

#if VOXSTAGE_HAS_CUDA
template <class T>
cuda::Buffer<T> upload(const std::vector<T>& host) {
    cuda::Buffer<T> device(host.size());
    cuda::check(cudaMemcpy(device.data(), host.data(), host.size() * sizeof(T), cudaMemcpyDefault),
                "copying");
    return device;
}
#endif

void build(const Scene& scene) {
    std::vector<Voxel> voxels;
    const SceneData data = Internals::data(scene);
    data.tree.for_each_voxel(
        [&](glm::ivec3 cell, auto /*slot*/) { voxels.push_back({cell, *scene.at(cell)}); });
    for (const std::string_view order : {"in order", "shuffled"}) {
        if (order == "shuffled") std::ranges::shuffle(voxels, std::mt19937(1));
        const auto measure = [&](std::string_view where, int repeats, auto make) {
            std::optional<Scene> built;
            report(fmt::format("{}, {}", where, order), repeats, [&] { built = make(); });
            fmt::print("    {} voxels in {} bytes\n", built->voxel_count(), built->memory_bytes());
        };
        if (order == "in order")
            measure("cpu", 3, [&] { return Scene::from_voxels(voxels, scene.materials()); });
#if VOXSTAGE_HAS_CUDA
        if (find_backend().where != Where::gpu) continue;
        const auto list = upload(voxels);
        measure("gpu", 9,
                [&] { return GpuBuilder().from_voxels({list.data(), list.size()}, scene.materials()); });
#endif
    }
}

void cast(const Scene& scene, const std::filesystem::path& file) {
    std::vector<Ray> rays(std::filesystem::file_size(file) / sizeof(Ray));
    std::ifstream(file, std::ios::binary)
        .read(reinterpret_cast<char*>(rays.data()), static_cast<std::streamsize>(rays.size() * sizeof(Ray)));
    std::vector<Hit> hits(rays.size());
    const RayCaster cpu(scene, BackendChoice::cpu);
    report("c++", 51, [&] { cpu.closest(rays, hits); });
#if VOXSTAGE_HAS_CUDA
    if (find_backend().where != Where::gpu) return;
    const RayCaster gpu(scene, BackendChoice::gpu, {Schedule::automatic});
    const auto device_rays = upload(rays);
    const auto device_hits = upload(hits);
    for (const int calls : {1, 100}) {
        report(fmt::format("c++ on the gpu x{}", calls), 101, [&] {
            for (int i = 0; i < calls; ++i)
                gpu.closest({device_rays.data(), rays.size()}, {device_hits.data(), hits.size()},
                            CudaStream());
            cuda::check(cudaStreamSynchronize(nullptr), "casting");
        });
    }
#endif
}

void run(std::span<char* const> arguments) {
    const std::vector<std::string_view> words(arguments.begin(), arguments.end());
    if (words.size() != 3) throw UsageError(kUsage);
    if (words[0] == "cast") return cast(Scene::load(words[1]), words[2]);
    const auto resolution = parse_number<int>(words[2]);
    if (words[0] != "build" || !resolution) throw UsageError(kUsage);
    build(Scene::load(words[1], {.resolution = *resolution}));
}

}  // namespace
}  // namespace voxstage

int main(int argc, char** argv) {
    return voxstage::run_program(voxstage::run, argc, argv);
}
