#pragma once

#include <filesystem>
#include <fstream>
#include <string_view>

namespace voxstage {

/// A file that appears whole or not at all: it is written under a temporary name, which commit() renames and
/// the destructor otherwise removes. Failures throw an Error that names the file.
class OutputFile {
public:
    explicit OutputFile(std::filesystem::path path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    const std::filesystem::path& path() const { return path_; }

    /// The bytes that are free on its disk. For a device or a pipe there is no limit.
    std::uintmax_t room() const;

    void write(const void* bytes, std::size_t count);
    void write(std::string_view text) { write(text.data(), text.size()); }

    /// For another program to write in place of this one.
    const std::filesystem::path& working_path() const { return temporary_.empty() ? path_ : temporary_; }

    /// For seeking, and for libraries that write to a stream.
    std::ofstream& stream() { return stream_; }

    void commit();

private:
    [[noreturn]] void fail() const;

    std::filesystem::path path_;
    std::filesystem::path target_;     // Where a symbolic link leads.
    std::filesystem::path temporary_;  // Empty for a device or a pipe, which is written in place.
    std::ofstream stream_;
};

}  // namespace voxstage
