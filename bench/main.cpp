#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>

#include "bench/cpu_peer.hpp"
#include "bench/nanovdb_grid.hpp"
#include "bench/report.hpp"
#include "cpu/cpu_backend.hpp"
#include "gpu/gpu_backend.hpp"
#include "svo/build/builder.hpp"
#include "svo/util/output_file.hpp"

namespace voxstage::bench {
namespace {

/// How a backend is measured on rays, or on samples.
struct Series {
    Methods (*make_methods)(const LoadedScene&, const Options&);
    std::vector<int> in_flight;
};

struct Suite {
    Where backend;
    int resolution;
    glm::ivec2 image_size;
    int repeats, quick_repeats;
    Series rays, samples;
};

std::array<Suite, 2> suites() {
    return {{
        {Where::cpu, 1024, {960, 540}, 9, 1, {cpu_ray_methods, {1}}, {cpu_sample_methods, {1}}},
        {Where::gpu,
         4096,
         {1920, 1080},
         31,
         7,
         {gpu_ray_methods, {1, 4, 16}},
         {gpu_sample_methods, {1, 4, 32}}},
    }};
}

/// One backend's part of the benchmark.
class SuiteRun {
public:
    SuiteRun(Suite suite, const Options& options) : suite_(std::move(suite)), options_(options) {
        if (options.resolution > 0) suite_.resolution = options.resolution;
        if (options.quick) suite_.repeats = suite_.quick_repeats;
        if (options.repeats > 0) suite_.repeats = options.repeats;
        if (!options.in_flight.empty()) suite_.rays.in_flight = suite_.samples.in_flight = options.in_flight;
        suite_.image_size = options.image_size.value_or(suite_.image_size);
    }

    std::vector<Result> run() {
        const BackendInfo machine =
            (suite_.backend == Where::cpu ? make_cpu_backend_for(options_.simd) : make_gpu_backend())->info();
        fmt::print("{} ({})\nResolution {}, {}x{} pixels, median of {}{}\n", machine.device, machine.detail,
                   suite_.resolution, suite_.image_size.x, suite_.image_size.y, suite_.repeats,
                   repeats_for(kMostInFlight) < suite_.repeats ? " (fewer with several in flight)" : "");
        if (wants_rays()) name_peers();
        fmt::print("\n");
        print_heading();

        for (const SceneSpec& spec : kScenes) {
            if (options_.scene.empty() ? options_.scenes.allows(spec.name)
                                       : options_.scenes.includes(spec.name))
                run_usual_scene(spec);
        }
        if (!options_.scene.empty()) run_other_scene(options_.scene);
        print_means(results_);
        // Last, where a reader of the means cannot overlook it.
        for (const std::string& what : missing_) fmt::print("MISSING {}\n", what);
        return results_;
    }

private:
    bool wants_rays() const {
        return std::ranges::any_of(kRayKinds,
                                   [&](std::string_view kind) { return options_.rays.allows(kind); });
    }

    void name_peers() {
        if (options_.methods.allows("nanovdb")) {
#ifdef VOXSTAGE_NANOVDB
            fmt::print("nanovdb: a mask grid of NanoVDB {}, marched leaf by leaf\n", nanovdb_version());
#else
            missing_.emplace_back("nanovdb: this build is without it");
#endif
        }
        if (options_.methods.allows("embree") && suite_.backend == Where::cpu) {
#ifdef VOXSTAGE_EMBREE
            fmt::print("embree: Embree {} on merged quads, giving the same answers as api\n",
                       embree_version());
#else
            missing_.emplace_back("embree: this build is without it");
#endif
        }
        if (options_.methods.includes("embree") && suite_.backend == Where::gpu)
            missing_.emplace_back("embree: it runs only on the CPU");
    }

    LoadedScene load(const std::string& source) const {
        std::optional<Scene> scene;
        const double load_ms =
            time_ms([&] { scene = Scene::load(source, {.resolution = suite_.resolution}); });
        // The peers are made from the nodes, which after an edit may not align with the cells.
        if (Progress silent; Internals::data(*scene).tree.box().low != glm::ivec3(0))
            scene = Internals::scene_of(realigned(Internals::data(*scene), silent));
        return {*scene, load_ms};
    }

    void run_usual_scene(const SceneSpec& spec) {
        std::string source(spec.source);
        if (!source.starts_with("builtin:")) {
            source = (std::filesystem::path(options_.corpus) / source).lexically_normal();
            if (!std::filesystem::exists(source)) {
                missing_.push_back(fmt::format("{}: there is no {} (see --corpus)", spec.name, source));
                return;
            }
        }
        run_scene(load(source), camera_of(spec, suite_.resolution),
                  {std::string(spec.name), suite_.resolution, suite_.backend});
    }

    /// From the view that `voxstage render` takes.
    void run_other_scene(const std::string& source) {
        const LoadedScene loaded = load(source);
        const Scene& scene = loaded.scene;
        const bool has_own_view = source.starts_with("builtin:") && !scene.cameras().empty();
        const glm::ivec3 size = scene.size();
        run_scene(loaded,
                  has_own_view ? to_camera(scene.cameras().front()) : scene.overview(suite_.image_size),
                  {std::filesystem::path(source).stem(), std::max({size.x, size.y, size.z}), suite_.backend});
    }

    void run_scene(const LoadedScene& scene, const Camera& camera, const Result& heading) {
        std::vector<Workload> ray_sets;
        if (wants_rays()) ray_sets = make_ray_sets(scene.view(), camera, suite_.image_size);
        std::erase_if(ray_sets, [&](const Workload& set) { return !options_.rays.allows(set.name); });
        run_series(suite_.rays, scene, ray_sets, heading);

        std::vector<Workload> samples;
        for (const SampleKind& kind : kSampleKinds) {
            const RenderSettings settings{
                .size = suite_.image_size, .camera = camera, .shading = kind.shading};
            if (options_.rays.includes(kind.name)) samples.push_back({.name = kind.name, .sample = settings});
        }
        run_series(suite_.samples, scene, samples, heading);
    }

    /// The methods, and their memory, last for one series.
    void run_series(const Series& series, const LoadedScene& scene, std::span<const Workload> workloads,
                    Result heading) {
        if (workloads.empty()) return;
        const Methods methods = series.make_methods(scene, options_);
        for (const Workload& work : workloads) {
            if (work.size() == 0) {
                missing_.push_back(
                    fmt::format("{} rays of {}: no camera ray hits", work.name, heading.scene));
                continue;
            }
            for (const int in_flight : series.in_flight) {
                heading.in_flight = in_flight;
                const std::vector<Result> rows = measure(methods, work, repeats_for(in_flight), heading);
                print_rows(rows);
                results_.insert(results_.end(), rows.begin(), rows.end());
            }
        }
    }

    /// A longer run varies less.
    int repeats_for(int in_flight) const {
        constexpr int kFewest = 5;
        if (options_.repeats > 0) return options_.repeats;
        return std::max(divide_up(suite_.repeats, in_flight), std::min(suite_.repeats, kFewest));
    }

    Suite suite_;
    const Options& options_;
    std::vector<Result> results_;
    std::vector<std::string> missing_;
};

void run(const Options& options) {
    std::optional<OutputFile> csv;  // Opened first, so that a bad path does not cost a whole run.
    if (!options.csv.empty()) csv.emplace(options.csv);

    std::vector<Result> results;
    for (const Suite& suite : suites()) {
        if (options.backend.value_or(suite.backend) != suite.backend) continue;
        if (!options.backend && suite.backend == Where::gpu) {
            if (const GpuSurvey survey = survey_gpus(); survey.gpus.empty()) {
                fmt::print("MISSING the GPU: {}\n", survey.why_none);
                continue;
            }
            fmt::print("\n");
        }
        const std::vector<Result> rows = SuiteRun(suite, options).run();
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
