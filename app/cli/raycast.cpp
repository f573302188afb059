#include "app/cli/ray_caster.hpp"
#include "app/cli/values.hpp"
#include "app/cli/workspace.hpp"

namespace voxstage {
namespace {

struct RaycastOptions {
    SceneOptions scene;
    EngineOptions engine;
    std::filesystem::path rays;
    std::filesystem::path hits;  // Empty: standard output.
    bool source_space = false;
};

std::filesystem::path parse_hits(std::string_view text) {
    if (text == "-") return {};
    return std::filesystem::path(text).has_extension() ? parse_output(text, ".npy|.csv|.txt") : text;
}

void raycast(const RaycastOptions& options) {
    require_outputs({options.hits}, {options.scene.source, options.rays});
    RayReader reader(options.rays);
    Workspace workspace(options.scene, options.engine);
    RayCaster caster(*workspace.backend, workspace.scene, options.source_space);

    // A pipe may have no rays for a long time, so Ctrl-C is deferred only once there is a file to remove.
    std::span<const RayRecord> rays = reader.read(RayCaster::kMostRays);
    if (!options.hits.empty()) workspace.progress.defer_signals();

    HitWriter writer(options.hits);
    for (; !rays.empty(); rays = reader.read(RayCaster::kMostRays)) {
        writer.write(caster.cast(rays));
        if (!options.hits.empty()) workspace.progress.report("casting rays", reader.fraction_read());
    }
    writer.commit();
}

}  // namespace

Command raycast_command() {
    const auto to = std::make_shared<RaycastOptions>();
    OptionGroup own{"Rays"};
    own.add("RAYS", "RAYS", "N x 6 .npy, or CSV rows ox,oy,oz,dx,dy,dz; - is standard input",
            take_text(to->rays))
        .count = Option::Count::required;
    own.add("-o,--output", "HITS", "N x 8 .npy, or .csv (CSV to standard output)",
            take(to->hits, parse_hits));
    add_source_space(own, to->source_space);
    return {"raycast",
            "Find what your own rays hit",
            {scene_options(to->scene), own, engine_options(to->engine)},
            [to] { raycast(*to); }};
}

}  // namespace voxstage
