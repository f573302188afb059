#include "svo/io/minecraft/files/numbered.hpp"

#include <bit>

#include <fmt/format.h>

#include "svo/io/core/text.hpp"
#include "svo/io/minecraft/tables.hpp"

namespace voxstage::minecraft {
namespace {

constexpr std::array<std::string_view, 16> kDyes{
    "white",      "orange", "magenta", "light_blue", "yellow", "lime",  "pink", "gray",
    "light_gray", "cyan",   "purple",  "blue",       "brown",  "green", "red",  "black"};

struct NumberedBlock {
    std::string_view name;
    Words properties;
    std::optional<int> dye;  // If the id says which.
};

std::map<int, NumberedBlock> parse_numbered() {
    std::map<int, NumberedBlock> blocks;
    for (const Words& row : rows_of(kNumberedTable)) {
        const auto properties =
            std::ranges::find_if(row, [](std::string_view word) { return word[0] > '9'; });
        for (auto word = row.begin(); word != properties; ++word) {
            const Words sides = split_at(*word, '=');
            const Words range = split_at(sides[0], '-');
            const int first = parse_number<int>(range.front()).value();
            for (int id = first; id <= parse_number<int>(range.back()).value(); ++id)
                blocks[id] = {sides[1],
                              {properties, row.end()},
                              range.size() > 1 ? std::optional(id - first) : std::nullopt};
        }
    }
    return blocks;
}

/// From "MASK:A,B,...", or a value that stands alone.
std::string_view chosen_by(int data, std::string_view choices) {
    const Words sides = split_at(choices, ':');
    if (sides.size() == 1) return choices;
    const unsigned mask = parse_number<unsigned>(sides[0]).value();
    const std::size_t index = (data & mask) >> std::countr_zero(mask);
    const Words values = split_at(sides[1], ',');
    return index < values.size() && !values[index].empty() ? values[index] : values[0];
}

}  // namespace

std::string numbered_state(std::uint16_t code) {
    static const std::map<int, NumberedBlock> blocks = parse_numbered();
    const int data = code & 15;
    const auto found = blocks.find(code >> 4);
    if (found == blocks.end()) return fmt::format("numbered:{}", code >> 4);
    const NumberedBlock& block = found->second;
    BlockState state{std::string(chosen_by(data, block.name))};
    if (state.name.starts_with("DYE")) state.name.replace(0, 3, kDyes[block.dye.value_or(data)]);
    for (const std::string_view property : block.properties) {
        const Words sides = split_at(property, '=');
        state.properties.emplace(sides[0], chosen_by(data, sides[1]));
    }
    return state.text();
}

}  // namespace voxstage::minecraft
