#include "svo/io/core/input_file.hpp"

#include <cerrno>
#include <cstring>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "svo/util/error.hpp"

namespace voxstage {

void require_file(const std::filesystem::path& path) {
    if (access(path.c_str(), R_OK) != 0) throw failure("cannot open: {}", std::strerror(errno));
    if (std::filesystem::is_directory(path)) throw failure("this is a folder, not a file");
}

std::uint64_t regular_file_size(const std::filesystem::path& path) {
    require_file(path);
    if (!std::filesystem::is_regular_file(path)) throw failure("this is not a regular file");
    return std::filesystem::file_size(path);
}

MappedFile::MappedFile(const std::filesystem::path& path) : size_(regular_file_size(path)) {
    if (size_ == 0) throw failure("the file is empty");

    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    address_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
    const int cause = errno;
    close(descriptor);
    if (address_ == MAP_FAILED) throw failure("cannot read: {}", std::strerror(cause));
}

MappedFile::~MappedFile() {
    munmap(address_, size_);
}

}  // namespace voxstage
