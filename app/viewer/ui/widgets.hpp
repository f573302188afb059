#pragma once

#include <array>
#include <string>
#include <string_view>

#include <fmt/format.h>
#include <imgui.h>

#include "app/viewer/input/actions.hpp"
#include "app/viewer/ui/colours.hpp"
#include "app/viewer/ui/gui.hpp"

// The pieces that panels are made of. A string_view is shown as it is, so it may come from the user.
namespace voxstage::viewer {

class UseFont {
public:
    explicit UseFont(Font which) { ImGui::PushFont(font(which)); }
    UseFont(const UseFont&) = delete;
    UseFont& operator=(const UseFont&) = delete;
    ~UseFont() { ImGui::PopFont(); }
};

float text_width(std::string_view words);
void text(std::string_view words, Colour colour = colour::kText);
void text_right(std::string_view words, Colour colour = colour::kText);
void wrapped(std::string_view words, Colour colour = colour::kText);
/// Small, dim and wrapped.
void footnote(std::string_view words);
void heading(std::string_view words);
/// A word on a tinted ground.
void tag(std::string_view word, Colour colour);
/// A square of colour and what it stands for.
void swatch(std::string_view meaning, Colour colour);
void show_tooltip(std::string_view words);
/// While the mouse is over the last item.
void tooltip(std::string_view words);
/// `anchor` 0 puts the text's left end at `at`, 0.5 its middle and 1 its right end.
void draw_text(ImVec2 at, std::string_view words, Colour colour, float anchor = 0);

/// Writes a dim label and leaves the rest of the line for one control.
void field(std::string_view label);
void fact(std::string_view label, std::string_view value);

/// Without a width, it has no ground while it is off.
bool toggle_button(const char* label, bool on, float width = 0);
/// Gives the action's summary and key. The two below have one.
void action_tooltip(Action::Run run);
void action_button(Actions actions, const char* label, Action::Run run, float width = 0);
void action_checkbox(Actions actions, const char* label, bool on, Action::Run run);
/// Two buttons, of which the one that is off runs the action.
void either(Actions actions, const char* first, const char* second, bool is_second, Action::Run change);
bool list_row(int id, std::string_view words, Colour colour = colour::kText, float width = 0);
bool edit_text(const char* id, std::string& words, ImGuiInputTextFlags flags = 0);

/// Returns whether it changed `value`, which is a float, a double or an int.
template <class T>
bool slider(const char* label, T& value, double least, double most, const char* format = "%d",
            ImGuiSliderFlags flags = 0) {
    constexpr ImGuiDataType kReal = std::is_same_v<T, float> ? ImGuiDataType_Float : ImGuiDataType_Double;
    const std::array range{static_cast<T>(least), static_cast<T>(most)};
    flags |= ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat;
    field(label);
    return ImGui::SliderScalar(fmt::format("##{}", label).c_str(),
                               std::is_same_v<T, int> ? ImGuiDataType_S32 : kReal, &value, &range.front(),
                               &range.back(), format, flags);
}

/// A drop-down list of a table whose rows, in the order of `Choice`, have a name and a summary. Returns
/// whether one was clicked.
template <class Choice, class Table>
bool choice(const char* id, Choice& chosen, const Table& table) {
    if (!ImGui::BeginCombo(id, std::string(table[static_cast<int>(chosen)].name).c_str(),
                           ImGuiComboFlags_HeightLarge))
        return false;
    bool is_chosen = false;
    for (std::size_t i = 0; i < table.size(); ++i) {
        const auto row = static_cast<Choice>(i);
        if (ImGui::Selectable(std::string(table[i].name).c_str(), row == chosen)) {
            chosen = row;
            is_chosen = true;
        }
        ImGui::SameLine(em(6.5F));
        text(table[i].summary, colour::kDim);
    }
    ImGui::EndCombo();
    return is_chosen;
}

/// Such as "812", "41.3 k" or "2.07 M".
std::string format_count(double count);
/// With about three digits.
std::string format_ms(double ms);
std::string format_share(float share);
std::string format_samples(std::uint32_t count);

}  // namespace voxstage::viewer
