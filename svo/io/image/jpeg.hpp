#pragma once

#include <span>
#include <vector>

#include <glm/vec2.hpp>

#include "svo/util/output_file.hpp"
#include "voxstage/image.hpp"

namespace voxstage {

/// Gathers an image from the top row down, and writes it as a JPEG without its alpha.
class JpegWriter {
public:
    JpegWriter(const std::filesystem::path& path, glm::ivec2 size) : file_(path), size_(size) {}

    void write_rows(std::span<const Rgba8> pixels) {
        pixels_.insert(pixels_.end(), pixels.begin(), pixels.end());
    }
    void commit();

private:
    OutputFile file_;
    glm::ivec2 size_;
    std::vector<Rgba8> pixels_;
};

}  // namespace voxstage
