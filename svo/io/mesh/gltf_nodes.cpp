#include "svo/io/mesh/gltf_nodes.hpp"

#include <glm/gtc/quaternion.hpp>

#include "svo/io/mesh/vertices.hpp"

namespace voxstage::gltf {
namespace {

constexpr glm::dvec4 kNoMove(0, 0, 0, 1);  // As a translation, and as a quaternion.

glm::dmat4 compose(glm::dvec3 translation, glm::dvec4 rotation, glm::dvec3 scale) {
    glm::dmat4 matrix =
        glm::mat4_cast(glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z)));
    for (int axis = 0; axis < 3; ++axis) matrix[axis] *= scale[axis];
    matrix[3] = glm::dvec4(translation, 1);
    return matrix;
}

/// Column by column.
glm::dmat4 matrix_of(std::span<const double> values) {
    if (values.size() != 16) throw failure("a matrix has {} numbers, not 16", values.size());
    glm::dmat4 matrix;
    for (int i = 0; i < 16; ++i) matrix[i / 4][i % 4] = values[i];
    return matrix;
}

glm::dmat4 parent_from(const Json& node) {
    if (!member(node, "matrix").empty()) return matrix_of(node.at("matrix").get<std::vector<double>>());
    return compose(numbers(member(node, "translation"), kNoMove), numbers(member(node, "rotation"), kNoMove),
                   numbers(member(node, "scale"), glm::dvec4(1)));
}

const Json& instance_attributes(const Json& node) {
    return member(extension(node, "EXT_mesh_gpu_instancing"), "attributes");
}

}  // namespace

Nodes::Nodes(Document& document, MeshFile& file)
    : document_(document), nodes_(member(document.root(), "nodes")) {
    place_all();
    list_scene(file);
}

std::size_t Nodes::checked(const Json& index) const {
    document_.item("nodes", index);
    return whole(index);
}

void Nodes::place_all() {
    std::vector<bool> has_parent(nodes_.size());
    for (const Json& node : nodes_) {
        for (const Json& child : member(node, "children")) {
            if (has_parent[checked(child)]) throw failure("node {} has two parents", whole(child));
            has_parent[whole(child)] = true;
        }
    }
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
        if (!has_parent[node]) roots_.push_back(node);
        scene_from_node_.push_back(parent_from(nodes_.at(node)));
    }
    std::vector<std::size_t> placed = roots_;
    for (std::size_t i = 0; i < placed.size(); ++i) {
        for (const Json& child : member(nodes_.at(placed[i]), "children")) {
            scene_from_node_[whole(child)] = scene_from_node_[placed[i]] * scene_from_node_[whole(child)];
            placed.push_back(whole(child));
        }
    }
    if (placed.size() < nodes_.size()) throw failure("nodes form a loop");
}

void Nodes::list_scene(MeshFile& file) {
    std::vector<std::size_t> pending(roots_.rbegin(), roots_.rend());
    const auto add_pending = [&](const Json& list) {
        for (std::size_t i = list.size(); i-- > 0;) pending.push_back(checked(list.at(i)));
    };
    if (const Json& scenes = member(document_.root(), "scenes"); !scenes.empty()) {
        pending.clear();
        add_pending(member(document_.item("scenes", whole(member(document_.root(), "scene"), 0)), "nodes"));
        if (scenes.size() > 1) file.leave_out("scenes other than the default one");
    }
    std::vector<bool> listed(nodes_.size());
    while (!pending.empty()) {
        const std::size_t index = pending.back();
        pending.pop_back();
        if (listed[index]) continue;
        listed[index] = true;
        const Json& node = nodes_.at(index);
        if (member(extension(node, "KHR_node_visibility"), "visible") == false) continue;
        if (node.contains("mesh")) with_meshes_.push_back(index);
        if (node.contains("camera")) file.leave_out("cameras");
        for (const auto& [name, accessor] : instance_attributes(node).items()) {
            if (name.starts_with("_COLOR")) file.leave_out("the colours of instances");
        }
        add_pending(member(node, "children"));
    }
}

std::uint64_t Nodes::count_instances(std::size_t node) const {
    const Json& attributes = instance_attributes(nodes_.at(node));
    return attributes.empty() ? 1 : document_.accessor(attributes.front()).count();
}

std::vector<glm::dmat4> Nodes::instances(std::size_t node) const {
    const auto open = [&](const char* name) {
        const Json& index = member(instance_attributes(nodes_.at(node)), name);
        return index.is_null() ? std::nullopt : std::optional(document_.accessor(index));
    };
    std::array parts{open("TRANSLATION"), open("ROTATION"), open("SCALE")};
    std::vector<glm::dmat4> instances;
    const std::uint64_t count = count_instances(node);
    make_room(instances, count);
    while (instances.size() < count) {
        const auto next = [&](int part, glm::dvec4 fallback) {
            return parts[part] ? parts[part]->next_vector() : fallback;
        };
        instances.push_back(scene_from_node_[node] *
                            compose(next(0, kNoMove), next(1, kNoMove), next(2, glm::dvec4(1))));
    }
    return instances;
}

std::vector<glm::dmat4> Nodes::joints(const Json& skin) const {
    std::optional<Accessor> joint_from_mesh;
    if (skin.contains("inverseBindMatrices"))
        joint_from_mesh = document_.accessor(skin.at("inverseBindMatrices"));
    std::vector<glm::dmat4> joints;
    for (const Json& joint : skin.at("joints"))
        joints.push_back(scene_from_node_[checked(joint)] *
                         (joint_from_mesh ? matrix_of(joint_from_mesh->next()) : glm::dmat4(1)));
    return joints;
}

}  // namespace voxstage::gltf
