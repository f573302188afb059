#include "svo/io/minecraft/block_state.hpp"

#include <algorithm>

#include "svo/io/minecraft/tables.hpp"
#include "svo/util/error.hpp"

namespace voxstage::minecraft {
namespace {

constexpr std::string_view kNamespace = "minecraft:";

/// The last is what FastAsyncWorldEdit writes where it copied nothing.
constexpr std::array<std::string_view, 7> kUndrawn{"air",   "cave_air",       "void_air",    "barrier",
                                                   "light", "structure_void", "__reserved__"};

bool is_usual_default(const BlockState& state, std::string_view property, std::string_view value) {
    constexpr std::array<std::string_view, 15> kUsual{"false",    "none",        "0",      "y",    "north",
                                                      "bottom",   "lower",       "single", "left", "foot",
                                                      "straight", "north_south", "wall",   "tip",  "normal"};
    const bool is_on =
        (property == "up" && state.name.ends_with("_wall")) ||
        (property == "lit" && (state.name.ends_with("torch") || state.name.ends_with("campfire"))) ||
        state.name.ends_with("mushroom_block") || state.name == "mushroom_stem";
    if (is_on) return value == "true";
    if (property == "layers" || property == "candles") return value == "1";
    if (property == "type" && value == "left") return false;
    return std::ranges::count(kUsual, value) > 0;
}

}  // namespace

std::string_view without_namespace(std::string_view name) {
    return name.substr(name.starts_with(kNamespace) ? kNamespace.size() : 0);
}

BlockState BlockState::parse(std::string_view text) {
    const std::size_t bracket = text.find('[');
    BlockState state{std::string(without_namespace(text.substr(0, bracket)))};
    if (bracket == std::string_view::npos) return state;
    text = text.substr(bracket + 1);
    for (const std::string_view pair : split_at(text.substr(0, text.find(']')), ',')) {
        if (const std::size_t equals = pair.find('='); equals != std::string_view::npos)
            state.properties.emplace(pair.substr(0, equals), pair.substr(equals + 1));
    }
    return state;
}

std::string BlockState::text() const {
    std::string text = name.find(':') == std::string::npos ? std::string(kNamespace) + name : name;
    char before = '[';
    for (const auto& [key, value] : properties)
        text += fmt::format("{}{}={}", std::exchange(before, ','), key, value);
    return properties.empty() ? text : text + ']';
}

std::string_view BlockState::operator[](std::string_view property) const {
    const auto found = properties.find(property);
    return found != properties.end() ? std::string_view(found->second) : "";
}

bool BlockState::has(std::string_view property, std::string_view value) const {
    const std::string_view own = (*this)[property];
    if (own.empty()) return is_usual_default(*this, property, value);
    // Until 1.16, the sides of a wall were true or false.
    return own == value || (own == "true" && value == "low") || (own == "false" && value == "none");
}

int BlockState::facing() const {
    return static_cast<int>(std::ranges::find(kCompass, (*this)["facing"]) - kCompass.begin()) % 4;
}

bool BlockState::holds_water() const {
    return is_water() || name == "kelp" || name == "kelp_plant" || name.ends_with("seagrass") ||
           (*this)["waterlogged"] == "true" ||
           (properties.empty() && !name.starts_with("dead_") &&
            (name.ends_with("_coral") || name.ends_with("_fan")));
}

StateNumber StateTable::number(std::string_view text) {
    constexpr std::size_t kLongest = 512;
    constexpr std::size_t kMostStates = 65'534;
    const std::string key(text.substr(0, kLongest));
    if (const auto known = numbers_.find(key); known != numbers_.end()) return known->second;
    BlockState state = BlockState::parse(key);
    if (std::ranges::count(kUndrawn, state.name) > 0)
        return state.holds_water() ? number("water[level=0]") : 0;

    if (states_.size() > kMostStates || numbers_.size() > 4 * kMostStates)
        throw failure("the palettes have over {} block states", kMostStates);
    const auto [found, is_new] = numbers_.emplace(state.text(), states_.size());
    const StateNumber given = found->second;
    if (is_new) states_.push_back(std::move(state));
    numbers_.emplace(key, given);
    return given;
}

}  // namespace voxstage::minecraft
