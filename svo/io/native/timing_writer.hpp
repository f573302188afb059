#pragma once

#include <filesystem>

#include "svo/io/native/timing_run.hpp"
#include "svo/util/output_file.hpp"
#include "voxstage/profile.hpp"

namespace voxstage {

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
