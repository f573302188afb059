#include "svo/io/minecraft/looks/biomes.hpp"

#include <algorithm>
#include <map>

#include "svo/io/core/text.hpp"
#include "svo/io/minecraft/looks/blocks.hpp"
#include "svo/io/minecraft/tables.hpp"

namespace voxstage::minecraft {
namespace {

enum BiomeColumn : std::uint8_t { kTemperature, kRainfall, kWater, kGrass, kFoliage, kFirstName };

const std::vector<Words>& biome_rows() {
    static const std::vector<Words> rows = rows_of(kBiomesTable);
    return rows;
}

/// Our own colour map: a blend of the three climates at the corners of the game's.
glm::vec3 climate_colour(bool is_grass, float warmth, float wetness) {
    const glm::vec3 cold = is_grass ? glm::vec3(128, 180, 151) : glm::vec3(96, 161, 123);
    const glm::vec3 dry = is_grass ? glm::vec3(191, 183, 85) : glm::vec3(174, 164, 42);
    const glm::vec3 lush = is_grass ? glm::vec3(71, 205, 51) : glm::vec3(50, 180, 20);
    return cold * (1 - warmth) + dry * (warmth - wetness) + lush * wetness;
}

}  // namespace

std::uint8_t biome_number(std::string_view name) {
    static const auto numbers = [] {
        std::map<std::string_view, std::uint8_t> all;
        for (std::size_t row = 0; row < biome_rows().size(); ++row) {
            for (const std::string_view own : std::span(biome_rows()[row]).subspan(kFirstName))
                all.emplace(own, row);
        }
        return all;
    }();
    const auto found = numbers.find(without_namespace(name));
    return found != numbers.end() ? found->second : 0;
}

Attribute biome_tint(std::uint8_t biome, std::string_view tint, const Sprite* colour_map) {
    const Words& row = biome_rows()[biome];
    if (tint == "water") return parse_colour(row[kWater]);
    if (tint != "grass" && tint != "foliage") return parse_colour(tint);
    if (const std::string_view own = row[tint == "grass" ? kGrass : kFoliage]; own != "-")
        return parse_colour(own);

    const float warmth = std::min(parse_number<float>(row[kTemperature]).value(), 1.0F);
    const float wetness = parse_number<float>(row[kRainfall]).value() * warmth;
    const Rgba colour = colour_map != nullptr ? colour_map->at({1 - warmth, 1 - wetness})
                                              : Rgba(climate_colour(tint == "grass", warmth, wetness), 255);
    return {colour.r, colour.g, colour.b};
}

}  // namespace voxstage::minecraft
