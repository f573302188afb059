#include "svo/io/core/input_file.hpp"

#include <cerrno>
#include <cstring>
#include <optional>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "svo/util/error.hpp"
#include "svo/util/memory.hpp"

namespace voxstage {

/// What tells one state of a file from another.
struct InputFile::Stamp {
    std::uint64_t size = 0;
    std::int64_t seconds = 0, nanoseconds = 0;  // When it was last written.

    bool operator==(const Stamp&) const = default;
};

class InputFile::Descriptor {
public:
    /// Without O_NONBLOCK, opening a pipe would wait for its writer.
    explicit Descriptor(const std::filesystem::path& path)
        : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
        if (descriptor_ < 0) throw failure("cannot open: {}", std::strerror(errno));
    }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { close(descriptor_); }

    Stamp stamp() const {
        struct stat status{};
        fstat(descriptor_, &status);
        if (!S_ISREG(status.st_mode)) throw failure("this is not a regular file");
        return {static_cast<std::uint64_t>(status.st_size), status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    }

    void read(std::uint64_t offset, std::span<char> to, const Stamp& expected) const {
        while (!to.empty()) {
            const ssize_t count = pread(descriptor_, to.data(), to.size(), static_cast<off_t>(offset));
            if (count == 0) break;
            if (count < 0 && errno == EINTR) continue;
            if (count < 0) throw failure("cannot read: {}", std::strerror(errno));
            to = to.subspan(count);
            offset += count;
        }
        if (!to.empty() || stamp() != expected) throw failure("the file changed while it was being read");
    }

private:
    int descriptor_;
};

void require_file(const std::filesystem::path& path) {
    if (access(path.c_str(), R_OK) != 0) throw failure("cannot open: {}", std::strerror(errno));
    if (std::error_code gone; std::filesystem::is_directory(path, gone))
        throw failure("this is a folder, not a file");
}

void fail_cut_short() {
    throw failure("the file ends early: it is cut short or damaged");
}

struct InputFile::Source {
    explicit Source(std::string content) : stamp{.size = content.size()}, bytes(std::move(content)) {}

    Source(std::filesystem::path file, bool hold) : path(std::move(file)) {
        require_file(path);
        stamp = held.emplace(path).stamp();
        if (!hold) held.reset();
    }

    std::filesystem::path path;  // Empty for bytes in memory.
    std::optional<Descriptor> held;
    Stamp stamp;
    std::string bytes;
};

InputFile::InputFile(std::shared_ptr<const Source> source)
    : source_(std::move(source)), size_(source_->stamp.size) {}

InputFile::InputFile(const std::filesystem::path& path) : InputFile(std::make_shared<Source>(path, true)) {
    if (size_ == 0) throw failure("the file is empty");
}

InputFile InputFile::unheld(const std::filesystem::path& path) {
    return InputFile(std::make_shared<Source>(path, false));
}

InputFile InputFile::in_memory(std::string bytes) {
    return InputFile(std::make_shared<Source>(std::move(bytes)));
}

InputFile InputFile::part(std::uint64_t offset, std::uint64_t size) const {
    if (offset > size_ || size > size_ - offset) fail_cut_short();
    InputFile inner = *this;
    inner.offset_ += offset;
    inner.size_ = size;
    return inner;
}

void InputFile::read(std::uint64_t offset, std::span<char> to) const {
    if (offset > size_ || to.size() > size_ - offset) fail_cut_short();
    if (source_->path.empty()) {
        source_->bytes.copy(to.data(), to.size(), offset_ + offset);
    } else if (source_->held) {
        source_->held->read(offset_ + offset, to, source_->stamp);
    } else {
        Descriptor(source_->path).read(offset_ + offset, to, source_->stamp);
    }
}

std::string InputFile::read() const {
    require_memory(static_cast<double>(size_), "reading the file");
    std::string bytes(size_, '\0');
    read(0, bytes);
    return bytes;
}

WholeFile::WholeFile(const std::filesystem::path& path) {
    const InputFile file(path);
    require_memory(static_cast<double>(file.size()), "reading the file");
    bytes_.resize(file.size());
    file.read(0, bytes_);
}

}  // namespace voxstage
