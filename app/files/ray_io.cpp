#include "app/files/ray_io.hpp"

#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "app/files/ray_csv.hpp"
#include "svo/io/core/input_file.hpp"
#include "svo/io/core/text.hpp"
#include "svo/util/error_context.hpp"
#include "svo/util/host_device.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

/// Rows are converted this many at a time, so that they are still in the cache when they are copied.
constexpr std::size_t kRowsInCache = 4096;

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

std::string format_rows(std::span<const double> values, std::size_t columns) {
    std::string text;
    for (; !values.empty(); values = values.subspan(columns)) {
        for (const double value : values.first(columns)) append_field(text, value, ',');
        text.back() = '\n';
    }
    return text;
}

[[noreturn]] void fail_standard_output() {
    throw failure("standard output: cannot write: {}", std::strerror(errno));
}

}  // namespace

RayReader::RayReader(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : path.string()) {
    with_context(name_, [&] {
        if (path == "-") {
            csv_ = std::make_unique<RayCsvParser>(pipe_.emplace(path));
        } else if (is_npy(path)) {
            const NpyHeader& header = npy_.emplace(path).header();
            if (header.shape.size() != 2 || header.shape[1] != 6) {
                throw failure("rays must have the shape (N, 6), not {}", header.shape_text());
            }
        } else if (std::error_code absent; std::filesystem::is_regular_file(path, absent) &&
                                           !std::filesystem::is_empty(path, absent)) {
            csv_ = std::make_unique<RayCsvParser>(text_.emplace(path));
        } else {
            require_file(path);
            csv_ = std::make_unique<RayCsvParser>(pipe_.emplace(path));
        }
    });
}

RayReader::~RayReader() = default;

bool RayReader::read(std::vector<PreciseRay>& rays, std::size_t max_count, const PreciseRay& like) {
    rays.clear();
    with_context(name_, [&] {
        for (PreciseRay ray = like; csv_ && rays.size() < max_count && csv_->next(ray);) rays.push_back(ray);
        while (npy_ && rays.size() < max_count) {
            auto v = npy_->read_rows(std::min(kRowsInCache, max_count - rays.size()));
            if (v.empty()) break;
            for (; !v.empty(); v = v.subspan(6))
                rays.push_back({{v[0], v[1], v[2]}, like.t_min, {v[3], v[4], v[5]}, like.t_max});
        }
    });
    return !rays.empty();
}

std::optional<std::string> RayReader::warning() const {
    if (!csv_ || !csv_->starts_with_column_numbers()) return std::nullopt;
    return name_ +
           ": the row 0,1,2,3,4,5 was cast as the first ray; if it is a header, name the columns or delete "
           "it";
}

double RayReader::fraction_read() const {
    const std::uint64_t done = npy_ ? npy_->rows_read() : csv_->bytes_parsed();
    const std::uint64_t total = npy_ ? npy_->header().shape[0] : (text_ ? text_->size() : 0);
    return total == 0 ? 0 : static_cast<double>(done) / static_cast<double>(total);
}

TableWriter::TableWriter(const std::filesystem::path& path, std::string header)
    : header_(std::move(header)), columns_(std::ranges::count(header_, ',') + 1) {
    if (is_npy(path)) {
        npy_.emplace(path, "<f8", std::vector<std::uint64_t>{columns_});
    } else if (!path.empty() && path != "-") {
        csv_.emplace(path);
    }
}

std::vector<double> TableWriter::values_of(std::size_t first, std::size_t end, const FillRow& fill) const {
    std::vector<double> values((end - first) * columns_);
    for (std::size_t row = first; row < end; ++row)
        fill(row, std::span(values).subspan((row - first) * columns_, columns_));
    return values;
}

void TableWriter::write(std::size_t rows, const FillRow& fill) {
    const std::size_t pieces = divide_up(rows, kRowsInCache);
    const auto piece = [&](std::size_t i) {
        return values_of(i * kRowsInCache, std::min((i + 1) * kRowsInCache, rows), fill);
    };
    if (npy_) {
        for (std::size_t i = 0; i < pieces; ++i) {
            const std::vector<double> values = piece(i);
            npy_->append(values.data(), values.size() / columns_);
        }
        return;
    }
    // The header waits for the first rows, so that a run that fails early prints nothing.
    if (!header_.empty()) write_text(std::exchange(header_, {}) + '\n');
    std::vector<std::string> texts(pieces);
    parallel_for(pieces, [&](std::size_t i) { texts[i] = format_rows(piece(i), columns_); });
    for (const std::string& text : texts) write_text(text);
}

void TableWriter::commit() {
    if (npy_) return npy_->commit();
    write(0, {});
    if (csv_) return csv_->commit();
    if (std::fflush(stdout) != 0) fail_standard_output();
}

void TableWriter::write_text(std::string_view text) {
    if (csv_) return csv_->write(text);
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_standard_output();
}

}  // namespace voxstage
