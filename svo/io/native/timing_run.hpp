#pragma once

#include <string>
#include <utility>
#include <variant>
#include <vector>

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

/// The members of a JSON object, without its braces.
std::string json_members(const RunInfo& run);

}  // namespace voxstage
