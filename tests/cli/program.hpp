#pragma once

#include <set>
#include <string>
#include <vector>

#include "tests/support/files.hpp"

// Drives the real program, and reads what it writes with other code than wrote it.
namespace voxstage::test {

struct Outcome {
    int status = 0;  // The exit code, or minus the signal that ended it.
    std::string out;
    std::string err;
};

template <class T>
struct Image {
    int width = 0;
    int height = 0;
    int channels = 0;
    std::vector<T> values;

    T at(int x, int y, int channel = 0) const { return values.at((y * width + x) * channels + channel); }
};

using Rows = std::vector<std::vector<std::string>>;

/// A folder to run the program in. It starts with scene.txt: an 8 x 6 grey floor, and on its cell (2, 3) a
/// red tower up to z = 4.
class Sandbox : public TempFolder {
public:
    Sandbox();

    /// `command` is split at its spaces. The program finds no display and, unless `with_gpu`, no GPU.
    Outcome run(const std::string& command, bool with_gpu = true) const;

    /// Returns standard output, and throws unless the program succeeds.
    std::string succeed(const std::string& command) const;

    /// Runs it on a terminal, and sends `signal` once that shows `text`.
    Outcome interrupt(const std::string& command, const std::string& text, int signal) const;

    std::set<std::string> files() const;
    std::string read(const std::string& name) const { return read_file(*this / name); }
    Image<unsigned char> read_png(const std::string& name) const;
    Image<double> read_exr(const std::string& name, const std::string& channels) const;
    Image<double> read_npy(const std::string& name) const;

private:
    int start(const std::string& command, bool with_gpu, const std::string& errors) const;

    TempFolder streams_;
};

Rows split_csv(const std::string& text);

/// The value at a JSON pointer, such as "/size/0", written as JSON. Throws if the text is not JSON.
std::string json_at(const std::string& text, const std::string& pointer);
std::size_t json_size(const std::string& text, const std::string& pointer);

}  // namespace voxstage::test
