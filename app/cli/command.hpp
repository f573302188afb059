#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace voxstage {

/// Stores an option's value. A UsageError from here gets the option's name in front.
using Take = std::function<void(std::string_view)>;

/// An option or a positional argument, described without the parser's headers.
struct Option {
    /// An option of `pairs` may be repeated too, and takes each word like KEY=VALUE that follows it.
    enum class Count : std::uint8_t { optional, required, repeated, pairs };

    std::string name;   // Such as "--size", "-o,--output" or "SCENE".
    std::string value;  // What the help calls its value. A flag has none.
    std::string help;
    Take take;
    Count count = Count::optional;
    std::vector<std::string> excludes{};  // Earlier options that cannot be given with this one.
    std::string choices{};  // Such as "a|b", for completion. By default `value`, if it is such a list.
};

struct OptionGroup {
    std::string title;
    std::vector<Option> options{};

    Option& add(std::string name, std::string value, std::string help, Take take);
    void add_flag(std::string name, std::string help, bool& to, bool value = true);
};

/// The options fill in the state that `run` then uses.
struct Command {
    std::string name;
    std::string summary;
    std::vector<OptionGroup> groups;
    std::function<void()> run;
    std::string examples{};  // Lines that its help starts with.
};

Command view_command();
Command render_command();
Command profile_command();
Command convert_command();
Command info_command();
Command raycast_command();

}  // namespace voxstage
