#include "app/viewer/input/keyboard.hpp"
#include "app/viewer/ui/layout.hpp"
#include "app/viewer/ui/widgets.hpp"

namespace voxstage::viewer {
namespace {

void line(std::string_view keys, std::string_view meaning) {
    const float left = ImGui::GetCursorPosX();
    text(keys, colour::kAccent);
    ImGui::SameLine();
    ImGui::SetCursorPosX(left + em(5.6F));
    text(meaning);
}

void list_group(std::string_view group) {
    heading(group);
    for (const Action& action : all_actions()) {
        if (action.group == group) line(name(action.key), action.summary);
    }
}

}  // namespace

void draw_help(UiState& ui) {
    const float room = ImGui::GetIO().DisplaySize.x / em(19.5F);
    const int columns = room < 3 ? 1 : std::min(static_cast<int>(room), 4);
    ImGui::SetNextWindowFocus();
    begin_dialog("help", em(19.5F) * static_cast<float>(columns));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {em(0.5F), em(0.25F)});
    if (ImGui::BeginTable("keys", columns, ImGuiTableFlags_SizingStretchSame)) {
        ImGui::TableNextColumn();
        heading("Move");
        line(key_names("W A S D"), "Fly; the arrows do too");
        line(key_names("Q  E"), "Down and up");
        line("Shift", "Faster");
        line("Drag", "Look, or orbit");
        line("Middle drag", "Pan");
        line("Wheel", "Speed, or zoom in orbit");
        line("Click", "Inspect a pixel");
        list_group("Camera");
        list_group("Files");

        ImGui::TableNextColumn();
        heading("Shading");
        for (std::size_t i = 0; i < kShadings.size(); ++i) {
            line(std::to_string(i + 1), fmt::format("{}{}", kShadings[i].name,
                                                    is_heat_map(kShadings[i].shading) ? " heat map" : ""));
        }
        list_group("Picture");
        list_group("Animation");
        list_group("Window");

        ImGui::TableNextColumn();
        heading("Panels");
        for (const Panel& panel : panels()) line(name(panel.key), panel.title);
        list_group("Measure");

        if (columns != 3) ImGui::TableNextColumn();
        list_group("Edit");
        line("Drag", "Apply the brush");
        line("Right drag", "Look, or orbit");
        line("Ctrl+wheel", "The brush's radius");
        line("Ctrl+click", "Take a voxel's colour");
        ImGui::EndTable();
    }
    ImGui::PopStyleVar();
    ImGui::End();
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !ImGui::IsAnyItemHovered()) ui.show_help = false;
}

}  // namespace voxstage::viewer
