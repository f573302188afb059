#pragma once

#include <imgui.h>

#include "app/viewer/panels/panels.hpp"

namespace voxstage::viewer {

/// Everything over the picture: the bars, the open panels, the messages and the dialogs.
void draw_interface(Session& session);

/// What the bars and the panels leave of the window.
struct FreeArea {
    ImVec2 min;
    ImVec2 max;
};

/// Begins a window without a frame that is as tall as its contents, up to `most_height`, with its `pivot` at
/// `at`. A width of 0 follows the contents too. Call ImGui::End() after it.
void begin_card(const char* id, ImVec2 at, ImVec2 pivot, float width, float most_height,
                ImGuiWindowFlags flags = 0);
/// Likewise, opaque and in the middle of the window.
void begin_dialog(const char* id, float width);
/// A dialog over a dimmed picture, which lacks only its buttons.
void begin_question(std::string_view question, std::string_view consequence);

// The parts of draw_interface(). The bars return their heights.
float draw_toolbar(Session& session);
float draw_status_bar(Session& session);
void draw_overlays(Session& session, FreeArea area);
void draw_help(UiState& ui);
void draw_brush_outline(const Editing& editing, const Document& document, const RenderSettings& view,
                        glm::ivec2 pixel);
void draw_file_dialog(UiState& ui, const Document& document, const Preferences& preferences, Actions actions);
void draw_unsaved_question(std::string_view question, Actions actions);

}  // namespace voxstage::viewer
