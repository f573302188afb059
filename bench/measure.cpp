#include "bench/measure.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include <fmt/format.h>

#include "svo/util/parallel.hpp"

namespace voxstage::bench {
namespace {

/// A variant whose warm-up takes this many times as long as another's is not timed further.
constexpr double kHopeless = 1.5;
constexpr double kHopelessInHaste = 1.1;
constexpr double kHopelessOnGpu = 1.02;  // Its times hardly vary.

struct Contender {
    Method* method;
    std::size_t variant;
    std::vector<double> times_ms{};

    void run() {
        std::optional<ThreadLimit> limit;
        if (method->info().threads > 0) limit.emplace(method->info().threads);
        times_ms.push_back(time_ms([&] { method->run(variant); }));
    }

    double best_ms() const { return std::ranges::min(times_ms); }

    double median_ms() const {
        std::vector<double> sorted = times_ms;
        std::ranges::sort(sorted);
        return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
    }
};

void drop_slower_variants(std::vector<Contender>& contenders, double (Contender::*ms)() const,
                          double factor) {
    const std::vector<Contender> all = contenders;
    std::erase_if(contenders, [&](const Contender& one) {
        return std::ranges::any_of(all, [&](const Contender& other) {
            return one.method == other.method && (one.*ms)() > factor * (other.*ms)();
        });
    });
}

/// Returns the variants that are worth timing.
std::vector<Contender> warm_up(const Methods& methods, const Workload& work, int in_flight, bool in_haste,
                               double hopeless) {
    std::vector<Contender> contenders;
    for (const auto& method : methods) {
        method->load(work, in_flight);
        for (std::size_t variant = 0; variant < method->info().variants.size(); ++variant) {
            contenders.push_back({method.get(), variant});
            for (int run = 0; run < (in_haste ? 1 : method->info().warm_ups); ++run) contenders.back().run();
        }
    }
    drop_slower_variants(contenders, &Contender::best_ms, hopeless);
    for (Contender& contender : contenders) contender.times_ms.clear();
    return contenders;
}

/// Runs of rays from all over the set.
Workload part_of(const Workload& work) {
    constexpr std::size_t kRun = 1024;
    Workload part{.name = work.name, .query = work.query, .sample = work.sample};
    for (std::size_t i = 0; i < work.rays.size(); ++i) {
        if (i / kRun % 11 == 0) part.rays.push_back(work.rays[i]);
    }
    return part;
}

std::size_t count_differing_rays(const Workload& work, const std::vector<float>& distances) {
    constexpr float kToleranceCells = 1.5F;  // A walk ends within its cell, and not where it came in.
    std::size_t differing = 0;
    for (std::size_t i = 0; i < distances.size(); ++i) {
        const float t = distances[i];
        const float reference = work.reference_t[i];
        differing += std::isnan(t) || std::isfinite(t) != std::isfinite(reference) ||
                     (work.query == Query::closest && std::abs(t - reference) > kToleranceCells);
    }
    return differing;
}

std::size_t count_differing_pixels(const std::vector<float>& picture, const std::vector<float>& reference) {
    const auto same_bits = [](float a, float b) { return float_bits(a) == float_bits(b); };
    std::size_t differing = 0;
    for (std::size_t i = 0; i < picture.size(); i += 4)
        differing += !std::ranges::equal(std::span(&picture[i], 4), std::span(&reference[i], 4), same_bits);
    return differing;
}

}  // namespace

std::vector<Result> measure(const Methods& methods, const Workload& work, int repeats,
                            const Result& heading) {
    const int in_flight = heading.in_flight;
    std::vector<Contender> contenders;
    if (repeats > 1) {
        contenders = warm_up(methods, work, in_flight, false,
                             heading.backend == Where::gpu ? kHopelessOnGpu : kHopeless);
    } else {
        // A single timing can only be a rough one, so a part of the rays will do to warm up.
        contenders = warm_up(methods, part_of(work), in_flight, true, kHopelessInHaste);
        for (const auto& method : methods) method->load(work, in_flight);
    }

    for (int repeat = 0; repeat < repeats; ++repeat) {
        for (Contender& contender : contenders) contender.run();
    }
    drop_slower_variants(contenders, &Contender::median_ms, 1);
    const auto ties = std::ranges::unique(contenders, {}, &Contender::method);
    contenders.erase(ties.begin(), ties.end());

    std::vector<Result> results;
    std::vector<float> first_picture;
    const auto size = static_cast<double>(work.size());
    for (const Contender& contender : contenders) {
        Result& result = results.emplace_back(heading);
        result.rays = work.name;
        result.method = contender.method->info();
        result.ms = contender.median_ms() / in_flight;
        result.mrays_per_s = size / result.ms / 1000;
        result.notes = {result.method.variants[contender.variant]};

        std::vector<float> answers = contender.method->answers(contender.variant);
        std::size_t differing = 0;
        if (!work.sample) {
            differing = count_differing_rays(work, answers);
        } else if (first_picture.empty()) {
            first_picture = std::move(answers);
        } else {
            differing = count_differing_pixels(answers, first_picture);
            const std::string& first = results.front().method.name;
            result.notes.push_back(differing == 0
                                       ? fmt::format("the same picture as {}", first)
                                       : fmt::format("{} pixels DIFFER from {}", differing, first));
        }
        result.differs_pct = 100.0 * static_cast<double>(differing) / size;
        result.notes.push_back(contender.method->details(contender.variant));
        std::erase(result.notes, "");
    }
    return results;
}

}  // namespace voxstage::bench
