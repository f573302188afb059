#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// The container of a .svo file, which docs/svo-format.md specifies.
namespace voxstage::svo {

/// The most unpacked bytes of any section but those of the octree and its colours.
inline constexpr std::size_t kMaxSmallSection = 1 << 20;

/// The magic number and the version.
std::string file_start();

/// Compresses `content`, and frames it with its tag, length and checksum.
std::string pack_section(std::string_view tag, std::string_view content);

/// The content of a section that Sections listed. Throws Error if it is more than `max_bytes`.
std::string unpack_section(std::string_view section, std::size_t max_bytes);

/// The sections of a whole file, with every checksum verified.
class Sections {
public:
    explicit Sections(std::string_view file);

    std::uint32_t version() const { return version_; }
    std::vector<std::string_view> tags() const;
    std::span<const std::string_view> all(std::string_view tag) const;

    /// The content of the section that a file must have exactly one of.
    std::string unpack_only(std::string_view tag, std::size_t max_bytes = kMaxSmallSection) const;

private:
    std::uint32_t version_;
    std::map<std::string_view, std::vector<std::string_view>> by_tag_;
};

}  // namespace voxstage::svo
