#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include "svo/util/output_file.hpp"
#include "voxstage/profile.hpp"

namespace voxstage {

/// What a measurement was taken on. It heads timing files, traces and saved comparisons.
struct RunInfo {
    using Value = std::variant<std::string, double, std::vector<double>>;

    std::string card;  // Or the processor.
    std::string driver;
    std::string build;
    std::string scene;
    std::vector<std::pair<std::string, Value>> settings;
};

/// `run` as a JSON object without its braces, so that a writer can go on to stream members of its own.
std::string json_members(const RunInfo& run);

/// Writes a row for each step of each frame as the frames come, in CSV or JSON by the extension.
class TimingWriter {
public:
    /// Throws UsageError if the extension is neither.
    TimingWriter(const std::filesystem::path& path, const RunInfo& run);

    void add(const FrameProfile& profile);
    void commit();

private:
    bool json_;
    bool empty_ = true;
    OutputFile file_;
};

}  // namespace voxstage
