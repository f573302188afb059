#include "bench/report.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include <fmt/format.h>

#include "svo/util/memory.hpp"

namespace voxstage::bench {
namespace {

double geometric_mean(std::span<const Result> results, const Result& like) {
    double sum = 0;
    int count = 0;
    for (const Result& result : results) {
        if (result.rays == like.rays && result.method.name == like.method.name &&
            result.method.threads == like.method.threads) {
            sum += std::log(result.mrays_per_s);
            ++count;
        }
    }
    return std::exp(sum / count);
}

}  // namespace

void print_heading() {
    fmt::print("{:8}{:9}{:10}{:>7}{:>10}{:>10}{:>9}{:>10}{:>9}\n", "scene", "rays", "method", "threads", "ms",
               "Mrays/s", "differs", "memory", "build");
}

void print_rows(std::span<const Result> results) {
    for (const Result& row : results) {
        const MethodInfo& method = row.method;
        fmt::print("{:8}{:9}{:10}{:7}{:10.3f}{:10.2f}{:8.3f}%{:>10}{:7.2f} s{}{}\n", row.scene, row.rays,
                   method.name, method.threads, row.median_ms, row.mrays_per_s, row.differs_pct,
                   format_bytes(static_cast<double>(method.bytes)), method.build_ms / 1000,
                   method.variant.empty() ? "" : "  ", method.variant);
    }
    std::fflush(stdout);
}

void print_means(std::span<const Result> results) {
    if (results.empty()) return;
    fmt::print("\nGeometric means over the scenes\n");
    fmt::print("{:9}{:10}{:>7}{:>10}  {} is faster by\n", "rays", "method", "threads", "Mrays/s",
               results.front().method.name);
    for (const Result& row : results) {
        if (row.scene != results.front().scene) break;
        const Result& first = *std::ranges::find_if(results, [&](const Result& other) {
            return other.rays == row.rays && other.method.threads == row.method.threads;
        });
        const double mean = geometric_mean(results, row);
        fmt::print("{:9}{:10}{:7}{:10.2f}{}\n", row.rays, row.method.name, row.method.threads, mean,
                   &first == &row ? "" : fmt::format("{:7.2f}x", geometric_mean(results, first) / mean));
    }
}

std::string to_csv(std::span<const Result> results) {
    std::string csv = "scene,resolution,rays,backend,method,threads,mrays_per_s,differs_pct\n";
    for (const Result& row : results) {
        csv += fmt::format("{},{},{},{},{},{},{:.3f},{:.4f}\n", row.scene, row.resolution, row.rays,
                           name(row.backend), row.method.name, row.method.threads, row.mrays_per_s,
                           row.differs_pct);
    }
    return csv;
}

}  // namespace voxstage::bench
