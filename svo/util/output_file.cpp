#include "svo/util/output_file.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <random>

#include "svo/util/error.hpp"

namespace voxstage {

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
    std::error_code ignored;
    if (!std::filesystem::is_other(path_, ignored)) {
        target_ = std::filesystem::canonical(path_, ignored);
        if (target_.empty()) target_ = path_;
        // Random, because machines of a render farm may share the folder.
        temporary_ = target_.parent_path() / fmt::format(".voxstage-{:08x}.part", std::random_device()());
    }
    stream_.open(working_path(), std::ios::binary);
    if (!stream_) fail();
}

OutputFile::~OutputFile() {
    std::error_code ignored;
    std::filesystem::remove(temporary_, ignored);
}

std::uintmax_t OutputFile::room() const {
    std::error_code unknown;  // Then the answer is the largest number.
    return std::filesystem::space(temporary_, unknown).available;
}

void OutputFile::write(const void* bytes, std::size_t count) {
    if (!stream_.write(static_cast<const char*>(bytes), static_cast<std::streamsize>(count))) fail();
}

void OutputFile::commit() {
    stream_.close();
    if (!stream_) fail();
    if (temporary_.empty()) return;
    std::error_code absent;
    const auto replaced = std::filesystem::status(target_, absent);
    if (!absent) std::filesystem::permissions(temporary_, replaced.permissions(), absent);
    if (std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
}

void OutputFile::fail() const {
    throw failure("{}: cannot write: {}", path_.string(), std::strerror(errno));
}

}  // namespace voxstage
