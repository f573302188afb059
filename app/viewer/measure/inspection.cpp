#include "app/viewer/measure/inspection.hpp"

#include "svo/render/camera/pixel_order.hpp"
#include "svo/render/film/data_images.hpp"
#include "svo/trace/host_view.hpp"
#include "svo/trace/walk.hpp"

namespace voxstage::viewer {
namespace {

struct TurnProbe {
    std::vector<WarpReplay::Turn>* turns;

    void operator()(Phase phase) const {
        if (phase == Phase::turn) turns->emplace_back();
        if (turns->empty()) return;  // On the way down from the root.
        turns->back().advanced |= phase == Phase::advance;
        turns->back().descended |= phase == Phase::descend;
    }
};

}  // namespace

std::optional<PickedVoxel> pick(const SceneData& scene, const RenderSettings& settings, glm::ivec2 pixel) {
    const TraceScene view = host_view(scene);
    const Ray ray = pixel_ray(settings, pixel);
    const WalkHit hit = trace_ray<Query::closest>(view, ray);
    if (!hit.found()) return std::nullopt;
    const Surface<float> surface = find_surface(view, ray, hit);
    const Attribute attribute = view.attributes[surface.voxel];
    return PickedVoxel{surface, attribute, scene.materials[attribute.material]};
}

WarpReplay replay_warp(const SceneData& scene, const RenderSettings& settings, glm::ivec2 pixel) {
    const WalkScene walk_scene(host_view(scene));
    const std::uint32_t own = ray_of_pixel(pixel, settings.size);
    const std::uint32_t first = own - own % WarpReplay::kLanes;
    const std::uint32_t end =
        std::min<std::uint32_t>(first + WarpReplay::kLanes, settings.size.x * settings.size.y);

    WarpReplay warp;
    warp.chosen = static_cast<int>(own - first);
    for (std::uint32_t ray = first; ray < end; ++ray) {
        WarpReplay::Lane& lane = warp.lanes.emplace_back();
        lane.pixel = pixel_of_ray(ray, settings.size);
        Walk<Query::closest, LocalMemory, TurnProbe> walk(walk_scene, {&lane.turns});
        bool walking = walk.start(pixel_ray(settings, lane.pixel)) && walk.resume(0);
        while (walking) walking = walk.step();
        lane.hit = walk.result().found();

        warp.issued.resize(std::max(warp.issued.size(), lane.turns.size()));
        for (std::size_t turn = 0; turn < lane.turns.size(); ++turn) {
            warp.issued[turn].advanced |= lane.turns[turn].advanced;
            warp.issued[turn].descended |= lane.turns[turn].descended;
        }
    }
    return warp;
}

}  // namespace voxstage::viewer
