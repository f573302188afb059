#include "bench/options.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <sstream>

#include <getopt.h>

#include "bench/workload.hpp"
#include "svo/schedule/engine.hpp"
#include "svo/util/error.hpp"

namespace voxstage::bench {
namespace {

constexpr std::string_view kHelp =
    R"(Traces the same rays through the same cells with voxstage and with its peers.

Usage: voxstage-bench [OPTIONS]

  --backend cpu|gpu   default: all that this machine has
  --quick             fewer repeats, and a quicker build for Embree
  --csv FILE          also write the results to FILE
  --corpus FOLDER     holds mesh/sponza.ply and mesh/stanford-bunny.obj
  --scenes A,B        of sponza, bunny, forest
  --rays A,B          of primary, shadow, diffuse
  --methods A,B       of simd, scalar, nanovdb, embree, and the GPU's schedules; and only by name:
                        one-pass, no-refill, no-cover   `host` with a part taken away
                        api                             the library, with rays in host memory
                        api-SCHEDULE                    the library, with rays in device memory
  --repeats N         timed runs of each method, of which the median counts
  --resolution N      default: 1024 on the CPU, 4096 on the GPU
  --threads N         for the CPU methods; default: one, and all
  --simd NAME         hold the CPU methods to AVX-512, AVX2, NEON or portable
)";

constexpr std::array<option, 13> kOptions{{{"backend", required_argument, nullptr, 'b'},
                                           {"quick", no_argument, nullptr, 'q'},
                                           {"csv", required_argument, nullptr, 'o'},
                                           {"corpus", required_argument, nullptr, 'c'},
                                           {"scenes", required_argument, nullptr, 's'},
                                           {"rays", required_argument, nullptr, 'r'},
                                           {"methods", required_argument, nullptr, 'm'},
                                           {"repeats", required_argument, nullptr, 'n'},
                                           {"resolution", required_argument, nullptr, 'x'},
                                           {"threads", required_argument, nullptr, 't'},
                                           {"simd", required_argument, nullptr, 'i'},
                                           {"help", no_argument, nullptr, 'h'},
                                           {}}};

using Names = std::vector<std::string_view>;

template <class Table>
Names names_of(const Table& table, Names names = {}) {
    for (const auto& row : table) names.push_back(row.name);
    return names;
}

Filter parse_filter(std::string_view flag, const std::string& list, const Names& known) {
    Filter filter;
    std::istringstream stream(list);
    for (std::string name; std::getline(stream, name, ',');) {
        if (std::ranges::count(known, name) == 0) throw wrong_call("--{}: '{}' is not known", flag, name);
        filter.names.push_back(name);
    }
    return filter;
}

int parse_count(std::string_view flag, std::string_view text, int most) {
    int count = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
    if (error != std::errc() || end != text.end() || count < 1 || count > most) {
        throw wrong_call("--{} takes a whole number from 1 to {}, not '{}'", flag, most, text);
    }
    return count;
}

Where parse_backend(std::string_view text) {
    if (text != "cpu" && text != "gpu") throw wrong_call("--backend is cpu or gpu, not '{}'", text);
    return text == "cpu" ? Where::cpu : Where::gpu;
}

SimdTarget parse_simd(std::string_view text) {
    std::string known;
    for (const SimdTarget& target : simd_targets()) {
        if (target.name == text) return target;
        known += fmt::format(" {}", target.name);
    }
    throw wrong_call("--simd: '{}' is not among this processor's:{}", text, known);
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
    for (int key = 0, row = 0; (key = getopt_long(argc, argv, ":h", kOptions.data(), &row)) != -1;) {
        const std::string_view flag = kOptions[row].name;
        // clang-format off
        switch (key) {
            case 'b': options.backend = parse_backend(optarg); break;
            case 'q': options.quick = true; break;
            case 'o': options.csv = optarg; break;
            case 'c': options.corpus = optarg; break;
            case 's': options.scenes = parse_filter(flag, optarg, names_of(kScenes)); break;
            case 'r': options.rays = parse_filter(flag, optarg, {kRayKinds.begin(), kRayKinds.end()}); break;
            case 'm': options.methods = parse_filter(flag, optarg, methods); break;
            case 'n': options.repeats = parse_count(flag, optarg, 10'000); break;
            case 'x': options.resolution = parse_count(flag, optarg, kMaxSide); break;
            case 't': options.threads = parse_count(flag, optarg, 1024); break;
            case 'i': options.simd = parse_simd(optarg); break;
            case 'h': fmt::print("{}", kHelp); return {};
            case ':': throw wrong_call("{} needs a value", argv[optind - 1]);
            default: throw wrong_call("{} is not an option", argv[optind - 1]);
        }
        // clang-format on
    }
    if (optind < argc) throw wrong_call("{} is not an option", argv[optind]);
    return options;
}

}  // namespace voxstage::bench
