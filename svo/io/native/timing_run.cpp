#include "svo/io/native/timing_run.hpp"

#include <fmt/format.h>

#include "svo/io/core/json_text.hpp"

namespace voxstage {
namespace {

std::string json_value(const RunInfo::Value& value) {
    if (const auto* text = std::get_if<std::string>(&value)) return json_string(*text);
    if (const auto* number = std::get_if<double>(&value)) return fmt::format("{}", *number);
    std::string list;
    for (const double number : std::get<std::vector<double>>(value)) {
        list += fmt::format("{}{}", list.empty() ? "" : ",", number);
    }
    return '[' + list + ']';
}

}  // namespace

std::string json_members(const RunInfo& run) {
    std::string settings;
    for (const auto& [key, value] : run.settings) {
        settings += fmt::format("{}{}:{}", settings.empty() ? "" : ",", json_string(key), json_value(value));
    }
    return fmt::format(R"("card":{},"driver":{},"build":{},"scene":{},"settings":{{{}}})",
                       json_string(run.card), json_string(run.driver), json_string(run.build),
                       json_string(run.scene), settings);
}

}  // namespace voxstage
