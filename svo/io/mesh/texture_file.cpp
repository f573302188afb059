#include "svo/io/mesh/texture_file.hpp"

#include <algorithm>
#include <climits>
#include <set>

#include <stb_image.h>
#if VOXSTAGE_WEBP
#include <webp/decode.h>
#endif

#include "svo/io/core/bytes.hpp"
#include "svo/util/error.hpp"
#include "svo/util/memory.hpp"

namespace voxstage {
namespace {

/// What must be known of an image before it is decoded.
struct ImageHeader {
    glm::ivec2 size{0};
    bool has_alpha = false;
    bool right_to_left = false;
};

const std::uint8_t* unsigned_bytes(std::string_view bytes) {
    return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

template <class T>
T field_at(std::string_view bytes, std::uint64_t offset) {
    ByteReader reader(bytes, "it");
    reader.take(offset);
    return reader.read<T>();
}

// stb takes the missing part of a cut TGA, BMP or PNM file for black or for whatever memory held, and any
// fourth byte for alpha. The next three functions check the length, and see what the header declares.

void inspect_tga(std::string_view bytes, ImageHeader& header) {
    const auto byte = [&](int offset) { return field_at<std::uint8_t>(bytes, offset); };
    const int texel_bytes = (byte(16) + 7) / 8;
    const bool has_palette = byte(1) != 0;
    const bool packed = byte(2) >= 8;
    ByteReader reader(bytes, "it");
    reader.take(18 + byte(0));
    if (has_palette) reader.take(field_at<std::uint16_t>(bytes, 5), (byte(7) + 7) / 8);
    std::int64_t texels = std::int64_t{header.size.x} * header.size.y;
    if (!packed) reader.take(texels, texel_bytes);
    while (packed && texels > 0) {
        const int packet = reader.read<std::uint8_t>();
        const bool repeats = packet >= 128;
        const int count = packet % 128 + 1;
        reader.take(repeats ? 1 : std::min<std::int64_t>(count, texels), texel_bytes);
        texels -= count;
    }

    constexpr int kAlphaBitCount = 0x0F;
    constexpr int kRightToLeft = 0x10;
    header.right_to_left = (byte(17) & kRightToLeft) != 0;
    // A palette's alpha is not counted among a texel's bits.
    header.has_alpha = header.has_alpha && (has_palette || (byte(17) & kAlphaBitCount) != 0);
    // Version 2 may have an extension area, whose last byte says what the fourth channel means.
    constexpr std::size_t kFooter = 26;
    constexpr std::uint64_t kExtensionSize = 495;
    if (bytes.size() < kFooter || !bytes.ends_with(std::string_view("TRUEVISION-XFILE.\0", 18))) return;
    const std::uint64_t extension = field_at<std::uint32_t>(bytes, bytes.size() - kFooter);
    if (extension == 0 || extension + kExtensionSize > bytes.size()) return;
    constexpr int kFirstAlphaMeaning = 3;
    if (field_at<std::uint8_t>(bytes, extension + kExtensionSize - 1) < kFirstAlphaMeaning)
        header.has_alpha = false;
}

void inspect_bmp(std::string_view bytes, ImageHeader& header) {
    const auto header_size = field_at<std::uint32_t>(bytes, 14);
    const std::uint64_t bits = field_at<std::uint16_t>(bytes, header_size == 12 ? 24 : 28);
    const std::uint64_t row = (bits * header.size.x + 7) / 8;
    const std::uint64_t padded_row = (row + 3) / 4 * 4;
    ByteReader(bytes, "it").take(field_at<std::uint32_t>(bytes, 10) + padded_row * (header.size.y - 1) + row);
    constexpr int kAlphaMask = 66;  // Only the longer headers have one.
    header.has_alpha =
        header.has_alpha && header_size >= 56 && field_at<std::uint32_t>(bytes, kAlphaMask) != 0;
}

void inspect_pnm(std::string_view bytes, const ImageHeader& header, int channels) {
    if (stbi_is_16_bit_from_memory(unsigned_bytes(bytes), static_cast<int>(bytes.size())) != 0)
        throw failure("16-bit PNM cannot be read");
    std::size_t end = 2;
    for (int number = 0; number < 3; ++number) {  // The width, the height and the greatest value.
        while (end < bytes.size() && (bytes[end] < '0' || bytes[end] > '9'))
            end = bytes[end] == '#' ? bytes.find_first_of("\r\n", end) : end + 1;
        end = std::min(bytes.find_first_not_of("0123456789", end), bytes.size());
    }
    ByteReader(bytes, "it").take(end + 1 + std::uint64_t{1} * channels * header.size.x * header.size.y);
}

/// stb aborts, or writes out of bounds, at a JPEG whose Huffman tables are missing or too long.
void inspect_jpeg(std::string_view bytes) {
    enum Marker : std::uint8_t {
        kProgressiveFrame = 0xC2,
        kTables = 0xC4,
        kFirstRestart = 0xD0,
        kEnd = 0xD9,
        kScan = 0xDA
    };
    constexpr int kAcTable = 0x10;  // Added to a table's number.
    std::set<int> tables;
    bool progressive = false;
    bool has_scan = false;
    ByteReader file(bytes, "it");
    for (int marker = 0; marker != kEnd;) {
        file.take(file.rest().find('\xFF'));
        file.take(file.rest().find_first_not_of('\xFF'));
        marker = file.read<std::uint8_t>();
        if (marker == 0 || (marker >= kFirstRestart && marker <= kEnd)) continue;  // These have no segment.
        ByteReader segment(file.take(file.read_big_endian<std::uint16_t>() - 2), "it");
        progressive = progressive || marker == kProgressiveFrame;
        while (marker == kTables && !segment.at_end()) {
            tables.insert(segment.read<std::uint8_t>());
            int codes = 0;
            for (const std::uint8_t count : segment.read<std::array<std::uint8_t, 16>>()) codes += count;
            if (codes > 256) throw failure("it is damaged");
            segment.take(codes);
        }
        if (marker != kScan) continue;
        has_scan = true;
        const std::string_view components = segment.take(segment.read<std::uint8_t>(), 2);
        const auto [first_coefficient, last_coefficient, bits] = segment.read<std::array<std::uint8_t, 3>>();
        const bool uses_dc = !progressive || (first_coefficient == 0 && bits >> 4 == 0);
        const bool uses_ac = !progressive || first_coefficient != 0;
        for (std::size_t i = 1; i < components.size(); i += 2) {
            const auto numbers = static_cast<std::uint8_t>(components[i]);
            if ((uses_dc && !tables.contains(numbers >> 4)) ||
                (uses_ac && !tables.contains(kAcTable + numbers % 16)))
                throw failure("it is damaged");
        }
    }
    if (!has_scan) throw failure("it is damaged");
}

bool is_webp(std::string_view bytes) {
    return bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP";
}

ImageHeader inspect_webp([[maybe_unused]] std::string_view bytes) {
#if VOXSTAGE_WEBP
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(unsigned_bytes(bytes), bytes.size(), &features) != VP8_STATUS_OK)
        throw failure("it is damaged");
    if (features.has_animation != 0) throw failure("it is animated");
    return {.size = {features.width, features.height}, .has_alpha = features.has_alpha != 0};
#else
    throw failure("this build of voxstage cannot read WebP: install libwebp and build it again");
#endif
}

ImageHeader inspect_image(std::string_view bytes) {
    if (bytes.size() > INT_MAX) throw failure("it is over 2 GB");
    if (is_webp(bytes)) return inspect_webp(bytes);
    if (bytes.starts_with("\xABKTX")) throw failure("KTX cannot be read");
    const auto length = static_cast<int>(bytes.size());
    // stb spins for ever on a Radiance image that is cut short, and no mesh format asks for one.
    if (stbi_is_hdr_from_memory(unsigned_bytes(bytes), length) != 0)
        throw failure("a Radiance image cannot be a texture");
    if (bytes.starts_with('\xFF')) inspect_jpeg(bytes);
    ImageHeader header;
    int channels = 0;
    if (stbi_info_from_memory(unsigned_bytes(bytes), length, &header.size.x, &header.size.y, &channels) == 0)
        throw failure("it is in no known image format");
    // A BMP file whose top row comes first has a negative height.
    if (header.size.y < 0 && header.size.y != INT_MIN) header.size.y = -header.size.y;
    if (header.size.x <= 0 || header.size.y <= 0) throw failure("it is damaged");
    if (4.0 * header.size.x * header.size.y > INT_MAX) throw failure("it has over 2^29 texels");
    header.has_alpha = channels % 2 == 0;

    const bool is_tga = bytes[1] == 0 || bytes[1] == 1;  // It has no signature, and no other's has these.
    if (is_tga) inspect_tga(bytes, header);
    if (bytes.starts_with("BM")) inspect_bmp(bytes, header);
    if (bytes.starts_with("P5") || bytes.starts_with("P6")) inspect_pnm(bytes, header, channels);
    return header;
}

TextureImage decode_image(std::string_view bytes, TextureRole role) {
    ImageHeader header = inspect_image(bytes);
    TextureImage image;
    if (!is_webp(bytes)) {
        int channels = 0;
        stbi_uc* texels = stbi_load_from_memory(unsigned_bytes(bytes), static_cast<int>(bytes.size()),
                                                &image.size.x, &image.size.y, &channels, 4);
        image.texels = {reinterpret_cast<Rgba*>(texels), stbi_image_free};
        if (bytes.starts_with("\x89PNG")) header.has_alpha = channels % 2 == 0;  // A later chunk may add it.
    } else {
#if VOXSTAGE_WEBP
        std::uint8_t* texels =
            WebPDecodeRGBA(unsigned_bytes(bytes), bytes.size(), &image.size.x, &image.size.y);
        image.texels = {reinterpret_cast<Rgba*>(texels), WebPFree};
#endif
    }
    if (!image.texels) throw failure("it is cut short or damaged");

    // Editors save a black and white mask with an alpha that says nothing.
    const std::span all(image.texels.get(), static_cast<std::size_t>(image.size.x) * image.size.y);
    if (role == TextureRole::opacity && std::ranges::all_of(all, [](Rgba texel) { return texel.a == 255; }))
        header.has_alpha = false;
    for (int y = 0; y < image.size.y; ++y) {
        const std::span row(&image.at(0, y), image.size.x);
        if (header.right_to_left) std::ranges::reverse(row);
        if (header.has_alpha) continue;
        for (Rgba& texel : row) texel.a = role == TextureRole::opacity ? texel.g : 255;
    }
    return image;
}

}  // namespace

bool can_read_webp() {
    return VOXSTAGE_WEBP;
}

std::shared_ptr<Texture> open_texture(std::string name, const InputFile& file, TextureRole role) {
    const glm::ivec2 size = inspect_image(file.read()).size;
    require_memory(12.0 * size.x * size.y, "it");
    return std::make_shared<Texture>(std::move(name), size, [=] { return decode_image(file.read(), role); });
}

}  // namespace voxstage
