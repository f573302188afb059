#include "bench/report.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <optional>
#include <vector>

#include <fmt/ranges.h>

#include "svo/util/memory.hpp"

namespace voxstage::bench {
namespace {

constexpr std::array<std::string_view, 4> kRivals{"single", "mega", "nanovdb", "embree"};

/// Over the scenes, of what `method` did with the work of `like`. Nothing if it did not run there.
std::optional<double> geometric_mean(std::span<const Result> results, const Result& like,
                                     std::string_view method, double Result::* figure) {
    double sum = 0;
    int count = 0;
    for (const Result& result : results) {
        if (result.rays == like.rays && result.in_flight == like.in_flight && result.method.name == method &&
            result.method.threads == like.method.threads) {
            sum += std::log(result.*figure);
            ++count;
        }
    }
    if (count == 0) return {};
    return std::exp(sum / count);
}

/// A file's name may hold commas and quotes, or start as a spreadsheet's formula does.
std::string csv_field(std::string_view text) {
    const bool is_formula = text.find_first_of("=+-@\t\r") == 0;
    if (!is_formula && text.find_first_of(",\"\r\n") == std::string_view::npos) return std::string(text);
    std::string field = is_formula ? "\"'" : "\"";
    for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
    return field + '"';
}

}  // namespace

void print_heading() {
    fmt::print("{:16}{:9}{:11}{:>7}{:>10}{:>10}{:>10}{:>9}{:>10}{:>9}\n", "scene", "rays", "method",
               "threads", "in flight", "ms", "Mrays/s", "differs", "memory", "build");
}

void print_rows(std::span<const Result> results) {
    for (const Result& row : results) {
        const MethodInfo& method = row.method;
        fmt::print("{:15} {:9}{:11}{:7}{:10}{:10.3f}{:10.2f}{:8.3f}%{:>10}{:7.2f} s{}{}\n", row.scene,
                   row.rays, method.name, method.threads, row.in_flight, row.ms, row.mrays_per_s,
                   row.differs_pct, format_bytes(static_cast<double>(method.bytes)), method.build_ms / 1000,
                   row.notes.empty() ? "" : "  ", fmt::join(row.notes, ", "));
    }
    std::fflush(stdout);
}

void print_means(std::span<const Result> results) {
    if (results.empty()) return;
    std::vector<std::string_view> scenes;
    for (const Result& row : results) {
        if (scenes.empty() || scenes.back() != row.scene) scenes.emplace_back(row.scene);
    }
    std::vector<std::string_view> rivals(kRivals.begin(), kRivals.end());
    std::erase_if(rivals, [&](std::string_view rival) {
        return std::ranges::none_of(results, [&](const Result& row) { return row.method.name == rival; });
    });

    fmt::print("\nGeometric means over {}{}\n", fmt::join(scenes, ", "),
               rivals.empty() ? "" : ", and how many times as fast as each rival");
    fmt::print("{:9}{:11}{:>7}{:>10}{:>10}{:>10}{:>9}\n", "rays", "method", "threads", "in flight", "ms",
               "Mrays/s", fmt::join(rivals, ""));
    for (const Result& row : results) {
        const auto is_alike = [&](const Result& other) {
            return other.rays == row.rays && other.in_flight == row.in_flight &&
                   other.method.name == row.method.name && other.method.threads == row.method.threads;
        };
        if (&*std::ranges::find_if(results, is_alike) != &row) continue;
        const double ms = geometric_mean(results, row, row.method.name, &Result::ms).value_or(0);
        fmt::print("{:9}{:11}{:7}{:10}{:10.3f}{:10.2f}", row.rays, row.method.name, row.method.threads,
                   row.in_flight, ms,
                   geometric_mean(results, row, row.method.name, &Result::mrays_per_s).value_or(0));
        for (const std::string_view rival : rivals) {
            const std::optional<double> theirs = geometric_mean(results, row, rival, &Result::ms);
            fmt::print("{:>9}", theirs ? fmt::format("{:.2f}x", *theirs / ms) : "-");
        }
        fmt::print("\n");
    }
}

std::string to_csv(std::span<const Result> results) {
    std::string csv = "scene,resolution,rays,backend,method,threads,mrays_per_s,differs_pct,in_flight,ms\n";
    for (const Result& row : results) {
        // Rounded up, so that 0 means that nothing differs.
        const double differs_pct = std::ceil(row.differs_pct * 1e4) / 1e4;
        csv += fmt::format("{},{},{},{},{},{},{:.3f},{:.4f},{},{:.4f}\n", csv_field(row.scene),
                           row.resolution, row.rays, name(row.backend), row.method.name, row.method.threads,
                           row.mrays_per_s, differs_pct, row.in_flight, row.ms);
    }
    return csv;
}

}  // namespace voxstage::bench
