#pragma once

#include <span>
#include <string>
#include <vector>

#include <glm/vec2.hpp>
#include <sys/types.h>

#include "svo/util/output_file.hpp"
#include "voxstage/image.hpp"

namespace voxstage {

/// Whether the name ends in .gif or .mp4.
bool is_video(const std::filesystem::path& path);

/// Throws Error unless ffmpeg can be run, so that a caller can ask before it renders.
void require_ffmpeg(const std::filesystem::path& video);

/// Pipes frames to ffmpeg, which makes a GIF or an MP4 of them.
class VideoWriter {
public:
    VideoWriter(const std::filesystem::path& path, glm::ivec2 size, double frames_per_second);
    VideoWriter(const VideoWriter&) = delete;
    VideoWriter& operator=(const VideoWriter&) = delete;
    ~VideoWriter();

    /// Whole rows of a frame of that size. Throws Error if it differs from the first.
    void write_rows(std::span<const Rgba8> pixels, glm::ivec2 frame_size);
    void commit();

private:
    [[noreturn]] void fail() const;

    OutputFile file_;
    glm::ivec2 size_;
    int input_ = -1;
    pid_t ffmpeg_ = 0;
};

}  // namespace voxstage
