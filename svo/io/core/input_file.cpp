#include "svo/io/core/input_file.hpp"

#include <cerrno>
#include <cstring>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "svo/util/error.hpp"
#include "svo/util/memory.hpp"

namespace voxstage {

void require_file(const std::filesystem::path& path) {
    if (access(path.c_str(), R_OK) != 0) throw failure("cannot open: {}", std::strerror(errno));
    if (std::error_code gone; std::filesystem::is_directory(path, gone))
        throw failure("this is a folder, not a file");
}

std::uint64_t regular_file_size(const std::filesystem::path& path) {
    require_file(path);
    std::error_code error;
    const std::uint64_t size = std::filesystem::file_size(path, error);
    if (error == std::errc::no_such_file_or_directory) throw failure("cannot open: {}", error.message());
    if (error) throw failure("this is not a regular file");
    return size;
}

InputFile::InputFile(const std::filesystem::path& path) {
    if (regular_file_size(path) == 0) throw failure("the file is empty");
    descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor_ < 0) throw failure("cannot open: {}", std::strerror(errno));
    stamp_ = stamp();
    if (size() > 0) return;
    close(descriptor_);
    throw failure("the file changed while it was being read");
}

InputFile::~InputFile() {
    close(descriptor_);
}

InputFile::Stamp InputFile::stamp() const {
    struct stat status{};
    fstat(descriptor_, &status);
    return {static_cast<std::uint64_t>(status.st_size), {status.st_mtim.tv_sec, status.st_mtim.tv_nsec}};
}

void InputFile::read(std::uint64_t offset, std::span<char> to) const {
    while (!to.empty()) {
        const ssize_t count = pread(descriptor_, to.data(), to.size(), static_cast<off_t>(offset));
        if (count == 0) break;
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) throw failure("cannot read: {}", std::strerror(errno));
        to = to.subspan(count);
        offset += count;
    }
    if (!to.empty() || stamp() != stamp_) throw failure("the file changed while it was being read");
}

WholeFile::WholeFile(const std::filesystem::path& path) {
    const InputFile file(path);
    require_memory(static_cast<double>(file.size()), "reading the file");
    bytes_.resize(file.size());
    file.read(0, bytes_);
}

}  // namespace voxstage
