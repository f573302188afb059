#include <glm/matrix.hpp>

#include "svo/io/core/text.hpp"
#include "svo/io/mesh/gltf_material.hpp"
#include "svo/io/mesh/gltf_nodes.hpp"
#include "svo/io/mesh/gltf_primitive.hpp"
#include "svo/io/mesh/vertices.hpp"

namespace voxstage::gltf {
namespace {

void check_extensions(const Json& root, MeshFile& file) {
    static const std::set<std::string> kRead{
        "EXT_mesh_gpu_instancing",    "EXT_texture_webp",
        "KHR_draco_mesh_compression", "KHR_materials_emissive_strength",
        "KHR_materials_ior",          "KHR_materials_pbrSpecularGlossiness",
        "KHR_materials_transmission", "KHR_mesh_quantization",
        "KHR_node_visibility",        "KHR_texture_transform"};
    for (const bool required : {true, false}) {
        for (const Json& entry : member(root, required ? "extensionsRequired" : "extensionsUsed")) {
            const auto name = entry.get<std::string>();
            if (kRead.contains(name)) continue;
            if (required && name.ends_with("_compression"))
                throw failure("it needs the extension {}; export it without", excerpt(name));
            file.leave_out("the extension " + excerpt(name));
        }
    }
}

/// Puts all that a document's default scene shows into one mesh.
class Flattener {
public:
    explicit Flattener(MeshFile& file)
        : file_(file), document_(file), nodes_(document_, file), materials_(document_, file) {}

    Mesh flatten() {
        check_extensions(document_.root(), file_);
        if (!member(document_.root(), "animations").empty()) file_.leave_out("animations");
        survey();
        for_each_primitive([&](std::size_t node, const Json& primitive) {
            const Mode mode = mode_of(primitive);
            if (mode >= Mode::lines && mode <= Mode::line_strip) file_.leave_out("lines");
            if (mode == Mode::points && any_triangles_) file_.leave_out("points");
            const bool is_cloud = !any_triangles_ && (mode == Mode::points || !any_points_);
            if (mode >= Mode::triangles || is_cloud) add_primitive(node, primitive);
        });
        for (const auto& [part, transform] : placements_) place(part, transform);
        return std::move(mesh_);
    }

private:
    /// What one primitive added to the mesh.
    struct Part {
        std::size_t first_vertex, end_vertex, first_triangle, end_triangle;
    };

    template <class Visit>
    void for_each_primitive(Visit visit) {
        for (const std::size_t node : nodes_.with_meshes()) {
            for (const Json& primitive :
                 member(document_.item("meshes", document_.item("nodes", node).at("mesh")), "primitives")) {
                if (member(primitive, "attributes").contains("POSITION")) visit(node, primitive);
            }
        }
    }

    /// A small file can stand for a great many instances, so their size is checked before any is made.
    void survey() {
        double expected_bytes = 0;
        bool any_materials = false;
        for_each_primitive([&](std::size_t node, const Json& primitive) {
            file_.report(0);
            const Json& attributes = primitive.at("attributes");
            const auto count = [&](const Json& index) {
                return static_cast<double>(document_.accessor(index).count());
            };
            const double vertices = count(attributes.at("POSITION"));
            const double corners = primitive.contains("indices") ? count(primitive.at("indices")) : vertices;
            const bool faces = mode_of(primitive) >= Mode::triangles;
            const double triangles = mode_of(primitive) == Mode::triangles ? corners / 3 : corners;
            const double bytes =
                faces ? triangles * sizeof(Triangle) + std::min(vertices, triangles) * sizeof(glm::dvec3)
                      : vertices * sizeof(glm::dvec3);
            expected_bytes +=
                (bytes + 2 * sizeof(glm::dmat4)) * static_cast<double>(nodes_.count_instances(node));
            ++primitives_;
            any_triangles_ = any_triangles_ || faces;
            any_points_ = any_points_ || mode_of(primitive) == Mode::points;
            any_colours_ = any_colours_ || attributes.contains("COLOR_0");
            any_materials = any_materials || primitive.contains("material");
        });
        any_colours_ = any_colours_ || (any_materials && !any_triangles_);
        require_memory(expected_bytes, "the mesh, with all its instances,");
    }

    void add_primitive(std::size_t index, const Json& primitive) {
        file_.report(static_cast<double>(primitives_read_++) / static_cast<double>(primitives_));
        const Json& node = document_.item("nodes", index);
        const Json& weights =
            member(node.contains("weights") ? node : document_.item("meshes", node.at("mesh")), "weights");
        if (node.contains("skin") && primitive.at("attributes").contains("JOINTS_0")) {
            // Its joints place a skinned mesh, and its node does not.
            const std::vector<glm::dmat4> joints = nodes_.joints(document_.item("skins", node.at("skin")));
            const Part part = read_part(primitive, {weights, joints});
            if (!joints.empty()) turn_outwards(part, joints[0]);
            return;
        }
        // Parts stay in their own space until the end, so that a mesh that is used again is only copied.
        for (const glm::dmat4& transform : nodes_.instances(index)) {
            if (glm::dmat3(transform) == glm::dmat3(0)) continue;  // A scale of 0 is a way to hide a node.
            const auto [known, is_new] = parts_.try_emplace({&primitive, &weights});
            if (is_new) known->second = read_part(primitive, {weights, {}});
            placements_.emplace_back(is_new ? known->second : copy_part(known->second), transform);
        }
    }

    Part read_part(const Json& entry, const Pose& pose) {
        const std::size_t first_vertex = mesh_.positions.size();
        const std::size_t first_triangle = mesh_.triangles.size();
        Primitive primitive(document_, entry);
        primitive.add_vertices(pose, any_colours_, mesh_);
        if (any_triangles_) {
            const Json& attributes = entry.at("attributes");
            const Materials::Look look =
                materials_.look(member(entry, "material"), attributes.contains("COLOR_0"));
            std::optional<std::uint64_t> uv_set;
            if (look.surface.colour_map.texture) {
                if (attributes.contains(fmt::format("TEXCOORD_{}", look.uv_set))) uv_set = look.uv_set;
                if (!uv_set) file_.leave_out("the textures of faces without texture coordinates");
            }
            primitive.add_triangles(static_cast<std::uint32_t>(mesh_.surfaces.size()), uv_set, mesh_, file_);
            mesh_.surfaces.push_back(look.surface);
        } else if (entry.contains("material")) {
            const MeshSurface surface = materials_.look(entry.at("material"), false).surface;
            if (surface.colour_map.texture || surface.material != Material{})
                file_.leave_out("the materials of points, but for their colour");
            for (Rgba& colour : std::span(mesh_.colours).subspan(first_vertex))
                colour = glm::vec4(colour) * surface.colour / 255.0F + 0.5F;
        }
        return {first_vertex, mesh_.positions.size(), first_triangle, mesh_.triangles.size()};
    }

    Part copy_part(const Part& part) {
        const auto copy = [](auto& items, std::size_t first, std::size_t end) {
            make_room(items, end - first);
            for (std::size_t i = first; i < end; ++i) items.push_back(items[i]);
        };
        const std::size_t first_vertex = mesh_.positions.size();
        const std::size_t first_triangle = mesh_.triangles.size();
        copy(mesh_.positions, part.first_vertex, part.end_vertex);
        if (any_colours_) copy(mesh_.colours, part.first_vertex, part.end_vertex);
        copy(mesh_.triangles, part.first_triangle, part.end_triangle);
        if (part.end_triangle <= mesh_.triangle_uvs.size()) {
            mesh_.triangle_uvs.resize(first_triangle, {kNoUv, kNoUv, kNoUv});
            copy(mesh_.triangle_uvs, part.first_triangle, part.end_triangle);
        }
        for (Triangle& triangle : std::span(mesh_.triangles).subspan(first_triangle)) {
            for (std::uint32_t& vertex : triangle.vertices)
                vertex += static_cast<std::uint32_t>(first_vertex - part.first_vertex);
        }
        return {first_vertex, mesh_.positions.size(), first_triangle, mesh_.triangles.size()};
    }

    void place(const Part& part, const glm::dmat4& transform) {
        for (std::size_t i = part.first_vertex; i < part.end_vertex; ++i)
            mesh_.positions[i] = transform * glm::dvec4(mesh_.positions[i], 1);
        turn_outwards(part, transform);
    }

    /// A mirror turns faces inside out, and --solid counts on their winding.
    void turn_outwards(const Part& part, const glm::dmat4& transform) {
        if (glm::determinant(glm::dmat3(transform)) >= 0) return;
        for (std::size_t i = part.first_triangle; i < part.end_triangle; ++i) {
            std::ranges::reverse(mesh_.triangles[i].vertices);
            if (i < mesh_.triangle_uvs.size()) std::ranges::reverse(mesh_.triangle_uvs[i]);
        }
    }

    MeshFile& file_;
    Document document_;
    Nodes nodes_;
    Materials materials_;
    Mesh mesh_;
    std::map<std::pair<const Json*, const Json*>, Part> parts_;  // By primitive and morph weights.
    std::vector<std::pair<Part, glm::dmat4>> placements_;
    std::size_t primitives_ = 0;
    std::size_t primitives_read_ = 0;
    bool any_triangles_ = false;
    bool any_points_ = false;
    bool any_colours_ = false;
};

}  // namespace
}  // namespace voxstage::gltf

namespace voxstage {

Mesh parse_gltf(MeshFile& file) {
    try {
        return gltf::Flattener(file).flatten();
    } catch (const nlohmann::json::exception& error) {
        throw failure("not valid glTF, or cut short: {}", printable_name(json_cause(error)));
    }
}

}  // namespace voxstage
