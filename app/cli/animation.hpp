#pragma once

#include <filesystem>
#include <optional>

#include "app/cli/options.hpp"
#include "app/common/camera_choice.hpp"
#include "app/files/camera_path.hpp"
#include "app/files/posed_cameras.hpp"
#include "voxstage/scene.hpp"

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
    std::filesystem::path cameras_file;
    std::vector<PosedCamera> cameras;  // Read once the size of the image is known.
    std::optional<int> turntable;      // Frames per turn.
    std::optional<FrameRange> range;
    bool plays_scene = false;

    bool moves_camera() const { return path || turntable || !cameras.empty(); }
    bool is_still() const { return !moves_camera() && !range && !plays_scene; }
    bool lasts_as_long_as_scene() const { return plays_scene && !moves_camera(); }

    /// Throws UsageError if the range runs past the animation. Until the scene is loaded, it may be of any
    /// length.
    FrameRange frames(int scene_frames = kMaxFrames) const;

    /// Keeps the other frames beside one that is chosen, so that all of them get the same camera.
    SceneOptions with_frames(SceneOptions scene) const;
};

/// List these after the camera's options, since --path names some of those to exclude them.
OptionGroup animation_options(AnimationOptions& to);

/// Gives each frame its camera and its scene, from the frame's number alone. The arguments must outlive it.
class Animation {
public:
    Animation(const AnimationOptions& options, const CameraChoice& choice, const Scene& scene,
              std::string_view source, glm::ivec2 image_size);

    /// Before frame 0, a turntable has been turning and a path has stood still.
    Camera camera(int frame) const;
    Scene scene(int frame) const;

private:
    const AnimationOptions& options_;
    const CameraChoice& choice_;
    const Scene& scene_;
    SceneData first_;  // Frame 0 of the scene, by which the camera is chosen.
    Camera start_;
    std::vector<Camera> posed_;
};

}  // namespace voxstage
