#include <algorithm>

#include "app/viewer/input/keyboard.hpp"
#include "app/viewer/panels/panels.hpp"
#include "app/viewer/ui/widgets.hpp"
#include "svo/io/scene_io.hpp"
#include "svo/util/memory.hpp"

namespace voxstage::viewer {
namespace {

void draw_facts(const Document& document) {
    const SceneData scene = document.data();
    const glm::ivec3 size = scene.tree.size();
    const auto voxels = static_cast<double>(scene.tree.voxel_count());
    const auto geometry = static_cast<double>(scene.tree.bytes());
    fact("Name", document.name());
    tooltip(document.source);
    fact("Size", fmt::format("{} × {} × {}", size.x, size.y, size.z));
    fact("Voxels", format_count(voxels));
    fact("Geometry",
         fmt::format("{}, {:.2f} B/voxel", format_bytes(geometry), geometry / std::max(voxels, 1.0)));
    fact("Colours", format_bytes(static_cast<double>(scene.attributes.bytes())));
    fact("Materials", std::to_string(scene.materials.size()));
}

void draw_cutaway(Cutaway& cutaway, glm::vec3 size, Actions actions) {
    action_checkbox(actions, "Cut away", cutaway.enabled, action::toggle_cutaway);
    if (!cutaway.enabled) return;

    constexpr std::array kSides{"+X", "+Y", "+Z", "-X", "-Y", "-Z"};
    field("Side");
    const float width = (ImGui::GetContentRegionAvail().x - 5) / 6;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    for (int side = 0; side < 6; ++side) {
        glm::vec3 normal{0};
        normal[side % 3] = side < 3 ? 1 : -1;
        if (side > 0) ImGui::SameLine(0, 1);
        if (toggle_button(kSides[side], cutaway.normal == normal, width)) {
            cutaway = {true, normal, std::round(normal[side % 3] * size[side % 3] / 2)};
        }
    }
    ImGui::PopStyleVar();
    const auto sum = [](glm::vec3 v) { return v.x + v.y + v.z; };
    const glm::vec3 reach = cutaway.normal * size;
    if (slider("Plane", cutaway.offset, sum(glm::min(reach, 0.0F)), sum(glm::max(reach, 0.0F)), "%.0f")) {
        cutaway.offset = std::round(cutaway.offset);
    }
}

void edit_block_options(LoadOptions& options) {
    field("Dimension");
    for (const char* name : {"overworld", "nether", "end"}) {
        if (toggle_button(name, options.dimension == name)) options.dimension = name;
        ImGui::SameLine(0, 1);
    }
    ImGui::NewLine();
    for (const std::filesystem::path& pack : options.resource_packs) fact("Pack", scene_name(pack));
    footnote("Drop a resource pack or the game's jar on the window to add it.");
}

}  // namespace

void draw_scene_panel(Document& document, RenderSettings& render, Preferences& preferences, Actions actions) {
    if (document.scene == nullptr) return action_button(actions, "Open…", action::open);
    draw_facts(document);
    heading("View");
    draw_cutaway(render.cutaway, document.scene->size(), actions);
    ImGui::Checkbox("Level of detail", &render.level_of_detail);
    tooltip("Stops the far parts of a large scene from shimmering  (" + key_names("L") + ")");

    heading("Load");
    document.has_blocks() ? edit_block_options(document.options) : edit_load_options(document.options);
    action_button(actions, "Reload", action::reload);
    ImGui::SameLine();
    ImGui::Checkbox("When the file changes", &preferences.reload_on_change);
}

void edit_load_options(LoadOptions& options) {
    field("Resolution");
    ImGui::SetNextItemWidth(em(11.8F));
    if (ImGui::InputInt("##resolution", &options.resolution, 256)) {
        options.resolution = std::clamp(options.resolution, 1, kMaxSide);
        options.voxel_size.reset();
    }
    tooltip("Cells on the longest side of a mesh, a point cloud or a built-in scene");
    field("Up");
    const auto up_button = [&](const char* label, std::optional<UpAxis> axis, float ems) {
        if (toggle_button(label, options.up == axis, em(ems))) options.up = axis;
        ImGui::SameLine(0, 1);
    };
    up_button("Usual", std::nullopt, 3.6F);
    up_button("Y", UpAxis::y, 1.7F);
    up_button("Z", UpAxis::z, 1.7F);
    ImGui::SameLine();
    ImGui::Checkbox("Solid", &options.solid);
    tooltip("Fill the inside of a mesh");
}

}  // namespace voxstage::viewer
