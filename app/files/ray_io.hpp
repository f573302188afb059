#pragma once

#include <array>
#include <filesystem>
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

/// Writes hits in batches to a .npy file, or under any other name as CSV. An empty path or "-" is standard
/// output. A file appears only on commit().
class HitWriter {
public:
    explicit HitWriter(const std::filesystem::path& path);

    void write(std::span<const PreciseHit> hits);
    void commit();

private:
    void write_text(std::string_view text);

    std::optional<NpyWriter> npy_;
    std::optional<OutputFile> csv_;
    std::vector<std::array<double, 8>> rows_;
    bool has_header_ = false;
};

}  // namespace voxstage
