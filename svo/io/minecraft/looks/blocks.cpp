#include "svo/io/minecraft/looks/blocks.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "svo/io/core/import.hpp"
#include "svo/io/core/text.hpp"
#include "svo/io/minecraft/tables.hpp"

namespace voxstage::minecraft {
namespace {

/// By Substance. Densities are for a block, and the emissions of small lights for cells of a sixteenth.
constexpr std::array<std::pair<std::string_view, Material>, 11> kSubstances{{
    {"matte", {}},
    {"metal", {.kind = MaterialKind::metal, .weight = 0.6F, .roughness = 0.35F}},
    {"glass", {.kind = MaterialKind::glass, .weight = 0.9F, .density = 0.6F}},
    {"water", {.kind = MaterialKind::glass, .weight = 0.85F, .ior = 1.33F, .density = 0.15F}},
    {"ice", {.kind = MaterialKind::glass, .weight = 0.6F, .roughness = 0.15F, .ior = 1.31F, .density = 0.4F}},
    {"glow", {.emission = 1.5F}},
    {"lamp", {.emission = 3}},
    {"faint", {.emission = 0.6F}},
    {"flame", {.emission = 400}},
    {"lantern", {.emission = 100}},
    {"embers", {.emission = 12}},
}};

const Material& material_of(Substance substance) {
    return kSubstances[static_cast<std::size_t>(substance)].second;
}

}  // namespace

std::vector<Material> block_materials(int cells, bool has_shapes) {
    std::vector<Material> materials;
    for (std::size_t i = 0; i < (has_shapes ? kSubstances.size() : std::size_t(Substance::faint)); ++i) {
        Material& material = materials.emplace_back(kSubstances[i].second);
        material.density /= static_cast<float>(cells);
        if (Substance(i) < Substance::flame) continue;
        // A flame in a larger cell is larger, and so is made dimmer.
        material.emission = std::max(material.emission * std::pow(static_cast<float>(cells) / 16, 1.5F),
                                     material_of(Substance::lamp).emission);
    }
    return materials;
}

Attribute parse_colour(std::string_view text) {
    return from_rgb(parse_number<std::uint32_t>(text, 16).value());
}

std::optional<Attribute> colour_of(std::string_view name) {
    static const NameRules colours(kBlocksTable, "colours");
    const std::optional<std::string_view> colour = colours.find(name);
    return colour ? std::optional(parse_colour(*colour)) : std::nullopt;
}

Substance substance_of(const BlockState& state, bool has_shapes) {
    static const NameRules materials(kBlocksTable, "materials");
    static const NameRules lights(kBlocksTable, "lights");
    const std::string_view usual = materials.find(state.name).value_or("matte");
    const std::string_view name = has_shapes ? lights.find(state.name).value_or(usual) : usual;
    const auto substance =
        Substance(std::ranges::find(kSubstances, name, [](const auto& row) { return row.first; }) -
                  kSubstances.begin());
    const bool has_switch = state.name == "redstone_lamp" || state.name.ends_with("copper_bulb");
    const bool is_off = state["lit"] == "false" || (has_shapes && state["berries"] == "false") ||
                        (has_shapes && has_switch && state["lit"].empty());
    return is_off && material_of(substance).emission > 0 ? Substance::matte : substance;
}

std::optional<std::string_view> tint_of(std::string_view name) {
    static const NameRules tints(kBlocksTable, "tints");
    return tints.find(name);
}

std::optional<std::string_view> other_name(std::string_view name) {
    static const NameRules names(kBlocksTable, "other names");
    return names.find(name);
}

}  // namespace voxstage::minecraft
