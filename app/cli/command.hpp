#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace voxstage {

/// An option or a positional argument, described without the parser's headers.
struct Option {
    enum class Count : std::uint8_t { optional, required, any };

    std::string name;   // Such as "--size", "-o,--output" or "SCENE".
    std::string value;  // What the help calls its value. A flag has none.
    std::string help;
    /// Stores the value. A UsageError from here gets the option's name in front.
    std::function<void(std::string_view)> take;
    Count count = Count::optional;
    std::string excludes{};  // An earlier option that cannot be given with this one.
};

struct OptionGroup {
    std::string title;
    std::vector<Option> options;
};

/// The options' `take` functions fill in the state that `run` then uses.
struct Command {
    std::string name;
    std::string summary;
    std::vector<OptionGroup> groups;
    std::function<void()> run;
};

Command render_command();
Command convert_command();
Command info_command();

}  // namespace voxstage
