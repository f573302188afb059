#include "svo/io/minecraft/files/unpack.hpp"

#include <memory>

#include <lz4.h>
#include <xxhash.h>
#include <zlib.h>

#include "svo/io/core/bytes.hpp"
#include "svo/util/memory.hpp"

namespace voxstage::minecraft {
namespace {

Error damaged_stream() {
    return failure("the compressed data is cut short or damaged");
}

Error unpacks_past(std::size_t most_bytes) {
    return failure("it is damaged, or unpacks past the limit of {}",
                   format_bytes(static_cast<double>(most_bytes)));
}

}  // namespace

std::string inflated(std::string_view packed, std::size_t most_bytes) {
    constexpr int kEitherHeader = 32 + MAX_WBITS;
    constexpr std::size_t kUsualRatio = 8;
    z_stream stream{};
    stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
    stream.avail_in = static_cast<uInt>(packed.size());
    if (inflateInit2(&stream, kEitherHeader) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> ends(&stream, inflateEnd);
    std::string bytes;
    bytes.reserve(std::min(most_bytes, kUsualRatio * packed.size()));
    for (int result = Z_OK; result != Z_STREAM_END;) {
        std::array<char, 1 << 16> part;
        stream.next_out = reinterpret_cast<Bytef*>(part.data());
        stream.avail_out = part.size();
        result = inflate(&stream, Z_NO_FLUSH);
        if (result != Z_OK && result != Z_STREAM_END) throw damaged_stream();
        if (stream.total_out > most_bytes) throw unpacks_past(most_bytes);
        bytes.append(part.data(), part.size() - stream.avail_out);
    }
    return bytes;
}

std::string from_lz4_blocks(std::string_view packed, std::size_t most_bytes) {
    constexpr int kStored = 1;
    constexpr XXH32_hash_t kSeed = 0x9747'B28C;
    constexpr std::uint32_t kChecksumBits = 0x0FFF'FFFF;
    std::string bytes;
    for (ByteReader reader(packed, "the compressed data");;) {
        if (reader.take(8) != "LZ4Block") throw damaged_stream();
        const int method = reader.read<std::uint8_t>() >> 4;
        const auto [packed_size, size, checksum] = reader.read<std::array<std::uint32_t, 3>>();
        if (size == 0) return bytes;
        if (size > most_bytes - bytes.size()) throw unpacks_past(most_bytes);
        const std::string_view block = reader.take(packed_size);
        const std::size_t start = bytes.size();
        if (method == kStored) {
            bytes += block;
        } else {
            bytes.resize(start + size);
            if (LZ4_decompress_safe(block.data(), &bytes[start], int(block.size()), int(size)) != int(size))
                throw damaged_stream();
        }
        if (bytes.size() != start + size || (XXH32(&bytes[start], size, kSeed) & kChecksumBits) != checksum)
            throw damaged_stream();
    }
}

std::string unpack_file(std::string_view file) {
    constexpr std::size_t kMaxBytes = 512'000'000;
    constexpr std::size_t kMaxDeflateRatio = 1032;
    if (file.size() > kMaxBytes) throw failure("the file is past the limit of {}", format_bytes(kMaxBytes));
    if (!file.starts_with("\x1F\x8B") || file.size() < 8) return std::string(file);

    // A gzip file ends with its unpacked size. Checking that first refuses a huge one without unpacking it.
    const std::size_t size = load_value<std::uint32_t>(&file[file.size() - 4]);
    if (size > kMaxDeflateRatio * file.size()) throw damaged_stream();
    if (size > kMaxBytes) throw unpacks_past(kMaxBytes);
    require_memory(2 * static_cast<double>(size), "unpacking the file");
    return inflated(file, size);
}

}  // namespace voxstage::minecraft
