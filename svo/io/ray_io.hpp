#pragma once

#include <filesystem>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <glm/vec3.hpp>

#include "svo/io/npy.hpp"

namespace voxstage {

/// A row of a RAYS file.
struct RayRecord {
    glm::dvec3 origin{0};
    glm::dvec3 direction{0};
};

/// A row of a HITS file; by default a miss.
struct HitRecord {
    double hit = 0;  // 1 or 0.
    double t = std::numeric_limits<double>::infinity();
    glm::dvec3 cell{-1};
    glm::dvec3 normal{0};
};
static_assert(sizeof(RayRecord) == 6 * sizeof(double) && sizeof(HitRecord) == 8 * sizeof(double));

class RayCsvParser;

/// Reads rays in batches from a .npy file, or under any other name from CSV. "-" is standard input.
/// An Error's message starts with the file's name.
class RayReader {
public:
    explicit RayReader(const std::filesystem::path& path);
    ~RayReader();

    /// The next rays, at most `max_count`; none at the end. Valid until the next call.
    std::span<const RayRecord> read(std::size_t max_count);

    /// How much of the file has been read, for a progress bar; 0 for a pipe.
    double fraction_read() const;

private:
    std::string name_;
    std::optional<NpyReader> npy_;
    std::ifstream text_;
    std::uint64_t text_bytes_ = 0;
    std::unique_ptr<RayCsvParser> csv_;
    std::vector<RayRecord> rays_;
};

/// Writes hits in batches to a .npy file, or under any other name as CSV. An empty path or "-" is standard
/// output. A file appears only on commit().
class HitWriter {
public:
    explicit HitWriter(const std::filesystem::path& path);

    void write(std::span<const HitRecord> hits);
    void commit();

private:
    void write_text(std::string_view text);

    std::optional<NpyWriter> npy_;
    std::optional<OutputFile> csv_;
    bool has_header_ = false;
};

}  // namespace voxstage
