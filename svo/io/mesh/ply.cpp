#include <algorithm>
#include <bit>
#include <cmath>

#include <glm/common.hpp>

#include "svo/io/core/text.hpp"
#include "svo/io/mesh/mesh_file.hpp"
#include "svo/io/mesh/ply_file.hpp"
#include "svo/io/mesh/polygon.hpp"
#include "svo/io/mesh/vertices.hpp"

namespace voxstage {
namespace {

using Element = PlyFile::Element;
using Row = PlyFile::Row;

/// The colours of a table's rows, in whichever way it holds them.
class PlyColours {
public:
    explicit PlyColours(const Element& element) {
        if (find(element, element.find({"red", "diffuse_red", "r"}),
                 element.find({"green", "diffuse_green", "g"}),
                 element.find({"blue", "diffuse_blue", "b"}))) {
            form_ = type_ <= PlyFile::Type::uint8 ? Form::bytes : Form::numbers;
        } else if (find(element, element.find({"f_dc_0"}), element.find({"f_dc_1"}),
                        element.find({"f_dc_2"}))) {
            form_ = Form::splat;
        } else if (const auto packed = element.find({"rgb", "rgba"}); find(element, packed, packed, packed)) {
            form_ = Form::packed;
        }
        range_ = ColourRange(type_ >= PlyFile::Type::float32);
    }

    bool present() const { return form_ != Form::none; }
    bool of_splats() const { return form_ == Form::splat; }

    /// Whether all rows must be given to include() first.
    bool needs_range() const { return form_ == Form::numbers; }
    void include(const Row& row) { range_.include(numbers_of(row)); }

    bool loses_fractions(const Row& row) const {
        return form_ == Form::bytes && numbers_of(row) != glm::floor(numbers_of(row));
    }

    Rgba of(const Row& row) const {
        glm::dvec3 value = numbers_of(row);
        if (form_ == Form::numbers) return range_.to_bytes(value);
        if (form_ == Form::packed) value = unpacked(value.x);
        constexpr double kFirstHarmonic = 0.28209479177387814;  // 1 / (2 sqrt(pi))
        if (form_ == Form::splat) value = 255.0 * (0.5 + kFirstHarmonic * value);
        Rgba colour(255);
        for (int channel = 0; channel < 3; ++channel) {
            if (type_ == PlyFile::Type::int8 && value[channel] < 0)
                value[channel] += 256;  // Bytes, called signed.
            colour[channel] =
                static_cast<std::uint8_t>(value[channel] > 0 ? std::min(value[channel] + 0.5, 255.0) : 0);
        }
        return colour;
    }

private:
    enum class Form : std::uint8_t { none, bytes, numbers, splat, packed };
    using Column = std::optional<std::size_t>;

    glm::dvec3 numbers_of(const Row& row) const {
        return {row.numbers[columns_[0]], row.numbers[columns_[1]], row.numbers[columns_[2]]};
    }

    bool find(const Element& element, Column red, Column green, Column blue) {
        if (!red || !green || !blue) return false;
        columns_ = {*red, *green, *blue};
        type_ = element.properties[*red].type;
        return true;
    }

    /// The Point Cloud Library packs 0xRRGGBB into an integer, or into the bits of a float.
    static glm::dvec3 unpacked(double number) {
        const bool whole = number == std::floor(number) && std::abs(number) <= UINT32_MAX;
        const auto bits = whole ? static_cast<std::uint32_t>(static_cast<std::int64_t>(number))
                                : std::bit_cast<std::uint32_t>(static_cast<float>(number));
        return {bits >> 16 & 255, bits >> 8 & 255, bits & 255};
    }

    Form form_ = Form::none;
    std::array<std::size_t, 3> columns_{};
    PlyFile::Type type_{};
    ColourRange range_{false};
};

class PlyReader {
public:
    explicit PlyReader(MeshFile& file) : file_(file), ply_(file.bytes()), splitter_(mesh_.positions, file) {}

    Mesh read() {
        if (std::ranges::count(ply_.elements(), "vertex", &Element::name) != 1)
            throw failure("there must be exactly one table of vertices");
        mesh_.surfaces.resize(std::max<std::size_t>(ply_.texture_names().size(), 1));
        for (std::size_t i = 0; i < ply_.texture_names().size(); ++i) {
            mesh_.surfaces[i].colour_map.texture =
                file_.texture(ply_.texture_names()[i], TextureRole::colour);
            mesh_.surfaces[i].texture_alone = true;  // Vertex colours only repeat the texture, coarsely.
            textured_ = textured_ || mesh_.surfaces[i].colour_map.texture;
        }
        read_tables();
        if (textured_ && mesh_.triangle_uvs.empty())
            file_.leave_out("textures (no face has texture coordinates)");
        for (MeshSurface& surface : mesh_.surfaces) {
            if (!mesh_.colours.empty() || !mesh_.triangle_colours.empty()) surface.colour = glm::vec4(255);
        }
        return std::move(mesh_);
    }

private:
    template <class Visit>
    void for_each_row(PlyFile& ply, const Element& element, Visit visit) {
        Row row;
        for (std::uint64_t i = 0; i < element.rows; ++i) {
            if (i % 65536 == 0) file_.report(ply.fraction_read());
            ply.read_row(element, row);
            visit(row);
        }
    }

    /// `ply` is a copy, so that the table can be read again.
    PlyColours survey_colours(PlyFile ply, const Element& element) {
        PlyColours colours(element);
        if (colours.needs_range()) for_each_row(ply, element, [&](const Row& row) { colours.include(row); });
        return colours;
    }

    void read_tables() {
        const Element* faces = nullptr;
        std::optional<PlyFile> early_faces;  // Where they start, if that is before the vertices.
        bool has_vertices = false;
        for (const Element& element : ply_.elements()) {
            if (element.name == "vertex") {
                read_vertices(element);
                has_vertices = true;
                continue;
            }
            if (element.rows == 0) continue;
            if (element.name != "face" && element.name != "tristrips") {
                file_.leave_out(element.name == "edge"
                                    ? "lines (the table \"edge\")"
                                    : fmt::format("the table \"{}\"", excerpt(element.name)));
            } else if (std::exchange(faces, &element) != nullptr) {
                throw failure("there are two tables of faces");
            } else if (has_vertices) {
                read_faces(ply_, element);
                continue;
            } else {
                early_faces = ply_;
            }
            for_each_row(ply_, element, [](const Row&) {});
        }
        ply_.require_end();
        if (early_faces) read_faces(*early_faces, *faces);
    }

    void read_vertices(const Element& element) {
        const auto x = element.find({"x"});
        const auto y = element.find({"y"});
        const auto z = element.find({"z"});
        const auto u = element.find({"s", "u", "texture_u", "texture_s"});
        const auto v = element.find({"t", "v", "texture_v", "texture_t"});
        if (!x || !y || !z) throw failure("the vertices lack x, y or z");
        const PlyColours colours = survey_colours(ply_, element);
        if (colours.of_splats() && element.find({"scale_0"}))
            file_.leave_out("the shapes and opacities of Gaussian splats (each is one point)");
        const auto faces = std::ranges::find(ply_.elements(), "face", &Element::name);
        listed_.emplace(mesh_, element.rows,
                        faces != ply_.elements().end() && worth_welding(element.rows, faces->rows));
        const bool has_uvs = u && v && textured_;
        if (has_uvs) make_room(mesh_.uvs, element.rows);
        for_each_row(ply_, element, [&](const Row& row) {
            const Rgba colour = colours.present() ? colours.of(row) : Rgba(255);
            if (colours.loses_fractions(row))
                file_.leave_out("the fractions of colours that the header calls bytes");
            listed_->add({row.numbers[*x], row.numbers[*y], row.numbers[*z]},
                         colours.present() ? &colour : nullptr);
            if (has_uvs) mesh_.uvs.emplace_back(row.numbers[*u], row.numbers[*v]);
        });
        listed_->finish();
    }

    void read_faces(PlyFile& ply, const Element& element) {
        const auto indices = element.find({"vertex_indices", "vertex_index"}, true);
        const auto corner_uvs = element.find({"texcoord"}, true);
        const auto texture = element.find({"texnumber"});
        if (!indices) throw failure("the faces lack vertex_indices");
        const bool vertex_uvs = !mesh_.uvs.empty();
        const PlyColours colours = survey_colours(ply, element);
        if (colours.present() && is_all_white(mesh_.colours)) mesh_.colours = {};
        make_room(mesh_.triangles, element.rows);

        for_each_row(ply, element, [&](const Row& row) {
            const std::vector<double>& list = row.lists[*indices];
            const double number = texture ? row.numbers[*texture] : 0;
            const bool numbered = number >= 0 && number < static_cast<double>(mesh_.surfaces.size());
            const bool has_corner_uvs =
                textured_ && corner_uvs && row.lists[*corner_uvs].size() >= 2 * list.size();
            if (!mesh_.colours.empty() && colours.present() && colours.of(row) != Rgba(255))
                file_.leave_out("the colours of faces (their vertices have their own)");
            const auto triangles = element.name == "face" ? split_face(list) : split_strips(list);
            make_room(mesh_.triangles, triangles.size());
            for (const CornerIndices corners : triangles) {
                const auto [a, b, c] = corners;
                mesh_.triangles.push_back({.vertices = {vertices_[a], vertices_[b], vertices_[c]},
                                           .surface = numbered ? static_cast<std::uint32_t>(number) : 0});
                if (mesh_.colours.empty() && colours.present())
                    mesh_.triangle_colours.push_back(colours.of(row));
                if (!has_corner_uvs && !vertex_uvs) continue;
                make_room(mesh_.triangle_uvs, mesh_.triangles.capacity() - mesh_.triangle_uvs.size());
                mesh_.triangle_uvs.resize(mesh_.triangles.size(), {kNoUv, kNoUv, kNoUv});
                mesh_.triangle_uvs.back() =
                    has_corner_uvs ? add_uvs(row.lists[*corner_uvs], corners)
                                   : CornerIndices{std::uint32_t(list[a]), std::uint32_t(list[b]),
                                                   std::uint32_t(list[c])};
            }
        });
        if (mesh_.triangles.empty()) throw failure("no face has three corners");
    }

    /// Away from seams, the faces at a vertex repeat its coordinates, which are kept once.
    CornerIndices add_uvs(const std::vector<double>& pairs, CornerIndices corners) {
        make_room(mesh_.uvs, 3);
        latest_uvs_.resize(mesh_.positions.size(), kNoUv);
        for (std::uint32_t& corner : corners) {
            const glm::vec2 uv(pairs[2 * corner], pairs[2 * corner + 1]);
            std::uint32_t& latest = latest_uvs_[vertices_[corner]];
            if (latest == kNoUv || mesh_.uvs[latest] != uv) {
                latest = static_cast<std::uint32_t>(mesh_.uvs.size());
                mesh_.uvs.push_back(uv);
            }
            corner = latest;
        }
        return corners;
    }

    std::uint32_t checked_vertex(double index) const {
        if (!(index >= 0 && index < static_cast<double>(listed_->size())) || index != std::floor(index))
            throw failure("a face uses vertex {}, but there are only {}", index, listed_->size());
        return (*listed_)[static_cast<std::uint32_t>(index)];
    }

    // These two put `list` in vertices_, and return triangles as places in it.

    std::span<const CornerIndices> split_face(const std::vector<double>& list) {
        vertices_.clear();
        for (const double index : list) vertices_.push_back(checked_vertex(index));
        return splitter_.split(vertices_);
    }

    /// Strips are parted by -1.
    std::span<const CornerIndices> split_strips(const std::vector<double>& list) {
        vertices_.clear();
        strips_.clear();
        for (std::uint32_t i = 0, start = 0; i < list.size(); ++i) {
            vertices_.push_back(list[i] == -1 ? 0 : checked_vertex(list[i]));
            if (list[i] == -1) start = i + 1;
            if (i < start + 2) continue;
            const std::uint32_t odd = (i - start) % 2;
            strips_.push_back({i - 2 + odd, i - 1 - odd, i});
        }
        return strips_;
    }

    MeshFile& file_;
    PlyFile ply_;
    Mesh mesh_;
    PolygonSplitter splitter_;
    bool textured_ = false;
    std::optional<VertexList> listed_;
    std::vector<std::uint32_t> latest_uvs_;  // By vertex of the mesh.
    std::vector<std::uint32_t> vertices_;
    std::vector<CornerIndices> strips_;
};

}  // namespace

Mesh parse_ply(MeshFile& file) {
    return PlyReader(file).read();
}

}  // namespace voxstage
