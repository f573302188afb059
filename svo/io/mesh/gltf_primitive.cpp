#include "svo/io/mesh/gltf_primitive.hpp"

#include <glm/geometric.hpp>

#include "svo/io/mesh/gltf_material.hpp"
#include "svo/io/mesh/vertices.hpp"

namespace voxstage::gltf {
namespace {

struct Morph {
    double weight;
    Accessor offsets;
};

/// Four joints for each vertex.
struct Influences {
    Accessor joints, weights;
};

/// Moves the next vertex with its joints.
glm::dvec3 skinned(glm::dvec3 position, std::span<Influences> sets, std::span<const glm::dmat4> joints) {
    glm::dvec3 sum(0);
    double total = 0;
    for (Influences& set : sets) {
        const glm::dvec4 indices = set.joints.next_vector();
        const glm::dvec4 weights = set.weights.next_vector();
        for (int i = 0; i < std::min(set.weights.layout().width, 4); ++i) {
            if (weights[i] == 0) continue;
            if (!(indices[i] >= 0 && indices[i] < static_cast<double>(joints.size())))
                throw failure("a vertex uses joint {}, but its skin has only {}", indices[i], joints.size());
            sum += weights[i] *
                   glm::dvec3(joints[static_cast<std::size_t>(indices[i])] * glm::dvec4(position, 1));
            total += weights[i];
        }
    }
    if (total == 0) return joints[0] * glm::dvec4(position, 1);
    return sum / total;
}

}  // namespace

Mode mode_of(const Json& primitive) {
    const std::uint64_t mode = whole(member(primitive, "mode"), static_cast<int>(Mode::triangles));
    if (mode > static_cast<int>(Mode::fan)) throw failure("a primitive has the unknown mode {}", mode);
    return static_cast<Mode>(mode);
}

Primitive::Primitive(Document& document, const Json& primitive)
    : document_(document), primitive_(primitive), decoded_(decode_draco(document, primitive)) {
    if (decoded_.contains("indices")) {
        indices_ = decoded_.at("indices");
    } else if (primitive.contains("indices")) {
        indices_ = document.accessor(primitive.at("indices"));
    }
    if (indices_ && indices_->layout().width != 1) throw failure("a mesh's indices are not single numbers");
}

std::optional<Accessor> Primitive::attribute(const std::string& name) {
    if (decoded_.contains(name)) return decoded_.at(name);
    const Json& index = member(primitive_.at("attributes"), name.c_str());
    if (index.is_null()) return std::nullopt;
    const Json& entry = document_.item("accessors", index);
    if (name == "POSITION" && !entry.contains("bufferView") && !entry.contains("sparse"))
        throw failure("a mesh's positions have no data, or are compressed in a way that cannot be read");
    return document_.accessor(index);
}

void Primitive::add_vertices(const Pose& pose, bool with_colours, Mesh& mesh) {
    Accessor positions = attribute("POSITION").value();
    if (positions.layout().width != 3) throw failure("a mesh's positions are not three numbers each");
    std::optional<Accessor> colours = attribute("COLOR_0");
    if (colours) colours->layout().normalised = true;

    std::vector<Morph> morphs;
    const Json& targets = member(primitive_, "targets");
    for (std::size_t i = 0; i < std::min(targets.size(), pose.morph_weights.size()); ++i) {
        const auto weight = pose.morph_weights.at(i).get<double>();
        if (weight != 0 && targets.at(i).contains("POSITION"))
            morphs.push_back({weight, document_.accessor(targets.at(i).at("POSITION"))});
    }
    std::vector<Influences> sets;
    while (!pose.joints.empty()) {
        auto joints = attribute(fmt::format("JOINTS_{}", sets.size()));
        auto weights = attribute(fmt::format("WEIGHTS_{}", sets.size()));
        if (!joints || !weights) break;
        weights->layout().normalised = true;
        sets.push_back({std::move(*joints), std::move(*weights)});
    }

    // Flat shading repeats each vertex for each triangle.
    const bool weld =
        mode_of(primitive_) == Mode::triangles && (!indices_ || 2 * positions.count() > indices_->count());
    Welder welder(mesh);
    make_room(vertices_, positions.count());
    if (!weld) make_room(mesh.positions, positions.count());
    while (vertices_.size() < positions.count()) {
        glm::dvec3 position = positions.next_vector();
        for (Morph& morph : morphs) position += morph.weight * glm::dvec3(morph.offsets.next_vector());
        if (!pose.joints.empty()) position = skinned(position, sets, pose.joints);
        const Rgba colour = colours ? Rgba(encoded_colour(colours->next_vector()) + 0.5F) : Rgba(255);
        if (weld) {
            vertices_.push_back(welder.add(position, with_colours ? &colour : nullptr));
            continue;
        }
        vertices_.push_back(static_cast<std::uint32_t>(mesh.positions.size()));
        mesh.positions.push_back(position);
        if (with_colours) mesh.colours.push_back(colour);
    }
}

void Primitive::add_triangles(std::uint32_t surface, std::optional<std::uint64_t> uv_set, Mesh& mesh,
                              MeshFile& file) {
    const auto first_uv = static_cast<std::uint32_t>(mesh.uvs.size());
    const Mode mode = decoded_.contains("indices") ? Mode::triangles : mode_of(primitive_);
    const std::uint64_t corners = indices_ ? indices_->count() : vertices_.size();
    if (mode == Mode::triangles && corners % 3 != 0) file.leave_out("faces of fewer than three corners");
    make_room(mesh.triangles, mode == Mode::triangles ? corners / 3 : corners);
    if (uv_set) {
        Accessor uvs = attribute(fmt::format("TEXCOORD_{}", *uv_set)).value();
        make_room(mesh.uvs, vertices_.size());
        for (std::size_t i = 0; i < vertices_.size(); ++i) mesh.uvs.emplace_back(uvs.next_vector());
        make_room(mesh.triangle_uvs, mesh.triangles.capacity() - mesh.triangle_uvs.size());
        mesh.triangle_uvs.resize(mesh.triangles.size(), {kNoUv, kNoUv, kNoUv});
    }

    CornerIndices latest{};
    for (std::uint64_t i = 0; i < corners; ++i) {
        const double index = indices_ ? indices_->next()[0] : static_cast<double>(i);
        if (!(index >= 0 && index < static_cast<double>(vertices_.size())))
            throw failure("a face uses vertex {}, but there are only {}", index, vertices_.size());
        latest = {mode == Mode::fan && i > 2 ? latest[0] : latest[1], latest[2],
                  static_cast<std::uint32_t>(index)};
        if (i < 2 || (mode == Mode::triangles && i % 3 != 2)) continue;
        auto [a, b, c] = latest;
        if (mode == Mode::strip && i % 2 != 0) std::swap(a, b);
        mesh.triangles.push_back(
            {.vertices = {vertices_[a], vertices_[b], vertices_[c]}, .surface = surface});
        if (uv_set) mesh.triangle_uvs.push_back({first_uv + a, first_uv + b, first_uv + c});
    }
}

}  // namespace voxstage::gltf
