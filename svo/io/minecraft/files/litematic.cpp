// Litematica's schematic: regions, each with a palette and bit-packed indices.

#include "svo/io/core/formats.hpp"
#include "svo/io/core/import.hpp"
#include "svo/io/minecraft/block_scene.hpp"
#include "svo/io/minecraft/files/palette.hpp"
#include "svo/io/minecraft/files/unpack.hpp"

namespace voxstage {
namespace minecraft {
namespace {

glm::dvec3 read_vector(const nbt::Tag& tag) {
    const nbt::Compound vector(tag);
    return {vector["x"].integer(), vector["y"].integer(), vector["z"].integer()};
}

CellBox read_box(const nbt::Compound& region) {
    const glm::dvec3 signed_size = read_vector(region["Size"]);
    const glm::ivec3 size = checked_size(glm::abs(signed_size));
    // A negative size means only that the position is the region's far corner. The blocks are not mirrored.
    const glm::ivec3 low =
        checked_position(read_vector(region["Position"]) + glm::min(signed_size + 1.0, 0.0));
    return {low, low + size};
}

void put_region(const nbt::Compound& region, BlockGrid& grid) {
    const CellBox box = read_box(region);
    const std::vector<StateNumber> palette =
        numbers_of(read_palette(region["BlockStatePalette"]), grid.states);
    const std::string_view longs = region["BlockStates"].array(nbt::Type::long_array);
    const unsigned bits = PackedIndices::bits_for(palette.size(), 2);
    if (box.volume() * bits > 8 * static_cast<double>(longs.size()))
        throw failure("a region has less block data than its {:.0f} blocks need", box.volume());
    PackedIndices indices(longs, bits, true);
    grid.put_box(box, [&] { return from_palette(palette, indices.next()); });
}

}  // namespace
}  // namespace minecraft

SceneData read_litematic(std::string_view bytes, const LoadOptions& options, Progress& progress) {
    minecraft::BlockImport import(options, false, progress);
    const std::string unpacked = minecraft::unpack_file(bytes);
    const nbt::Compound regions(nbt::root(unpacked)["Regions"]);
    std::size_t entities = 0;
    for (const nbt::Tag& tag : regions.members()) {
        const nbt::Compound region(tag);
        minecraft::put_region(region, import.grid);
        entities += region.count_items("Entities");
    }
    minecraft::warn_of_entities(entities, progress);
    return std::move(import).build();
}

}  // namespace voxstage
