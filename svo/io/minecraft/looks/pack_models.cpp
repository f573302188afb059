#include "svo/io/minecraft/looks/pack_models.hpp"

#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_transform.hpp>
#include <nlohmann/json.hpp>

#include "svo/io/core/text.hpp"
#include "svo/io/minecraft/looks/blocks.hpp"
#include "svo/io/minecraft/looks/shapes.hpp"
#include "svo/io/minecraft/tables.hpp"
#include "svo/util/error.hpp"

namespace voxstage::minecraft {
namespace {

using Json = nlohmann::json;

constexpr int kMostNesting = 32;  // Of parents, texture variables and conditions.
constexpr std::size_t kMostElements = 1024;

float bounded(const Json& number) {
    constexpr double kFarthest = 1024;
    if (std::abs(number.get<double>()) > kFarthest) throw failure("{} is out of range", number.get<double>());
    return number.get<float>();
}

float number_in(const Json& object, const char* key, float otherwise = 0) {
    return object.contains(key) ? bounded(object.at(key)) : otherwise;
}

glm::vec3 point_of(const Json& list) {
    return {bounded(list.at(0)), bounded(list.at(1)), bounded(list.at(2))};
}

glm::mat4 parse_rotation(const Json& rotation) {
    glm::vec3 degrees(number_in(rotation, "x"), number_in(rotation, "y"), number_in(rotation, "z"));
    if (rotation.contains("axis")) {
        const std::string axis = rotation.at("axis");
        degrees = glm::vec3(axis == "x", axis == "y", axis == "z") * number_in(rotation, "angle");
    }
    const glm::vec3 origin = rotation.contains("origin") ? point_of(rotation.at("origin")) : glm::vec3(8);
    const glm::mat4 turn = turn_about(origin, degrees);
    if (!rotation.value("rescale", false)) return turn;
    glm::vec3 stretch;  // So that each side still spans as much of the block.
    for (int axis = 0; axis < 3; ++axis)
        stretch[axis] =
            1 / std::max({std::abs(turn[axis].x), std::abs(turn[axis].y), std::abs(turn[axis].z)});
    return glm::translate(glm::scale(glm::translate(turn, origin), stretch), -origin);
}

Element parse_element(const Json& json) {
    constexpr std::array kSideNames{"down", "west", "east", "south", "north", "up"};
    const glm::vec3 from = point_of(json.at("from"));
    const glm::vec3 to = point_of(json.at("to"));
    Element element{glm::min(from, to), glm::max(from, to)};
    if (json.contains("rotation")) element.to_block = parse_rotation(json.at("rotation"));
    element.glows = number_in(json, "light_emission") > 0;
    // An element that is inside out shows only from within, as the halo of a torch does.
    if (from != element.from) return element;
    for (std::size_t side = 0; side < kSideNames.size(); ++side) {
        if (!json.at("faces").contains(kSideNames[side])) continue;
        const Json& given = json.at("faces").at(kSideNames[side]);
        const std::string texture = given.at("texture");
        Face& face = element.faces[side].emplace(Face{texture.starts_with('#') ? texture : '#' + texture});
        if (given.contains("uv"))
            face.uv = glm::vec4(point_of(given.at("uv")), bounded(given.at("uv").at(3)));
        face.quarter_turns = static_cast<int>(number_in(given, "rotation") / 90) & 3;
        face.is_tinted = number_in(given, "tintindex", -1) >= 0;
    }
    return element;
}

/// A multipart's "when".
bool applies(const Json& when, const BlockState& state, int depth = 0) {
    if (depth > kMostNesting) throw failure("its conditions are nested over {} deep", kMostNesting);
    const auto inner = [&](const Json& condition) { return applies(condition, state, depth + 1); };
    for (const auto& [key, value] : when.items()) {
        if (key == "OR" || key == "AND") {
            if (key == "OR" ? std::none_of(value.begin(), value.end(), inner)
                            : !std::all_of(value.begin(), value.end(), inner))
                return false;
            continue;
        }
        const std::string text =
            value.is_boolean() || value.is_number() ? value.dump() : value.get<std::string>();
        const bool is_negated = text.starts_with('!');
        bool is_among = false;
        for (const std::string_view one : split_at(std::string_view(text).substr(is_negated ? 1 : 0), '|'))
            is_among |= state.has(key, one);
        if (is_among == is_negated) return false;
    }
    return true;
}

/// The variant that fits the state or, where that lacks a property, the first that does not contradict it.
const Json* find_variant(const Json& variants, const BlockState& state) {
    const Json* possible = nullptr;
    for (const auto& [key, value] : variants.items()) {
        bool fits = true;
        bool may_fit = true;
        for (const auto& [property, wanted] : BlockState::parse('[' + key).properties) {
            fits &= state.has(property, wanted);
            may_fit &= state.has(property, wanted) || state[property].empty();
        }
        if (fits) return &value;
        if (may_fit && possible == nullptr) possible = &value;
    }
    return possible;
}

/// Spreads the variants over a list of weighted choices.
const Json* choose(const Json& choices, int variant) {
    if (!choices.is_array()) return &choices;
    double total = 0;
    for (const Json& choice : choices) total += choice.value("weight", 1.0);
    double left = total * (variant + 0.5) / kVariants;
    for (const Json& choice : choices) {
        left -= choice.value("weight", 1.0);
        if (left < 0) return &choice;
    }
    return &choices.at(0);
}

}  // namespace

class PackModels::Reader {
public:
    explicit Reader(PackFiles& files) : files_(files) {}

    std::vector<Model> find(const BlockState& state) {
        try {
            const Json* root = file("blockstates", state.name);
            if (root == nullptr && other_name(state.name))
                root = file("blockstates", std::string(*other_name(state.name)));
            return root != nullptr ? models_of(*root, state) : std::vector<Model>();
        } catch (const Json::exception& error) {
            files_.complain(reading_, json_cause(error));
        } catch (const Error& error) {
            files_.complain(reading_, error.what());
        }
        return {};
    }

private:
    const Json* file(std::string_view kind, const std::string& resource) {
        reading_ = fmt::format("{}/{}.json", kind, without_namespace(resource));
        const auto [found, is_new] = parsed_.try_emplace(reading_);
        if (const auto text = is_new ? files_.read(kind, resource, ".json") : std::nullopt)
            found->second = Json::parse(*text, nullptr, true, true);
        return found->second.is_null() ? nullptr : &found->second;
    }

    std::vector<Model> models_of(const Json& root, const BlockState& state) {
        std::vector<const Json*> parts;
        if (root.contains("variants")) {
            if (const Json* variant = find_variant(root.at("variants"), state)) parts.push_back(variant);
        } else {
            for (const Json& part : root.at("multipart")) {
                if (!part.contains("when") || applies(part.at("when"), state))
                    parts.push_back(&part.at("apply"));
            }
        }
        if (parts.empty()) return {};
        const bool is_random =
            std::ranges::any_of(parts, [](const Json* part) { return part->is_array() && part->size() > 1; });
        std::vector<Model> models(is_random ? kVariants : 1);
        for (int variant = 0; variant < std::ssize(models); ++variant) {
            for (const Json* part : parts) {
                if (!add_part(*choose(*part, variant), models[variant])) return {};
            }
        }
        return models;
    }

    bool add_part(const Json& part, Model& model) {
        const glm::mat4 turn = block_turn(number_in(part, "x"), number_in(part, "y"), number_in(part, "z"));
        const bool locks_uv = part.value("uvlock", false);
        std::optional<Model> own =
            read_model(std::string(without_namespace(part.at("model").get<std::string>())));
        if (!own) return false;
        for (Element& element : *own) {
            element.to_block = turn * element.to_block;
            element.locks_uv = locks_uv;
            model.push_back(std::move(element));
        }
        if (model.size() > kMostElements) throw failure("a block has over {} elements", kMostElements);
        return true;
    }

    /// Nothing if neither it nor a parent has elements.
    std::optional<Model> read_model(std::string name) {
        std::optional<Model> model;
        std::map<std::string, std::string> textures;
        for (int depth = 0; !name.empty() && !name.starts_with("builtin/"); ++depth) {
            if (depth > kMostNesting) throw failure("its parents go round in a circle");
            const Json* json = file("models", name);
            if (json == nullptr) {
                if (!model && name.starts_with("block/")) model = common_model(name);
                if (model) break;
                throw failure("no pack has it, so give the game's jar first");
            }
            if (json->contains("textures")) {
                for (const auto& [key, value] : json->at("textures").items())
                    textures.emplace('#' + key,
                                     (value.is_object() ? value.at("sprite") : value).get<std::string>());
            }
            if (!model && json->contains("elements")) {
                model.emplace();
                for (const Json& element : json->at("elements")) model->push_back(parse_element(element));
            }
            name = std::string(without_namespace(json->value("parent", "")));
        }
        if (model) name_textures(*model, textures);
        return model;
    }

    /// One of the game's that our own table has.
    static std::optional<Model> common_model(const std::string& name) {
        std::optional<Model> model = listed_shape({name});
        const bool is_model = model && !model->empty() && model->front().faces[kNorth] &&
                              model->front().faces[kNorth]->texture.starts_with('#');
        return is_model ? model : std::nullopt;
    }

    static void name_textures(Model& model, const std::map<std::string, std::string>& textures) {
        for (Element& element : model) {
            for (std::optional<Face>& face : element.faces) {
                for (int depth = 0; face && depth < kMostNesting && textures.contains(face->texture); ++depth)
                    face->texture = textures.at(face->texture);
            }
        }
    }

    PackFiles& files_;
    std::map<std::string, Json> parsed_;
    std::string reading_;  // The file that an error is in.
};

PackModels::PackModels(PackFiles& files) : reader_(std::make_unique<Reader>(files)) {}

PackModels::~PackModels() = default;

std::vector<Model> PackModels::find(const BlockState& state) {
    return reader_->find(state);
}

}  // namespace voxstage::minecraft
