#include "bench/options.hpp"

#include <algorithm>

#include <CLI/CLI.hpp>

#include "bench/workload.hpp"
#include "svo/io/core/text.hpp"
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

glm::ivec2 parse_size(std::string_view text) {
    // With the most in flight, a batch must stay below 2^32 rays.
    constexpr int kLongestSide = 8192;
    const std::size_t cross = std::min(text.find_first_of("xX"), text.size());
    const int width = parse_number<int>(text.substr(0, cross)).value_or(0);
    const int height = cross < text.size() ? parse_number<int>(text.substr(cross + 1)).value_or(0) : 0;
    if (std::min(width, height) < 1 || std::max(width, height) > kLongestSide)
        throw wrong_call("--size: '{}' is not WxH with sides from 1 to {}", text, kLongestSide);
    return {width, height};
}

}  // namespace

bool Filter::allows(std::string_view name) const {
    return names.empty() || std::ranges::count(names, name) > 0;
}

std::optional<Options> parse_options(int argc, char** argv) {
    Options options;
    options.corpus = VOXSTAGE_CORPUS;
    const Names methods = names_of(
        kSchedules, {"simd", "scalar", "nanovdb", "embree", "one-pass", "no-refill", "no-cover", "api",
                     "api-host", "api-device", "api-single", "api-refill", "api-auto", "api-mega"});
    const auto simd = simd_targets();

    CLI::App app("Traces the same rays through the same cells with voxstage and with its peers.",
                 "voxstage-bench");
    const auto add_filter = [&](const char* flag, Filter& filter, const Names& known, const char* help) {
        app.add_option(flag, filter.names, help)->delimiter(',')->check(CLI::IsMember(known));
    };
    add_filter("--scenes", options.scenes, names_of(kScenes), "Default: all");
    add_filter("--rays", options.rays, names_of(kSampleKinds, Names(kRayKinds.begin(), kRayKinds.end())),
               "lit and path are whole samples. Default: the others");
    add_filter("--methods", options.methods, methods,
               "no-refill is the CPU's compaction alone, and api the library with rays in host memory.\n"
               "On the GPU these run only if named: api; api-SCHEDULE, with rays in device memory;\n"
               "one-pass and no-cover, which are `host` with a part taken away");
    app.add_option("--in-flight", options.in_flight,
                   "Batches or samples handed over in one call.\n"
                   "Default: 1 on the CPU; on the GPU 1,4,16 batches and 1,4,32 samples")
        ->delimiter(',')
        ->check(CLI::Range(1, kMostInFlight));
    app.option_defaults()->take_last();
    std::string backend;
    std::string simd_name(options.simd.name);
    app.add_option("--backend", backend, "Default: all that this machine has")
        ->check(CLI::IsMember({"cpu", "gpu"}));
    app.add_option("--scene", options.scene,
                   "Another scene, from its default view. Add --scenes to keep the usual ones");
    std::optional<std::string> size;
    app.add_option("--size", size, "WxH. Default: 960x540 on the CPU, 1920x1080 on the GPU");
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
    if (size) options.image_size = parse_size(*size);
    std::ranges::sort(options.in_flight);
    options.in_flight.erase(std::ranges::unique(options.in_flight).begin(), options.in_flight.end());
    options.simd = *std::ranges::find(simd, simd_name, &SimdTarget::name);
    return options;
}

}  // namespace voxstage::bench
