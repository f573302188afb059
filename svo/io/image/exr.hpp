#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include <glm/vec2.hpp>

#include "svo/util/output_file.hpp"

namespace voxstage {

/// Throws Error in a build without OpenEXR.
void require_openexr();

/// Writes an EXR of 32-bit floats from the top row down, so that the whole image need never be in memory.
class ExrWriter {
public:
    /// `channels` has a letter for each float of a pixel, such as "RGBA" or "Z".
    ExrWriter(const std::filesystem::path& path, glm::ivec2 size, std::string_view channels);
    ~ExrWriter();

    void write_rows(const float* pixels, int row_count);

    /// After the last row.
    void commit();

private:
    struct Encoder;

    OutputFile file_;
    std::string channels_;
    std::unique_ptr<Encoder> encoder_;
};

}  // namespace voxstage
