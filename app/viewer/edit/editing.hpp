#pragma once

#include "app/viewer/edit/editor.hpp"
#include "app/viewer/edit/playback.hpp"

namespace voxstage::viewer {

/// All that takes the window from one version of its scene to another.
struct Editing {
    explicit Editing(std::function<void()> wake) : editor(std::move(wake)) {}

    Editor editor;
    BrushSettings brush;
    std::optional<BrushStroke> stroke;  // While the button is down.
    Playback playback;
};

}  // namespace voxstage::viewer
