// Measures what it costs to build a scene, and to save and load it as .svo.

#include <chrono>

#include <sys/resource.h>
#include <unistd.h>

#include "bench/program.hpp"
#include "svo/io/core/text.hpp"
#include "svo/io/scene_io.hpp"
#include "svo/util/error.hpp"
#include "svo/util/memory.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

constexpr const char* kUsage = "usage: voxstage-build-bench SCENE RESOLUTION [--solid] [--no-save]";

double cpu_seconds() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

template <class Work>
void report_time(std::string_view name, Work work) {
    const auto start = std::chrono::steady_clock::now();
    const double cpu_start = cpu_seconds();
    work();
    const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
    fmt::print("{:<12}{:.2f} s ({:.2f} s of CPU)\n", name, wall.count(), cpu_seconds() - cpu_start);
}

void report_bytes(std::string_view name, std::uint64_t bytes, std::uint64_t voxels) {
    fmt::print("{:<12}{} ({:.3f} bytes per voxel)\n", name, format_bytes(static_cast<double>(bytes)),
               static_cast<double>(bytes) / static_cast<double>(voxels));
}

void measure_file(SceneData scene, Progress& progress) {
    const struct Scratch {
        std::filesystem::path path;
        ~Scratch() { std::remove(path.c_str()); }
    } file{std::filesystem::temp_directory_path() / fmt::format("voxstage-build-bench-{}.svo", getpid())};

    const std::uint64_t voxels = scene.tree.voxel_count();
    report_time("save .svo", [&] { save_scene(scene, file.path, progress); });
    report_bytes("file", std::filesystem::file_size(file.path), voxels);
    scene = {};
    report_time("load .svo", [&] { scene = load_scene(file.path, {}, progress); });
    if (scene.tree.voxel_count() != voxels) throw failure("the saved scene loads with other voxels");
}

void run(std::span<char* const> arguments) {
    const auto resolution = arguments.size() >= 2 ? parse_number<int>(arguments[1]) : std::nullopt;
    if (!resolution) throw wrong_call("{}", kUsage);
    LoadOptions options;
    options.resolution = *resolution;
    bool save = true;
    for (const std::string_view flag : arguments.subspan(2)) {
        if (flag != "--solid" && flag != "--no-save") throw wrong_call("{}", kUsage);
        options.solid = options.solid || flag == "--solid";
        save = save && flag != "--no-save";
    }

    Progress progress;
    SceneData scene;
    fmt::print("{} at {} on {} threads\n", arguments[0], *resolution, thread_count());
    report_time("build", [&] { scene = load_scene(arguments[0], options, progress); });
    const std::uint64_t voxels = scene.tree.voxel_count();
    const glm::ivec3 size = scene.tree.size();
    fmt::print("{:<12}{} in {}x{}x{}\n", "voxels", voxels, size.x, size.y, size.z);
    report_bytes("geometry", scene.tree.bytes(), voxels);
    report_bytes("attributes", scene.attributes.bytes(), voxels);
    report_bytes("peak memory", peak_memory(), voxels);
    if (save) measure_file(std::move(scene), progress);
}

}  // namespace
}  // namespace voxstage

int main(int argc, char** argv) {
    return voxstage::run_program(voxstage::run, argc, argv);
}
