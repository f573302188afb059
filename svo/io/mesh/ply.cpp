#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

#include "svo/build/voxelizer.hpp"
#include "svo/io/core/formats.hpp"
#include "svo/io/core/input_file.hpp"
#include "svo/io/mesh/ply_file.hpp"
#include "svo/io/mesh/texture_file.hpp"
#include "svo/util/error.hpp"
#include "svo/util/memory.hpp"

namespace voxstage {
namespace {

using Element = PlyFile::Element;
using Row = PlyFile::Row;

class ColourColumns {
public:
    explicit ColourColumns(const Element& element)
        : element_(element),
          columns_{element.find({"red", "diffuse_red", "r"}), element.find({"green", "diffuse_green", "g"}),
                   element.find({"blue", "diffuse_blue", "b"})} {}

    bool present() const { return columns_[0] && columns_[1] && columns_[2]; }

    Rgba read(const Row& row) const {
        Rgba colour(255);
        for (int channel = 0; channel < 3; ++channel) {
            const PlyFile::Type type = element_.properties[*columns_[channel]].type;
            double value = row.numbers[*columns_[channel]];
            // Floats run to 1 and shorts to 65,535, except where a writer has put bytes in them.
            if (type >= PlyFile::Type::float32 && value <= 1) value *= 255;
            if (type == PlyFile::Type::uint16 && value > 255) value /= 257;
            colour[channel] = static_cast<std::uint8_t>(value > 0 ? std::min(value + 0.5, 255.0) : 0);
        }
        return colour;
    }

private:
    const Element& element_;
    std::array<std::optional<std::size_t>, 3> columns_;
};

class PlyReader {
public:
    PlyReader(std::string_view bytes, Progress& progress)
        : file_(bytes), size_(bytes.size()), progress_(progress) {}

    Mesh read(const std::filesystem::path& folder) {
        if (std::ranges::count(file_.elements(), "vertex", &Element::name) != 1)
            throw failure("there must be exactly one table of vertices");
        for (const std::string& name : file_.texture_names())
            textures_.push_back(load_texture(folder, name, TextureRole::colour, progress_));
        for (const Element& element : file_.elements()) {
            if (element.name == "vertex") {
                read_vertices(element);
            } else if (element.name == "face" || element.name == "tristrips") {
                read_faces(element);
            } else {
                for_each_row(element, [](const Row&) {});
            }
        }
        file_.require_end();
        split_corners();
        make_surfaces();
        return std::move(mesh_);
    }

private:
    template <class Visit>
    void for_each_row(const Element& element, Visit visit) {
        Row row;
        for (std::uint64_t i = 0; i < element.rows; ++i) {
            if (i % 65536 == 0)
                progress_.report("reading",
                                 1 - static_cast<double>(file_.bytes_left()) / static_cast<double>(size_));
            file_.read_row(element, row);
            visit(row);
        }
    }

    void read_vertices(const Element& element) {
        const auto x = element.find({"x"});
        const auto y = element.find({"y"});
        const auto z = element.find({"z"});
        const auto u = element.find({"s", "u", "texture_u", "texture_s"});
        const auto v = element.find({"t", "v", "texture_v", "texture_t"});
        const ColourColumns colours(element);
        if (!x || !y || !z) throw failure("the vertices lack x, y or z");
        if (element.rows >= UINT32_MAX) throw failure("{} vertices are too many", element.rows);
        require_memory(static_cast<double>(element.rows) * (sizeof(glm::dvec3) + sizeof(Rgba)),
                       fmt::format("reading {} vertices", element.rows));
        mesh_.positions.reserve(element.rows);
        if (colours.present()) mesh_.colours.reserve(element.rows);
        for_each_row(element, [&](const Row& row) {
            mesh_.positions.emplace_back(row.numbers[*x], row.numbers[*y], row.numbers[*z]);
            if (colours.present()) mesh_.colours.push_back(colours.read(row));
            if (u && v && !textures_.empty()) mesh_.uvs.emplace_back(row.numbers[*u], row.numbers[*v]);
        });
    }

    void read_faces(const Element& element) {
        if (element.rows == 0) return;
        const auto indices = element.find({"vertex_indices", "vertex_index"}, true);
        const auto uvs = textures_.empty() ? std::nullopt : element.find({"texcoord"}, true);
        const auto texture = element.find({"texnumber"});
        const ColourColumns colours(element);
        if (!indices) throw failure("the faces lack vertex_indices");
        if (!mesh_.triangles.empty()) throw failure("there are two tables of faces");
        require_memory(static_cast<double>(element.rows) * sizeof(Triangle),
                       fmt::format("reading {} faces", element.rows));
        mesh_.triangles.reserve(element.rows);

        for_each_row(element, [&](const Row& row) {
            const std::vector<double>& list = row.lists[*indices];
            const auto add = [&](std::array<std::size_t, 3> corners) {
                Triangle& triangle = mesh_.triangles.emplace_back();
                for (int i = 0; i < 3; ++i) {
                    triangle.vertices[i] = checked_vertex(list[corners[i]]);
                    if (!uvs) continue;
                    const std::vector<double>& pairs = row.lists[*uvs];
                    const std::size_t at = 2 * corners[i];
                    corner_uvs_.push_back(at + 1 < pairs.size() ? glm::vec2(pairs[at], pairs[at + 1])
                                                                : glm::vec2(0));
                }
                const double number = texture ? row.numbers[*texture] : 0;
                if (number > 0 && number < static_cast<double>(textures_.size()))
                    triangle.surface = static_cast<std::uint32_t>(number);
                if (colours.present() && mesh_.colours.empty()) face_colours_.push_back(colours.read(row));
            };
            element.name == "face" ? split_polygon(list, add) : split_strips(list, add);
        });
        if (mesh_.triangles.empty()) throw failure("no face has three corners");
    }

    std::uint32_t checked_vertex(double index) const {
        if (!(index >= 0 && index < static_cast<double>(mesh_.positions.size()))) {
            throw failure("a face uses vertex {}, but there are only {}", index, mesh_.positions.size());
        }
        return static_cast<std::uint32_t>(index);
    }

    /// A fan from the most concave corner, if there is one, which is right for any polygon with one notch.
    template <class Add>
    void split_polygon(const std::vector<double>& list, Add add) const {
        const std::size_t n = list.size();
        const auto at = [&](std::size_t i) { return mesh_.positions[checked_vertex(list[i % n])]; };
        std::size_t hub = 0;
        if (n > 3) {
            glm::dvec3 normal(0);
            for (std::size_t i = 2; i < n; ++i) normal += glm::cross(at(i - 1) - at(0), at(i) - at(0));
            double sharpest = 0;
            for (std::size_t i = 1; i <= n; ++i) {
                const double turn = glm::dot(glm::cross(at(i) - at(i - 1), at(i + 1) - at(i)), normal);
                if (turn < sharpest) std::tie(hub, sharpest) = std::pair(i % n, turn);
            }
        }
        for (std::size_t i = 2; i < n; ++i) add({hub, (hub + i - 1) % n, (hub + i) % n});
    }

    /// Strips are parted by -1.
    template <class Add>
    static void split_strips(const std::vector<double>& list, Add add) {
        for (std::size_t i = 0, start = 0; i < list.size(); ++i) {
            if (list[i] == -1) start = i + 1;
            if (i < start + 2) continue;
            const std::size_t odd = (i - start) % 2;
            add({i - 2 + odd, i - 1 - odd, i});
        }
    }

    /// Gives each triangle vertices of its own, where faces carry colours or texture coordinates.
    void split_corners() {
        if (corner_uvs_.empty() && face_colours_.empty()) return;
        require_memory(static_cast<double>(mesh_.triangles.size()) * 3 * (sizeof(glm::dvec3) + sizeof(Rgba)),
                       "colouring the faces");
        Mesh split;
        split.uvs = corner_uvs_;
        for (std::size_t face = 0; face < mesh_.triangles.size(); ++face) {
            for (std::uint32_t& vertex : mesh_.triangles[face].vertices) {
                if (!face_colours_.empty()) split.colours.push_back(face_colours_[face]);
                if (!mesh_.colours.empty()) split.colours.push_back(mesh_.colours[vertex]);
                if (corner_uvs_.empty() && !mesh_.uvs.empty()) split.uvs.push_back(mesh_.uvs[vertex]);
                split.positions.push_back(mesh_.positions[vertex]);
                vertex = static_cast<std::uint32_t>(split.positions.size() - 1);
            }
        }
        split.triangles = std::move(mesh_.triangles);
        mesh_ = std::move(split);
    }

    void make_surfaces() {
        mesh_.surfaces.resize(std::max<std::size_t>(textures_.size(), 1));
        for (std::size_t i = 0; i < textures_.size() && !mesh_.uvs.empty(); ++i) {
            mesh_.surfaces[i].texture = textures_[i];
            if (textures_[i] && !mesh_.triangles.empty())
                mesh_.colours.clear();  // Vertex colours only repeat the texture, coarsely.
        }
        for (MeshSurface& surface : mesh_.surfaces) {
            if (surface.texture || !mesh_.colours.empty()) surface.colour = glm::vec4(255);
        }
    }

    PlyFile file_;
    std::size_t size_;
    Progress& progress_;
    Mesh mesh_;
    std::vector<std::shared_ptr<const Texture>> textures_;
    std::vector<glm::vec2> corner_uvs_;  // Three per triangle, or none.
    std::vector<Rgba> face_colours_;     // One per triangle, or none.
};

}  // namespace

Mesh parse_ply(std::string_view bytes, const std::filesystem::path& folder, Progress& progress) {
    return PlyReader(bytes, progress).read(folder);
}

SceneData read_ply(const std::filesystem::path& path, const LoadOptions& options, Progress& progress) {
    Mesh mesh = parse_ply(MappedFile(path).bytes(), path.parent_path(), progress);
    if (mesh.positions.empty()) {  // As an empty scene is written.
        progress.warn(path.string() + ": the file has no points");
        return {};
    }
    return voxelize(std::move(mesh), options, progress);
}

}  // namespace voxstage
