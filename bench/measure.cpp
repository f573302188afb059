#include "bench/measure.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "svo/util/parallel.hpp"

namespace voxstage::bench {
namespace {

/// A variant whose warm-up takes this many times as long as another's is not timed further.
constexpr double kHopeless = 1.5;
constexpr double kHopelessInHaste = 1.1;

/// The schedules learn from their last batches, and `auto` tries them all.
constexpr int kGpuWarmUps = 32;

struct Contender {
    Method* method;
    std::vector<double> times_ms{};

    void run() {
        std::optional<ThreadLimit> limit;
        if (method->info().threads > 0) limit.emplace(method->info().threads);
        times_ms.push_back(time_ms([&] { method->run(); }));
    }

    double median_ms() const {
        std::vector<double> sorted = times_ms;
        std::ranges::sort(sorted);
        return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
    }
};

void drop_slower_variants(std::vector<Contender>& contenders, double factor) {
    const std::vector<Contender> all = contenders;
    std::erase_if(contenders, [&](const Contender& one) {
        return std::ranges::any_of(all, [&](const Contender& other) {
            const MethodInfo &a = one.method->info(), &b = other.method->info();
            return a.name == b.name && a.threads == b.threads && one.median_ms() > factor * other.median_ms();
        });
    });
}

void warm_up(std::vector<Contender>& contenders, const RaySet& set, int runs, double hopeless) {
    for (Contender& contender : contenders) {
        contender.method->load(set);
        for (int run = 0; run < runs; ++run) contender.run();
    }
    drop_slower_variants(contenders, hopeless);
    for (Contender& contender : contenders) contender.times_ms.clear();
}

/// Runs of rays from all over the set.
RaySet sample_of(const RaySet& set) {
    constexpr std::size_t kRun = 1024;
    RaySet sample{set.name, set.query};
    for (std::size_t i = 0; i < set.rays.size(); ++i) {
        if (i / kRun % 11 == 0) sample.rays.push_back(set.rays[i]);
    }
    return sample;
}

double differs_pct(const RaySet& set, const std::vector<float>& distances) {
    constexpr float kToleranceCells = 1.5F;
    std::size_t differing = 0;
    for (std::size_t i = 0; i < distances.size(); ++i) {
        const float t = distances[i];
        const float reference = set.reference_t[i];
        differing += std::isfinite(t) != std::isfinite(reference) ||
                     (set.query == Query::closest && std::abs(t - reference) > kToleranceCells);
    }
    return 100.0 * static_cast<double>(differing) / static_cast<double>(distances.size());
}

}  // namespace

std::vector<Result> measure(const Methods& methods, const RaySet& set, int repeats, const Result& heading) {
    std::vector<Contender> contenders;
    contenders.reserve(methods.size());
    for (const auto& method : methods) contenders.push_back({method.get()});
    if (repeats > 1) {
        warm_up(contenders, set, heading.backend == Where::gpu ? kGpuWarmUps : 1, kHopeless);
    } else {
        // A single timing can only be a rough one, so a sample of the rays will do to warm up.
        warm_up(contenders, sample_of(set), 1, kHopelessInHaste);
        for (const Contender& contender : contenders) contender.method->load(set);
    }

    for (int repeat = 0; repeat < repeats; ++repeat) {
        for (Contender& contender : contenders) contender.run();
    }
    drop_slower_variants(contenders, 1);

    std::vector<Result> results;
    for (const Contender& contender : contenders) {
        Result& result = results.emplace_back(heading);
        result.rays = set.name;
        result.method = contender.method->info();
        result.method.variant += contender.method->details();
        result.median_ms = contender.median_ms();
        result.mrays_per_s = static_cast<double>(set.rays.size()) / result.median_ms / 1000;
        result.differs_pct = differs_pct(set, contender.method->distances());
    }
    return results;
}

}  // namespace voxstage::bench
