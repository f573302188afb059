#include "tests/io/samples.hpp"

#define ZLIB_CONST
#include <zlib.h>

namespace voxstage::test {
namespace {

int count(const auto& items) {
    return static_cast<int>(items.size());
}

std::string nbt_string(const std::string& text) {
    return big(static_cast<std::uint16_t>(text.size())) + text;
}

std::string nbt_vector(const std::string& name, glm::ivec3 v) {
    return nbt_compound(name,
                        nbt_tag(3, "x", big(v.x)) + nbt_tag(3, "y", big(v.y)) + nbt_tag(3, "z", big(v.z)));
}

}  // namespace

std::string vox_dict(const VoxDict& entries) {
    std::string bytes = little(count(entries));
    for (const auto& [key, value] : entries) {
        bytes.append(little(count(key))).append(key).append(little(count(value))).append(value);
    }
    return bytes;
}

std::string vox_chunk(const std::string& id, const std::string& content) {
    return id + little(count(content), 0) + content;
}

std::string vox_file(const std::string& chunks, int version) {
    return "VOX " + little(version) + "MAIN" + little(0, count(chunks)) + chunks;
}

std::string vox_model(glm::ivec3 size, const std::vector<std::array<std::uint8_t, 4>>& voxels) {
    std::string content = little(count(voxels));
    for (const auto& voxel : voxels) content += little(voxel);
    return vox_chunk("SIZE", little(size)) + vox_chunk("XYZI", content);
}

std::string vox_transform(int id, int child, const VoxDict& frame, int layer, const VoxDict& node) {
    return vox_chunk("nTRN", little(id) + vox_dict(node) + little(child, -1, layer, 1) + vox_dict(frame));
}

std::string vox_group(int id, const std::vector<int>& children) {
    std::string content = little(id, 0, count(children));
    for (const int child : children) content += little(child);
    return vox_chunk("nGRP", content);
}

std::string vox_shape(int id, int model) {
    return vox_chunk("nSHP", little(id, 0, 1, model, 0));
}

std::string npy_file(std::string_view type, std::string_view shape, std::string_view data, bool fortran) {
    const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}  \n",
                                           type, fortran ? "True" : "False", shape);
    return "\x93NUMPY" + little('\1', '\0', static_cast<std::uint16_t>(header.size())) + header +
           std::string(data);
}

std::string qb_header(QbFlags flags, int matrices) {
    return little(0x101, flags, 0, matrices);
}

std::string qb_matrix(glm::ivec3 size, glm::ivec3 position, const std::vector<std::uint32_t>& words) {
    std::string bytes = "\4part" + little(size, position);
    for (const std::uint32_t word : words) bytes += little(word);
    return bytes;
}

std::string gzip(std::string_view bytes) {
    z_stream stream{};
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
    std::string packed(deflateBound(&stream, bytes.size()), 0);
    stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream.avail_in = count(bytes);
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = count(packed);
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

std::string nbt_tag(char type, const std::string& name, const std::string& payload) {
    return type + nbt_string(name) + payload;
}

std::string nbt_compound(const std::string& name, const std::string& members) {
    return nbt_tag(10, name, members + '\0');
}

std::string schem_file(int version, glm::ivec3 size, const std::vector<std::string>& palette,
                       const std::vector<int>& blocks) {
    std::string states;
    for (int i = 0; i < count(palette); ++i) states += nbt_tag(3, palette[i], big(i));
    std::string data;
    for (int block : blocks) {
        for (; block >= 128; block /= 128) data += static_cast<char>(128 + block % 128);
        data += static_cast<char>(block);
    }
    const std::string head =
        nbt_tag(3, "Version", big(version)) + nbt_tag(2, "Width", big(std::uint16_t(size.x))) +
        nbt_tag(2, "Height", big(std::uint16_t(size.y))) + nbt_tag(2, "Length", big(std::uint16_t(size.z)));
    const std::string body = nbt_compound("Palette", states) +
                             nbt_tag(7, version == 3 ? "Data" : "BlockData", big(count(data)) + data);
    if (version < 3) return nbt_compound("Schematic", head + body);
    return nbt_compound("", nbt_compound("Schematic", head + nbt_compound("Blocks", body)));
}

std::string litematic_file(glm::ivec3 position, glm::ivec3 size, const std::vector<std::string>& palette,
                           const std::vector<int>& blocks) {
    std::string states = '\12' + big(count(palette));
    for (const std::string& name : palette) states += nbt_tag(8, "Name", nbt_string(name)) + '\0';
    const int bits = std::max(2, static_cast<int>(std::bit_width(palette.size() - 1)));
    std::vector<std::uint64_t> words((blocks.size() * bits + 63) / 64);
    for (int bit = 0; bit < count(blocks) * bits; ++bit) {
        words[bit / 64] |= std::uint64_t((blocks[bit / bits] >> (bit % bits)) & 1) << (bit % 64);
    }
    std::string data = big(count(words));
    for (const std::uint64_t word : words) data += big(word);
    const std::string region = nbt_vector("Position", position) + nbt_vector("Size", size) +
                               nbt_tag(9, "BlockStatePalette", states) + nbt_tag(12, "BlockStates", data);
    return nbt_compound("", nbt_compound("Regions", nbt_compound("main", region)));
}

}  // namespace voxstage::test
