// Measures edits through the public API: how soon one is in a picture, and what many leave in memory.

#include <algorithm>
#include <chrono>
#include <deque>
#include <fstream>
#include <random>

#include <unistd.h>

#include "bench/program.hpp"
#include "svo/io/core/text.hpp"
#include "svo/util/error.hpp"
#include "svo/util/memory.hpp"
#include "voxstage/voxstage.hpp"

namespace voxstage {
namespace {

constexpr const char* kUsage = "usage: voxstage-edit-bench SCENE RESOLUTION EDITS [lit|path]";
constexpr double kRadius = 32;
constexpr std::size_t kHistory = 100;

using Clock = std::chrono::steady_clock;

class Times {
public:
    void add(Clock::time_point start) {
        ms_.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
    }

    void report(std::string_view name) {
        if (ms_.empty()) return;
        const double first = ms_.front();
        std::ranges::sort(ms_);
        fmt::print("{:<12}median {:.2f} ms, 99% within {:.2f}, first {:.2f}, longest {:.2f}; {} over 5 ms\n",
                   name, ms_[ms_.size() / 2], ms_[ms_.size() * 99 / 100], first, ms_.back(),
                   ms_.end() - std::ranges::upper_bound(ms_, 5.0));
    }

private:
    std::vector<double> ms_;
};

double resident_bytes() {
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return static_cast<double>(pages) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

/// Places on the surface as seen from above, in source space.
std::vector<glm::dvec3> find_places(const Scene& scene, std::size_t count) {
    const RayCaster caster(scene, BackendChoice::cpu);
    std::mt19937 random(1);
    std::uniform_real_distribution<float> unit;
    const glm::vec3 size = scene.size();
    std::vector<glm::dvec3> places;
    while (places.size() < count) {
        const Ray ray{.origin = size * glm::vec3{unit(random), unit(random), 1}, .direction = {0, 0, -1}};
        Hit hit;
        caster.closest({&ray, 1}, {&hit, 1});
        if (hit.found())
            places.emplace_back(scene.source_from_cells() *
                                glm::dvec4(ray.origin + ray.direction * hit.t, 1));
    }
    return places;
}

/// Fills, erases and paints in turn, in eight colours.
Scene edit(const Scene& scene, std::size_t number, glm::dvec3 place) {
    const Sphere sphere{place, kRadius * glm::length(scene.source_from_cells()[0])};
    const Attribute colour{static_cast<std::uint8_t>(number % 8 * 32), 80, 160};
    if (number % 3 == 0) return scene.fill(sphere, colour, Space::source);
    return number % 3 == 1 ? scene.erase(sphere, Space::source) : scene.paint(sphere, colour, Space::source);
}

std::uint64_t fresh_bytes(const Scene& scene) {
    const auto path =
        std::filesystem::temp_directory_path() / fmt::format("voxstage-edit-bench-{}.svo", getpid());
    scene.save(path);
    const std::uint64_t bytes = Scene::load(path).memory_bytes();
    std::filesystem::remove(path);
    return bytes;
}

void run(std::span<char* const> arguments) {
    if (arguments.size() != 3 && arguments.size() != 4) throw wrong_call("{}", kUsage);
    const auto resolution = parse_number<int>(arguments[1]);
    const auto count = parse_number<int>(arguments[2]);
    const std::string_view shading = arguments.size() == 4 ? arguments[3] : "";
    if (!resolution || count.value_or(0) < 1 || !(shading.empty() || shading == "lit" || shading == "path"))
        throw wrong_call("{}", kUsage);

    std::deque<Scene> history{Scene::load(arguments[0], {.resolution = *resolution})};
    if (history.back().voxel_count() == 0) throw failure("{}: the scene is empty", arguments[0]);
    const std::vector<glm::dvec3> places = find_places(history.back(), *count);
    RenderSettings settings{.size = {1920, 1080}, .camera = history.back().overview({1920, 1080})};
    settings.shading = shading == "path" ? Shading::path : Shading::lit;
    std::optional<Renderer> renderer;
    std::vector<Rgba8> pixels(shading.empty() ? 0 : 1920 * 1080);
    const auto show = [&] {
        renderer->add_sample(settings);
        renderer->read_pixels(pixels);
    };
    if (!shading.empty()) {
        fmt::print("on {}\n", renderer.emplace(history.back()).backend().device);
        show();
    }

    Times edits, uploads, pictures;
    std::uint64_t most_bytes = 0;
    for (std::size_t number = 0; number < places.size(); ++number) {
        const Clock::time_point start = Clock::now();
        history.push_back(edit(history.back(), number, places[number]));
        if (history.size() > kHistory) history.pop_front();
        edits.add(start);
        most_bytes = std::max(most_bytes, history.back().memory_bytes());
        if (!renderer) continue;
        renderer->set_scene(history.back());
        uploads.add(start);
        show();
        pictures.add(start);
    }
    edits.report("edited");
    uploads.report("uploaded");
    pictures.report("pictured");
    fmt::print(
        "{:<12}{} at the end and {} at most, with {} versions; the process has {}, and had {} at its peak\n",
        "memory", format_bytes(static_cast<double>(history.back().memory_bytes())),
        format_bytes(static_cast<double>(most_bytes)), history.size(), format_bytes(resident_bytes()),
        format_bytes(static_cast<double>(peak_memory())));
    fmt::print("{:<12}{}\n", "afresh", format_bytes(static_cast<double>(fresh_bytes(history.back()))));
}

}  // namespace
}  // namespace voxstage

int main(int argc, char** argv) {
    return voxstage::run_program(voxstage::run, argc, argv);
}
