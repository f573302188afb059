#include "svo/io/minecraft/blocks.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "svo/io/core/import.hpp"
#include "svo/io/core/text.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

constexpr std::string_view kTableText =
#include "blocks.inc"
    ;

constexpr std::array<std::pair<std::string_view, Material>, 7> kMaterials{{
    {"matte", {}},
    {"metal", {.kind = MaterialKind::metal, .weight = 0.6F, .roughness = 0.35F}},
    {"glass", {.kind = MaterialKind::glass, .weight = 0.9F, .density = 0.6F}},
    {"water", {.kind = MaterialKind::glass, .weight = 0.85F, .ior = 1.33F, .density = 0.15F}},
    {"ice", {.kind = MaterialKind::glass, .weight = 0.6F, .roughness = 0.15F, .ior = 1.31F, .density = 0.4F}},
    {"glow", {.emission = 1.5F}},
    {"lamp", {.emission = 3}},
}};

/// The last is what FastAsyncWorldEdit writes where it copied nothing.
constexpr std::array<std::string_view, 8> kUndrawn{
    "air", "cave_air", "void_air", "barrier", "light", "structure_void", "moving_piston", "__reserved__"};

template <class T>
struct Rule {
    std::string_view pattern;
    T value;
};

struct Rules {
    std::vector<Rule<Attribute>> colours;
    std::vector<Rule<std::uint8_t>> materials;
};

Rules parse_rules(std::string_view text) {
    Rules rules;
    std::vector<std::string_view> fields;
    while (!text.empty()) {
        split_fields(take_line(text), ' ', fields);
        if (fields.empty() || fields[0].starts_with('#')) continue;
        const auto material = std::find_if(kMaterials.begin(), kMaterials.end(),
                                           [&](const auto& entry) { return entry.first == fields[0]; });
        for (const std::string_view pattern : std::span(fields).subspan(1)) {
            if (material != kMaterials.end()) {
                rules.materials.push_back(
                    {pattern, static_cast<std::uint8_t>(material - kMaterials.begin())});
            } else {
                rules.colours.push_back(
                    {pattern, from_rgb(parse_number<std::uint32_t>(fields[0], 16).value())});
            }
        }
    }
    return rules;
}

bool matches(std::string_view pattern, std::string_view name) {
    const bool any_start = pattern.starts_with('*');
    const bool any_end = pattern.ends_with('*');
    if (any_start) pattern.remove_prefix(1);
    if (any_end) pattern.remove_suffix(1);
    if (any_start) return any_end ? name.find(pattern) != std::string_view::npos : name.ends_with(pattern);
    return any_end ? name.starts_with(pattern) : name == pattern;
}

template <class T>
std::optional<T> first_match(const std::vector<Rule<T>>& rules, std::string_view name) {
    for (const Rule<T>& rule : rules) {
        if (matches(rule.pattern, name)) return rule.value;
    }
    return std::nullopt;
}

}  // namespace

std::optional<Attribute> BlockTable::look_up(std::string_view name, BlockState state) {
    constexpr std::string_view kNamespace = "minecraft:";
    constexpr std::size_t kLongestName = 64;
    constexpr std::size_t kMaxLookUps = 2 * kMaxBlockStates;
    static const Rules rules = parse_rules(kTableText);
    if (++look_ups_ > kMaxLookUps) throw failure("the palettes have over {} entries", kMaxLookUps);
    if (name.starts_with(kNamespace)) name.remove_prefix(kNamespace.size());
    if (std::ranges::count(kUndrawn, name) > 0) {
        if (!state.is_waterlogged) return std::nullopt;
        name = "water";
    }

    const bool is_modded = name.size() > kLongestName || name.find(':') != std::string_view::npos;
    std::optional<Attribute> attribute = is_modded ? std::nullopt : first_match(rules.colours, name);
    if (!attribute) {
        unknown_.insert(excerpt(name));
        return from_rgb(0x808080);
    }
    const std::uint8_t material = first_match(rules.materials, name).value_or(0);
    if (!state.is_off || kMaterials[material].second.emission == 0) attribute->material = material;
    return attribute;
}

std::vector<Material> BlockTable::materials() {
    std::vector<Material> materials;
    materials.reserve(kMaterials.size());
    for (const auto& entry : kMaterials) materials.push_back(entry.second);
    return materials;
}

void BlockTable::warn_of_unknown_blocks(Progress& progress) const {
    constexpr std::size_t kMaxNamed = 8;
    if (unknown_.empty()) return;
    std::string names;
    auto name = unknown_.begin();
    for (std::size_t i = 0; i < std::min(kMaxNamed, unknown_.size()); ++i)
        names += (i > 0 ? ", " : "") + *name++;
    if (unknown_.size() > kMaxNamed) names += fmt::format(" and {} more", unknown_.size() - kMaxNamed);
    progress.warn("these blocks are not known, and are drawn grey: " + names);
}

void warn_of_entities(std::size_t count, Progress& progress) {
    if (count > 0)
        progress.warn(
            fmt::format("entities, such as mobs and paintings, are left out: the file has {}", count));
}

}  // namespace voxstage
