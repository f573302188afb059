// Litematica's schematic: regions, each with a palette and bit-packed indices. x changes fastest, then z.

#include "svo/io/core/bytes.hpp"
#include "svo/io/core/formats.hpp"
#include "svo/io/core/import.hpp"
#include "svo/io/minecraft/blocks.hpp"
#include "svo/io/minecraft/nbt.hpp"

namespace voxstage {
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

BlockPalette read_palette(const nbt::Tag& list, BlockTable& table) {
    BlockPalette palette;
    list.for_each_item([&](const nbt::Tag& item) {
        const nbt::Compound state(item);
        BlockState look;
        if (const nbt::Tag* tag = state.find("Properties")) {
            const nbt::Compound properties(*tag);
            const auto has = [&](std::string_view name, std::string_view value) {
                return properties.find(name) != nullptr && properties[name].text() == value;
            };
            look = {has("lit", "false"), has("waterlogged", "true")};
        }
        palette.push_back(table.look_up(state["Name"].text(), look));
    });
    return palette;
}

class BlockRegion {
public:
    BlockRegion(const nbt::Compound& region, BlockTable& table)
        : box_(read_box(region)),
          palette_(read_palette(region["BlockStatePalette"], table)),
          words_(region["BlockStates"].array(nbt::Type::long_array)) {
        while ((std::size_t{1} << bits_) < palette_.size()) ++bits_;
        if (box_.volume() * bits_ > 8 * static_cast<double>(words_.size())) {
            throw failure("a region has less block data than its {:.0f} blocks need", box_.volume());
        }
    }

    const CellBox& box() const { return box_; }

    void draw(Canvas& canvas) const {
        const glm::ivec3 size = box_.high - box_.low;
        (canvas.box() & box_).for_each_cell([&](glm::ivec3 cell) {
            const glm::ivec3 inside = cell - box_.low;
            const std::size_t index =
                index_at((std::size_t(inside.y) * size.z + inside.z) * size.x + inside.x);
            if (index >= palette_.size())
                throw failure("a block has the number {}, which the palette lacks", index);
            if (palette_[index]) canvas.set(cell, *palette_[index]);
        });
    }

private:
    std::uint64_t word(std::size_t i) const { return load_value<std::uint64_t>(&words_[8 * i], true); }

    /// Unlike in Minecraft's own files, an index may straddle two words.
    std::size_t index_at(std::size_t block) const {
        const std::size_t first_bit = block * bits_;
        const std::size_t shift = first_bit % 64;
        std::uint64_t bits = word(first_bit / 64) >> shift;
        if (shift + bits_ > 64) bits |= word(first_bit / 64 + 1) << (64 - shift);
        return bits & ((std::uint64_t{1} << bits_) - 1);
    }

    CellBox box_;
    BlockPalette palette_;
    std::string_view words_;
    unsigned bits_ = 2;
};

}  // namespace

SceneData read_litematic(std::string_view bytes, const LoadOptions& options, Progress& progress) {
    const std::string unpacked = nbt::unpack(bytes);
    const nbt::Compound tags(nbt::root(unpacked)["Regions"]);
    BlockTable table;
    std::vector<BlockRegion> regions;
    std::vector<CellBox> boxes;
    std::size_t entities = 0;
    for (const nbt::Tag& tag : tags.members()) {
        const nbt::Compound region(tag);
        boxes.push_back(regions.emplace_back(region, table).box());
        entities += region.count_items("Entities");
    }
    warn_of_entities(entities, progress);

    const auto draw = [&](std::size_t region, Canvas& canvas) { regions[region].draw(canvas); };
    SceneData scene = import_parts(boxes, draw, options, progress);
    scene.materials = BlockTable::materials();
    table.warn_of_unknown_blocks(progress);
    return scene;
}

}  // namespace voxstage
