#include "app/viewer/panels/panels.hpp"

#include <algorithm>

#include <GLFW/glfw3.h>

#include "app/viewer/session.hpp"

namespace voxstage::viewer {
namespace {

// clang-format off
constexpr Panel kPanels[]{
    {"Scene", "Scene", {GLFW_KEY_F2}, Dock::left,
     [](Session& s) { draw_scene_panel(s.document, s.picture.render, s.preferences, s.actions); }},
    {"Camera", "Camera and views", {GLFW_KEY_F3}, Dock::left,
     [](Session& s) { draw_camera_panel(s.picture.render.camera, s.controls, s.document, s.preferences, s.ui, s.actions); }},
    {"Light", "Light and exposure", {GLFW_KEY_F4}, Dock::left,
     [](Session& s) { draw_light_panel(s.picture); }},
    {"Engine", "Backend and schedule", {GLFW_KEY_F6}, Dock::left,
     [](Session& s) { draw_engine_panel(s.picture.engine, s.frames, s.preferences, s.actions); }},
    {"Edit", "Edit the scene", {'H'}, Dock::right,
     [](Session& s) { draw_edit_panel(s.editing, s.document, s.actions); }, false, 17},
    {"Warps", "Warp efficiency", {GLFW_KEY_F7}, Dock::right,
     [](Session& s) { draw_warps_panel(s.instruments, s.ui, s.actions); }, true, 28},
    {"Rays", "Survivors and steps", {GLFW_KEY_F8}, Dock::bottom,
     [](Session& s) { draw_rays_panel(s.instruments, s.ui); }, true},
    {"Timeline", "Timeline of one frame", {GLFW_KEY_F9}, Dock::bottom,
     [](Session& s) { draw_timeline_panel(s.instruments, s.ui, s.actions); }},
    {"Compare", "Schedules compared", {GLFW_KEY_F10}, Dock::bottom,
     [](Session& s) { draw_compare_panel(s.instruments, s.actions); }},
    {"Pixel", "A pixel and its warp", {GLFW_KEY_F11}, Dock::bottom,
     [](Session& s) { draw_pixel_panel(s.instruments, s.document, s.ui, s.actions); }},
};
// clang-format on

}  // namespace

std::span<const Panel> panels() {
    return kPanels;
}

const Panel& panel_named(std::string_view name) {
    return *std::ranges::find(kPanels, name, &Panel::name);
}

const Panel* open_panel(const Preferences& preferences, Dock dock) {
    for (const Panel& panel : kPanels) {
        if (panel.dock == dock && std::ranges::count(preferences.panels, panel.name) > 0) return &panel;
    }
    return nullptr;
}

void show_panel(Preferences& preferences, UiState& ui, const Panel& panel) {
    while (const Panel* other = open_panel(preferences, panel.dock))
        std::erase(preferences.panels, other->name);
    preferences.panels.emplace_back(panel.name);
    ui.show_interface = true;
}

void toggle_panel(Preferences& preferences, UiState& ui, const Panel& panel) {
    if (!ui.show_interface || open_panel(preferences, panel.dock) != &panel)
        return show_panel(preferences, ui, panel);
    std::erase(preferences.panels, panel.name);
}

bool shows_lanes(const Preferences& preferences, const UiState& ui) {
    return ui.show_interface && std::ranges::any_of(kPanels, [&](const Panel& panel) {
               return panel.counts_lanes && open_panel(preferences, panel.dock) == &panel;
           });
}

bool is_editing(const Preferences& preferences) {
    return open_panel(preferences, Dock::right) == &panel_named("Edit");
}

}  // namespace voxstage::viewer
