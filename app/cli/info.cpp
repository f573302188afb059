#include <glm/common.hpp>
#include <glm/matrix.hpp>
#include <nlohmann/json.hpp>

#include "api/internals.hpp"
#include "app/cli/workspace.hpp"
#include "gpu/gpu_backend.hpp"
#include "svo/build/grid.hpp"
#include "svo/io/core/text.hpp"
#include "svo/util/memory.hpp"

namespace voxstage {
namespace {

struct InfoOptions {
    SceneOptions scene;
    EngineOptions engine{.backend = BackendChoice::cpu, .engine = {}};
    bool json = false;
};

using Json = nlohmann::ordered_json;

template <int kCount, class T>
Json json_array(glm::vec<kCount, T> vector) {
    vector += T{0};  // Turns -0 into 0.
    return std::vector<T>(&vector[0], &vector[0] + kCount);
}

void print_json(const Json& json) {
    fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

std::uint64_t count_blocks(const SceneData& scene) {
    std::uint64_t count = 0;
    scene.tree.root().for_each_node(4 * scene.blocks->cells, [&](const Cursor& group) {
        count += group.width() > scene.blocks->cells ? count_bits(group.mask())
                                                     : std::min(count_bits(group.mask()), 1U);
    });
    return count;
}

Json scene_json(const std::string& source, const Scene& scene) {
    const SceneData& data = Internals::data(scene);
    const glm::dmat4 rows = glm::transpose(scene.source_from_cells());
    Json cameras = Json::array();
    for (const SceneCamera& camera : scene.cameras()) {
        cameras.push_back({{"name", camera.name},
                           {"eye", json_array(camera.eye)},
                           {"target", json_array(camera.target)},
                           {"fov", camera.fov_degrees},
                           {"ortho", camera.ortho_height}});
    }
    Json json{{"scene", source},
              {"voxels", scene.voxel_count()},
              {"size", json_array(scene.size())},
              {"depth", data.tree.depth()},
              {"nodes", data.tree.node_count()},
              {"geometry_bytes", data.tree.bytes()},
              {"attribute_bytes", data.attributes.bytes()},
              {"materials", scene.materials().size()},
              {"source_from_cells",
               {json_array(rows[0]), json_array(rows[1]), json_array(rows[2]), json_array(rows[3])}},
              {"cameras", cameras},
              {"frames", scene.frame_count()},
              {"labels", scene.has_labels()}};
    if (data.blocks) {
        json["blocks"] = count_blocks(data);
        json["block_cells"] = data.blocks->cells;
        json["label_names"] = data.blocks->names;
    }
    return json;
}

void print_row(std::string_view label, std::string_view text) {
    fmt::print("{:<12}{}\n", label, text);
}

std::string as_option(glm::dvec3 point) {
    return fmt::format("{:.7g},{:.7g},{:.7g}", point.x + 0.0, point.y + 0.0, point.z + 0.0);
}

void print_scene(const std::string& source, const Scene& scene) {
    const SceneData& data = Internals::data(scene);
    double voxels = 0;  // The frames share their memory.
    for (const Root& frame : data.tree.roots()) voxels += static_cast<double>(frame.voxel_count);
    const auto memory = [&](std::uint64_t count) {
        const auto bytes = static_cast<double>(count);
        if (voxels == 0) return format_bytes(bytes);
        return fmt::format("{} ({:.2f} bytes per voxel)", format_bytes(bytes), bytes / voxels);
    };
    const glm::ivec3 size = scene.size();
    SourceBox box;
    CellBox{glm::ivec3(0), glm::ivec3(2)}.for_each_cell([&](glm::ivec3 corner) {
        const glm::dvec3 point = scene.source_from_cells() * glm::dvec4(corner * size, 1);
        box = {glm::min(box.low, point), glm::max(box.high, point)};
    });
    const glm::dmat3 sides(scene.source_from_cells());
    print_row("scene", source);
    print_row("voxels", std::to_string(scene.voxel_count()));
    if (data.blocks)
        print_row("blocks",
                  fmt::format("{}, of {} states", count_blocks(data), data.blocks->names.size() - 1));
    if (scene.frame_count() > 1) {
        print_row("frames", fmt::format("{}; the voxels are those of frame {}", scene.frame_count(),
                                        scene.frame_number()));
    }
    print_row("size", fmt::format("{} x {} x {}", size.x, size.y, size.z));
    print_row("source box", fmt::format("{} to {}", as_option(box.low), as_option(box.high)));
    print_row("cell", fmt::format("{:.7g} x {:.7g} x {:.7g}", glm::length(sides[0]), glm::length(sides[1]),
                                  glm::length(sides[2])));
    print_row("octree", fmt::format("{} levels, {} nodes", data.tree.depth(), data.tree.node_count()));
    print_row("geometry", memory(data.tree.bytes()));
    print_row("attributes", memory(data.attributes.bytes()));
    print_row("materials", std::to_string(scene.materials().size()));
    if (scene.has_labels()) print_row("labels", "yes");
    for (std::size_t i = 0; i < scene.cameras().size(); ++i) {
        const SceneCamera& camera = scene.cameras()[i];
        const bool ortho = camera.ortho_height > 0;
        const glm::dmat4 shown = data.blocks && !ortho ? scene.source_from_cells() : glm::dmat4(1);
        print_row(fmt::format("camera {}", i),
                  fmt::format("{}: {}--eye {} --target {} {} {:g}", excerpt(camera.name),
                              data.blocks && !ortho ? "--source-space " : "",
                              as_option(shown * glm::dvec4(camera.eye, 1)),
                              as_option(shown * glm::dvec4(camera.target, 1)), ortho ? "--ortho" : "--fov",
                              ortho ? camera.ortho_height : camera.fov_degrees));
    }
}

Json machine_json(const GpuSurvey& survey, const BackendInfo& cpu) {
    Json gpus = Json::array();
    for (const GpuInfo& card : survey.gpus) {
        gpus.push_back({{"name", card.name},
                        {"capability", card.capability},
                        {"multiprocessors", card.multiprocessors},
                        {"memory_bytes", card.memory_bytes},
                        {"device", gpus.size()},
                        {"usable", card.is_usable}});
    }
    const auto text_or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
    return {{"build", describe_build()},
            {"cuda_toolkit", text_or_null(survey.toolkit)},
            {"cuda_driver", text_or_null(survey.driver)},
            {"gpus", gpus},
            {"why_no_gpu", text_or_null(survey.why_none)},
            {"cpu", fmt::format("{}, {}", cpu.device, cpu.detail)}};
}

void print_machine(const GpuSurvey& survey, const BackendInfo& cpu) {
    print_row("build", describe_build());
    print_row("cpu", fmt::format("{}, {}", cpu.device, cpu.detail));
    if (!survey.driver.empty()) print_row("driver", "CUDA " + survey.driver);
    if (survey.gpus.empty()) print_row("gpu", "none: " + survey.why_none);
    for (std::size_t i = 0; i < survey.gpus.size(); ++i) {
        const GpuInfo& card = survey.gpus[i];
        print_row(fmt::format("gpu {}", i), fmt::format("{}, compute capability {}, {} multiprocessors, {}{}",
                                                        card.name, card.capability, card.multiprocessors,
                                                        format_bytes(static_cast<double>(card.memory_bytes)),
                                                        card.is_usable ? "" : "; too old for the kernels"));
    }
    print_row("reads", readable_extensions());
    print_row("writes", writable_extensions());
}

void print_info(const InfoOptions& options) {
    if (options.scene.source.empty()) {
        const BackendInfo cpu = find_backend(BackendChoice::cpu);
        if (options.json) return print_json(machine_json(survey_gpus(), cpu));
        return print_machine(survey_gpus(), cpu);
    }
    const Workspace workspace(options.scene, options.engine);
    if (options.json) return print_json(scene_json(options.scene.source, workspace.scene));
    print_scene(options.scene.source, workspace.scene);
}

}  // namespace

Command info_command() {
    const auto to = std::make_shared<InfoOptions>();
    OptionGroup own{"Options"};
    own.add_flag("--json", "Print JSON", to->json);
    own.add_flag("--animate", "Read every frame of an animated scene", to->scene.load.animate);
    add_threads(own, to->engine.threads);
    return {"info",
            "Describe a scene; with none, the GPUs and the build",
            {own, scene_options(to->scene, Option::Count::optional), minecraft_options(to->scene.load)},
            [to] { print_info(*to); },
            "  voxstage info castle.vox\n"
            "  voxstage info\n"};
}

}  // namespace voxstage
