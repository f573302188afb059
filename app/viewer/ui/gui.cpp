#include "app/viewer/ui/gui.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include "app/viewer/ui/colours.hpp"
#include "app/viewer/window/embedded.hpp"

namespace voxstage::viewer {
namespace {

constexpr float kBodyPoints = 15;

// Latin, Greek and Cyrillic for the names of files, and punctuation.
constexpr std::array<ImWchar, 7> kLetters{0x20, 0x17F, 0x370, 0x4FF, 0x2010, 0x2026, 0};
constexpr std::array<ImWchar, 3> kAscii{0x20, 0x7E, 0};

void add_font(std::string_view file, float pixels, const ImWchar* letters) {
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 2;
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(file.data()), static_cast<int>(file.size()),
                                               std::round(pixels), &config, letters);
}

void set_colours(ImGuiStyle& style) {
    const auto set = [&](ImU32 value, std::initializer_list<ImGuiCol> uses) {
        for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(value);
    };
    set(colour::kText, {ImGuiCol_Text});
    set(colour::kDim, {ImGuiCol_TextDisabled});
    set(colour::kPanel, {ImGuiCol_WindowBg});
    set(rgb(0x1F232C), {ImGuiCol_PopupBg});
    set(colour::kRule, {ImGuiCol_Border, ImGuiCol_Separator});
    set(colour::kWell, {ImGuiCol_FrameBg});
    set(rgb(0x2F3543), {ImGuiCol_Button, ImGuiCol_FrameBgHovered});
    set(rgb(0x3C4456),
        {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_FrameBgActive, ImGuiCol_ScrollbarGrab});
    set(colour::kSelected, {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive,
                            ImGuiCol_SliderGrab, ImGuiCol_TextSelectedBg, ImGuiCol_PlotHistogram});
    set(colour::kAccent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive});
    set(0, {ImGuiCol_ScrollbarBg, ImGuiCol_ChildBg});
}

void set_sizes(ImGuiStyle& style, float scale) {
    style.WindowPadding = {12, 10};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {8, 6};
    style.ItemInnerSpacing = {6, 4};
    style.CellPadding = {3, 2};
    style.WindowMinSize = {8, 8};
    style.WindowRounding = 8;
    style.PopupRounding = 6;
    style.ChildRounding = style.FrameRounding = style.GrabRounding = 4;
    style.ScrollbarSize = 10;
    style.WindowBorderSize = 0;
    style.ScaleAllSizes(scale);
}

}  // namespace

GuiScale gui_scale(const MainWindow& window, float preferred) {
    const glm::vec2 pixels = window.pixels();
    const glm::vec2 size = window.size();
    // Rounded, because the two sizes are whole numbers and a new scale means new fonts.
    const float pixels_per_unit = size.x > 0 ? std::max(std::round(4 * pixels.x / size.x) / 4, 1.0F) : 1;
    return {preferred * window.content_scale() / pixels_per_unit, pixels_per_unit};
}

Gui::Gui(const MainWindow& window, GuiScale scale) : scale_(scale) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.UserData = this;
    io.IniFilename = nullptr;
    io.FontGlobalScale = 1 / scale.pixels_per_unit;

    // In the order of Font.
    const float point = scale.units * scale.pixels_per_unit;
    add_font(embedded::regular_font, kBodyPoints * point, kLetters.data());
    add_font(embedded::medium_font, kBodyPoints * point, kLetters.data());
    add_font(embedded::regular_font, 13 * point, kLetters.data());
    add_font(embedded::medium_font, 30 * point, kAscii.data());
    set_colours(ImGui::GetStyle());
    set_sizes(ImGui::GetStyle(), scale.units);

    ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Gui::~Gui() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

void Gui::begin_frame() {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
}

void Gui::draw_frame() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void Gui::skip_frame() {
    ImGui::EndFrame();
}

bool has_queued_input() {
#if IMGUI_VERSION_NUM >= 18700
    return !ImGui::GetCurrentContext()->InputEventsQueue.empty();
#else
    return false;
#endif
}

ImFont* font(Font which) {
    return ImGui::GetIO().Fonts->Fonts[static_cast<int>(which)];
}

float em(float count) {
    return std::round(count * kBodyPoints * static_cast<const Gui*>(ImGui::GetIO().UserData)->scale().units);
}

}  // namespace voxstage::viewer
