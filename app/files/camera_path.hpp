#pragma once

#include <filesystem>
#include <vector>

#include "svo/render/camera/camera.hpp"

namespace voxstage {

inline constexpr int kMaxFrames = 1'000'000;

struct Keyframe {
    int frame = 0;
    Camera camera{};

    friend bool operator==(const Keyframe&, const Keyframe&) = default;
};

/// At least one keyframe, in rising order of frames. docs/batch.md describes the file.
struct CameraPath {
    std::vector<Keyframe> keyframes;

    int frame_count() const { return keyframes.back().frame + 1; }

    /// Meets each keyframe exactly, with no jump in speed. It rests before the first and after the last.
    Camera at(double frame) const;
};

/// An Error's message starts with the file's name.
CameraPath read_camera_path(const std::filesystem::path& path);

void write_camera_path(const CameraPath& camera_path, const std::filesystem::path& path);

}  // namespace voxstage
