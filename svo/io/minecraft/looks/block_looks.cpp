#include "svo/io/minecraft/looks/block_looks.hpp"

#include <bit>

#include <fmt/format.h>

#include "svo/io/core/text.hpp"
#include "svo/io/minecraft/looks/biomes.hpp"
#include "svo/io/minecraft/looks/drawings.hpp"
#include "svo/io/minecraft/looks/shapes.hpp"
#include "svo/io/minecraft/tables.hpp"

namespace voxstage::minecraft {
namespace {

constexpr Attribute kUnknownGrey{128, 128, 128};

/// Without a mod's namespace.
std::string_view bare_name(const BlockState& state) {
    return std::string_view(state.name).substr(state.name.find(':') + 1);
}

std::optional<Attribute> known_colour(const BlockState& state) {
    constexpr std::size_t kLongestName = 64;
    return bare_name(state) != state.name || state.name.size() > kLongestName ? std::nullopt
                                                                              : colour_of(state.name);
}

/// The oak of oak_stairs.
std::string_view made_from(std::string_view name) {
    for (const std::string_view start : {"waxed_", "infested_", "potted_"}) {
        if (name.starts_with(start)) name.remove_prefix(start.size());
    }
    for (const std::string_view end :
         {"_stairs", "_slab", "_gate", "_fence", "_button", "_pressure_plate", "_carpet", "_pane", "_sign",
          "_hanging", "_banner", "_fan", "_torch", "_wall", "_wood", "_bark", "_hyphae", "_bed", "_shelf"}) {
        if (name.ends_with(end)) name.remove_suffix(end.size());
    }
    return name;
}

/// Fills in a texture's $, @ and {property}.
std::string spelt_out(std::string_view texture, const BlockState& state) {
    std::string name;
    for (std::size_t i = 0; i < texture.size(); ++i) {
        if (texture[i] == '{') {
            const std::string_view property = texture.substr(i + 1, texture.find('}', i) - i - 1);
            name += state[property].empty() ? "0" : state[property];
            i += property.size() + 1;
        } else {
            name += texture[i] == '$'
                        ? bare_name(state)
                        : (texture[i] == '@' ? made_from(bare_name(state)) : texture.substr(i, 1));
        }
    }
    return name;
}

/// What the game adds to a block's name for the texture of that side, the likeliest first.
Words endings_of(int side) {
    if (side == kUp) return {"_top", "_end", "", "_side"};
    if (side == kDown) return {"_bottom", "_top", "_end", "", "_side"};
    return side == kNorth ? Words{"_front", "_side", ""} : Words{"_side", ""};
}

int height_of_fluid(const BlockState& state) {
    const bool flows = state.name == "water" || state.name == "lava";
    const int level = flows ? parse_number<int>(state["level"]).value_or(0) : 0;
    // A source stands at 8/9 of a block, and so does what falls. Each level takes another ninth.
    return ((level < 1 || level > 7 ? 8 : 8 - level) * 16 + 4) / 9;
}

}  // namespace

BlockCells Design::cells(int variant, std::uint8_t biome, bool is_submerged) const {
    Finish own = finish;
    if (tint) own.tint = biome_tint(biome, *tint, colour_map);
    BlockCells block = voxelize_model(variants[variant], own);
    const int height = is_submerged ? block.side() : fluid_height;
    if (is_lava) block.cut_above(height);
    if (holds_water) block.flood(height, made_of(biome_tint(biome, "water", nullptr), Substance::water));
    return block;
}

Design BlockLooks::design(const BlockState& state) {
    const std::optional<Attribute> known = known_colour(state);
    Design design{.variants = models_.find(state),
                  .finish = {substance_of({std::string(bare_name(state)), state.properties}, true),
                             known.value_or(colour_of(bare_name(state)).value_or(kUnknownGrey))},
                  .tint = tint_of(state.name),
                  .holds_water = state.holds_water(),
                  .is_lava = state.name == "lava",
                  .fluid_height = height_of_fluid(state)};
    if (design.tint) design.colour_map = files_.sprite(fmt::format("colormap/{}", *design.tint));
    const bool is_from_pack = !design.variants.empty();
    if (!is_from_pack) {
        const std::optional<Model> listed = known ? listed_shape(state) : std::nullopt;
        // A state that the game cannot make, such as a vine on no side, may select no box.
        design.variants = {listed && (!listed->empty() || state.is_water()) ? *listed : cube_shape(state)};
        if (!known) unknown_.insert(excerpt(state.name));
    }
    for (Model& model : design.variants) {
        for (Element& element : model) {
            for (int side = 0; side < 6; ++side) {
                std::optional<Face>& face = element.faces[side];
                if (!face) continue;
                face->sprite =
                    is_from_pack ? files_.sprite(face->texture) : pack_sprite(state, face->texture, side);
                if (face->sprite != nullptr) continue;
                if (is_from_pack) face->texture = face->texture.substr(face->texture.find_last_of("/:{") + 1);
                face->sprite = own_sprite(state, design, *face, side);
            }
        }
    }
    return design;
}

const Sprite* BlockLooks::pack_sprite(const BlockState& state, const std::string& wanted, int side) {
    const std::string folder = state.name.substr(0, state.name.find(':') + 1) + "block/";
    for (const std::string_view choice : split_at(wanted, '|')) {
        std::vector<std::string> stems{spelt_out(choice, state)};
        const std::string stem = stems.front();
        if (const auto other = other_name(stem)) stems.emplace_back(*other);
        if (choice == "@") {
            for (const char* ending : {"_planks", "s", "_block", "_wool"}) stems.push_back(stem + ending);
            if (stem.ends_with("_block")) stems.push_back(stem.substr(0, stem.rfind('_')));
        }
        for (const std::string& one : stems) {
            for (const std::string_view ending : choice == "@" ? endings_of(side) : Words{""}) {
                if (const Sprite* sprite = files_.sprite(folder + one + std::string(ending))) return sprite;
            }
        }
    }
    return nullptr;
}

const Sprite* BlockLooks::own_sprite(const BlockState& state, const Design& design, const Face& face,
                                     int side) {
    constexpr Attribute kForTinting{165, 165, 165};
    const std::string_view first = split_at(face.texture, '|').front();
    std::string name = spelt_out(first, state);
    const bool is_potted = state.name.starts_with("potted_");
    Attribute colour =
        first == "@" && !is_potted ? design.finish.colour : colour_of(name).value_or(design.finish.colour);
    if (face.is_tinted && design.tint) colour = kForTinting;
    if (first == "@" && !is_potted) name += side == kUp || side == kDown ? "_top" : endings_of(side).front();
    const auto [found, is_new] =
        drawn_.try_emplace(fmt::format("{} {}", name, std::bit_cast<std::uint32_t>(colour)));
    if (is_new) found->second = draw_sprite(name, colour);
    return &found->second;
}

Attribute BlockLooks::plain(const BlockState& state) {
    const std::optional<Attribute> known = known_colour(state);
    if (!known) unknown_.insert(excerpt(state.name));
    return known ? made_of(*known, substance_of(state, false)) : kUnknownGrey;
}

void BlockLooks::warn(Progress& progress) const {
    constexpr std::size_t kMostNamed = 8;
    files_.warn(progress);
    if (unknown_.empty()) return;
    std::string names;
    auto name = unknown_.begin();
    for (std::size_t i = 0; i < std::min(kMostNamed, unknown_.size()); ++i)
        names += (i > 0 ? ", " : "") + *name++;
    if (unknown_.size() > kMostNamed) names += fmt::format(" and {} more", unknown_.size() - kMostNamed);
    progress.warn(fmt::format("unknown blocks are drawn as plain cubes, {} kind{}: {}", unknown_.size(),
                              unknown_.size() > 1 ? "s" : "", names));
}

}  // namespace voxstage::minecraft
