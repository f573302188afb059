#include "app/viewer/panels/panels.hpp"

#include <algorithm>

#include "app/viewer/session.hpp"

namespace voxstage::viewer {
namespace {

constexpr std::array kPanels{&kScenePanel, &kCameraPanel,   &kLightPanel,   &kEnginePanel, &kWarpsPanel,
                             &kRaysPanel,  &kTimelinePanel, &kComparePanel, &kPixelPanel};

}  // namespace

std::span<const Panel* const> panels() {
    return kPanels;
}

const Panel* open_panel(const Session& session, Dock dock) {
    for (const Panel* panel : kPanels) {
        if (panel->dock == dock && std::ranges::count(session.preferences.panels, panel->name) > 0)
            return panel;
    }
    return nullptr;
}

void show_panel(Session& session, const Panel& panel) {
    while (const Panel* other = open_panel(session, panel.dock))
        std::erase(session.preferences.panels, other->name);
    session.preferences.panels.emplace_back(panel.name);
    session.show_interface = true;
}

void toggle_panel(Session& session, const Panel& panel) {
    if (!session.show_interface || open_panel(session, panel.dock) != &panel)
        return show_panel(session, panel);
    std::erase(session.preferences.panels, panel.name);
}

bool shows_lanes(const Session& session) {
    return session.show_interface && std::ranges::any_of(kPanels, [&](const Panel* panel) {
               return panel->counts_lanes && open_panel(session, panel->dock) == panel;
           });
}

}  // namespace voxstage::viewer
