#include "tests/io/minecraft/worlds.hpp"

#include <bit>

#include <glm/matrix.hpp>
#include <zlib.h>

namespace voxstage::test {
namespace {

std::string packed_longs(const SampleChunk& chunk) {
    const int bits = std::max(4, static_cast<int>(std::bit_width(chunk.palette.size() - 1)));
    std::vector<std::uint64_t> words;
    for (int i = 0, next = 0; i < 4096; ++i) {
        if (chunk.era != Era::spanning && next % 64 + bits > 64) next += 64 - next % 64;
        const std::uint64_t index = &chunk.at({i % 16, i / 256, i / 16 % 16}) - chunk.palette.data();
        for (int bit = 0; bit < bits; ++bit, ++next) {
            words.resize(next / 64 + 1);
            words.back() |= (index >> bit & 1) << (next % 64);
        }
    }
    std::string longs = big(static_cast<int>(words.size()));
    for (const std::uint64_t word : words) longs += big(word);
    return longs;
}

std::uint32_t slot_in(const SceneData& scene, glm::ivec3 block, glm::ivec3 cell) {
    const glm::dvec3 point = glm::dvec3(block) + (glm::dvec3(cell) + 0.5) / 16.0;
    return find_voxel(scene.tree.view(),
                      glm::floor(glm::inverse(scene.source_from_cells) * glm::dvec4(point, 1)));
}

}  // namespace

std::string zlib_stream(const std::string& bytes) {
    uLongf size = compressBound(bytes.size());
    std::string packed(size, 0);
    compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
             bytes.size());
    return packed.substr(0, size);
}

std::string nbt_text(const std::string& name, const std::string& text) {
    return nbt_tag(8, name, big(static_cast<std::uint16_t>(text.size())) + text);
}

std::string nbt_int(const std::string& name, int value) {
    return nbt_tag(3, name, big(value));
}

std::string nbt_list(const std::string& name, char type, const std::vector<std::string>& payloads) {
    std::string list = type + big(static_cast<int>(payloads.size()));
    for (const std::string& payload : payloads) list += payload;
    return nbt_tag(9, name, list);
}

const std::string& SampleChunk::at(glm::ivec3 block) const {
    return palette[(block.x + 3 * block.y + 7 * block.z) % palette.size()];
}

std::string SampleChunk::nbt() const {
    std::vector<std::string> states;
    states.reserve(palette.size());
    for (const std::string& name : palette) states.push_back(nbt_text("Name", name) + '\0');
    const std::string head =
        nbt_int("xPos", section.x) + nbt_int("zPos", section.z) + nbt_text("Status", status);
    std::string layer = nbt_tag(1, "Y", {static_cast<char>(section.y)});
    if (era != Era::sections) {
        layer += nbt_list("Palette", 10, states) + nbt_tag(12, "BlockStates", packed_longs(*this));
        return nbt_compound("", nbt_compound("Level", head + nbt_list("Sections", 10, {layer + '\0'})));
    }
    const std::string data = palette.size() > 1 ? nbt_tag(12, "data", packed_longs(*this)) : "";
    layer += nbt_compound("block_states", nbt_list("palette", 10, states) + data);
    layer += nbt_compound("biomes", nbt_list("palette", 8, {big(std::uint16_t(biome.size())) + biome}));
    return nbt_compound("", head + nbt_list("sections", 10, {layer + '\0'}));
}

std::string numbered_chunk(const std::vector<std::pair<glm::ivec3, glm::ivec2>>& blocks) {
    std::string ids(4096, 0);
    std::string data(2048, 0);
    std::string high_ids(2048, 0);
    for (const auto& [place, code] : blocks) {
        const int i = place.y * 256 + place.z * 16 + place.x;
        ids[i] = static_cast<char>(code.x);
        data[i / 2] = static_cast<char>(data[i / 2] | code.y << (i % 2 * 4));
        high_ids[i / 2] = static_cast<char>(high_ids[i / 2] | code.x / 256 << (i % 2 * 4));
    }
    const std::string layer = nbt_tag(1, "Y", {'\0'}) + nbt_tag(7, "Blocks", big(4096) + ids) +
                              nbt_tag(7, "Data", big(2048) + data) + nbt_tag(7, "Add", big(2048) + high_ids);
    return nbt_compound("", nbt_compound("Level", nbt_int("xPos", 0) + nbt_int("zPos", 0) +
                                                      nbt_list("Sections", 10, {layer + '\0'})));
}

std::string region_file(const std::vector<StoredChunk>& chunks) {
    std::string file(8192, 0);
    for (const auto& [place, bytes, method] : chunks) {
        const auto first = static_cast<int>(file.size() / 4096);
        file += big(static_cast<int>(bytes.size()) + 1) + method + bytes;
        file.resize((file.size() + 4095) / 4096 * 4096);
        const int entry = (place.y & 31) * 32 + (place.x & 31);
        file.replace(std::size_t{4} * entry, 4,
                     big(first * 256 + static_cast<int>(file.size() / 4096) - first));
    }
    return file;
}

std::string region_of(const std::vector<SampleChunk>& chunks) {
    std::vector<StoredChunk> stored;
    stored.reserve(chunks.size());
    for (const SampleChunk& chunk : chunks)
        stored.push_back({{chunk.section.x, chunk.section.z}, chunk.nbt()});
    return region_file(stored);
}

std::string row_file(const std::vector<std::string>& states) {
    std::vector<std::string> palette{"minecraft:air"};
    std::vector<int> blocks;
    for (const std::string& state : states) {
        blocks.insert(blocks.end(), {static_cast<int>(palette.size()), 0});
        palette.push_back(state);
    }
    return gzip(schem_file(2, {blocks.size(), 1, 1}, palette, blocks));
}

SceneData load_row(const std::vector<std::string>& states, const LoadOptions& options) {
    return load_bytes("row.schem", row_file(states), options);
}

std::optional<Attribute> voxel_in(const SceneData& scene, glm::ivec3 block, glm::ivec3 cell) {
    const std::uint32_t slot = slot_in(scene, block, cell);
    return slot == kNoVoxel ? std::nullopt : std::optional(scene.attributes.view()[slot]);
}

std::string block_at(const SceneData& scene, glm::ivec3 block) {
    for (int i = 0; i < 4096; ++i) {
        const std::uint32_t slot = slot_in(scene, block, {i % 16, i / 256, i / 16 % 16});
        if (slot != kNoVoxel) return std::string(scene.label_name(scene.attributes.label(slot)));
    }
    return "";
}

}  // namespace voxstage::test
