#include "app/files/posed_cameras.hpp"

#include <cmath>
#include <numbers>
#include <optional>

#include <nlohmann/json.hpp>

#include "app/files/camera_path.hpp"
#include "svo/io/core/input_file.hpp"
#include "svo/io/core/text.hpp"
#include "svo/util/error_context.hpp"
#include "voxstage/settings.hpp"

namespace voxstage {
namespace {

/// The keys of one frame, and behind them those of the whole file.
class FrameKeys {
public:
    FrameKeys(const nlohmann::json& frame, const nlohmann::json& file) : frame_(frame), file_(file) {}

    const nlohmann::json* find(const char* key) const {
        for (const nlohmann::json* owner : {&frame_, &file_}) {
            if (const auto found = owner->find(key); found != owner->end() && !found->is_null())
                return &*found;
        }
        return nullptr;
    }

    std::optional<double> number(const char* key) const {
        const nlohmann::json* value = find(key);
        if (value != nullptr && !value->is_number()) throw failure("\"{}\" must be a number", key);
        return value != nullptr ? std::optional(value->get<double>()) : std::nullopt;
    }

private:
    const nlohmann::json& frame_;
    const nlohmann::json& file_;
};

int read_image_side(const FrameKeys& keys, const char* key, int otherwise) {
    const double side = keys.number(key).value_or(otherwise);
    if (!(side >= 1 && side <= kMaxImageSide) || side != std::floor(side))
        throw failure("\"{}\" must be a whole number from 1 to {}", key, kMaxImageSide);
    return static_cast<int>(side);
}

std::optional<double> read_focal(const FrameKeys& keys, const char* focal_key, const char* angle_key,
                                 int side) {
    if (const auto focal = keys.number(focal_key)) return focal;
    const auto angle = keys.number(angle_key);
    if (angle && !(*angle > 0 && *angle < std::numbers::pi))
        throw failure("\"{}\" must be in radians, from 0 to pi", angle_key);
    return angle ? std::optional(side / 2.0 / std::tan(*angle / 2)) : std::nullopt;
}

std::array<double, 5> read_distortion(const FrameKeys& keys) {
    constexpr std::array kModels{"opencv", "pinhole", "simple_pinhole", "radial", "simple_radial"};
    const nlohmann::json* model = keys.find("camera_model");
    if (model != nullptr &&
        std::ranges::find(kModels, lower_case(model->get<std::string>())) == kModels.end())
        throw failure("the camera model {} cannot be rendered: undistort the images first",
                      excerpt(model->get<std::string>()));
    const auto is_set = [](const nlohmann::json& value) { return value != false && value != 0; };
    for (const char* key : {"is_fisheye", "latlong", "equirectangular", "orthographic", "ftheta_p1", "k4",
                            "k5", "k6", "distortion_params"}) {
        // A single value counts as a list of one.
        if (const nlohmann::json* values = keys.find(key);
            values != nullptr && std::any_of(values->begin(), values->end(), is_set))
            throw failure(
                "a camera with \"{}\" cannot be rendered: only a perspective one with k1, k2, k3, p1 and p2",
                key);
    }
    const auto part = [&](const char* key) { return keys.number(key).value_or(0); };
    return {part("k1"), part("k2"), part("p1"), part("p2"), part("k3")};
}

Intrinsics read_intrinsics(const FrameKeys& keys, std::optional<glm::ivec2> given_size) {
    const bool is_for_one_size = keys.find("fl_x") || keys.find("fl_y") || keys.find("cx") ||
                                 keys.find("cy") ||
                                 (keys.find("camera_angle_x") && keys.find("camera_angle_y"));
    if (is_for_one_size && !given_size && !(keys.find("w") && keys.find("h")))
        throw failure(R"(the intrinsics need the size of their image: give "w" and "h", or --size)");
    glm::ivec2 size = given_size.value_or(RenderSettings().size);
    size = {read_image_side(keys, "w", size.x), read_image_side(keys, "h", size.y)};
    const auto across = read_focal(keys, "fl_x", "camera_angle_x", size.x);
    const auto down = read_focal(keys, "fl_y", "camera_angle_y", size.y);
    if (!across && !down) throw failure(R"(there is neither "fl_x" nor "camera_angle_x")");
    // These files count from the image's corner, and OpenCV from the centre of its first pixel.
    const glm::dvec2 centre(keys.number("cx").value_or(size.x / 2.0),
                            keys.number("cy").value_or(size.y / 2.0));
    return {.size = size,
            .focal = {across ? *across : *down, down ? *down : *across},
            .centre = centre - 0.5,
            .distortion = read_distortion(keys)};
}

glm::dmat4 read_pose(const FrameKeys& keys) {
    const nlohmann::json* rows = keys.find("transform_matrix");
    const auto is_row = [](const nlohmann::json& row) { return row.is_array() && row.size() == 4; };
    if (rows == nullptr || !rows->is_array() || rows->size() < 3 || rows->size() > 4 ||
        !std::ranges::all_of(*rows, is_row))
        throw failure("\"transform_matrix\" must be three or four rows of four numbers");
    glm::dmat4 pose(1);
    for (int row = 0; row < std::ssize(*rows); ++row) {
        for (int column = 0; column < 4; ++column) pose[column][row] = (*rows)[row][column].get<double>();
    }
    // These cameras have OpenGL's axes: Y up, and looking along -Z.
    pose[1] = -pose[1];
    pose[2] = -pose[2];
    return pose;
}

std::vector<PosedCamera> read_frames(const nlohmann::json& file, std::optional<glm::ivec2> size) {
    const auto frames = file.find("frames");
    if (frames == file.end() || !frames->is_array() || frames->empty() || frames->size() > kMaxFrames)
        throw failure("there must be 1 to {} \"frames\", each with a \"transform_matrix\"", kMaxFrames);
    std::vector<PosedCamera> cameras;
    for (const nlohmann::json& frame : *frames) {
        with_context(fmt::format("frame {}", cameras.size()), [&] {
            cameras.push_back({read_intrinsics({frame, file}, size), read_pose({frame, file})});
        });
    }
    return cameras;
}

}  // namespace

std::vector<PosedCamera> read_posed_cameras(const std::filesystem::path& path,
                                            std::optional<glm::ivec2> size) {
    try {
        return read_frames(nlohmann::json::parse(without_byte_order_mark(WholeFile(path).bytes())), size);
    } catch (const nlohmann::json::exception& error) {
        throw failure("{}: {}", path.string(), json_cause(error));
    } catch (const Error&) {
        rethrow_with_context(path.string());
    }
}

}  // namespace voxstage
