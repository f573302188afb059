#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/files/interruptible_stream.hpp"
#include "svo/io/volume/npy.hpp"
#include "voxstage/ray.hpp"

namespace voxstage {

class RayCsvParser;

/// Reads rays in batches from a .npy file, or under any other name from CSV. "-" is standard input.
/// An Error's message starts with the file's name.
class RayReader {
public:
    explicit RayReader(const std::filesystem::path& path);
    ~RayReader();

    /// Replaces `rays` with the next, at most `max_count`, with the t range of `like`. False at the end.
    bool read(std::vector<PreciseRay>& rays, std::size_t max_count, const PreciseRay& like = {});

    /// How much of the file has been read, for a progress bar; 0 for a pipe.
    double fraction_read() const;

    /// What the user should know of the rays that have been read, or nothing.
    std::optional<std::string> warning() const;

private:
    std::string name_;
    std::optional<NpyReader> npy_;
    std::optional<InputFile> text_;
    std::optional<InterruptibleStream> pipe_;
    std::unique_ptr<RayCsvParser> csv_;
};

/// Writes rows of numbers in batches to a .npy file, or under any other name as CSV. An empty path or "-" is
/// standard output. A file appears only on commit().
class TableWriter {
public:
    /// Fills in the row of that number within a batch. It is called on any thread.
    using FillRow = std::function<void(std::size_t, std::span<double>)>;

    /// `header` has the columns' names, between commas.
    TableWriter(const std::filesystem::path& path, std::string header);

    void write(std::size_t rows, const FillRow& fill);
    void commit();

private:
    std::vector<double> values_of(std::size_t first, std::size_t end, const FillRow& fill) const;
    void write_text(std::string_view text);

    std::string header_;  // Until it is written.
    std::size_t columns_;
    std::optional<NpyWriter> npy_;
    std::optional<OutputFile> csv_;
};

}  // namespace voxstage
