#include "app/viewer/ui/widgets.hpp"

#include <cfloat>
#include <cmath>

#include "app/common/utf8.hpp"

namespace voxstage::viewer {
namespace {

constexpr float kLabelEms = 6.6F;

}  // namespace

float text_width(std::string_view words) {
    return ImGui::CalcTextSize(as_utf8(words).c_str()).x;
}

void text(std::string_view words, Colour colour) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    ImGui::TextUnformatted(as_utf8(words).c_str());
    ImGui::PopStyleColor();
}

void text_right(std::string_view words, Colour colour) {
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - text_width(words));
    text(words, colour);
}

void wrapped(std::string_view words, Colour colour) {
    ImGui::PushTextWrapPos(0);
    text(words, colour);
    ImGui::PopTextWrapPos();
}

void footnote(std::string_view words) {
    const UseFont small(Font::small);
    wrapped(words, colour::kDim);
}

void heading(std::string_view words) {
    ImGui::Dummy({0, em(0.1F)});
    const UseFont strong(Font::strong);
    text(words);
}

void tag(std::string_view word, Colour colour) {
    const float height = ImGui::GetTextLineHeight();
    const UseFont small(Font::small);
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float width = text_width(word) + em(0.8F);
    ImGui::GetWindowDrawList()->AddRectFilled({at.x, at.y - 1}, {at.x + width, at.y + height + 1},
                                              faded(colour, 44), em(0.25F));
    draw_text({at.x + width / 2, at.y + (height - ImGui::GetTextLineHeight()) / 2}, word, colour, 0.5F);
    ImGui::Dummy({width, height});
}

void swatch(std::string_view meaning, Colour colour) {
    const UseFont small(Font::small);
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float side = em(0.6F);
    const float top = at.y + std::round((ImGui::GetTextLineHeight() - side) / 2);
    ImGui::GetWindowDrawList()->AddRectFilled({at.x, top}, {at.x + side, top + side}, colour);
    draw_text({at.x + em(0.9F), at.y}, meaning, colour::kDim);
    ImGui::Dummy({em(1.1F) + text_width(meaning), ImGui::GetTextLineHeight()});
}

void show_tooltip(std::string_view words) {
    const UseFont body(Font::body);
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(26));
    text(words);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void tooltip(std::string_view words) {
    if (ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) && !ImGui::IsItemActive())
        show_tooltip(words);
}

void draw_text(ImVec2 at, std::string_view words, Colour colour, float anchor) {
    ImGui::GetWindowDrawList()->AddText({std::round(at.x - anchor * text_width(words)), std::round(at.y)},
                                        colour, as_utf8(words).c_str());
}

void field(std::string_view label) {
    ImGui::AlignTextToFramePadding();
    text(label, colour::kDim);
    ImGui::SameLine(em(kLabelEms));
    ImGui::SetNextItemWidth(-FLT_MIN);
}

void fact(std::string_view label, std::string_view value) {
    text(label, colour::kDim);
    ImGui::SameLine(em(kLabelEms));
    wrapped(value);
}

bool toggle_button(const char* label, bool on, float width) {
    ImGui::PushStyleColor(ImGuiCol_Button,
                          on ? colour::kSelected : faded(colour::kWell, width == 0 ? 0 : 255));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                          on ? colour::kSelected : ImGui::GetColorU32(ImGuiCol_ButtonHovered));
    const bool pressed = ImGui::Button(label, {width, 0});
    ImGui::PopStyleColor(2);
    return pressed;
}

void action_tooltip(Action::Run run) {
    const Action& action = action_of(run);
    tooltip(fmt::format("{}  ({})", action.summary, name(action.key)));
}

void action_button(Actions actions, const char* label, Action::Run run, float width) {
    if (ImGui::Button(label, {width, 0})) actions.perform(run);
    action_tooltip(run);
}

void action_checkbox(Actions actions, const char* label, bool on, Action::Run run) {
    if (ImGui::Checkbox(label, &on)) actions.perform(run);
    action_tooltip(run);
}

void either(Actions actions, const char* first, const char* second, bool is_second, Action::Run change) {
    const float width = (ImGui::GetContentRegionAvail().x - 1) / 2;
    if (toggle_button(first, !is_second, width) && is_second) actions.perform(change);
    action_tooltip(change);
    ImGui::SameLine(0, 1);
    if (toggle_button(second, is_second, width) && !is_second) actions.perform(change);
    action_tooltip(change);
}

bool list_row(int id, std::string_view words, Colour colour, float width) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::PushID(id);
    const bool pressed = ImGui::Selectable("##row", false, 0, {width, 0});
    ImGui::PopID();
    if (ImGui::IsItemVisible()) draw_text(at, words, colour);
    return pressed;
}

bool edit_text(const char* id, std::string& words, ImGuiInputTextFlags flags) {
    const auto grow = [](ImGuiInputTextCallbackData* data) {
        std::string& buffer = *static_cast<std::string*>(data->UserData);
        buffer.resize(data->BufTextLen);
        data->Buf = buffer.data();
        return 0;
    };
    return ImGui::InputText(id, words.data(), words.capacity() + 1,
                            flags | ImGuiInputTextFlags_CallbackResize, grow, &words);
}

std::string format_count(double count) {
    if (count < 999.5) return fmt::format("{:.0f}", count);
    if (count < 999.5e3) return fmt::format("{:.3g} k", count / 1e3);
    return count < 999.5e6 ? fmt::format("{:.3g} M", count / 1e6) : fmt::format("{:.3g} G", count / 1e9);
}

std::string format_ms(double ms) {
    if (ms < 10) return fmt::format("{:.{}f}", ms, ms < 1 ? 3 : 2);
    return fmt::format("{:.{}f}", ms, ms < 100 ? 1 : 0);
}

std::string format_share(float share) {
    return fmt::format("{:.0f}%", share * 100);
}

std::string format_samples(std::uint32_t count) {
    return count == 1 ? "1 sample" : fmt::format("{} samples", count);
}

}  // namespace voxstage::viewer
