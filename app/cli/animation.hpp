#pragma once

#include <filesystem>
#include <optional>

#include "app/cli/command.hpp"
#include "app/common/camera_choice.hpp"
#include "app/files/camera_path.hpp"

namespace voxstage {

/// Both ends are included.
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

/// List these after the camera's options, since --path names some of those to exclude them.
OptionGroup animation_options(AnimationOptions& to);

/// Gives each frame its camera, from the frame's number alone. The arguments must outlive it.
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
