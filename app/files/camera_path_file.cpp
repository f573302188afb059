#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "app/files/camera_path.hpp"
#include "svo/io/core/input_file.hpp"
#include "svo/io/core/text.hpp"
#include "svo/util/error_context.hpp"
#include "svo/util/output_file.hpp"

namespace voxstage {
namespace {

using nlohmann::json;

constexpr int kPathVersion = 1;
constexpr double kLargest = 1e15;

struct NumberKey {
    std::string_view name;
    double Camera::* part;
    double least, most;
};

constexpr std::array kNumberKeys{
    NumberKey{"fov", &Camera::fov_degrees, 0.001, 179},
    NumberKey{"ortho", &Camera::ortho_height, 0, kLargest},
    NumberKey{"aperture", &Camera::aperture, 0, kLargest},
    NumberKey{"focus", &Camera::focus_distance, 0, kLargest},
};

double read_number(const json& value, std::string_view key, double least, double most) {
    if (value.is_number() && value.get<double>() >= least && value.get<double>() <= most)
        return value.get<double>();
    throw failure("\"{}\" must be a number from {:g} to {:g}", key, least, most);
}

glm::dvec3 read_point(const json& keyframe, const char* key) {
    const auto found = keyframe.find(key);
    if (found == keyframe.end() || !found->is_array() || found->size() != 3) {
        throw failure("\"{}\" must be given as [x, y, z]", key);
    }
    const auto coordinate = [&](int axis) { return read_number((*found)[axis], key, -kLargest, kLargest); };
    return {coordinate(0), coordinate(1), coordinate(2)};
}

Keyframe read_keyframe(const json& object, int earliest_frame) {
    Keyframe key{earliest_frame, {.eye = read_point(object, "eye"), .target = read_point(object, "target")}};
    if (key.camera.eye == key.camera.target) throw failure("the eye and the target are the same point");
    for (const auto& item : object.items()) {
        const std::string& name = item.key();
        const json& value = item.value();
        const auto* number = std::ranges::find(kNumberKeys, name, &NumberKey::name);
        if (number != kNumberKeys.end()) {
            key.camera.*number->part = read_number(value, name, number->least, number->most);
        } else if (name == "frame") {
            const double frame = read_number(value, name, earliest_frame, kMaxFrames - 1);
            key.frame = static_cast<int>(frame);
            if (key.frame != frame) throw failure("\"frame\" must be a whole number");
        } else if (name != "eye" && name != "target" && name != "name") {
            throw failure("unknown key \"{}\"", excerpt(name));
        }
    }
    if (key.frame >= kMaxFrames) throw failure("a path has at most {} frames", kMaxFrames);
    return key;
}

CameraPath read_document(const json& document) {
    const auto keyframes = document.find("keyframes");
    if (const auto version = document.find("version");
        version != document.end() && *version != kPathVersion) {
        throw failure("this release reads camera paths of version {}, and the file has another",
                      kPathVersion);
    }
    if (keyframes == document.end() || !keyframes->is_array() || keyframes->empty()) {
        throw failure(
            R"(a camera path needs "keyframes": [{{"frame": 0, "eye": [x, y, z], "target": [x, y, z]}}, ...])");
    }
    CameraPath path;
    for (const json& object : *keyframes) {
        try {
            path.keyframes.push_back(read_keyframe(object, path.keyframes.empty() ? 0 : path.frame_count()));
        } catch (const Error&) {
            rethrow_with_context(fmt::format("keyframe {}", path.keyframes.size()));
        }
    }
    return path;
}

}  // namespace

CameraPath read_camera_path(const std::filesystem::path& path) {
    try {
        return read_document(json::parse(without_byte_order_mark(WholeFile(path).bytes())));
    } catch (const json::exception& error) {
        throw failure("{}: {}", path.string(), json_cause(error));
    } catch (const Error&) {
        rethrow_with_context(path.string());
    }
}

void write_camera_path(const CameraPath& camera_path, const std::filesystem::path& path) {
    nlohmann::ordered_json document{{"version", kPathVersion}, {"keyframes", json::array()}};
    for (const auto& [frame, camera] : camera_path.keyframes) {
        auto& keyframe = document["keyframes"].emplace_back();
        keyframe["frame"] = frame;
        keyframe["eye"] = {camera.eye.x, camera.eye.y, camera.eye.z};
        keyframe["target"] = {camera.target.x, camera.target.y, camera.target.z};
        for (const NumberKey& number : kNumberKeys) {
            if (camera.*number.part > 0) keyframe[std::string(number.name)] = camera.*number.part;
        }
    }
    OutputFile file(path);
    file.write(document.dump(2) + '\n');
    file.commit();
}

}  // namespace voxstage
