#include <algorithm>

#include "svo/io/minecraft/files/numbered.hpp"
#include "svo/io/minecraft/looks/shapes.hpp"
#include "svo/io/minecraft/tables.hpp"

namespace voxstage::minecraft {
namespace {

constexpr std::array<glm::ivec3, 4> kCompassSteps{{{0, 0, -1}, {1, 0, 0}, {0, 0, 1}, {-1, 0, 0}}};
constexpr glm::ivec3 kStepUp{0, 1, 0};

bool is_any(const BlockState& state, std::initializer_list<std::string_view> patterns) {
    return std::ranges::any_of(patterns,
                               [&](std::string_view pattern) { return name_matches(pattern, state.name); });
}

/// Whether a fence would hold on to it.
bool is_sturdy(const BlockState& state) {
    if (is_any(state, {"air", "*_leaves", "lava", "*pumpkin", "melon"})) return false;
    const std::optional<Model> shape = listed_shape(state);
    return !shape ||
           std::ranges::any_of(*shape, [](const Element& box) { return box.to - box.from == glm::vec3(16); });
}

/// One block, and what it can tell from those around it.
class Joiner {
public:
    Joiner(const BlockGrid& grid, const std::vector<bool>& sturdy, glm::ivec3 place)
        : grid_(grid), sturdy_(sturdy), place_(place), state_(at(glm::ivec3(0))) {}

    static bool has_work(const BlockState& state) {
        if (is_any(state,
                   {"*_fence", "*_pane", "*_wall", "iron_bars", "redstone_wire", "chorus_plant", "tripwire"}))
            return state["north"].empty();
        if (is_any(state, {"*_stairs"})) return state["shape"].empty();
        if (is_any(state, {"chest", "trapped_chest"})) return state["type"].empty();
        if (is_any(state, {"grass_block"})) return state["snowy"].empty();
        return is_any(state, {"*_door"}) || state["half"] == "upper";
    }

    BlockState joined() && {
        if (is_any(state_, {"*_stairs"})) {
            set("shape", stair_shape());
        } else if (is_any(state_, {"*chest"})) {
            const auto is_twin = [&](int turns) {
                return beside(state_.facing() + turns).name == state_.name;
            };
            set("type", is_twin(1) ? "left" : (is_twin(3) ? "right" : "single"));
        } else if (state_.name == "grass_block") {
            set("snowy", is_any(at(kStepUp), {"snow", "snow_block"}) ? "true" : "false");
        } else if (!state_["half"].empty()) {
            join_halves();
        } else {
            reach_out();
        }
        return std::move(state_);
    }

private:
    const BlockState& at(glm::ivec3 step) const { return grid_.states[grid_.at(place_ + step)]; }
    const BlockState& beside(int direction) const { return at(kCompassSteps[direction % 4]); }
    void set(std::string_view property, std::string_view value) {
        state_.properties[std::string(property)] = value;
    }

    void join_halves() {
        const bool is_upper = state_["half"] == "upper";
        const BlockState& other = at(is_upper ? -kStepUp : kStepUp);
        if (other["half"] != (is_upper ? "lower" : "upper")) return;
        if (!is_any(state_, {"*_door"})) {
            state_.name = other.name;
        } else if (is_upper) {
            set("facing", other["facing"]);
            set("open", other["open"]);
        } else {
            set("hinge", other["hinge"]);
        }
    }

    bool reaches(int direction) const {
        const BlockState& other = beside(direction);
        if (state_.name == "redstone_wire") {
            const glm::ivec3 step = kCompassSteps[direction];
            return is_any(other, {"redstone_*", "repeater", "comparator", "lever", "*_button", "*_plate"}) ||
                   at(step + kStepUp).name == state_.name || at(step - kStepUp).name == state_.name;
        }
        if (is_any(state_, {"chorus_plant", "tripwire"})) return is_any(other, {"chorus_*", "tripwire*"});
        if (other.name == state_.name || sturdy_[grid_.at(place_ + kCompassSteps[direction])]) return true;
        if (is_any(state_, {"*_pane", "iron_bars"})) return is_any(other, {"*_pane", "iron_bars"});
        if (is_any(other, {"*_fence_gate"})) return other.facing() % 2 != direction % 2;
        if (is_any(state_, {"*_wall"})) return is_any(other, {"*_wall"});
        return is_any(other, {"*_fence"}) && !is_any(other, {"nether*"}) && !is_any(state_, {"nether*"});
    }

    void reach_out() {
        const bool is_wire = state_.name == "redstone_wire";
        std::array<bool, 4> arms{};
        for (int direction = 0; direction < 4; ++direction) {
            arms[direction] = reaches(direction);
            set(kCompass[direction],
                arms[direction] ? (is_wire ? "side" : "true") : (is_wire ? "none" : "false"));
        }
        if (is_any(state_, {"*_wall"})) {
            const bool is_straight = arms[0] == arms[2] && arms[1] == arms[3] && arms[0] != arms[1];
            set("up", is_straight && at(kStepUp).name == "air" ? "false" : "true");
        } else if (state_.name == "chorus_plant") {
            set("up", is_any(at(kStepUp), {"chorus_*"}) ? "true" : "false");
            set("down", is_any(at(-kStepUp), {"chorus_*", "end_stone"}) ? "true" : "false");
        }
    }

    std::string_view stair_shape() const {
        const int facing = state_.facing();
        const auto is_stair = [&](const BlockState& other) {
            return is_any(other, {"*_stairs"}) && other["half"] == state_["half"];
        };
        for (const bool is_outer : {true, false}) {
            const BlockState& other = beside(is_outer ? facing : facing + 2);
            if (!is_stair(other) || other.facing() % 2 == facing % 2) continue;
            // A stair in the middle of a straight run does not turn.
            const BlockState& next = beside(other.facing() + (is_outer ? 2 : 0));
            if (is_stair(next) && next.facing() == facing) continue;
            const bool is_left = other.facing() == (facing + 3) % 4;
            if (is_outer) return is_left ? "outer_left" : "outer_right";
            return is_left ? "inner_left" : "inner_right";
        }
        return "straight";
    }

    const BlockGrid& grid_;
    const std::vector<bool>& sturdy_;
    glm::ivec3 place_;
    BlockState state_;
};

}  // namespace

void join_neighbours(BlockGrid& grid) {
    std::vector<bool> has_work;
    std::vector<bool> sturdy;
    const auto survey_new_states = [&] {
        while (sturdy.size() < grid.states.size()) {
            has_work.push_back(Joiner::has_work(grid.states[sturdy.size()]));
            sturdy.push_back(is_sturdy(grid.states[sturdy.size()]));
        }
    };
    survey_new_states();
    for (const auto& [place, section] : grid.sections()) {
        for (int i = 0; i < kSectionBlocks; ++i) {
            if (!has_work[section.blocks[i]]) continue;
            const glm::ivec3 block = place * kSectionSide + Section::offset(i);
            grid.put(block, grid.states.number(Joiner(grid, sturdy, block).joined().text()));
            survey_new_states();
        }
    }
}

}  // namespace voxstage::minecraft
