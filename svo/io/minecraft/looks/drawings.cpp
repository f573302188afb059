#include "svo/io/minecraft/looks/drawings.hpp"

#include <map>

#include <glm/common.hpp>

#include "svo/io/minecraft/looks/blocks.hpp"
#include "svo/io/minecraft/tables.hpp"

namespace voxstage::minecraft {
namespace {

/// Each drawing's 256 letters.
std::map<std::string_view, std::string> parse_art() {
    constexpr std::size_t kRowsPerBand = 17;
    const std::vector<Words> rows = rows_of(kTexturesTable, "art");
    std::map<std::string_view, std::string> art;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const Words& names = rows[row - row % kRowsPerBand];
        for (std::size_t column = 0; row % kRowsPerBand != 0 && column < names.size(); ++column)
            art[names[column]] += rows[row].at(column);
    }
    return art;
}

/// Step 5 of 0 to 9 is the colour itself.
Rgba shade_of(Attribute colour, int step) {
    const float brightness = 1 + 0.09F * static_cast<float>(step - 5);
    return {glm::min(glm::vec3(colour.r, colour.g, colour.b) * brightness, 255.0F), 255};
}

}  // namespace

Sprite draw_sprite(std::string_view name, Attribute colour) {
    static const auto art = parse_art();
    static const NameRules drawings(kTexturesTable, "drawings");
    static const NameRules first_colours(kTexturesTable, "first colours");
    static const NameRules second_colours(kTexturesTable, "second colours");
    if (const auto own = first_colours.find(name)) colour = parse_colour(*own);
    const Attribute second = parse_colour(second_colours.find(name).value_or("4a7a28"));
    Sprite sprite;
    for (const char letter : art.at(drawings.find(name).value_or("grain"))) {
        sprite.texels.push_back(letter == '.'   ? Rgba(0)
                                : letter <= '9' ? shade_of(colour, letter - '0')
                                                : shade_of(second, letter - 'a'));
    }
    return sprite;
}

}  // namespace voxstage::minecraft
