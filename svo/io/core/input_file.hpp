#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <utility>

#include "svo/util/raw_vector.hpp"

namespace voxstage {

// Errors from here give the cause alone: the caller puts the file's name in front.

/// Throws Error if `path` is missing, unreadable or a folder.
void require_file(const std::filesystem::path& path);

/// The same, and also refuses what has no size, such as a pipe.
std::uint64_t regular_file_size(const std::filesystem::path& path);

/// A regular file as it was when it was opened. It is copied from and never mapped: a mapping would change
/// under its parser, or raise SIGBUS, when an editor saves the file again.
class InputFile {
public:
    /// Refuses what regular_file_size() does, and an empty file.
    explicit InputFile(const std::filesystem::path& path);
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    ~InputFile();

    std::uint64_t size() const { return stamp_.first; }

    /// Fills `to`, on any thread. Throws Error if the file has been written to since it was opened.
    void read(std::uint64_t offset, std::span<char> to) const;

private:
    using Stamp = std::pair<std::uint64_t, std::pair<std::int64_t, std::int64_t>>;  // Size, time of writing.
    Stamp stamp() const;

    int descriptor_ = -1;
    Stamp stamp_;
};

/// All of a file, copied into memory.
class WholeFile {
public:
    explicit WholeFile(const std::filesystem::path& path);

    std::string_view bytes() const { return {bytes_.data(), bytes_.size()}; }

private:
    RawVector<char> bytes_;
};

}  // namespace voxstage
