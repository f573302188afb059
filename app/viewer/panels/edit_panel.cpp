#include <cmath>

#include <glm/vec3.hpp>

#include "app/viewer/panels/panels.hpp"
#include "app/viewer/ui/widgets.hpp"

namespace voxstage::viewer {
namespace {

void draw_shape(BrushSettings& brush, Actions actions) {
    const float third = (ImGui::GetContentRegionAvail().x - 2) / 3;
    for (const Tool tool : {Tool::fill, Tool::erase, Tool::paint}) {
        if (tool != Tool::fill) ImGui::SameLine(0, 1);
        if (toggle_button(kToolNames[static_cast<int>(tool)], brush.tool == tool, third)) brush.tool = tool;
        action_tooltip(action::next_tool);
    }
    either(actions, "Sphere", "Box", brush.is_box, action::toggle_brush_shape);
    const char* format = brush.radius == std::round(brush.radius) ? "%.0f cells" : "%.1f cells";
    if (slider("Radius", brush.radius, BrushSettings::kLeastRadius, BrushSettings::kMostRadius, format,
               ImGuiSliderFlags_Logarithmic))
        brush.radius = brush.radius < 4 ? std::round(2 * brush.radius) / 2 : std::round(brush.radius);
}

void draw_attribute(Attribute& attribute, std::span<const Material> materials) {
    glm::vec3 colour = glm::vec3(attribute.r, attribute.g, attribute.b) / 255.0F;
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
    if (ImGui::ColorPicker3("##colour", &colour.x,
                            ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_DisplayHex |
                                ImGuiColorEditFlags_NoOptions | ImGuiColorEditFlags_NoTooltip)) {
        const glm::vec<3, std::uint8_t> bytes = glm::clamp(colour, 0.0F, 1.0F) * 255.0F + 0.5F;
        attribute = {bytes.x, bytes.y, bytes.z, attribute.material};
    }
    if (materials.size() == 1) return;
    int material = attribute.material;
    const std::string format = "%d: " + describe(materials[material]);
    if (slider("Material", material, 0, static_cast<double>(materials.size() - 1), format.c_str()))
        attribute.material = static_cast<std::uint8_t>(material);
}

}  // namespace

void draw_edit_panel(Editing& editing, const Document& document, Actions actions) {
    if (document.scene == nullptr) return action_button(actions, "Open…", action::open);
    draw_shape(editing.brush, actions);
    if (editing.brush.tool != Tool::erase)
        draw_attribute(editing.brush.attribute, document.scene->materials());

    const History& history = editing.editor.history();
    const float quarter = (ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) * 0.29F;
    const auto step_button = [&](const char* label, std::size_t steps, Action::Run run) {
        ImGui::BeginDisabled(steps == 0);
        action_button(actions, label, run, quarter);
        ImGui::EndDisabled();
        ImGui::SameLine();
    };
    step_button("Undo", history.undoable(), action::undo);
    step_button("Redo", history.redoable(), action::redo);
    action_button(actions, "Save as…", action::save_as, -FLT_MIN);
    footnote(
        "Drag to apply, and right-drag to look. Ctrl+wheel sets the radius. Ctrl+click takes a voxel's "
        "colour and material.");
}

}  // namespace voxstage::viewer
