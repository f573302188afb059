#include "app/common/material_text.hpp"

#include <algorithm>
#include <array>

#include "svo/io/core/import.hpp"
#include "svo/io/core/text.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

constexpr std::array<std::pair<std::string_view, float Material::*>, 6> kNumbers{
    {{"weight", &Material::weight},
     {"roughness", &Material::roughness},
     {"ior", &Material::ior},
     {"density", &Material::density},
     {"emission", &Material::emission},
     {"scattering", &Material::scattering}}};

}  // namespace

Attribute parse_colour(std::string_view text) {
    if (text.starts_with('#')) text.remove_prefix(1);
    const auto rgb = parse_number<std::uint32_t>(text, 16);
    if (!rgb || text.size() != 6) throw wrong_call("expected a colour such as 99aa88, not '{}'", text);
    return from_rgb(*rgb);
}

Material material_of_kind(std::string_view kind) {
    if (kind == "matte" || kind == "diffuse") return {};
    if (kind == "metal") return {.kind = MaterialKind::metal, .roughness = 0.2F};
    if (kind == "glass") return {.kind = MaterialKind::glass, .density = 0.1F};
    if (kind == "cloud") return {.kind = MaterialKind::glass, .ior = 1, .scattering = 0.3F};
    if (kind == "glow") return {.emission = 4};
    throw wrong_call("expected a material of {}, not '{}'", kMaterialKinds, kind);
}

MaterialChoice parse_material_choice(std::string_view text) {
    const std::string lower = lower_case(text);
    std::vector<std::string_view> parts;
    split_fields(lower, ',', parts);
    const auto sides_of = [&](std::string_view part) {
        const std::size_t equals = part.find('=');
        if (equals == std::string_view::npos)
            throw wrong_call("expected such as 12=metal or ff8800=glass,roughness=0.2, not '{}'", text);
        return std::pair(trim(part.substr(0, equals)), trim(part.substr(equals + 1)));
    };
    const auto [entry, kind] = sides_of(parts.empty() ? "" : parts.front());
    const std::optional<int> index = entry.size() <= 3 ? parse_number<int>(entry) : std::nullopt;
    MaterialChoice choice{index.value_or(0), material_of_kind(kind)};
    if (!index) choice.entry = parse_colour(entry);
    for (const std::string_view part : std::span(parts).subspan(1)) {
        const auto [name, value] = sides_of(part);
        const auto* known = std::ranges::find(kNumbers, name, [](const auto& row) { return row.first; });
        const std::optional<float> number = parse_number<float>(value);
        if (known == kNumbers.end() || !number)
            throw wrong_call("expected a number for one of {}, not '{}'", kMaterialNumbers, part);
        choice.material.*known->second = *number;
    }
    return choice;
}

std::string spell_out(const MaterialChoice& choice) {
    constexpr std::array kKindNames{"matte", "metal", "glass"};
    const Attribute* colour = std::get_if<Attribute>(&choice.entry);
    const char* kind = kKindNames[static_cast<int>(choice.material.kind)];
    std::string text = colour != nullptr
                           ? fmt::format("{:02x}{:02x}{:02x}={}", colour->r, colour->g, colour->b, kind)
                           : fmt::format("{}={}", std::get<int>(choice.entry), kind);
    for (const auto& [name, member] : kNumbers) {
        if (choice.material.*member != material_of_kind(kind).*member)
            text += fmt::format(",{}={}", name, choice.material.*member);
    }
    return text;
}

}  // namespace voxstage
