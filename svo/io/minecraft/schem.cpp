// The Sponge schematic, versions 1 to 3: a palette, and a varint for each block. x changes fastest, then z.

#include "svo/io/core/bytes.hpp"
#include "svo/io/core/formats.hpp"
#include "svo/io/core/import.hpp"
#include "svo/io/minecraft/blocks.hpp"
#include "svo/io/minecraft/nbt.hpp"
#include "svo/util/memory.hpp"

namespace voxstage {
namespace {

struct Palette {
    BlockPalette blocks;
    std::vector<bool> is_listed;  // The numbers may have gaps.
};

Palette read_palette(const nbt::Compound& states, BlockTable& table) {
    Palette palette;
    for (const nbt::Tag& state : states.members()) {
        const auto index = static_cast<std::uint64_t>(state.integer());
        if (index >= kMaxBlockStates) throw failure("the palette has the number {}", state.integer());
        palette.blocks.resize(std::max(palette.blocks.size(), index + 1));
        palette.is_listed.resize(palette.blocks.size());
        const auto has = [&](std::string_view text) {
            return state.name.find(text) != std::string_view::npos;
        };
        palette.blocks[index] = table.look_up(state.name.substr(0, state.name.find('[')),
                                              {has("lit=false"), has("waterlogged=true")});
        palette.is_listed[index] = true;
    }
    return palette;
}

/// Checks all of the data, and returns where each row of blocks starts in it.
std::vector<std::uint32_t> find_rows(std::string_view data, glm::ivec3 size, const Palette& palette) {
    const std::size_t row_count = std::size_t(size.y) * size.z;
    ByteReader reader(data, "the block data");
    ByteReader(reader).take(row_count, size.x);  // Each block takes at least a byte.
    require_memory(static_cast<double>(row_count * sizeof(std::uint32_t)), "the index of the block data");
    std::vector<std::uint32_t> rows(row_count);
    for (std::uint32_t& row : rows) {
        row = static_cast<std::uint32_t>(data.size() - reader.rest().size());
        for (int x = 0; x < size.x; ++x) {
            const std::uint32_t index = reader.read_varint();
            if (index < palette.blocks.size() && palette.is_listed[index]) continue;
            throw failure("a block has the number {}, which the palette lacks", index);
        }
    }
    if (!reader.at_end())
        throw failure("there is more block data than {}x{}x{} blocks", size.x, size.y, size.z);
    return rows;
}

}  // namespace

SceneData read_schem(std::string_view bytes, const LoadOptions& options, Progress& progress) {
    const std::string unpacked = nbt::unpack(bytes);
    nbt::Compound schematic = nbt::root(unpacked);
    if (const nbt::Tag* inner = schematic.find("Schematic")) schematic = nbt::Compound(*inner);
    if (schematic.find("Materials") != nullptr) {
        throw failure(
            "this is an MCEdit schematic from before Minecraft 1.13; save it again with WorldEdit 7");
    }
    const std::int64_t version = schematic["Version"].integer();
    if (version < 1 || version > 3)
        throw failure("version {} of the Sponge schematic is not supported", version);
    const auto side = [&](std::string_view name) {
        const nbt::Tag& tag = schematic[name];
        return tag.type == nbt::Type::int16 ? std::uint16_t(tag.integer()) : tag.integer();
    };
    const CellBox grid{glm::ivec3(0), checked_size({side("Width"), side("Height"), side("Length")})};
    warn_of_entities(schematic.count_items("Entities"), progress);
    if (grid.empty() || (version == 3 && schematic.find("Blocks") == nullptr)) return {};

    const nbt::Compound blocks = version == 3 ? nbt::Compound(schematic["Blocks"]) : schematic;
    BlockTable table;
    const Palette palette = read_palette(nbt::Compound(blocks["Palette"]), table);
    const std::string_view data = blocks[version == 3 ? "Data" : "BlockData"].array(nbt::Type::byte_array);
    const std::vector<std::uint32_t> rows = find_rows(data, grid.high, palette);
    const bool is_byte_per_block = static_cast<double>(data.size()) == grid.volume();

    const auto draw = [&](std::size_t, Canvas& canvas) {
        const CellBox box = canvas.box() & grid;
        const int first_x = is_byte_per_block ? box.low.x : 0;
        CellBox{box.low, {box.low.x + 1, box.high.y, box.high.z}}.for_each_cell([&](glm::ivec3 cell) {
            ByteReader row(data.substr(rows[std::size_t(cell.y) * grid.high.z + cell.z] + first_x), "a row");
            for (cell.x = first_x; cell.x < box.high.x; ++cell.x) {
                if (const auto& block = palette.blocks[row.read_varint()]) canvas.set(cell, *block);
            }
        });
    };
    SceneData scene = import_parts({&grid, 1}, draw, options, progress);
    scene.materials = BlockTable::materials();
    table.warn_of_unknown_blocks(progress);
    return scene;
}

}  // namespace voxstage
