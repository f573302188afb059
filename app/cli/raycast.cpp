#include <array>
#include <future>

#include "app/cli/ray_query.hpp"
#include "app/cli/values.hpp"
#include "app/cli/workspace.hpp"
#include "app/files/ray_io.hpp"
#include "svo/util/error.hpp"
#include "svo/util/parallel.hpp"
#include "voxstage/ray_caster.hpp"

namespace voxstage {
namespace {

struct RaycastOptions {
    SceneOptions scene;
    EngineOptions engine;
    std::filesystem::path rays;
    std::filesystem::path hits;  // Empty: standard output.
    RayQuery query;
    PreciseRay range;  // Only its t_min and t_max count.
};

std::filesystem::path parse_hits(std::string_view text) {
    if (text == "-") return {};
    return std::filesystem::path(text).has_extension() ? parse_output(text, ".npy|.csv|.txt") : text;
}

/// Some rays on their way from one file to the other.
struct Batch {
    static constexpr std::size_t kMostRays = 1 << 18;

    std::vector<PreciseRay> rays;
    std::shared_future<void> written;

    ~Batch() {
        if (written.valid()) written.wait();  // Or an error would free the arrays under its thread.
    }
};

void raycast(const RaycastOptions& options) {
    if (options.range.t_min >= options.range.t_max) throw wrong_call("--t-max must be above --t-min");
    require_outputs({options.hits}, {options.scene.source, options.rays});
    const std::string header = options.query.header();
    RayReader reader(options.rays);
    Workspace workspace(options.scene, options.engine);
    const RayCaster caster(workspace.scene, workspace.choice(), options.engine.engine);
    std::optional<TableWriter> writer;

    // While one batch is read, the one before is cast and the one before that written.
    std::array<Batch, 3> batches;
    std::shared_future<void> written;
    const std::launch launch = thread_count() > 1 ? std::launch::async : std::launch::deferred;
    for (std::uint64_t n = 0, first = 0;; ++n) {
        Batch& batch = batches[n % batches.size()];
        if (batch.written.valid()) batch.written.get();
        const bool more = reader.read(batch.rays, Batch::kMostRays, options.range);
        if (!writer) {
            if (const auto warning = reader.warning()) workspace.progress.warn(*warning);
            // Writing to a pipe may block for ever, so Ctrl-C is deferred only if there is a file to remove.
            if (!options.hits.empty() && !is_other(options.hits)) workspace.progress.defer_signals();
            writer.emplace(options.hits, header);
        }
        if (!more) break;
        batch.written = written = std::async(launch, [&, first, before = written]() mutable {
            const AnswerRows rows = options.query.answer(workspace.scene, caster, batch.rays, first);
            if (before.valid()) std::exchange(before, {}).get();
            writer->write(rows.count, rows.fill);
        });
        first += batch.rays.size();
        if (!options.hits.empty()) workspace.progress.report("casting rays", reader.fraction_read());
    }
    if (written.valid()) written.get();
    writer->commit();
}

}  // namespace

Command raycast_command() {
    const auto to = std::make_shared<RaycastOptions>();
    OptionGroup own{"Rays"};
    own.add("RAYS", "RAYS", "N x 6 .npy, or CSV rows ox,oy,oz,dx,dy,dz; - is standard input",
            take_text(to->rays))
        .count = Option::Count::required;
    own.add("-o,--output", "HITS", "The answers, as .npy or .csv (CSV to standard output)",
            take(to->hits, parse_hits));
    own.add("--query", "KIND",
            "One of these (hit):\n  hit        the first voxel\n  length     the distance inside voxels\n"
            "  stretches  each part that is inside\n  contains   whether the origin is inside",
            take_choice(to->query.kind, std::string(RayQuery::kKinds)))
        .choices = RayQuery::kKinds;
    own.add_flag("--labels", "Add a column for the label of each hit", to->query.with_labels);
    add_smooth_normals(own, to->query.normals);
    own.add("--t-min", "T", "Look only at o + t*d for t from this (0)",
            take_real(to->range.t_min, -kLargestNumber));
    own.add("--t-max", "T", "and below this (no limit)", take_real(to->range.t_max, -kLargestNumber));
    add_source_space(own, to->query.space);
    return {"raycast",
            "Find what your own rays hit",
            {scene_options(to->scene), own, minecraft_options(to->scene.load), engine_options(to->engine)},
            [to] { raycast(*to); },
            "  voxstage raycast scan.laz rays.npy --source-space -o hits.npy\n"};
}

}  // namespace voxstage
