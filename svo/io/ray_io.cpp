#include "svo/io/ray_io.hpp"

#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <iostream>

#include "svo/io/input_file.hpp"
#include "svo/io/ray_csv.hpp"
#include "svo/io/text.hpp"
#include "svo/util/error.hpp"
#include "svo/util/host_device.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

bool is_npy(const std::filesystem::path& path) {
    return lower_case(path.extension().string()) == ".npy";
}

/// Appends the shortest text that reads back as `value`.
void append_field(std::string& text, double value, char after) {
    std::array<char, 32> digits;
    // Most fields are whole, and integers print faster and without "-0" or "1e+04".
    const bool whole = std::abs(value) < 1e9 && value == static_cast<int>(value);
    char* end = whole ? std::to_chars(digits.begin(), digits.end() - 1, static_cast<int>(value)).ptr
                      : std::to_chars(digits.begin(), digits.end() - 1, value).ptr;
    *end++ = after;
    text.append(digits.data(), end - digits.data());
}

std::string format_rows(std::span<const HitRecord> hits) {
    std::string text;
    for (const auto& [hit, t, cell, normal] : hits) {
        for (const double value : {hit, t, cell.x, cell.y, cell.z, normal.x, normal.y}) {
            append_field(text, value, ',');
        }
        append_field(text, normal.z, '\n');
    }
    return text;
}

[[noreturn]] void fail_standard_output() {
    throw Error("standard output: cannot write: {}", std::strerror(errno));
}

}  // namespace

RayReader::RayReader(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : path.string()) {
    try {
        if (path == "-") {
            csv_ = std::make_unique<RayCsvParser>(std::cin);
        } else if (is_npy(path)) {
            const NpyHeader& header = npy_.emplace(path).header();
            if (header.shape.size() != 2 || header.shape[1] != 6) {
                throw Error("rays must have the shape (N, 6), not {}", header.shape_text());
            }
        } else {
            require_file(path);
            if (std::filesystem::is_regular_file(path)) text_bytes_ = std::filesystem::file_size(path);
            text_.open(path, std::ios::binary);
            csv_ = std::make_unique<RayCsvParser>(text_);
        }
    } catch (const Error& error) {
        throw Error("{}: {}", name_, error.what());
    }
}

RayReader::~RayReader() = default;

std::span<const RayRecord> RayReader::read(std::size_t max_count) {
    rays_.clear();
    try {
        if (npy_) {
            for (auto v = npy_->read_rows(max_count); !v.empty(); v = v.subspan(6)) {
                rays_.push_back({{v[0], v[1], v[2]}, {v[3], v[4], v[5]}});
            }
        } else {
            for (RayRecord ray; rays_.size() < max_count && csv_->next(ray);) rays_.push_back(ray);
        }
    } catch (const Error& error) {
        throw Error("{}: {}", name_, error.what());
    }
    return rays_;
}

double RayReader::fraction_read() const {
    const std::uint64_t done = npy_ ? npy_->rows_read() : csv_->bytes_parsed();
    const std::uint64_t total = npy_ ? npy_->header().shape[0] : text_bytes_;
    return total == 0 ? 0 : static_cast<double>(done) / static_cast<double>(total);
}

HitWriter::HitWriter(const std::filesystem::path& path) {
    if (is_npy(path)) {
        npy_.emplace(path, "<f8", std::vector<std::uint64_t>{8});
    } else if (!path.empty() && path != "-") {
        csv_.emplace(path);
    }
}

void HitWriter::write(std::span<const HitRecord> hits) {
    if (npy_) return npy_->append(hits.data(), hits.size());
    // The header waits for the first rows, so that a run that fails early prints nothing.
    if (!std::exchange(has_header_, true)) write_text("hit,t,x,y,z,nx,ny,nz\n");
    constexpr std::size_t kRows = 4096;
    std::vector<std::string> texts(divide_up(hits.size(), kRows));
    parallel_for(texts.size(), [&](std::size_t i) {
        texts[i] = format_rows(hits.subspan(i * kRows, std::min(kRows, hits.size() - i * kRows)));
    });
    for (const std::string& text : texts) write_text(text);
}

void HitWriter::commit() {
    if (npy_) return npy_->commit();
    write({});
    if (csv_) return csv_->commit();
    if (std::fflush(stdout) != 0) fail_standard_output();
}

void HitWriter::write_text(std::string_view text) {
    if (csv_) return csv_->write(text);
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_standard_output();
}

}  // namespace voxstage
