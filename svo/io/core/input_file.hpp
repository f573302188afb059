#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace voxstage {

// Errors from here give the cause alone: the caller puts the file's name in front.

/// Throws Error if `path` is missing, unreadable or a folder.
void require_file(const std::filesystem::path& path);

/// The same, and also refuses what has no size, such as a pipe.
std::uint64_t regular_file_size(const std::filesystem::path& path);

/// A file's bytes, paged in as they are read.
class MappedFile {
public:
    explicit MappedFile(const std::filesystem::path& path);
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;
    ~MappedFile();

    std::string_view bytes() const { return {static_cast<const char*>(address_), size_}; }

private:
    void* address_ = nullptr;
    std::size_t size_ = 0;
};

}  // namespace voxstage
