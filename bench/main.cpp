#include <array>
#include <cstdio>

#include "bench/report.hpp"
#include "cpu/cpu_backend.hpp"
#include "gpu/gpu_backend.hpp"
#include "svo/util/output_file.hpp"

namespace voxstage::bench {
namespace {

struct Suite {
    Where backend;
    int resolution;
    glm::ivec2 image_size;
    int repeats, quick_repeats;
    Methods (*make_methods)(const LoadedScene&, const Options&);
};

constexpr std::array<Suite, 2> kSuites{{
    {Where::cpu, 1024, {960, 540}, 9, 1, cpu_methods},
    {Where::gpu, 4096, {1920, 1080}, 31, 7, gpu_methods},
}};

std::optional<LoadedScene> load(const SceneSpec& spec, int resolution, const Options& options) {
    std::string source(spec.source);
    if (!source.starts_with("builtin:")) {
        source = (std::filesystem::path(options.corpus) / source).lexically_normal();
        if (!std::filesystem::exists(source)) {
            fmt::print(stderr, "Skipping {}: there is no {} (see --corpus)\n", spec.name, source);
            return {};
        }
    }
    std::optional<Scene> scene;
    const double load_ms = time_ms([&] { scene = Scene::load(source, {.resolution = resolution}); });
    return LoadedScene{*scene, load_ms};
}

std::vector<Result> run_suite(const Suite& suite, const Options& options) {
    const int resolution = options.resolution > 0 ? options.resolution : suite.resolution;
    const int repeats = options.repeats > 0 ? options.repeats
                        : options.quick     ? suite.quick_repeats
                                            : suite.repeats;
    const BackendInfo machine =
        (suite.backend == Where::cpu ? make_cpu_backend_for(options.simd) : make_gpu_backend())->info();
    fmt::print("{} ({})\nResolution {}, {}x{} pixels, median of {}\n\n", machine.device, machine.detail,
               resolution, suite.image_size.x, suite.image_size.y, repeats);
    print_heading();

    std::vector<Result> results;
    for (const SceneSpec& spec : kScenes) {
        if (!options.scenes.allows(spec.name)) continue;
        const std::optional<LoadedScene> scene = load(spec, resolution, options);
        if (!scene) continue;
        const auto sets = make_ray_sets(scene->view(), spec, resolution, suite.image_size);
        const Methods methods = suite.make_methods(*scene, options);
        for (const RaySet& set : sets) {
            if (!options.rays.allows(set.name) || set.rays.empty()) continue;
            const auto rows = measure(methods, set, repeats, {spec.name, resolution, suite.backend, {}, {}});
            print_rows(rows);
            results.insert(results.end(), rows.begin(), rows.end());
        }
    }
    print_means(results);
    return results;
}

void run(const Options& options) {
    std::optional<OutputFile> csv;  // Opened first, so that a bad path does not cost a whole run.
    if (!options.csv.empty()) csv.emplace(options.csv);

    std::vector<Result> results;
    for (const Suite& suite : kSuites) {
        if (options.backend.value_or(suite.backend) != suite.backend) continue;
        if (!options.backend && suite.backend == Where::gpu) {
            if (const GpuSurvey survey = survey_gpus(); survey.gpus.empty()) {
                fmt::print(stderr, "Skipping the GPU: {}\n", survey.why_none);
                continue;
            }
            fmt::print("\n");
        }
        const std::vector<Result> rows = run_suite(suite, options);
        results.insert(results.end(), rows.begin(), rows.end());
    }
    if (results.empty()) throw failure("there was nothing to measure");
    if (csv) {
        csv->write(to_csv(results));
        csv->commit();
    }
}

}  // namespace
}  // namespace voxstage::bench

int main(int argc, char** argv) {
    using namespace voxstage;
    try {
        if (const auto options = bench::parse_options(argc, argv)) bench::run(*options);
        return 0;
    } catch (const UsageError& error) {
        std::fprintf(stderr, "voxstage-bench: %s (see --help)\n", error.what());
        return 2;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "voxstage-bench: %s\n", error.what());
        return 1;
    }
}
