#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "svo/util/raw_vector.hpp"

namespace voxstage {

// Errors from here give the cause alone: the caller puts the file's name in front.

/// Throws Error if `path` is missing, unreadable or a folder.
void require_file(const std::filesystem::path& path);

/// Throws the Error for a file that has fewer bytes than it should.
[[noreturn]] void fail_cut_short();

/// A regular file as it was when it was opened, or a file within one, which is read only when it is wanted.
/// It is copied from and never mapped: a mapping would change under its parser, or raise SIGBUS, when an
/// editor saves the file again. Copies are cheap, and any thread may read.
class InputFile {
public:
    /// Refuses what require_file() does, a pipe or a device, and an empty file.
    explicit InputFile(const std::filesystem::path& path);

    /// Opened again for each read, since a model may name more files than a process can hold open. It may be
    /// empty.
    static InputFile unheld(const std::filesystem::path& path);
    static InputFile in_memory(std::string bytes);

    std::uint64_t size() const { return size_; }

    /// These throw Error if the bytes lie past the end, or the file has been written to since it was opened.
    InputFile part(std::uint64_t offset, std::uint64_t size) const;
    void read(std::uint64_t offset, std::span<char> to) const;
    std::string read() const;

private:
    struct Stamp;
    class Descriptor;
    struct Source;

    explicit InputFile(std::shared_ptr<const Source> source);

    std::shared_ptr<const Source> source_;
    std::uint64_t offset_ = 0;
    std::uint64_t size_ = 0;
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
