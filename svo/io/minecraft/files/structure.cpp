// The file of a structure block: a palette, and a list of the blocks with their places.

#include "svo/io/core/formats.hpp"
#include "svo/io/core/import.hpp"
#include "svo/io/minecraft/block_scene.hpp"
#include "svo/io/minecraft/files/palette.hpp"
#include "svo/io/minecraft/files/unpack.hpp"

namespace voxstage {

SceneData read_structure(std::string_view bytes, const LoadOptions& options, Progress& progress) {
    using namespace minecraft;
    BlockImport import(options, false, progress);
    const std::string unpacked = unpack_file(bytes);
    const nbt::Compound structure = nbt::root(unpacked);
    if (structure.find("blocks") == nullptr)
        throw failure("this NBT file is not a structure: it has no list of blocks");

    std::vector<nbt::Tag> palettes;  // A shipwreck has one for each kind of wood.
    if (const nbt::Tag* several = structure.find("palettes"))
        several->for_each_item([&](const nbt::Tag& one) { palettes.push_back(one); });
    if (palettes.size() > 1)
        progress.warn(fmt::format("the first of its {} palettes is used", palettes.size()));
    const std::vector<StateNumber> palette = numbers_of(
        read_palette(palettes.empty() ? structure["palette"] : palettes.front()), import.grid.states);

    structure["blocks"].for_each_item([&](const nbt::Tag& tag) {
        const nbt::Compound block(tag);
        import.grid.put(checked_position(block["pos"].numbers<3>()),
                        from_palette(palette, block["state"].integer()));
    });
    warn_of_entities(structure.count_items("entities"), progress);
    return std::move(import).build();
}

}  // namespace voxstage
