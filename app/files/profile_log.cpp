#include "app/files/profile_log.hpp"

namespace voxstage {
namespace {

template <int kCount, class T>
std::vector<double> numbers(glm::vec<kCount, T> vector) {
    return {&vector[0], &vector[0] + kCount};
}

}  // namespace

std::string describe_build() {
    return "voxstage " VOXSTAGE_VERSION " (" VOXSTAGE_TOOLCHAIN ")";
}

RunInfo describe_run(const BackendInfo& device, const Engine& engine, std::string_view source,
                     const SceneData& scene, const RenderSettings& settings) {
    const char* refill = engine.refill.value_or(false) ? "on" : "off";
    RunInfo run{.card = device.device,
                .driver = device.detail,
                .build = describe_build(),
                .scene = std::string(source),
                .settings = {
                    {"backend", std::string(name(device.where))},
                    {"schedule", std::string(name(engine.schedule))},
                    {"budgets", std::vector<double>(engine.budgets.begin(), engine.budgets.end())},
                    {"slices", static_cast<double>(engine.slices)},
                    {"block_size", static_cast<double>(engine.block_size)},
                    {"refill", std::string(engine.refill ? refill : "chosen")},
                    {"in_flight", static_cast<double>(engine.in_flight)},
                    {"device", static_cast<double>(device.cuda_device)},
                    {"scene_size", numbers(scene.tree.size())},
                    {"voxels", static_cast<double>(scene.tree.voxel_count())},
                    {"size", numbers(settings.size)},
                    {"shading", std::string(info(settings.shading).name)},
                    {"bounces", static_cast<double>(settings.bounces)},
                    {"seed", static_cast<double>(settings.seed)},
                    {"eye", numbers(settings.camera.eye)},
                    {"target", numbers(settings.camera.target)},
                    {"fov", settings.camera.fov_degrees},
                    {"ortho", settings.camera.ortho_height},
                }};
    if (scene.tree.roots().size() > 1)
        run.settings.emplace_back("scene_frame", static_cast<double>(scene.tree.shown()));
    return run;
}

ProfileLog::ProfileLog(const ProfilePaths& paths, const RunInfo& run, TimingKind kind) {
    if (!paths.timing.empty()) timing_.emplace(paths.timing, run, kind);
    if (!paths.trace.empty()) trace_.emplace(paths.trace, run);
}

void ProfileLog::add(FrameProfile profile, const ComparedCall& call) {
    profile.frame = frames_++;
    if (timing_) timing_->add(profile, call);
    if (trace_) trace_->add(profile, call.schedule);
}

void ProfileLog::commit() {
    if (timing_) timing_->commit();
    if (trace_) trace_->commit();
}

}  // namespace voxstage
