#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "svo/io/mesh/mesh_file.hpp"
#include "svo/io/mesh/statements.hpp"
#include "svo/io/mesh/vertices.hpp"

namespace voxstage {

/// The materials of an OBJ file, from its MTL files.
class MaterialLibrary {
public:
    explicit MaterialLibrary(MeshFile& file) : file_(file) {}

    /// `names` is what follows `mtllib`.
    void add_files(std::string_view names);

    /// The name of the one material, if there is just one.
    std::optional<std::string> only_name() const;

    /// `painted` is for faces with vertex colours.
    MeshSurface surface(const std::string& name, bool painted);

private:
    struct Map {
        std::string file;
        TextureMap placement;  // Without its texture, which is opened only if a face uses it.
    };

    struct Entry {
        std::filesystem::path folder;  // Of its file.
        glm::vec3 diffuse{0.6F};
        glm::vec3 glow{0};
        std::optional<double> opacity, transparency, refraction;
        Map colour_map, opacity_map;
        bool has_glow_map = false;
        bool has_filter = false;
        std::vector<std::string> left_out;
    };

    void read_file(const std::filesystem::path& path);
    void read_statement(Statements& line, Entry& entry);
    static Map read_map(Statements& line, Entry& entry);
    TextureMap open_map(const Map& map, TextureRole role, const Entry& entry);

    MeshFile& file_;
    std::set<std::string> named_;
    std::set<std::filesystem::path> read_;
    bool any_missing_ = false;
    std::vector<Entry> entries_;
    std::unordered_map<std::string, std::size_t> by_name_;
    std::unordered_map<std::string, std::size_t> by_loose_name_;
};

}  // namespace voxstage
