#include "app/common/material_text.hpp"
#include "app/viewer/panels/panels.hpp"
#include "app/viewer/ui/charts.hpp"

namespace voxstage::viewer {
namespace {

constexpr Colour kDescending = rgb(0x2F7FE0);
constexpr int kLanes = WarpReplay::kLanes;

std::string face_name(glm::ivec3 normal) {
    for (int axis = 0; axis < 3; ++axis) {
        if (normal[axis] != 0) return fmt::format("{}{}", normal[axis] > 0 ? '+' : '-', "XYZ"[axis]);
    }
    return "from inside";
}

/// Gives all voxels of that colour another material.
void draw_material(const PickedVoxel& voxel, Material& draft, Actions actions) {
    field("Material");
    if (ImGui::Button(describe(voxel.material).c_str(), {-FLT_MIN, 0})) {
        draft = voxel.material;
        ImGui::OpenPopup("material");
    }
    tooltip("Change the material of all voxels of this colour");
    ImGui::SetNextWindowSize({em(22), 0});
    if (!ImGui::BeginPopup("material")) return;
    for (const char* kind : {"matte", "metal", "glass", "cloud", "glow"}) {
        if (ImGui::Button(kind)) draft = material_of_kind(kind);
        ImGui::SameLine();
    }
    ImGui::NewLine();
    if (draft.kind != MaterialKind::diffuse) {
        slider("Share", draft.weight, 0, 1, "%.2f");
        slider("Roughness", draft.roughness, 0, 1, "%.2f");
    }
    if (draft.kind == MaterialKind::glass) {
        slider("Refraction", draft.ior, 1, 2.5, "%.2f");
        slider("Tint", draft.density, 0, 2, "%.3f", ImGuiSliderFlags_Logarithmic);
        slider("Cloud", draft.scattering, 0, 2, "%.3f", ImGuiSliderFlags_Logarithmic);
    }
    slider("Glow", draft.emission, 0, 100, "%.1f", ImGuiSliderFlags_Logarithmic);
    if (toggle_button("Apply", true, em(6))) {
        actions.give_material(voxel.attribute, draft);
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

void draw_voxel(const Inspection& inspection, UiState& ui, Actions actions) {
    fact("Pixel", fmt::format("{}, {}", inspection.pixel.x, inspection.pixel.y));
    if (!inspection.voxel) return fact("Cell", "none");
    const Surface<float>& surface = inspection.voxel->surface;
    const Attribute attribute = inspection.voxel->attribute;
    fact("Cell", fmt::format("{}, {}, {}", surface.cell.x, surface.cell.y, surface.cell.z));
    fact("Face", face_name(surface.normal));
    fact("Distance", fmt::format("{:.2f}", surface.t));
    const std::uint32_t hex = attribute.r << 16 | attribute.g << 8 | attribute.b;
    fact("Colour", fmt::format("{:06x}", hex));
    ImGui::SameLine();
    Canvas::take(em(1), em(1)).fill(0, 0, 1, 1, rgb(hex));
    draw_material(*inspection.voxel, ui.material, actions);
}

/// A phase that the warp issued.
struct Column {
    std::size_t turn;
    bool descending;
};

std::vector<Column> columns_of(const WarpReplay& warp) {
    std::vector<Column> columns;
    for (std::size_t turn = 0; turn < warp.issued.size(); ++turn) {
        if (warp.issued[turn].advanced) columns.push_back({turn, false});
        if (warp.issued[turn].descended) columns.push_back({turn, true});
    }
    return columns;
}

Colour colour_of(const WarpReplay::Lane& lane, Column column) {
    if (column.turn >= lane.turns.size()) return colour::kEnded;
    const WarpReplay::Turn turn = lane.turns[column.turn];
    if (column.descending ? turn.descended : turn.advanced)
        return column.descending ? kDescending : colour::kActive;
    return column.descending && column.turn + 1 == lane.turns.size() ? colour::kEnded : colour::kWaiting;
}

void draw_lanes(const WarpReplay& warp) {
    const std::vector<Column> columns = columns_of(warp);
    const float row = std::max(em(0.33F), 2.0F);
    const Canvas margin = Canvas::take(em(0.4F), row * kLanes);
    ImGui::SameLine(0, em(0.15F));
    const Canvas chart = Canvas::take(0, row * kLanes);
    const double width = 1.0 / static_cast<double>(std::max<std::size_t>(columns.size(), 1));
    const double gap = width * chart.size.x >= 4 ? 1 / chart.size.x : 0;
    for (int index = 0; index < std::ssize(warp.lanes); ++index) {
        const double top = 1.0 * index / kLanes;
        const double bottom = (index + 1 - 1 / static_cast<double>(row)) / kLanes;
        if (index == warp.chosen) margin.fill(0, top, 1, bottom, colour::kText);
        double left = 0;
        for (const Column column : columns) {
            const Colour shade = colour_of(warp.lanes[index], column);
            chart.fill(left, top, shade == colour::kEnded ? 1 : left + width - gap, bottom, shade);
            if (shade == colour::kEnded) break;
            left += width;
        }
    }

    const std::optional<ImVec2> mouse = chart.hover();
    const auto index = static_cast<std::size_t>(mouse ? mouse->y * kLanes : kLanes);
    if (index >= warp.lanes.size() || columns.empty()) return;
    const WarpReplay::Lane& lane = warp.lanes[index];
    show_tooltip(fmt::format("Step {}\nLane {}, pixel {}, {}: {} after {} steps",
                             columns[static_cast<std::size_t>(mouse->x / width)].turn, index, lane.pixel.x,
                             lane.pixel.y, lane.hit ? "hits" : "misses", lane.turns.size()));
}

void draw_warp(const WarpReplay& warp) {
    footnote(
        fmt::format("A row for each lane, as one kernel would run them (modelled). This ray takes {} steps "
                    "and its warp {}.",
                    warp.lanes[warp.chosen].turns.size(), warp.issued.size()));
    draw_lanes(warp);
    swatch("advancing", colour::kActive);
    ImGui::SameLine();
    swatch("descending", kDescending);
    ImGui::SameLine();
    swatch("waiting in another phase", colour::kWaiting);
    ImGui::SameLine();
    swatch("ray had ended", colour::kEnded);
}

}  // namespace

std::string describe(const Material& material) {
    constexpr std::array kKinds{"diffuse", "metal", "glass"};
    return fmt::format("{}{}", material.scattering > 0 ? "cloud" : kKinds[static_cast<int>(material.kind)],
                       material.emission > 0 ? ", glowing" : "");
}

void draw_pixel_panel(const Instruments& instruments, const Document& document, UiState& ui,
                      Actions actions) {
    if (!instruments.inspection) return text("Click a pixel of the picture.", colour::kDim);
    if (!ImGui::BeginTable("pixel", 2)) return;
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, em(14));
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch);
    ImGui::TableNextColumn();
    draw_voxel(*instruments.inspection, ui, actions);
    ImGui::TableNextColumn();
    draw_warp(replay_warp(document.data(), instruments.inspection->settings, instruments.inspection->pixel));
    ImGui::EndTable();
}

}  // namespace voxstage::viewer
