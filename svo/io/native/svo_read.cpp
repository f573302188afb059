// Reads the .svo format, which docs/svo-format.md specifies.

#include <cmath>

#include <fmt/ranges.h>
#include <glm/matrix.hpp>

#include "svo/io/core/bytes.hpp"
#include "svo/io/core/formats.hpp"
#include "svo/io/core/text.hpp"
#include "svo/io/native/svo_voxels.hpp"
#include "svo/scene/material.hpp"

namespace voxstage {
namespace {

template <class T>
T read_within(ByteReader& reader, double low, double high, std::string_view what) {
    const T value = reader.read<T>();
    if (!(double(value) >= low && double(value) <= high))
        throw failure("{} is {}, which is out of range", what, value);
    return value;
}

template <class Vector>
Vector read_finite(ByteReader& reader, std::string_view what) {
    Vector vector;
    for (int i = 0; i < Vector::length(); ++i) vector[i] = read_within<double>(reader, -1e100, 1e100, what);
    return vector;
}

struct Head {
    glm::ivec3 size;
    std::uint64_t voxel_count;
    glm::dmat4 source_from_cells;
};

Head parse_head(std::string_view bytes) {
    ByteReader reader(bytes, "the HEAD section");
    Head head{};
    for (int axis = 0; axis < 3; ++axis) head.size[axis] = read_within<int>(reader, 0, kMaxSide, "a side");
    head.voxel_count = reader.read<std::uint64_t>();
    for (int column = 0; column < 4; ++column) {
        head.source_from_cells[column] = read_finite<glm::dvec4>(reader, "an entry of the transform");
    }
    if (!std::isnormal(glm::determinant(head.source_from_cells)))
        throw failure("the transform has no inverse");
    return head;
}

std::vector<Material> parse_materials(std::string_view bytes) {
    std::vector<Material> materials;
    for (ByteReader reader(bytes, "the MATL section"); !reader.at_end();) {
        materials.push_back(
            {.kind = MaterialKind(read_within<std::uint32_t>(reader, 0, 2, "a material's kind")),
             .weight = reader.read<float>(),
             .roughness = reader.read<float>(),
             .ior = reader.read<float>(),
             .density = reader.read<float>(),
             .emission = reader.read<float>()});
    }
    if (const std::string fault = find_fault(materials); !fault.empty()) throw Error(fault);
    return materials;
}

std::vector<SceneCamera> parse_cameras(std::string_view bytes) {
    std::vector<SceneCamera> cameras;
    for (ByteReader reader(bytes, "the CAMS section"); !reader.at_end();) {
        cameras.push_back({.name = std::string(reader.read_string()),
                           .eye = read_finite<glm::dvec3>(reader, "a camera's position"),
                           .target = read_finite<glm::dvec3>(reader, "a camera's target"),
                           .fov_degrees = read_within<double>(reader, 0, 180, "a camera's field of view"),
                           .ortho_height = read_within<double>(reader, 0, 1e100, "a camera's height")});
    }
    return cameras;
}

std::vector<Attribute> parse_palette(std::string_view bytes) {
    std::vector<Attribute> palette;
    for (ByteReader reader(bytes, "the PALT section"); !reader.at_end();)
        palette.push_back(reader.read<Attribute>());
    return palette;
}

std::shared_ptr<const BlockInfo> parse_blocks(const svo::Sections& sections) {
    constexpr std::size_t kMostBytes = 1 << 26;
    if (sections.all("BLKS").empty()) return nullptr;
    const std::string bytes = sections.unpack_only("BLKS", kMostBytes);
    ByteReader reader(bytes, "the BLKS section");
    BlockInfo blocks{reader.read<int>(), {}};
    if (blocks.cells != 1 && blocks.cells != 4 && blocks.cells != 16)
        throw failure("a block has {} cells a side", blocks.cells);
    while (!reader.at_end() && blocks.names.size() <= UINT16_MAX)
        blocks.names.emplace_back(reader.read_string());
    return std::make_shared<const BlockInfo>(std::move(blocks));
}

void parse_scattering(const svo::Sections& sections, std::vector<Material>& materials) {
    if (sections.all("MIST").empty()) return;
    const std::string bytes = sections.unpack_only("MIST");
    ByteReader reader(bytes, "the MIST section");
    for (Material& material : materials)
        material.scattering = read_within<float>(reader, 0, 1e30, "a material's scattering");
}

std::optional<StoredLook> parse_look(const svo::Sections& sections) {
    if (sections.all("LOOK").empty()) return std::nullopt;
    const std::string bytes = sections.unpack_only("LOOK");
    ByteReader reader(bytes, "the LOOK section");
    std::array<float, sizeof(StoredLook) / sizeof(float)> numbers{};
    for (float& number : numbers) number = read_within<float>(reader, -1e6, 1e6, "a render setting");
    return std::bit_cast<StoredLook>(numbers);
}

void warn_of_unknown_sections(const svo::Sections& sections, Progress& progress) {
    constexpr std::array<std::string_view, 16> kKnown{"HEAD", "MATL", "CAMS", "PALT", "DONE", "TREE",
                                                      "BRIK", "COLR", "GRID", "ROOT", "NODE", "SLOT",
                                                      "LABL", "BLKS", "MIST", "LOOK"};
    std::vector<std::string_view> unknown = sections.tags();
    std::erase_if(unknown, [&](std::string_view tag) { return std::ranges::count(kKnown, tag) > 0; });
    if (unknown.empty()) return;
    progress.warn(fmt::format("left out: sections that need a newer voxstage, {}",
                              excerpt(fmt::to_string(fmt::join(unknown, " ")))));
}

}  // namespace

void svo::Description::check(std::span<const Attribute> colours) const {
    std::uint8_t highest = 0;
    for (const Attribute colour : colours) highest = std::max(highest, colour.material);
    if (highest >= material_count) throw failure("a colour refers to a missing material, {}", highest);
}

void svo::Description::check(std::span<const std::uint8_t> indices) const {
    std::uint8_t highest = 0;
    for (const std::uint8_t index : indices) highest = std::max(highest, index);
    if (highest >= palette.size()) throw failure("a voxel refers to a missing colour, {}", highest);
}

SceneData read_svo(std::string_view bytes, const LoadOptions& /*options*/, Progress& progress) {
    const svo::Sections sections(bytes);
    const Head head = parse_head(sections.unpack_only("HEAD"));
    std::vector<Material> materials = parse_materials(sections.unpack_only("MATL"));
    std::vector<SceneCamera> cameras = parse_cameras(sections.unpack_only("CAMS"));
    const svo::Description description{head.size, head.voxel_count, materials.size(),
                                       parse_palette(sections.unpack_only("PALT", 256 * sizeof(Attribute)))};
    description.check(description.palette);

    SceneData scene =
        (sections.version() == 1 ? svo::read_bricks : svo::read_arrays)(sections, description, progress);
    if (scene.tree.voxel_count() != head.voxel_count)
        throw failure("there are {} voxels than stated",
                      scene.tree.voxel_count() < head.voxel_count ? "fewer" : "more");
    scene.source_from_cells = head.source_from_cells;
    scene.has_labels = !scene.attributes.labels.empty();
    scene.materials = std::move(materials);
    scene.cameras = std::move(cameras);
    scene.blocks = parse_blocks(sections);
    scene.look = parse_look(sections);
    parse_scattering(sections, scene.materials);
    warn_of_unknown_sections(sections, progress);
    return scene;
}

}  // namespace voxstage
