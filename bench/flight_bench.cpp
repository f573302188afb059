// Flies through a scene with one path-traced sample a frame: how long a frame takes with
// RenderSettings::temporal, and how much nearer it comes to a reference than with the denoiser alone.

#include <algorithm>
#include <chrono>
#include <functional>

#include <glm/gtc/constants.hpp>
#include <glm/gtc/matrix_transform.hpp>

#include "api/backends.hpp"
#include "app/files/camera_path.hpp"
#include "bench/program.hpp"
#include "svo/io/core/text.hpp"
#include "svo/io/scene_io.hpp"
#include "svo/render/film/accumulator.hpp"

namespace voxstage {
namespace {

constexpr const char* kUsage =
    "usage: voxstage-flight-bench SCENE HEIGHT turn|fly|PATH.json FRAMES [REFERENCE-SAMPLES]\n"
    "It goes once round the scene, from its first camera to its second, or along the path, in FRAMES frames.";
constexpr int kMostFrames = 120;
constexpr int kJudgedEvery = 30;
constexpr DevelopSettings kDenoised{.denoise = true};

/// From the share of the way.
using Route = std::function<Camera(double)>;

Route route_of(std::string_view name, const SceneData& scene) {
    if (name == "turn") {
        return [start = frame_scene(scene, 16.0 / 9)](double share) {
            Camera camera = start;
            const glm::dmat3 turn = glm::rotate(glm::dmat4(1), glm::two_pi<double>() * share, {0, 0, 1});
            camera.eye = start.target + turn * (start.eye - start.target);
            return camera;
        };
    }
    if (name == "fly" && scene.cameras.size() < 2) throw failure("the scene does not have two cameras");
    const CameraPath path =
        name == "fly" ? CameraPath{{{0, to_camera(scene.cameras[0])}, {1, to_camera(scene.cameras[1])}}}
                      : read_camera_path(name);
    return [path](double share) { return path.at(share * path.keyframes.back().frame); };
}

/// Over the red, green and blue of the pictures as they are saved.
double psnr(const std::vector<Rgba8>& picture, const std::vector<Rgba8>& reference) {
    double sum = 0;
    for (std::size_t i = 0; i < picture.size(); ++i) {
        const glm::dvec3 error(picture[i].r - reference[i].r, picture[i].g - reference[i].g,
                               picture[i].b - reference[i].b);
        sum += glm::dot(error, error);
    }
    return 10 * std::log10(255.0 * 255 * 3 * static_cast<double>(picture.size()) / sum);
}

std::vector<Rgba8> picture_of(Accumulator& film, const DevelopSettings& develop) {
    std::vector<Rgba8> pixels(film.pixel_count());
    film.read_pixels(develop, pixels);
    return pixels;
}

/// Prints a row, and returns the gain.
double judge(const std::vector<Rgba8>& reused, Accumulator& film, RenderSettings view,
             int reference_samples) {
    const auto afresh = [&](int samples, const DevelopSettings& develop) {
        film.restart();
        film.add_samples(view, samples);
        return picture_of(film, develop);
    };
    view.temporal = Temporal::off;
    const std::vector<Rgba8> one = afresh(1, kDenoised);
    const std::vector<Rgba8> four = afresh(4, kDenoised);
    ++view.seed;
    const std::vector<Rgba8> reference = afresh(reference_samples, {});
    fmt::print("frame {:>3}: denoised {:.2f} dB, with 4 samples {:.2f}, temporal {:.2f}\n", view.frame,
               psnr(one, reference), psnr(four, reference), psnr(reused, reference));
    return psnr(reused, reference) - psnr(one, reference);
}

void run(std::span<char* const> arguments) {
    const auto number = [&](std::size_t i) {
        return i < arguments.size() ? parse_number<int>(arguments[i]).value_or(-1) : 0;
    };
    if (number(1) < 1 || number(3) < kJudgedEvery || number(4) < 0) throw wrong_call("{}", kUsage);
    Progress progress;
    const auto scene = std::make_shared<const SceneData>(load_scene(arguments[0], {}, progress));
    const Route route = route_of(arguments[2], *scene);
    const std::unique_ptr<Backend> backend = make_backend(BackendChoice::automatic, {});
    Accumulator flight(*backend, scene);
    Accumulator still(*backend, flight.scene());
    RenderSettings view{
        .size = {number(1) * 16 / 9, number(1)}, .shading = Shading::path, .temporal = Temporal::on};
    const Memory screen = backend->allocate(sizeof(Rgba8) * view.size.x * view.size.y);

    std::vector<double> ms;
    double gains = 0;
    const int last = std::min(number(3), kMostFrames);
    for (int frame = 0; frame <= last; ++frame) {
        view.frame = frame;
        view.camera = route(1.0 * frame / number(3));
        const auto start = std::chrono::steady_clock::now();
        flight.add_samples(view, 1);
        flight.develop(kDenoised, static_cast<Rgba8*>(screen.get()));
        ms.push_back(
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
        if (number(4) > 0 && frame > 0 && frame % kJudgedEvery == 0)
            gains += judge(picture_of(flight, kDenoised), still, view, number(4));
    }
    std::ranges::sort(ms);
    const int judged = last / kJudgedEvery;
    if (number(4) > 0) fmt::print("mean gain {:.2f} dB; ", gains / judged);
    fmt::print("a frame takes {:.2f} ms (median; 90% within {:.2f}) on {}\n", ms[ms.size() / 2],
               ms[ms.size() * 9 / 10], backend->info().device);
}

}  // namespace
}  // namespace voxstage

int main(int argc, char** argv) {
    return voxstage::run_program(voxstage::run, argc, argv);
}
