#include "svo/io/minecraft/files/region_file.hpp"

#include <fstream>

#include "svo/io/core/bytes.hpp"
#include "svo/io/core/input_file.hpp"
#include "svo/io/core/text.hpp"
#include "svo/io/minecraft/files/unpack.hpp"
#include "svo/io/minecraft/tables.hpp"
#include "svo/util/error_context.hpp"

namespace voxstage::minecraft {
namespace {

constexpr int kRegionChunks = 32;
constexpr std::size_t kSectorBytes = 4096;
constexpr std::size_t kMostChunkBytes = 64'000'000;

/// As many of those bytes as the file has. An InputFile would refuse one that the game has written to since.
std::string read_part(const std::filesystem::path& path, std::uint64_t offset, std::size_t count) {
    require_file(path);
    if (std::error_code ignored; !is_regular_file(path, ignored)) throw failure("it is not a regular file");
    std::ifstream file(path, std::ios::binary);
    std::string bytes(count, 0);
    file.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), static_cast<std::streamsize>(count));
    bytes.resize(file.gcount());
    return bytes;
}

std::string unpack_chunk(int method, std::string_view packed) {
    enum Method : std::uint8_t { kGzip = 1, kZlib, kNone, kLz4 };
    if (method == kGzip || method == kZlib) return inflated(packed, kMostChunkBytes);
    if (method == kLz4) return from_lz4_blocks(packed, kMostChunkBytes);
    if (method != kNone) throw failure("it is compressed in an unknown way, {}", method);
    return std::string(packed);
}

}  // namespace

RegionFile::RegionFile(std::filesystem::path path) : path_(std::move(path)) {
    constexpr int kFarthest = 1 << 17;  // Twice as far as the world's border.
    const std::string name = lower_case(path_.filename().string());
    const Words parts = split_at(name, '.');
    if (parts.size() != 4 || parts[0] != "r") return;
    const auto x = parse_number<int>(parts[1]);
    const auto z = parse_number<int>(parts[2]);
    if (x && z && std::min(*x, *z) >= -kFarthest && std::max(*x, *z) <= kFarthest)
        corner_ = glm::ivec2(*x, *z) * kRegionChunks;
}

std::vector<glm::ivec2> RegionFile::chunks() const {
    const std::string table = read_part(path_, 0, kSectorBytes);
    if (table.empty()) return {};  // The game leaves such files.
    if (table.size() < kSectorBytes) fail_cut_short();
    std::vector<glm::ivec2> chunks;
    for (int i = 0; i < kRegionChunks * kRegionChunks; ++i) {
        if (load_value<std::uint32_t>(&table[std::size_t{4} * i]) != 0)
            chunks.emplace_back(i % kRegionChunks, i / kRegionChunks);
    }
    return chunks;
}

std::string RegionFile::read(glm::ivec2 chunk) const {
    constexpr int kIsExternal = 128;
    const std::string entry = read_part(path_, std::size_t{4} * (chunk.y * kRegionChunks + chunk.x), 4);
    const auto place = ByteReader(entry, "the file").read_big_endian<std::uint32_t>();
    const std::uint32_t first_sector = place >> 8;
    if (first_sector < 2) throw failure("it is said to lie in the file's header");
    const std::string sectors = read_part(path_, first_sector * kSectorBytes, (place & 255) * kSectorBytes);

    ByteReader reader(sectors, "the chunk");
    const auto length = reader.read_big_endian<std::uint32_t>();
    const int method = reader.read<std::uint8_t>();
    // The length should count the method's byte, but some writers leave that out, so this takes one more.
    if (method < kIsExternal) return unpack_chunk(method, reader.rest().substr(0, length));

    if (!corner_) throw failure("it is in an .mcc file, which only a region named like r.0.0.mca can find");
    const std::string name = fmt::format("c.{}.{}.mcc", corner_->x + chunk.x, corner_->y + chunk.y);
    return with_context(name, [&] {
        const InputFile file(path_.parent_path() / name);
        if (file.size() > kMostChunkBytes) throw failure("it is past the limit of {} bytes", kMostChunkBytes);
        return unpack_chunk(method - kIsExternal, file.read());
    });
}

}  // namespace voxstage::minecraft
