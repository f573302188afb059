#include <algorithm>

#include "app/viewer/panels/panels.hpp"
#include "app/viewer/ui/widgets.hpp"

namespace voxstage::viewer {
namespace {

constexpr int kThreadsPerWarp = 32;
constexpr std::uint32_t kFirstBudget = 12;

void draw_budgets(std::vector<std::uint32_t>& budgets) {
    int passes = static_cast<int>(budgets.size()) + 1;
    if (slider("Passes", passes, 1, kMaxPasses, budgets.empty() ? "automatic" : "%d")) {
        while (std::ssize(budgets) < passes - 1)
            budgets.push_back(budgets.empty() ? kFirstBudget : std::min(2 * budgets.back(), 256U));
        budgets.resize(passes - 1);
    }
    tooltip(
        "A pass walks each ray for a budget of steps, and the survivors are packed into full warps for the "
        "next. The last pass has no limit.");
    for (std::size_t pass = 0; pass < budgets.size(); ++pass) {
        auto steps = static_cast<int>(budgets[pass]);
        if (slider(fmt::format("  Pass {}", pass).c_str(), steps, 1, 256, "%d steps",
                   ImGuiSliderFlags_Logarithmic))
            budgets[pass] = steps;
    }
}

void draw_schedule(Engine& engine) {
    field("Schedule");
    choice("##schedule", engine.schedule, kSchedules);
    footnote(kSchedules[static_cast<int>(engine.schedule)].summary);

    slider("In flight", engine.in_flight, 0, kMaxInFlight, engine.in_flight == 0 ? "automatic" : "%d");
    tooltip(
        "Waves on the GPU at once. While the CPU compacts one, the GPU traces the others; with 1 it waits.");
    slider("Slices", engine.slices, 0, kMaxSlices, engine.slices == 0 ? "automatic" : "%d");
    tooltip("The fewest waves that a frame is cut into");

    ImGui::BeginDisabled(engine.schedule == Schedule::single || engine.schedule == Schedule::refill ||
                         engine.schedule == Schedule::mega);
    draw_budgets(engine.budgets);
    constexpr std::array<std::optional<bool>, 3> kRefills{std::nullopt, false, true};
    auto refill = static_cast<int>(std::ranges::find(kRefills, engine.refill) - kRefills.begin());
    field("Refill");
    if (ImGui::Combo("##refill", &refill, "automatic\0off\0on\0")) engine.refill = kRefills[refill];
    tooltip("Whether a pass hands new rays to its idle lanes");
    ImGui::EndDisabled();

    int warps = engine.block_size / kThreadsPerWarp;
    const std::string threads = warps == 0 ? "automatic" : fmt::format("{} threads", engine.block_size);
    if (slider("Block size", warps, 0, 8, threads.c_str(), ImGuiSliderFlags_NoInput))
        engine.block_size = warps * kThreadsPerWarp;
}

}  // namespace

void draw_engine_panel(Engine& engine, const FrameSource& frames, Preferences& preferences, Actions actions) {
    const BackendInfo& device = frames.backend();
    wrapped(device.device);
    footnote(fmt::format("{}; {}", device.detail, frames.describe_path()));
    action_checkbox(actions, "CPU only", device.where == Where::cpu, action::toggle_cpu);

    heading(device.where == Where::cpu ? "Schedule of the modelled GPU" : "Schedule");
    draw_schedule(engine);
    action_button(actions, "Compare all schedules", action::compare, -FLT_MIN);

    heading("Window");
    ImGui::Checkbox("Wait for the display", &preferences.vsync);
    field("Text size");
    float& scale = preferences.interface_scale;
    if (ImGui::Button("Smaller")) scale = std::max(scale - 0.125F, Preferences::kSmallestScale);
    ImGui::SameLine();
    if (ImGui::Button("Larger")) scale = std::min(scale + 0.125F, Preferences::kLargestScale);
}

}  // namespace voxstage::viewer
