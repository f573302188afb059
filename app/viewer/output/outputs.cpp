#include "app/viewer/output/outputs.hpp"

#include "app/viewer/document/game_place.hpp"
#include "app/viewer/input/keyboard.hpp"
#include "app/viewer/session.hpp"

namespace voxstage::viewer {
namespace {

std::string triple(glm::dvec3 v) {
    return fmt::format("{:.6g},{:.6g},{:.6g}", v.x, v.y, v.z);
}

std::string_view path_name(const FrameSource& frames) {
    if (frames.where() == Where::cpu) return "upload";
    return frames.is_copying() ? "copy" : "interop";
}

bool lanes_are_current(const Session& session) {
    const std::optional<Measurement>& measurement = session.instruments.measurement;
    return measurement && measurement->frame.request.where == session.frames.where() &&
           session.is_current(measurement->frame.request);
}

std::string_view state_of_edits(const Session& session) {
    const Editor& editor = session.editing.editor;
    if (session.saving_status() || editor.is_busy()) return "busy";
    return editor.has_unsaved_edits() ? "unsaved" : "saved";
}

}  // namespace

std::filesystem::path unused_path(std::string_view kind, std::string_view extension) {
    for (int number = 1;; ++number) {
        const std::filesystem::path path = fmt::format("voxstage-{}-{:03}{}", kind, number, extension);
        if (std::error_code ignored; !std::filesystem::exists(path, ignored)) return path;
    }
}

std::string describe_state(const Session& session) {
    const Instruments& instruments = session.instruments;
    const FrameReport& last = instruments.last;
    std::string line;
    const auto add = [&](std::string_view key, const auto& value) {
        line += fmt::format("{}={} ", key, value);
    };

    add("backend", name(session.frames.where()));
    add("path", path_name(session.frames));
    if (session.frames.where() == Where::gpu)
        add("gpu_free_kb", free_gpu_memory(session.picture.engine.device) / 1024);
    add("schedule", name(session.picture.engine.schedule));
    add("shading", info(session.picture.render.shading).name);
    add("size", fmt::format("{}x{}", session.picture.render.size.x, session.picture.render.size.y));
    add("bounces", last.bounces);
    add("traced", fmt::format("{}x{}", last.size.x, last.size.y));
    const char* progress = last.samples < session.picture.samples_wanted() ? "refining" : "finished";
    add("picture", session.picture_is_current() ? progress : "stale");
    add("samples", last.samples);
    add("frames", instruments.frames);
    add("shown", instruments.pictures_shown);
    add("frame_samples", last.traced);
    add("total_samples", instruments.totals.samples);
    add("total_work_s", fmt::format("{:.6f}", instruments.totals.seconds));
    add("clock_s", fmt::format("{:.6f}", instruments.totals.until));
    add("busy", fmt::format("{:.3f}", instruments.busy_share()));
    add("moves", instruments.latency.moves());
    add("latency_frames", instruments.latency.most_frames());
    add("total_latency_s", fmt::format("{:.6f}", instruments.latency.total_seconds()));
    add("counted", instruments.counted_frames);
    const char* lanes = lanes_are_current(session) ? "current" : "stale";
    add("lanes", shows_lanes(session.preferences, session.ui) ? lanes : "off");
    add("flight_keys", key_names("WASDQE"));
    add("fps", instruments.frames_per_second());
    if (!instruments.scheduled_efficiency.empty()) {
        add("efficiency", fmt::format("{:.3f}", instruments.scheduled_efficiency.back()));
    }
    if (!instruments.uncompacted_efficiency.empty())
        add("uncompacted", fmt::format("{:.3f}", instruments.uncompacted_efficiency.back()));
    if (!instruments.log.empty()) {
        add("covered", fmt::format("{:.3f}", covered_share(instruments.log.back())));
        add("gpu_covered", fmt::format("{:.3f}", gpu_share(instruments.log.back())));
    }
    add("eye", triple(session.picture.render.camera.eye));
    add("target", triple(session.picture.render.camera.target));
    if (session.document.has_blocks()) {
        const SceneData scene = session.document.data();
        const std::string block = describe_block(scene, session.picture.render,
                                                 session.ui.cursor.value_or(session.picture.render.size / 2));
        add("position", triple(game_position(scene, session.picture.render.camera)));
        add("block", block.substr(0, block.find(' ')));
    }
    add("speed", fmt::format("{:.4g}", session.controls.speed));
    if (session.instruments.inspection && session.instruments.inspection->voxel)
        add("cell", triple(session.instruments.inspection->voxel->surface.cell));
    const Editing& editing = session.editing;
    if (is_editing(session.preferences)) {
        const Attribute attribute = editing.brush.attribute;
        add("tool", kToolNames[static_cast<int>(editing.brush.tool)]);
        add("radius", editing.brush.radius);
        add("colour", fmt::format("{:02x}{:02x}{:02x}", attribute.r, attribute.g, attribute.b));
    }
    add("edits", state_of_edits(session));
    add("undoable", editing.editor.history().undoable());
    add("edits_shown", instruments.edit_latency.edits());
    add("edit_made_ms", fmt::format("{:.3f}", 1000 * instruments.edit_latency.seconds_to_make()));
    add("edit_shown_ms", fmt::format("{:.3f}", 1000 * instruments.edit_latency.seconds_to_show()));
    if (session.document.scene != nullptr) {
        add("scene_frames", session.document.scene->frame_count());
        add("scene_frame", session.document.scene->frame_number());
        add("playing", editing.playback.is_playing());
    }
    add("voxels", session.document.scene != nullptr ? session.document.scene->voxel_count() : 0);
    return line + "scene=" + session.document.source;
}

}  // namespace voxstage::viewer
