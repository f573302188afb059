#include "svo/io/minecraft/files/chunk.hpp"

#include <algorithm>

#include "svo/io/minecraft/files/numbered.hpp"
#include "svo/io/minecraft/files/palette.hpp"
#include "svo/io/minecraft/looks/biomes.hpp"
#include "svo/util/host_device.hpp"

namespace voxstage::minecraft {
namespace {

bool is_finished_chunk(const nbt::Compound& level) {
    const auto is_among = [](const nbt::Tag& status, std::initializer_list<std::string_view> names) {
        return std::ranges::count(names, without_namespace(status.text())) > 0;
    };
    // A chunk from before 1.18 waits like this for the rock under it, though it has all of its own.
    if (const nbt::Tag* waiting = level.find_any({"below_zero_retrogen", "retrogen"})) {
        const nbt::Compound plan(*waiting);
        const nbt::Tag* target = plan.find("target_status");
        if (target != nullptr && is_among(*target, {"heightmaps", "spawn", "full"})) return true;
    }
    const nbt::Tag* status = level.find_any({"Status", "status"});
    return status == nullptr || is_among(*status, {"full", "postprocessed", "fullchunk"});
}

/// The length of the array tells how it is packed, which some snapshots' version numbers would not.
void unpack_indices(const nbt::Tag* data, std::size_t palette_size, unsigned least_bits,
                    std::span<std::uint16_t> to) {
    if (palette_size == 0 || palette_size > kSectionBlocks)
        throw failure("a section has a palette of {}", palette_size);
    if (palette_size == 1) return;
    const std::string_view longs = data != nullptr ? data->array(nbt::Type::long_array) : "";
    const unsigned bits = PackedIndices::bits_for(palette_size, least_bits);
    const bool is_padded = longs.size() / 8 == divide_up<std::size_t>(to.size(), 64 / bits);
    if (!is_padded && longs.size() * 8 != to.size() * bits)
        throw failure("a section has {} longs for a palette of {}", longs.size() / 8, palette_size);
    PackedIndices indices(longs, bits, !is_padded);
    for (std::uint16_t& index : to) {
        index = static_cast<std::uint16_t>(indices.next());
        if (index >= palette_size) fail_not_in_palette(index);
    }
}

void read_numbered_blocks(const nbt::Compound& section, Chunk::Layer& layer) {
    const std::string_view ids = section["Blocks"].array(nbt::Type::byte_array);
    const std::string_view data = section["Data"].array(nbt::Type::byte_array);
    const nbt::Tag* added = section.find("Add");
    const std::string_view high_ids = added != nullptr ? added->array(nbt::Type::byte_array) : "";
    if (ids.size() != kSectionBlocks || 2 * data.size() != kSectionBlocks)
        throw failure("a section has the wrong size");
    std::map<std::uint16_t, std::uint16_t> indices;
    for (std::size_t i = 0; i < kSectionBlocks; ++i) {
        const std::uint16_t code = block_code(ids[i], nibble(high_ids, i), nibble(data, i));
        const auto [found, is_new] = indices.try_emplace(code, layer.palette.size());
        if (is_new) layer.palette.push_back(numbered_state(code));
        layer.section.blocks[i] = found->second;
    }
}

/// From 1.18 on. There is one for each 4x4x4 blocks or, from 26.4 on, for each block.
void read_section_biomes(const nbt::Compound& biomes, Section& section) {
    constexpr std::size_t kLeastLongsPerBlock = 64;
    const std::vector<std::string> palette = read_palette(biomes["palette"]);
    const nbt::Tag* data = biomes.find("data");
    const bool is_per_block = data != nullptr && data->payload.size() >= 8 * kLeastLongsPerBlock;
    std::vector<std::uint16_t> indices(is_per_block ? kSectionBlocks : section.biomes.size());
    unpack_indices(data, palette.size(), 1, indices);
    for (int i = 0; i < 64; ++i) {
        const glm::ivec3 middle = glm::ivec3(i & 3, i >> 4, (i >> 2) & 3) * 4 + 2;
        section.biomes[i] = biome_number(palette[indices[is_per_block ? Section::index(middle) : i]]);
    }
}

/// Before that, the chunk has their numbers: for each column of blocks or, from 1.15 on, each 4x4x4.
void read_chunk_biomes(const nbt::Tag& biomes, Chunk::Layer& layer) {
    const bool is_bytes = biomes.type == nbt::Type::byte_array;
    const std::string_view bytes = biomes.array(is_bytes ? nbt::Type::byte_array : nbt::Type::int_array);
    const std::size_t width = is_bytes ? 1 : 4;
    const std::size_t count = bytes.size() / width;
    for (int i = 0; i < 64 && count >= 256; ++i) {
        const std::size_t index =
            count == 256 ? (i & 12) * 16 + (i & 3) * 4 + 2 * 16 + 2
                         : std::clamp<std::size_t>(std::max(layer.y, 0), 0, count / 64 - 1) * 64 + i;
        layer.section.biomes[i] = biome_number(std::to_string(std::uint8_t(bytes[(index + 1) * width - 1])));
    }
}

}  // namespace

Chunk Chunk::parse(std::string_view nbt, const CellBox& bounds) {
    constexpr int kHighestSection = 256;
    nbt::Compound level = nbt::root(nbt);
    if (const nbt::Tag* inner = level.find("Level")) level = nbt::Compound(*inner);
    if (level.find("xPos") == nullptr)
        throw failure("it holds no terrain; that is in the folder named region");
    Chunk chunk{.place = {level["xPos"].integer(), level["zPos"].integer()},
                .is_finished = is_finished_chunk(level)};
    const nbt::Tag* sections = level.find_any({"sections", "Sections"});
    if (!chunk.is_finished || sections == nullptr) return chunk;

    sections->for_each_item([&](const nbt::Tag& tag) {
        const nbt::Compound section(tag);
        const nbt::Tag* states = section.find("block_states");
        if (states == nullptr && section.find_any({"Palette", "Blocks"}) == nullptr)
            return;  // It holds only light.
        const std::int64_t y = section["Y"].integer();
        if (std::abs(y) > kHighestSection || chunk.layers.size() > 2 * std::size_t{kHighestSection})
            throw failure("a section is at the height {}", y * kSectionSide);
        if ((y + 1) * kSectionSide <= bounds.low.y || y * kSectionSide >= bounds.high.y) return;

        Layer& layer = chunk.layers.emplace_back(Layer{static_cast<int>(y), {}, {}});
        if (states != nullptr || section.find("Palette") != nullptr) {
            const nbt::Compound blocks = states != nullptr ? nbt::Compound(*states) : section;
            layer.palette = read_palette(blocks[states != nullptr ? "palette" : "Palette"]);
            unpack_indices(blocks.find_any({"data", "BlockStates"}), layer.palette.size(), 4,
                           layer.section.blocks);
        } else {
            chunk.is_numbered = true;
            read_numbered_blocks(section, layer);
        }
        if (const nbt::Tag* biomes = section.find("biomes"))
            read_section_biomes(nbt::Compound(*biomes), layer.section);
        if (const nbt::Tag* biomes = level.find("Biomes")) read_chunk_biomes(*biomes, layer);
    });
    return chunk;
}

void Chunk::put_into(BlockGrid& grid) && {
    for (Layer& layer : layers) {
        const std::vector<StateNumber> numbers = numbers_of(layer.palette, grid.states);
        for (StateNumber& block : layer.section.blocks) block = numbers[block];
        grid.put_section({place.x, layer.y, place.y}, layer.section);
    }
}

}  // namespace voxstage::minecraft
