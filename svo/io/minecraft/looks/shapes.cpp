#include "svo/io/minecraft/looks/shapes.hpp"

#include <algorithm>

#include "svo/io/core/text.hpp"
#include "svo/io/minecraft/tables.hpp"

namespace voxstage::minecraft {
namespace {

struct Part {
    Words conditions;
    Element element;
    int copies = 1;
};

struct Shape {
    Words names;
    Words options;
    std::vector<Part> parts;

    bool is(std::string_view option) const { return std::ranges::count(options, option) > 0; }
};

glm::vec4 parse_numbers(std::string_view list) {
    glm::vec4 numbers(0);
    int count = 0;
    for (const std::string_view number : split_at(list, ','))
        numbers[count++] = parse_number<float>(number).value();
    return numbers;
}

/// The sides that an option is for.
std::vector<Side> sides_of(std::string_view key) {
    if (key == "sides" || key == "uv") return {kWest, kEast, kSouth, kNorth};
    if (key == "ends" || key == "topuv") return {kDown, kUp};
    if (key == "top") return {kUp};
    if (key == "bottom") return {kDown};
    if (key == "front") return {kNorth};
    if (key == "back") return {kSouth};
    return {kDown, kWest, kEast, kSouth, kNorth, kUp};
}

void apply_option(std::string_view option, Part& part, std::array<Face, 6>& faces) {
    const std::string_view key = option.substr(0, option.find('='));
    const std::string_view value = option.substr(option.find('=') + 1);
    glm::mat4& turn = part.element.to_block;
    if (key == "lock") {
        part.element.locks_uv = true;
    } else if (key == "copies") {
        part.copies = parse_number<int>(value).value();
    } else if (key == "x" || key == "y") {
        const float degrees = parse_numbers(value)[0];
        turn = (key == "x" ? block_turn(degrees, 0) : block_turn(0, degrees)) * turn;
    } else if (key == "tilt") {
        const glm::vec4 tilt = parse_numbers(value);
        turn = turn * turn_about({0, tilt[1], tilt[2]}, {tilt[0], 0, 0});
    } else if (key != "upright" && key != "fixed") {
        for (const Side side : sides_of(key)) {
            if (key == "tint") {
                faces[side].is_tinted = true;
            } else if (key.ends_with("uv")) {
                faces[side].uv = parse_numbers(value);
            } else {
                faces[side].texture = value;
            }
        }
    }
}

Part parse_part(Words words, const Words& shared_options) {
    if (const auto cross = std::ranges::find(words, "cross"); cross != words.end())
        words.insert(words.erase(cross),
                     {"-3", "0", "8", "19", "16", "8", "y=45", "copies=2", "uv=0,0,16,16"});
    auto word = std::ranges::find_if(
        words, [](std::string_view text) { return parse_number<float>(text).has_value(); });
    Part part{{words.begin(), word}, {}};
    for (glm::vec3* corner : {&part.element.from, &part.element.to}) {
        for (int axis = 0; axis < 3; ++axis) (*corner)[axis] = parse_number<float>(*word++).value();
    }
    std::array<Face, 6> faces;
    faces.fill({"@"});
    for (const std::string_view option : shared_options) apply_option(option, part, faces);
    for (; word != words.end(); ++word) apply_option(*word, part, faces);
    for (std::size_t side = 0; side < faces.size(); ++side) {
        if (faces[side].texture != "-") part.element.faces[side] = faces[side];
    }
    return part;
}

std::vector<Shape> parse_shapes(std::string_view table) {
    constexpr std::array<std::string_view, 4> kFlags{"lock", "tint", "upright", "fixed"};
    std::vector<Shape> shapes;
    for (bool is_naming = false; !table.empty();) {
        const std::string_view line = take_line(table);
        const bool is_heading = !line.empty() && line[0] != ' ' && line[0] != '#';
        if (!std::exchange(is_naming, is_heading) && is_heading) shapes.emplace_back();
        for (const Words& words : rows_of(line)) {
            Shape& shape = shapes.back();
            if (!is_heading) shape.parts.push_back(parse_part(words, shape.options));
            for (std::size_t i = 0; is_heading && i < words.size(); ++i) {
                const bool is_option =
                    name_matches("*=*", words[i]) || std::ranges::count(kFlags, words[i]) > 0;
                (is_option ? shape.options : shape.names).push_back(words[i]);
            }
        }
    }
    return shapes;
}

bool holds(std::string_view condition, const BlockState& state, std::string_view side) {
    const std::string_view key = condition.substr(0, condition.find_first_of("!="));
    const bool is_among = std::ranges::any_of(
        split_at(condition.substr(condition.find('=') + 1), '|'), [&](std::string_view value) {
            return key == "name" ? state.name == value : state.has(key == "side" ? side : key, value);
        });
    return is_among != (condition[key.size()] == '!');
}

glm::mat4 state_turn(const BlockState& state, bool is_upright) {
    const std::string_view facing = state["facing"];
    if (!state["rotation"].empty())
        return block_turn(
            0, 180 + 22.5F * static_cast<float>(parse_number<int>(state["rotation"]).value_or(0) % 16));
    if (state["axis"] == "x") return block_turn(90, 90);
    if (state["axis"] == "z") return block_turn(90, 0);
    if (facing.empty()) return glm::mat4(1);
    const float pitch = facing == "up" ? -90.0F : (facing == "down" ? 90.0F : 0.0F);
    return block_turn(pitch + (is_upright ? 90.0F : 0.0F), 90 * static_cast<float>(state.facing()));
}

Model model_of(const Shape& shape, const BlockState& state) {
    const glm::mat4 turn = shape.is("fixed") ? glm::mat4(1) : state_turn(state, shape.is("upright"));
    Model model;
    for (const Part& part : shape.parts) {
        for (int copy = 0; copy < part.copies; ++copy) {
            const auto holds_here = [&](std::string_view condition) {
                return holds(condition, state, kCompass[copy]);
            };
            if (!std::ranges::all_of(part.conditions, holds_here)) continue;
            model.emplace_back(part.element).to_block =
                turn * block_turn(0, 90 * static_cast<float>(copy)) * part.element.to_block;
        }
    }
    return model;
}

}  // namespace

std::optional<Model> listed_shape(const BlockState& state) {
    static const std::vector<Shape> shapes = parse_shapes(kShapesTable);
    for (const Shape& shape : shapes) {
        for (const std::string_view pattern : shape.names) {
            if (name_matches(pattern, state.name)) return model_of(shape, state);
        }
    }
    return std::nullopt;
}

Model cube_shape(const BlockState& state) {
    static const Shape cube = parse_shapes("cube\n 0 0 0 16 16 16").front();
    return model_of(cube, state);
}

}  // namespace voxstage::minecraft
