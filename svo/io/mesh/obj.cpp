#include <map>

#include "svo/io/core/text.hpp"
#include "svo/io/mesh/mtl.hpp"
#include "svo/io/mesh/polygon.hpp"

namespace voxstage {
namespace {

/// Reads the file three times: to count, for vertices, and for faces, which may come before their vertices.
class ObjReader {
public:
    explicit ObjReader(MeshFile& file) : file_(file), library_(file), splitter_(mesh_.positions, file) {}

    Mesh read() {
        for_each_statement(0, [&](Statements& line) { survey(line); });
        read_vertices();
        make_room(mesh_.triangles, counts_.faces);
        if (!uses_materials_) material_ = library_.only_name();
        if (counts_.faces > 0) for_each_statement(2, [&](Statements& line) { read_use(line); });
        if (has_points_ && !mesh_.triangles.empty()) file_.leave_out("points");
        if (mesh_.triangles.empty() && !mesh_.uvs.empty())
            file_.leave_out("texture coordinates (there are no faces, so the file may be cut short)");
        return std::move(mesh_);
    }

private:
    static constexpr Rgba kUnpainted{255, 255, 255, 0};  // Until painted_ says so.

    template <class Visit>
    void for_each_statement(int pass, Visit visit) {
        Statements line(file_.bytes());
        for (std::uint64_t count = 0; line.next(); ++count) {
            if (count % 65536 == 0) file_.report((pass + line.fraction_read()) / 3);
            visit(line);
        }
        if (line.malformed_numbers() > 0) file_.leave_out(kEndsOfNumbers);
    }

    void survey(Statements& line) {
        const std::string_view keyword = line.keyword();
        if (keyword == "v") {
            ++counts_.vertices;
            if (line.words().size() < 6 || !parse_mesh_number(line.words()[3])) return;
            has_colours_ = true;
            range_.include(three_numbers(line, 3));
        } else if (keyword == "f" || keyword == "fo") {
            ++counts_.faces;
        } else if (keyword == "vt") {
            ++counts_.uvs;
        } else if (keyword == "vn") {
            if (line.unended()) line.number(2);  // Normals are of no use, but show a cut.
        } else if (keyword == "mtllib") {
            library_.add_files(line.text());
        } else if (keyword == "usemtl") {
            uses_materials_ = true;
        } else if (keyword == "p") {
            has_points_ = true;
        } else if (keyword == "#mrgb") {
            read_polypaint(line.text());
        } else {
            skip_statement(line);
        }
    }

    void skip_statement(const Statements& line) {
        static const std::set<std::string_view> kHarmless{
            "g", "o", "s", "mg", "vp", "lod", "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj"};
        static const std::set<std::string_view> kFreeForm{"cstype", "deg",  "bmat",  "step", "curv", "curv2",
                                                          "surf",   "parm", "trim",  "hole", "scrv", "sp",
                                                          "end",    "con",  "ctech", "stech"};
        const std::string_view keyword = line.keyword();
        if (keyword.starts_with('#') || kHarmless.contains(keyword)) return;
        if (keyword == "l") return file_.leave_out("lines");
        if (kFreeForm.contains(keyword)) return file_.leave_out("free-form curves and surfaces");
        // Passing over a mangled vertex would shift the numbers of all later ones.
        const std::size_t letters = keyword.find_first_not_of("abcdefghijklmnopqrstuvwxyz_");
        const std::string_view start = keyword.substr(0, letters);
        const bool has_numbers = line.text().empty() || line.text().find_first_of("0123456789+-.") == 0;
        if (has_numbers && (start == "v" || start == "vt" || start == "f"))
            line.fail("a space must follow the keyword");
        file_.leave_out(fmt::format("lines that start with \"{}\"", excerpt(keyword)));
    }

    static glm::dvec3 three_numbers(Statements& line, std::size_t first) {
        return {line.number_or_start(first), line.number_or_start(first + 1),
                line.number_or_start(first + 2)};
    }

    void read_vertices() {
        if (polypaint_.size() != counts_.vertices && !polypaint_.empty()) {
            file_.leave_out("#MRGB colours (they are not one for each vertex)");
            polypaint_.clear();
        }
        listed_.emplace(mesh_, counts_.vertices, worth_welding(counts_.vertices, counts_.faces));
        make_room(mesh_.uvs, counts_.uvs);
        for_each_statement(1, [&](Statements& line) {
            if (line.keyword() == "v") read_vertex(line);
            if (line.keyword() != "vt") return;
            const bool has_v = line.words().size() > 1 || line.unended();
            mesh_.uvs.emplace_back(glm::dvec2{line.number_or_start(0), has_v ? line.number_or_start(1) : 0});
        });
        listed_->finish();
        round_to_floats_if_harmless(mesh_.positions);
        painted_.resize(mesh_.positions.size());
        for (std::size_t vertex = 0; vertex < mesh_.colours.size(); ++vertex)
            painted_[vertex] = std::exchange(mesh_.colours[vertex].a, 255) != kUnpainted.a;
        is_all_white_ = is_all_white(mesh_.colours);
    }

    /// After the position may come a weight, which only curves use, or a colour with or without alpha.
    void read_vertex(Statements& line) {
        std::size_t count = line.words().size();
        if (count > 3 && !parse_mesh_number(line.words()[3])) {
            file_.leave_out("words after a vertex's position");
            count = 3;
        }
        if (count < 3 || count == 5 || count > 7)
            line.fail("a vertex needs three numbers, or six with a colour");
        if (count == 4 && line.number(3) != 1) file_.leave_out("the weights of vertices");
        Rgba colour = polypaint_.empty() ? kUnpainted : polypaint_.at(listed_->size());
        if (count >= 6) colour = range_.to_bytes(three_numbers(line, 3));
        listed_->add(three_numbers(line, 0), has_colours_ || !polypaint_.empty() ? &colour : nullptr);
    }

    /// ZBrush lists vertex colours in comments, as hexadecimal mask, red, green and blue.
    void read_polypaint(std::string_view digits) {
        for (; digits.size() >= 8; digits.remove_prefix(8)) {
            const auto value = parse_number<std::uint32_t>(digits.substr(0, 8), 16);
            if (!value) return;
            polypaint_.emplace_back(*value >> 16, *value >> 8, *value, 255);
        }
    }

    void read_use(Statements& line) {
        const std::string_view keyword = line.keyword();
        if (keyword == "v") ++vertices_so_far_;
        if (keyword == "vt") ++uvs_so_far_;
        if (keyword == "f" || keyword == "fo") read_face(line);
        if (keyword == "usemtl") {
            material_ = line.text().empty() ? std::nullopt : std::optional(std::string(line.text()));
            current_ = {};
        }
    }

    /// Numbers start at 1, and negative ones count back from the latest.
    static std::uint32_t read_index(const Statements& line, std::string_view word, std::int64_t so_far,
                                    std::size_t count, std::string_view kind) {
        const auto number = parse_number<std::int64_t>(word);
        if (!number) line.fail(fmt::format("\"{}\" is not the number of a {}", excerpt(word), kind));
        const std::int64_t index = *number < 0 ? so_far + *number : *number - 1;
        if (index < 0 || index >= static_cast<std::int64_t>(count))
            line.fail(fmt::format("{} {} is out of range: there are {}, from 1", kind, *number, count));
        return static_cast<std::uint32_t>(index);
    }

    /// OBJ has no end mark. But all corners of a face have one form, such as 1/2/3 or 1//3.
    static void refuse_cut_face(Statements& line) {
        const auto words = line.words();
        const auto form = [](std::string_view corner) {
            return std::pair(std::ranges::count(corner, '/'), corner.ends_with('/'));
        };
        if (words.size() < 3 || form(words.back()) != form(words.front()) || words.back().ends_with('-'))
            line.fail("the face is unfinished");
    }

    void read_face(Statements& line) {
        if (line.unended()) refuse_cut_face(line);
        vertices_.clear();
        bool painted = false;
        for (const std::string_view word : line.words()) {
            const std::string_view number = word.substr(0, word.find('/'));
            vertices_.push_back(
                (*listed_)[read_index(line, number, vertices_so_far_, listed_->size(), "vertex")]);
            painted = painted || painted_[vertices_.back()];
        }
        const std::uint32_t surface = current_surface(painted);
        const bool textured =
            (mesh_.surfaces[surface].colour_map.texture || mesh_.surfaces[surface].opacity_map.texture) &&
            read_uvs(line);
        make_room(mesh_.triangles, std::max<std::size_t>(vertices_.size(), 2) - 2);
        for (const auto [a, b, c] : splitter_.split(vertices_)) {
            mesh_.triangles.push_back(
                {.vertices = {vertices_[a], vertices_[b], vertices_[c]}, .surface = surface});
            if (!textured) continue;
            make_room(mesh_.triangle_uvs, mesh_.triangles.capacity() - mesh_.triangle_uvs.size());
            mesh_.triangle_uvs.resize(mesh_.triangles.size(), {kNoUv, kNoUv, kNoUv});
            mesh_.triangle_uvs.back() = {uvs_[a], uvs_[b], uvs_[c]};
        }
    }

    /// Returns whether every corner has texture coordinates.
    bool read_uvs(Statements& line) {
        uvs_.clear();
        for (std::string_view word : line.words()) {
            word.remove_prefix(std::min(word.find('/'), word.size() - 1) + 1);
            word = word.substr(0, word.find('/'));
            if (word.empty() || word == "0" || mesh_.uvs.empty()) {
                file_.leave_out("the textures of faces without texture coordinates");
                return false;
            }
            uvs_.push_back(read_index(line, word, uvs_so_far_, mesh_.uvs.size(), "texture coordinate"));
        }
        return true;
    }

    std::uint32_t current_surface(bool painted) {
        std::optional<std::uint32_t>& current = current_[painted ? 1 : 0];
        if (current) return *current;
        const auto [entry, is_new] =
            surfaces_.try_emplace({material_, painted}, static_cast<std::uint32_t>(mesh_.surfaces.size()));
        if (is_new) {
            MeshSurface& surface = mesh_.surfaces.emplace_back();
            if (painted) surface.colour = glm::vec4(255);
            if (material_) surface = library_.surface(*material_, painted && !is_all_white_);
        }
        current = entry->second;
        return *current;
    }

    MeshFile& file_;
    Mesh mesh_;
    MaterialLibrary library_;
    PolygonSplitter splitter_;

    struct {
        std::uint64_t vertices = 0, uvs = 0, faces = 0;
    } counts_;
    ColourRange range_{true};
    std::vector<Rgba> polypaint_;
    std::optional<VertexList> listed_;
    std::vector<bool> painted_;  // By vertex of the mesh: whether it has a colour.
    bool has_colours_ = false;
    bool is_all_white_ = false;
    bool uses_materials_ = false;
    bool has_points_ = false;

    std::int64_t vertices_so_far_ = 0;
    std::int64_t uvs_so_far_ = 0;
    std::optional<std::string> material_;
    std::array<std::optional<std::uint32_t>, 2> current_;  // The material's surfaces, plain and painted.
    std::map<std::pair<std::optional<std::string>, bool>, std::uint32_t> surfaces_;
    std::vector<std::uint32_t> vertices_;  // Of the present face.
    std::vector<std::uint32_t> uvs_;
};

}  // namespace

Mesh parse_obj(MeshFile& file) {
    return ObjReader(file).read();
}

}  // namespace voxstage
