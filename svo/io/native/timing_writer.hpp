#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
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

/// A comparison of schedules has more columns, and also rows for the modelled passes.
enum class TimingKind : std::uint8_t { plain, comparison };

/// What a frame of a comparison ran with.
struct ComparedCall {
    std::string_view schedule;
    std::uint32_t samples = 0;  // Those of the modelled passes. The steps' are in their profile.
};

/// Writes a row for each step of each frame as the frames come, in CSV or JSON by the extension.
class TimingWriter {
public:
    /// Throws UsageError if the extension is neither.
    TimingWriter(const std::filesystem::path& path, const RunInfo& run, TimingKind kind = TimingKind::plain);

    void add(const FrameProfile& profile, const ComparedCall& call = {});
    void commit();

private:
    bool json_;
    TimingKind kind_;
    bool empty_ = true;
    OutputFile file_;
};

}  // namespace voxstage
