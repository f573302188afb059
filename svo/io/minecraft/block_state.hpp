#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace voxstage::minecraft {

/// Clockwise from above. North is towards -z, and east towards +x.
inline constexpr std::array<std::string_view, 4> kCompass{"north", "east", "south", "west"};

/// Of a standing player, in blocks.
inline constexpr double kEyeHeight = 1.62;

std::string_view without_namespace(std::string_view name);

/// A kind of block and its properties, such as minecraft:oak_stairs[facing=east,half=top].
struct BlockState {
    std::string name;  // Without "minecraft:", so only a mod's has a colon.
    std::map<std::string, std::string, std::less<>> properties{};

    static BlockState parse(std::string_view text);
    std::string text() const;

    /// Empty if it has no such property.
    std::string_view operator[](std::string_view property) const;

    /// Since 26.3 the game leaves out the properties of a default state, so a missing one has any value that
    /// is a usual default.
    bool has(std::string_view property, std::string_view value) const;

    /// In quarter turns from north.
    int facing() const;

    bool is_water() const { return name == "water" || name == "bubble_column"; }
    bool holds_water() const;
};

/// Numbers the states of a scene. 0 stands for all that the game does not draw.
using StateNumber = std::uint16_t;

class StateTable {
public:
    /// Throws Error past 65,534 states, which is how many labels a scene has.
    StateNumber number(std::string_view text);

    const BlockState& operator[](std::size_t number) const { return states_[number]; }
    std::size_t size() const { return states_.size(); }

private:
    std::vector<BlockState> states_{{"air"}};
    std::unordered_map<std::string, StateNumber> numbers_;
};

}  // namespace voxstage::minecraft
