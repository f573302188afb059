#include <glm/common.hpp>

#include "api/internals.hpp"
#include "app/cli/workspace.hpp"
#include "gpu/gpu_backend.hpp"
#include "svo/io/core/json_text.hpp"
#include "svo/io/core/text.hpp"
#include "svo/util/memory.hpp"

namespace voxstage {
namespace {

struct InfoOptions {
    SceneOptions scene;
    EngineOptions engine{.backend = BackendChoice::cpu, .engine = {}};
    bool json = false;
};

/// The elements of a JSON array: `show(i)` for each i below `count`.
template <class Show>
std::string json_array(std::size_t count, Show show) {
    std::string text;
    for (std::size_t i = 0; i < count; ++i) text.append(i == 0 ? "" : ", ").append(show(static_cast<int>(i)));
    return '[' + text + ']';
}

template <int kCount, class T>
std::string json_array(glm::vec<kCount, T> vector) {
    return json_array(kCount, [&](int i) { return fmt::format("{}", vector[i] + T{0}); });
}

void print_scene_json(const std::string& source, const Scene& scene) {
    const SceneData& data = Internals::data(scene);
    const auto row = [&](int i) {
        const glm::dmat4 matrix = scene.source_from_cells();
        return json_array(glm::dvec4(matrix[0][i], matrix[1][i], matrix[2][i], matrix[3][i]));
    };
    const auto camera = [&](int i) {
        const SceneCamera& stored = scene.cameras()[i];
        return fmt::format(R"({{"name": {}, "eye": {}, "target": {}, "fov": {}, "ortho": {}}})",
                           json_string(stored.name), json_array(stored.eye), json_array(stored.target),
                           stored.fov_degrees, stored.ortho_height);
    };
    fmt::print("{{\n  \"scene\": {},\n", json_string(source));
    fmt::print("  \"voxels\": {},\n", scene.voxel_count());
    fmt::print("  \"size\": {},\n", json_array(scene.size()));
    fmt::print("  \"depth\": {},\n", data.tree.depth());
    fmt::print("  \"nodes\": {},\n", data.tree.masks().size());
    fmt::print("  \"geometry_bytes\": {},\n", data.tree.bytes());
    fmt::print("  \"attribute_bytes\": {},\n", data.attributes.bytes());
    fmt::print("  \"materials\": {},\n", scene.materials().size());
    fmt::print("  \"source_from_cells\": {},\n", json_array(4, row));
    fmt::print("  \"cameras\": {}\n}}\n", json_array(scene.cameras().size(), camera));
}

void print_row(std::string_view label, std::string_view text) {
    fmt::print("{:<12}{}\n", label, text);
}

std::string as_option(glm::dvec3 point) {
    return fmt::format("{:.7g},{:.7g},{:.7g}", point.x + 0.0, point.y + 0.0, point.z + 0.0);
}

void print_scene(const std::string& source, const Scene& scene) {
    const SceneData& data = Internals::data(scene);
    const std::uint64_t voxels = scene.voxel_count();
    const auto memory = [&](std::uint64_t count) {
        const auto bytes = static_cast<double>(count);
        if (voxels == 0) return format_bytes(bytes);
        return fmt::format("{} ({:.2f} bytes per voxel)", format_bytes(bytes),
                           bytes / static_cast<double>(voxels));
    };
    const glm::ivec3 size = scene.size();
    const glm::dvec3 first(scene.source_from_cells()[3]);
    const glm::dvec3 last(scene.source_from_cells() * glm::dvec4(size, 1));
    print_row("scene", source);
    print_row("voxels", std::to_string(voxels));
    print_row("size", fmt::format("{} x {} x {}", size.x, size.y, size.z));
    print_row("source box",
              fmt::format("{} to {}", as_option(glm::min(first, last)), as_option(glm::max(first, last))));
    print_row("octree", fmt::format("{} levels, {} nodes", data.tree.depth(), data.tree.masks().size()));
    print_row("geometry", memory(data.tree.bytes()));
    print_row("attributes", memory(data.attributes.bytes()));
    print_row("materials", std::to_string(scene.materials().size()));
    for (std::size_t i = 0; i < scene.cameras().size(); ++i) {
        const SceneCamera& camera = scene.cameras()[i];
        const bool ortho = camera.ortho_height > 0;
        print_row(fmt::format("camera {}", i),
                  fmt::format("{}: --eye {} --target {} {} {:g}", excerpt(camera.name), as_option(camera.eye),
                              as_option(camera.target), ortho ? "--ortho" : "--fov",
                              ortho ? camera.ortho_height : camera.fov_degrees));
    }
}

void print_machine_json(const GpuSurvey& survey, const BackendInfo& cpu) {
    const auto gpu = [&](int i) {
        const GpuInfo& card = survey.gpus[i];
        return fmt::format(R"({{"name": {}, "capability": {}, "multiprocessors": {}, "memory_bytes": {}}})",
                           json_string(card.name), json_string(card.capability), card.multiprocessors,
                           card.memory_bytes);
    };
    const auto text_or_null = [](const std::string& text) {
        return text.empty() ? "null" : json_string(text);
    };
    fmt::print("{{\n  \"build\": {},\n", json_string(describe_build()));
    fmt::print("  \"cuda_toolkit\": {},\n", text_or_null(survey.toolkit));
    fmt::print("  \"cuda_driver\": {},\n", text_or_null(survey.driver));
    fmt::print("  \"gpus\": {},\n", json_array(survey.gpus.size(), gpu));
    fmt::print("  \"why_no_gpu\": {},\n", text_or_null(survey.why_none));
    fmt::print("  \"cpu\": {}\n}}\n", json_string(fmt::format("{}, {}", cpu.device, cpu.detail)));
}

void print_machine(const GpuSurvey& survey, const BackendInfo& cpu) {
    print_row("build", describe_build());
    print_row("cpu", fmt::format("{}, {}", cpu.device, cpu.detail));
    if (!survey.driver.empty()) print_row("driver", "CUDA " + survey.driver);
    if (survey.gpus.empty()) print_row("gpu", "none: " + survey.why_none);
    for (std::size_t i = 0; i < survey.gpus.size(); ++i) {
        const GpuInfo& card = survey.gpus[i];
        print_row(fmt::format("gpu {}", i),
                  fmt::format("{}, compute capability {}, {} multiprocessors, {}", card.name, card.capability,
                              card.multiprocessors, format_bytes(static_cast<double>(card.memory_bytes))));
    }
    print_row("reads", readable_extensions());
    print_row("writes", writable_extensions());
}

void print_info(const InfoOptions& options) {
    if (options.scene.source.empty()) {
        (options.json ? print_machine_json : print_machine)(survey_gpus(), find_backend(BackendChoice::cpu));
    } else {
        const Workspace workspace(options.scene, options.engine);
        (options.json ? print_scene_json : print_scene)(options.scene.source, workspace.scene);
    }
}

}  // namespace

Command info_command() {
    const auto to = std::make_shared<InfoOptions>();
    OptionGroup own{"Options"};
    own.add_flag("--json", "Print JSON", to->json);
    add_threads(own, to->engine.threads);
    return {"info",
            "Describe a scene; with none, the GPUs and the build",
            {own, scene_options(to->scene, Option::Count::optional)},
            [to] { print_info(*to); }};
}

}  // namespace voxstage
