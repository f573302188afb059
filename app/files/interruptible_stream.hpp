#pragma once

#include <filesystem>
#include <istream>
#include <vector>

namespace voxstage {

/// Reads a file, or standard input for "-". A pipe may be silent for ever, so a deferred signal makes reading
/// throw Cancelled, where the standard streams would wait on. Other failures throw Error.
class InterruptibleStream final : private std::streambuf, public std::istream {
public:
    explicit InterruptibleStream(const std::filesystem::path& path);
    InterruptibleStream(const InterruptibleStream&) = delete;
    InterruptibleStream& operator=(const InterruptibleStream&) = delete;
    ~InterruptibleStream() override;

private:
    std::streambuf::int_type underflow() override;

    std::vector<char> buffer_;
    int descriptor_;
};

}  // namespace voxstage
