#pragma once

#include <filesystem>
#include <optional>

#include "app/cli/command.hpp"
#include "app/common/camera_choice.hpp"
#include "app/files/camera_path.hpp"

namespace voxstage {

/// Both ends count.
struct FrameRange {
    int first = 0;
    int last = 0;

    int count() const { return last - first + 1; }
};

struct AnimationOptions {
    std::filesystem::path path_file;
    std::optional<CameraPath> path;
    std::optional<int> turntable;  // Frames per turn.
    std::optional<FrameRange> range;

    bool is_still() const { return !path && !turntable && !range; }

    /// Throws UsageError if the range runs past the animation.
    FrameRange frames() const;
};

/// These follow the camera's options, some of which a path excludes.
OptionGroup animation_options(AnimationOptions& to);

/// The camera of each frame, which depends on nothing but its number. It refers to its arguments.
class Animation {
public:
    Animation(const AnimationOptions& options, const CameraChoice& choice, const SceneData& scene,
              std::string_view source, glm::ivec2 image_size);

    Camera camera(int frame) const;

private:
    const AnimationOptions& options_;
    const CameraChoice& choice_;
    const SceneData& scene_;
    Camera start_;
};

}  // namespace voxstage
