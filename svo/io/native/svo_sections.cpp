#include "svo/io/native/svo_sections.hpp"

#include <zlib.h>
#include <zstd.h>

#include "svo/io/core/bytes.hpp"
#include "svo/io/core/text.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage::svo {
namespace {

// As in PNG, the magic number does not survive a transfer that changes line ends or drops the eighth bit.
constexpr std::string_view kMagic = "\x89SVO\r\n\x1A\n";
constexpr std::uint32_t kVersion = 2;
constexpr std::size_t kTagBytes = 4;
constexpr std::size_t kFrameStart = kTagBytes + sizeof(std::uint64_t);
constexpr std::size_t kChecksumBytes = sizeof(std::uint32_t);

std::uint32_t checksum(std::string_view bytes) {
    return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace

std::string file_start() {
    std::string bytes(kMagic);
    append_values(bytes, kVersion);
    return bytes;
}

std::string pack_section(std::string_view tag, std::string_view content) {
    std::string frame(ZSTD_compressBound(content.size()), 0);
    const std::uint64_t length =
        ZSTD_compress(frame.data(), frame.size(), content.data(), content.size(), ZSTD_CLEVEL_DEFAULT);
    if (ZSTD_isError(length) != 0) throw failure("cannot compress: {}", ZSTD_getErrorName(length));
    std::string section(tag);
    append_values(section, length);
    section.append(frame, 0, length);
    append_values(section, checksum(section));
    return section;
}

std::string unpack_section(std::string_view section, std::size_t max_bytes) {
    const std::string_view tag = section.substr(0, kTagBytes);
    const std::string_view frame = section.substr(kFrameStart, section.size() - kFrameStart - kChecksumBytes);
    const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size > max_bytes) throw failure("a {} section claims a size that it cannot have", tag);
    std::string content(size, 0);
    if (ZSTD_decompress(content.data(), size, frame.data(), frame.size()) != size) {
        throw failure("a {} section cannot be decompressed", tag);
    }
    return content;
}

Sections::Sections(std::string_view file) {
    if (!file.starts_with(kMagic)) throw failure("not a voxstage .svo file");
    ByteReader reader(file.substr(kMagic.size()), "the file");
    version_ = reader.read<std::uint32_t>();
    if (version_ < 1 || version_ > kVersion) {
        throw failure("the file is damaged or needs a newer voxstage: its version is {}, not 1 to {}",
                      version_, kVersion);
    }
    std::vector<std::string_view> sections;
    while (sections.empty() || !sections.back().starts_with("DONE")) {
        const char* start = reader.take(kTagBytes).data();
        reader.take(reader.read<std::uint64_t>());
        reader.take(kChecksumBytes);
        sections.emplace_back(start, reader.rest().data());
    }
    if (!reader.at_end()) throw failure("the file is damaged: {} bytes follow its end", reader.rest().size());

    parallel_for(sections.size(), [&](std::size_t i) {
        const std::string_view covered = sections[i].substr(0, sections[i].size() - kChecksumBytes);
        if (checksum(covered) == load_value<std::uint32_t>(&sections[i][covered.size()])) return;
        throw failure("the file is damaged: the {} section at byte {} fails its checksum",
                      excerpt(covered.substr(0, kTagBytes)), covered.data() - file.data());
    });
    for (const std::string_view section : sections) by_tag_[section.substr(0, kTagBytes)].push_back(section);
}

std::span<const std::string_view> Sections::all(std::string_view tag) const {
    const auto found = by_tag_.find(tag);
    if (found == by_tag_.end()) return {};
    return found->second;
}

std::vector<std::string_view> Sections::tags() const {
    std::vector<std::string_view> tags;
    tags.reserve(by_tag_.size());
    for (const auto& [tag, sections] : by_tag_) tags.push_back(tag);
    return tags;
}

std::string Sections::unpack_only(std::string_view tag, std::size_t max_bytes) const {
    if (all(tag).size() != 1) throw failure("the file has {} {} sections, not one", all(tag).size(), tag);
    return unpack_section(all(tag).front(), max_bytes);
}

}  // namespace voxstage::svo
