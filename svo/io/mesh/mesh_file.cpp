#include "svo/io/mesh/mesh_file.hpp"

#include <algorithm>
#include <climits>

#include "svo/build/voxelizer.hpp"
#include "svo/io/core/formats.hpp"
#include "svo/io/core/text.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

namespace fs = std::filesystem;

std::string without_url_escapes(std::string name) {
    for (std::size_t i = 0; i + 2 < name.size(); ++i) {
        if (name[i] != '%') continue;
        const auto byte = parse_number<std::uint8_t>(std::string_view(name).substr(i + 1, 2), 16);
        if (byte) name.replace(i, 3, 1, static_cast<char>(*byte));
    }
    return name;
}

std::optional<fs::path> find_in_any_case(fs::path found, const fs::path& name) {
    std::error_code error;
    for (const fs::path& part : name) {
        const fs::path folder = found.empty() ? "." : found;
        found /= part;
        if (fs::exists(found, error)) continue;
        for (const auto& entry : fs::directory_iterator(folder, error)) {
            if (lower_case(entry.path().filename().string()) == lower_case(part.string()))
                found = entry.path();
        }
        if (!fs::exists(found, error)) return std::nullopt;
    }
    return fs::is_regular_file(found, error) ? std::optional(found) : std::nullopt;
}

}  // namespace

std::optional<fs::path> MeshFile::find(std::string name, const fs::path& subfolder) const {
    if (name.size() >= PATH_MAX) return std::nullopt;
    if (name.size() > 2 && name.front() == '"' && name.back() == '"') name = name.substr(1, name.size() - 2);
    std::ranges::replace(name, '\\', '/');
    for (const std::string& spelling : {name, without_url_escapes(name)}) {
        // Drops the leading folders one by one.
        for (std::string_view rest = spelling;; rest.remove_prefix(rest.find('/') + 1)) {
            if (auto found = find_in_any_case(path_.parent_path() / subfolder, rest)) return found;
            if (rest.find('/') == std::string_view::npos) break;
        }
    }
    return subfolder.empty() ? std::nullopt : find(name);
}

std::shared_ptr<Texture> MeshFile::texture(const std::string& name, TextureRole role,
                                           const fs::path& subfolder) {
    try {
        const auto path = find(name, subfolder);
        if (!path) throw failure("it is missing");
        const std::pair key(path->lexically_normal(), role);
        if (!textures_.contains(key)) textures_[key] = texture(name, role, InputFile::unheld(*path));
        return textures_[key];
    } catch (const Error& error) {
        leave_out(fmt::format("texture \"{}\" ({})", printable_name(name), error.what()));
        return nullptr;
    }
}

std::shared_ptr<Texture> MeshFile::texture(const std::string& name, TextureRole role,
                                           const InputFile& bytes) {
    progress_.report("reading textures", 0);
    try {
        return open_texture(printable_name(name), bytes, role);
    } catch (const Error& error) {
        leave_out(fmt::format("texture \"{}\" ({})", printable_name(name), error.what()));
        return nullptr;
    }
}

void MeshFile::warn_of_left_out() const {
    constexpr std::size_t kMostNames = 50;
    if (left_out_.empty()) return;
    const auto end =
        std::next(left_out_.begin(), static_cast<std::ptrdiff_t>(std::min(left_out_.size(), kMostNames)));
    std::string names = fmt::format("{}", fmt::join(left_out_.begin(), end, ", "));
    if (left_out_.size() > kMostNames) names += fmt::format(" and {} more", left_out_.size() - kMostNames);
    progress_.warn(fmt::format("{}: left out: {}", path_.string(), names));
}

std::string printable_name(std::string_view name) {
    constexpr std::size_t kMostBytes = 300;
    std::string text(name.substr(0, kMostBytes));
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
    return text;
}

Mesh import_mesh(const fs::path& path, bool solid, Progress& progress) {
    MeshFile file(InputFile(path), path, solid, progress);
    const std::map<std::string, Mesh (*)(MeshFile&)> parsers{{".glb", parse_gltf},
                                                             {".gltf", parse_gltf},
                                                             {".obj", parse_obj},
                                                             {".ply", parse_ply},
                                                             {".stl", parse_stl}};
    Mesh mesh = parsers.at(lower_case(path.extension().string()))(file);
    file.warn_of_left_out();
    return mesh;
}

SceneData read_mesh(const fs::path& path, const LoadOptions& options, Progress& progress) {
    return voxelize(import_mesh(path, options.solid, progress), options, progress);
}

SceneData read_ply(const fs::path& path, const LoadOptions& options, Progress& progress) {
    Mesh mesh = import_mesh(path, options.solid, progress);
    if (mesh.positions.empty()) {  // As an empty scene is written.
        progress.warn(path.string() + ": the file has no points");
        return {};
    }
    return voxelize(std::move(mesh), options, progress);
}

}  // namespace voxstage
