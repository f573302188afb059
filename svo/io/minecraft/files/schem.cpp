// WorldEdit's schematics. Sponge's, versions 1 to 3, have a palette and a varint for each block. MCEdit's
// have the numbered blocks of 1.12 and before. People give either extension to both.

#include "svo/io/core/formats.hpp"
#include "svo/io/core/import.hpp"
#include "svo/io/core/text.hpp"
#include "svo/io/minecraft/block_scene.hpp"
#include "svo/io/minecraft/files/numbered.hpp"
#include "svo/io/minecraft/files/palette.hpp"
#include "svo/io/minecraft/files/unpack.hpp"

namespace voxstage {
namespace minecraft {
namespace {

void put_sponge_blocks(const nbt::Compound& schematic, const CellBox& box, BlockGrid& grid) {
    constexpr std::int64_t kMostStates = 1 << 16;
    const std::int64_t version = schematic["Version"].integer();
    if (version < 1 || version > 3)
        throw failure("version {} of the Sponge schematic is not supported", version);
    if (box.empty() || (version == 3 && schematic.find("Blocks") == nullptr)) return;

    const nbt::Compound blocks = version == 3 ? nbt::Compound(schematic["Blocks"]) : schematic;
    const nbt::Compound states(blocks["Palette"]);
    std::vector<std::optional<StateNumber>> palette;  // The numbers may have gaps.
    for (const nbt::Tag& state : states.members()) {
        const std::int64_t index = state.integer();
        if (index < 0 || index >= kMostStates) throw failure("the palette has the number {}", index);
        palette.resize(std::max<std::size_t>(palette.size(), index + 1));
        palette[index] = grid.states.number(state.name);
    }
    ByteReader data(blocks[version == 3 ? "Data" : "BlockData"].array(nbt::Type::byte_array),
                    "the block data");
    ByteReader(data).take(std::size_t(box.high.y) * box.high.z,
                          box.high.x);  // Each block takes at least a byte.
    grid.put_box(box, [&] {
        const std::uint32_t index = data.read_varint();
        const std::optional<StateNumber>& state = from_palette(palette, index);
        if (!state) fail_not_in_palette(index);
        return *state;
    });
    if (!data.at_end())
        throw failure("there is more block data than {}x{}x{} blocks", box.high.x, box.high.y, box.high.z);
}

void put_numbered_blocks(const nbt::Compound& schematic, const CellBox& box, BlockGrid& grid) {
    const nbt::Tag* materials = schematic.find("Materials");
    if (materials != nullptr && materials->text() != "Alpha")
        throw failure("its blocks are those of \"{}\", and not of Java Edition", excerpt(materials->text()));
    const std::string_view ids = schematic["Blocks"].array(nbt::Type::byte_array);
    const std::string_view data = schematic["Data"].array(nbt::Type::byte_array);
    const nbt::Tag* added = schematic.find("AddBlocks");
    const std::string_view high_ids = added != nullptr ? added->array(nbt::Type::byte_array) : "";
    if (static_cast<double>(ids.size()) != box.volume() || data.size() < ids.size())
        throw failure("the block data does not fit {}x{}x{} blocks", box.high.x, box.high.y, box.high.z);

    std::vector<std::optional<StateNumber>> states(1 << 16);
    std::size_t index = 0;
    grid.put_box(box, [&] {
        const std::uint16_t code = block_code(ids[index], nibble(high_ids, index), data[index] & 15);
        ++index;
        if (!states[code]) states[code] = grid.states.number(numbered_state(code));
        return *states[code];
    });
    join_neighbours(grid);
}

}  // namespace
}  // namespace minecraft

SceneData read_schem(std::string_view bytes, const LoadOptions& options, Progress& progress) {
    minecraft::BlockImport import(options, false, progress);
    const std::string unpacked = minecraft::unpack_file(bytes);
    nbt::Compound schematic = nbt::root(unpacked);
    if (const nbt::Tag* inner = schematic.find("Schematic")) schematic = nbt::Compound(*inner);
    const auto side = [&](std::string_view name) {
        const nbt::Tag& tag = schematic[name];
        return tag.type == nbt::Type::int16 ? std::uint16_t(tag.integer()) : tag.integer();
    };
    const CellBox box{glm::ivec3(0), checked_size({side("Width"), side("Height"), side("Length")})};
    const nbt::Tag* blocks = schematic.find("Blocks");
    if (blocks != nullptr && blocks->type == nbt::Type::byte_array) {
        minecraft::put_numbered_blocks(schematic, box, import.grid);
    } else {
        minecraft::put_sponge_blocks(schematic, box, import.grid);
    }
    minecraft::warn_of_entities(schematic.count_items("Entities"), progress);
    return std::move(import).build();
}

}  // namespace voxstage
