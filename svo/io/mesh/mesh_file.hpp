#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "svo/build/mesh.hpp"
#include "svo/io/core/input_file.hpp"
#include "svo/io/mesh/texture_file.hpp"
#include "voxstage/progress.hpp"

namespace voxstage {

/// What a parser reads: a model's bytes and the files beside it. It also gathers what the parser leaves out.
class MeshFile {
public:
    /// `path` need not exist. `solid` says that the mesh will be filled.
    MeshFile(InputFile bytes, std::filesystem::path path, bool solid, Progress& progress)
        : bytes_(std::move(bytes)), path_(std::move(path)), solid_(solid), progress_(progress) {}

    const InputFile& bytes() const { return bytes_; }
    const std::filesystem::path& path() const { return path_; }
    bool solid() const { return solid_; }

    void report(double fraction) const { progress_.report("reading", fraction); }

    /// Finds a file that the model names, from the model's folder. Models often come from another machine, so
    /// the name may have backslashes, URL escapes, the wrong letter case, or folders that are gone.
    std::optional<std::filesystem::path> find(std::string name,
                                              const std::filesystem::path& subfolder = {}) const;

    /// The texture in a file that find() finds, or in `bytes`. If it cannot be read, it is left out and null.
    std::shared_ptr<Texture> texture(const std::string& name, TextureRole role,
                                     const std::filesystem::path& subfolder = {});
    std::shared_ptr<Texture> texture(const std::string& name, TextureRole role, const InputFile& bytes);

    /// `what` is a plural or a name, such as "animations".
    void leave_out(std::string what) { left_out_.insert(std::move(what)); }

    /// One warning, which names each thing once.
    void warn_of_left_out() const;

private:
    InputFile bytes_;
    std::filesystem::path path_;
    bool solid_;
    Progress& progress_;
    std::map<std::pair<std::filesystem::path, TextureRole>, std::shared_ptr<Texture>> textures_;
    std::set<std::string> left_out_;
};

/// A name from a model, made safe to print. Unlike excerpt(), it keeps long paths and letters beyond ASCII.
std::string printable_name(std::string_view name);

Mesh parse_gltf(MeshFile& file);  // And GLB.
Mesh parse_obj(MeshFile& file);
Mesh parse_ply(MeshFile& file);
Mesh parse_stl(MeshFile& file);

/// Parses a file as its extension says, and warns of what is left out.
Mesh import_mesh(const std::filesystem::path& path, bool solid, Progress& progress);

}  // namespace voxstage
