#include "app/cli/animation.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "api/internals.hpp"
#include "app/cli/values.hpp"
#include "svo/scene/repack.hpp"
#include "svo/trace/user_space.hpp"
#include "svo/util/error_context.hpp"

namespace voxstage {
namespace {

FrameRange parse_range(std::string_view text) {
    const std::vector<std::string_view> ends = split(text, ':');
    const auto frame = [](std::string_view end) {
        return static_cast<int>(parse_integer(end, 0, kMaxFrames - 1));
    };
    const FrameRange range{frame(ends.front()), frame(ends.back())};
    if (ends.size() > 2 || range.count() < 1)
        throw wrong_call("expected A:B with A at most B, not '{}'", text);
    return range;
}

/// About Z, anticlockwise from above.
glm::dvec3 turned(glm::dvec3 vector, double turns) {
    const double cos = std::cos(2 * std::numbers::pi * turns);
    const double sin = std::sin(2 * std::numbers::pi * turns);
    return {cos * vector.x - sin * vector.y, sin * vector.x + cos * vector.y, vector.z};
}

/// Like frame_scene(), but just far enough away for the voxels to stay in view all the way round.
Camera frame_turning_scene(const SceneData& scene, glm::ivec2 image_size, double fov_degrees) {
    constexpr double kMargin = 1.05;
    constexpr int kFinestTier = 3;
    Camera camera = frame_scene(scene, 1.0 * image_size.x / image_size.y, fov_degrees);
    const Projection<double> view = camera_rays<double>(camera, image_size);

    // To keep the point target + p inside an edge of the image, the eye must be dot(edge, p) away or more.
    const double scale = kMargin / (view.pixel_width * view.pixel_width);
    const glm::dvec3 across = view.right * (scale / view.centre.x);
    const glm::dvec3 down = view.down * (scale / view.centre.y);
    const std::array edges{across - view.forward, down - view.forward, -down - view.forward};

    // As it turns, each node sweeps out a cylinder. Of an animation we take the box, which holds all its
    // frames.
    const int tier = std::min(scene.tree.tiers() - 1, kFinestTier);
    const int width = 1 << (2 * (scene.tree.tiers() - tier));
    double distance = 1;
    const auto keep_in_view = [&](const CellBox& box) {
        const glm::dvec3 low = glm::dvec3(box.low) - camera.target;
        const glm::dvec3 high = glm::dvec3(box.high) - camera.target;
        const double radius = glm::length(glm::dvec2(glm::max(-low, high)));
        for (const glm::dvec3& edge : edges) {
            distance = std::max(
                distance, radius * glm::length(glm::dvec2(edge)) + std::max(edge.z * low.z, edge.z * high.z));
        }
    };
    const CellBox whole{glm::ivec3(0), scene.tree.size()};
    if (scene.tree.roots().size() > 1) {
        keep_in_view(whole);
    } else {
        scene.tree.root().for_each_node(width, [&](const Cursor& node) {
            keep_in_view(whole & CellBox{node.low(), node.low() + width});
        });
    }
    camera.eye = camera.target - view.forward * distance;
    return camera;
}

}  // namespace

FrameRange AnimationOptions::frames(int scene_frames) const {
    int length = path ? path->frame_count() : turntable.value_or(range ? kMaxFrames : 1);
    if (!cameras.empty()) length = static_cast<int>(cameras.size());
    if (lasts_as_long_as_scene()) length = scene_frames;
    if (range && range->last >= length)
        throw wrong_call("--frames: the animation has frames 0 to {}", length - 1);
    return range.value_or(FrameRange{0, length - 1});
}

SceneOptions AnimationOptions::with_frames(SceneOptions scene) const {
    scene.load.animate = plays_scene || scene.load.scene_frame;
    return scene;
}

OptionGroup animation_options(AnimationOptions& to) {
    const auto take_path = [&to](std::string_view file) {
        to.path_file = file;
        to.path = read_camera_path(file);
    };
    OptionGroup group{"Animation"};
    group.add("--turntable", "N", "Circle the target in N frames", take_integer(to.turntable, 1, kMaxFrames));
    group.add("--path", "F.json", "Or follow a camera path", take_path).excludes = {
        "--turntable", "--camera", "--eye", "--target", "--view"};
    group
        .add("--cameras", "F.json", "Or a frame for each camera of a transforms.json, in source space",
             take_text(to.cameras_file))
        .excludes = {"--turntable", "--path",  "--camera", "--eye", "--target",
                     "--fov",       "--ortho", "--roll",   "--view"};
    group.add_flag("--animate", "Play the scene's frames; alone, it renders each once", to.plays_scene);
    group.add("--frames", "A:B", "Only these frames, both ends included (all)", take(to.range, parse_range));
    return group;
}

Animation::Animation(const AnimationOptions& options, const CameraChoice& choice, const Scene& scene,
                     std::string_view source, glm::ivec2 image_size)
    : options_(options), choice_(choice), scene_(scene), first_(showing_frame(Internals::data(scene), 0)) {
    for (const auto& [intrinsics, pose] : options.cameras) {  // All now, so that a bad one stops no long job.
        with_context(fmt::format("{}: frame {}", options.cameras_file.string(), posed_.size()), [&] {
            posed_.push_back(adjust_camera(posed_camera(first_, intrinsics, pose), first_, choice));
        });
    }
    if (!posed_.empty()) return;
    if (options.turntable && !choice.stored && !choice.view && !choice.fills_picture) {
        const double fov_degrees = choice.fov_degrees.value_or(start_.fov_degrees);
        start_ = adjust_camera(frame_turning_scene(first_, image_size, fov_degrees), first_, choice);
    } else {
        CameraChoice own = choice;
        own.turns = options.turntable.has_value();
        start_ = choose_camera(first_, source, 1.0 * image_size.x / image_size.y, own);
    }
}

Scene Animation::scene(int frame) const {
    if (!options_.plays_scene) return scene_;
    return scene_.frame((scene_.frame_number() + frame) % scene_.frame_count());
}

Camera Animation::camera(int frame) const {
    if (!posed_.empty()) return posed_[std::max(frame, 0)];
    if (options_.path) {
        const UserSpace space(first_, choice_.space);
        return adjust_camera(space.camera_to_cells(options_.path->at(std::max(frame, 0))), first_, choice_);
    }
    Camera camera = start_;
    if (options_.turntable && frame != 0) {
        camera.eye = camera.target + turned(camera.eye - camera.target, 1.0 * frame / *options_.turntable);
    }
    return camera;
}

}  // namespace voxstage
