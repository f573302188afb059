#include "svo/io/mesh/check.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "svo/io/core/bytes.hpp"
#include "svo/io/core/text.hpp"
#include "svo/util/memory.hpp"

namespace voxstage {
namespace {

using nlohmann::json;

// Assimp recurses into both.
constexpr int kMaxJsonDepth = 100;
constexpr int kMaxNodeDepth = 500;

std::string_view check_stl(std::string_view bytes) {
    constexpr std::size_t kHeader = 84;
    constexpr std::uint64_t kTriangle = 50;
    // Text opens with "solid", after any byte order mark. So may binary, but its count has a zero byte.
    const std::string_view text =
        bytes.substr(std::min(bytes.find_first_not_of("\xEF\xBB\xBF \t\r\n"), bytes.size()));
    if (text.starts_with("solid") && text.substr(0, kHeader).find('\0') == std::string_view::npos) {
        const std::size_t end = text.rfind("endsolid");
        if (end == std::string_view::npos || text.find("endfacet", end) != std::string_view::npos) {
            throw failure("there is no endsolid after the last facet: the file is cut short");
        }
        return text;
    }

    ByteReader reader(bytes, "the file");
    reader.take(kHeader - sizeof(std::uint32_t));
    const auto triangles = reader.read<std::uint32_t>();
    if (triangles > reader.rest().size() / kTriangle) {
        throw failure("the header claims {} triangles, more than the file holds: it is cut short or damaged",
                      triangles);
    }
    if (reader.rest().size() - triangles * kTriangle >= kTriangle) {
        throw failure("the header claims {} triangles, fewer than the file holds: it is damaged", triangles);
    }
    return bytes.substr(0, kHeader + triangles * kTriangle);  // Some writers pad the end.
}

/// Whether a statement of an OBJ file, split into words, lacks some of what its keyword calls for.
bool is_unfinished(std::span<const std::string_view> words) {
    const std::string_view keyword = words.front();
    const std::string_view last = words.back();
    const std::size_t values = words.size() - 1;
    // After a sign, at an exponent, or at the mark that continues a line.
    const bool breaks_off = std::string_view("+-eE\\").find(last.back()) != std::string_view::npos;
    // After a position may come a weight, or the three numbers of a colour.
    if (keyword == "v") return values < 3 || values == 5 || breaks_off;
    if (keyword == "vn") return values < 3 || breaks_off;
    if (keyword == "vt") return values < 2 || breaks_off;
    if (keyword != "f") return false;
    // All corners of a face have one form, such as 1/2/3 or 1//3.
    const auto form = [](std::string_view corner) {
        return std::pair(std::ranges::count(corner, '/'), corner.ends_with('/'));
    };
    return values < 3 || breaks_off || form(last) != form(words[1]);
}

/// OBJ has no end mark, and Assimp skips what is incomplete. Only a line without its end can show a cut.
void check_obj(std::string_view text) {
    const std::string_view unended = text.substr(text.find_last_of("\r\n") + 1);
    std::vector<std::string_view> words;
    split_fields(unended.substr(0, unended.find('#')), ' ', words);
    if (!words.empty() && is_unfinished(words))
        throw failure("the file is cut short in its last line, \"{}\"", excerpt(unended));
}

std::string_view json_of_glb(std::string_view bytes) {
    ByteReader reader(bytes, "the file");
    if (reader.take(4) != "glTF" || reader.read<std::uint32_t>() != 2)
        throw failure("not a binary glTF 2 file");
    if (reader.read<std::uint32_t>() > bytes.size())
        throw failure("the file ends early: it is cut short or damaged");
    const auto length = reader.read<std::uint32_t>();
    reader.take(4);
    return reader.take(length);
}

const json& list(const json& object, const char* key) {
    static const json kNone = json::array();
    return object.contains(key) ? object.at(key) : kNone;
}

/// Returns how many separate triangles the mesh has.
std::uint64_t check_gltf_mesh(const json& file, const json& mesh) {
    constexpr int kFloat = 5126;
    constexpr int kTriangles = 4;
    const auto accessor = [&](const json& index) -> const json& {
        return file.at("accessors").at(index.get<std::size_t>());
    };
    std::uint64_t triangles = 0;
    for (const json& primitive : list(mesh, "primitives")) {
        const json& attributes = list(primitive, "attributes");
        if (!attributes.contains("POSITION")) continue;
        const json& positions = accessor(attributes.at("POSITION"));
        if (positions.at("type") != "VEC3" || positions.at("componentType") != kFloat)
            throw failure("a mesh's positions are not three floats each");
        if (primitive.value("mode", kTriangles) != kTriangles) continue;
        const json& corners = primitive.contains("indices") ? accessor(primitive.at("indices")) : positions;
        triangles += corners.at("count").get<std::uint32_t>() / 3;
    }
    return triangles;
}

/// The format demands that nodes form trees. With shared children, a few dozen could stand for billions.
void check_gltf_nodes(const json& nodes) {
    constexpr std::size_t kNone = SIZE_MAX;
    std::vector<std::size_t> parents(nodes.size(), kNone);
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        for (const json& entry : list(nodes.at(node), "children")) {
            const auto child = entry.get<std::size_t>();
            if (child >= nodes.size()) throw failure("node {} has a child that is not there", node);
            if (std::exchange(parents[child], node) != kNone) throw failure("node {} has two parents", child);
        }
    }
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        int depth = 0;
        for (std::size_t above = node; above != kNone; above = parents[above]) {
            if (++depth > kMaxNodeDepth)
                throw failure("nodes form a loop or are nested over {} deep", kMaxNodeDepth);
        }
    }
}

/// Returns how many separate triangles the default scene has.
std::uint64_t check_gltf(const json& file) {
    if (!file.at("asset").at("version").get<std::string>().starts_with("2"))
        throw failure("only glTF 2 can be read");
    for (const json& extension : list(file, "extensionsRequired")) {
        const auto name = extension.get<std::string>();
        if (name.ends_with("_meshopt_compression") || name == "KHR_mesh_quantization" ||
            name == "EXT_mesh_gpu_instancing") {
            throw failure("it needs the extension {}; export it without", excerpt(name));
        }
    }
    std::vector<std::uint64_t> mesh_triangles;
    for (const json& mesh : list(file, "meshes")) mesh_triangles.push_back(check_gltf_mesh(file, mesh));
    check_gltf_nodes(list(file, "nodes"));

    std::vector<std::size_t> pending =
        list(file.at("scenes").at(file.value("scene", std::size_t{0})), "nodes");
    std::uint64_t triangles = 0;
    for (std::size_t visited = 1; !pending.empty(); ++visited) {
        const json& node = file.at("nodes").at(pending.back());
        pending.pop_back();
        if (visited > file.at("nodes").size()) throw failure("the scene lists a node twice");
        for (const json& child : list(node, "children")) pending.push_back(child.get<std::size_t>());
        if (!node.contains("mesh")) continue;
        const auto mesh = node.at("mesh").get<std::size_t>();
        if (mesh >= mesh_triangles.size()) throw failure("a node uses mesh {}, which is not there", mesh);
        triangles += mesh_triangles[mesh];
    }
    return triangles;
}

void check_nesting(const json& value, int depth) {
    if (!value.is_structured()) return;
    if (depth > kMaxJsonDepth) throw failure("its JSON is nested over {} deep", kMaxJsonDepth);
    for (const json& item : value) check_nesting(item, depth + 1);
}

std::uint64_t check_gltf_text(std::string_view text) {
    try {
        const json file = json::parse(text);
        check_nesting(file, 0);
        return check_gltf(file);
    } catch (const json::exception& error) {
        throw failure("not valid glTF: {:.200}", json_cause(error));
    }
}

}  // namespace

CheckedMesh check_mesh_file(std::string_view bytes, std::string_view extension) {
    constexpr double kAssimpBytesPerByte = 6;
    require_memory(kAssimpBytesPerByte * static_cast<double>(bytes.size()), "reading the mesh");
    if (extension == ".stl") return {.bytes = check_stl(bytes)};
    if (extension == ".glb") return {.bytes = bytes, .least_triangles = check_gltf_text(json_of_glb(bytes))};
    const std::string_view text = without_byte_order_mark(bytes);
    if (extension == ".gltf") return {.bytes = text, .least_triangles = check_gltf_text(text)};
    check_obj(text);
    return {.bytes = text};
}

}  // namespace voxstage
