#include "bench/options.hpp"

#include <algorithm>

#include <CLI/CLI.hpp>

#include "bench/workload.hpp"
#include "svo/schedule/engine.hpp"
#include "svo/util/error.hpp"

namespace voxstage::bench {
namespace {

using Names = std::vector<std::string>;

template <class Table>
Names names_of(const Table& table, Names names = {}) {
    for (const auto& row : table) names.emplace_back(row.name);
    return names;
}

}  // namespace

bool Filter::allows(std::string_view name) const {
    return names.empty() || std::ranges::count(names, name) > 0;
}

std::optional<Options> parse_options(int argc, char** argv) {
    Options options;
    options.corpus = VOXSTAGE_CORPUS;
    const Names methods =
        names_of(kSchedules, {"simd", "scalar", "nanovdb", "embree", "one-pass", "no-refill", "no-cover",
                              "api", "api-host", "api-device", "api-single", "api-refill", "api-auto"});
    const auto simd = simd_targets();

    CLI::App app("Traces the same rays through the same cells with voxstage and with its peers.",
                 "voxstage-bench");
    const auto add_filter = [&](const char* flag, Filter& filter, const Names& known, const char* help) {
        app.add_option(flag, filter.names, help)->delimiter(',')->check(CLI::IsMember(known));
    };
    add_filter("--scenes", options.scenes, names_of(kScenes), "Default: all");
    add_filter("--rays", options.rays, Names(kRayKinds.begin(), kRayKinds.end()), "Default: all");
    add_filter(
        "--methods", options.methods, methods,
        "These run only if named: one-pass, no-refill and no-cover are `host` with a part taken away;\n"
        "api is the library with rays in host memory, and api-SCHEDULE with rays in device memory");
    app.option_defaults()->take_last();
    std::string backend;
    std::string simd_name(options.simd.name);
    app.add_option("--backend", backend, "Default: all that this machine has")
        ->check(CLI::IsMember({"cpu", "gpu"}));
    app.add_flag("--quick", options.quick, "Fewer repeats, and a quicker build for Embree");
    app.add_option("--csv", options.csv, "Also write the results to this file");
    app.add_option("--corpus", options.corpus,
                   "The folder that holds mesh/sponza.ply and mesh/stanford-bunny.obj");
    app.add_option("--repeats", options.repeats, "Timed runs of each method, of which the median counts")
        ->check(CLI::Range(1, 10'000));
    app.add_option("--resolution", options.resolution, "Default: 1024 on the CPU, 4096 on the GPU")
        ->check(CLI::Range(1, kMaxSide));
    app.add_option("--threads", options.threads, "For the CPU methods. Default: one, and all")
        ->check(CLI::Range(1, 1024));
    app.add_option("--simd", simd_name, "Hold the CPU methods to this instruction set")
        ->check(CLI::IsMember(names_of(simd)));
    try {
        app.parse(argc, argv);
    } catch (const CLI::CallForHelp& help) {
        app.exit(help);
        return {};
    } catch (const CLI::ParseError& error) {
        throw wrong_call("{}", error.what());
    }
    if (!backend.empty()) options.backend = backend == "cpu" ? Where::cpu : Where::gpu;
    options.simd = *std::ranges::find(simd, simd_name, &SimdTarget::name);
    return options;
}

}  // namespace voxstage::bench
