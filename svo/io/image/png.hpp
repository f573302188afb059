#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "svo/util/output_file.hpp"
#include "voxstage/image.hpp"

struct spng_ctx;

namespace voxstage {

enum class Alpha : std::uint8_t { drop, keep };

/// Writes a PNG from the top row down, so that the image need never be in memory as a whole.
class PngWriter {
public:
    PngWriter(const std::filesystem::path& path, glm::ivec2 size, Alpha alpha);

    /// Takes one or more whole rows.
    void write_rows(std::span<const Rgba8> pixels);

    /// After the last row.
    void commit() { file_.commit(); }

private:
    void check(int status);

    OutputFile file_;
    std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> encoder_;
    std::size_t channels_;
    std::vector<std::uint8_t> row_;
};

}  // namespace voxstage
