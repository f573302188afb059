#include "app/viewer/ui/layout.hpp"
#include "app/viewer/ui/widgets.hpp"

namespace voxstage::viewer {

void begin_question(std::string_view question, std::string_view consequence) {
    ImGui::GetBackgroundDrawList()->AddRectFilled({0, 0}, ImGui::GetIO().DisplaySize, rgb(0, 110));
    ImGui::SetNextWindowFocus();
    begin_dialog("question", em(28));
    {
        const UseFont strong(Font::strong);
        wrapped(question);
    }
    wrapped(consequence, colour::kDim);
    ImGui::Spacing();
}

void draw_unsaved_question(std::string_view question, Actions actions) {
    begin_question(question, "If they are not saved, the edits will be lost.");
    const float third = (ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3;
    if (toggle_button("Save as…", true, third)) actions.perform(action::save_as);
    tooltip("Enter");
    ImGui::SameLine();
    action_button(actions, "Discard", action::discard, third);
    ImGui::SameLine();
    action_button(actions, "Cancel", action::cancel, third);
    ImGui::End();
}

}  // namespace voxstage::viewer
