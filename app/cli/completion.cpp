#include "app/cli/completion.hpp"

#include <algorithm>

#include "app/cli/values.hpp"
#include "svo/build/builtin/builtin.hpp"

namespace voxstage {
namespace {

std::vector<std::string_view> values_of(const Option& option) {
    const bool is_list = option.value.find_first_not_of("abcdefghijklmnopqrstuvwxyz|") == std::string::npos;
    const std::string& choices = is_list ? option.value : option.choices;
    return choices.empty() ? std::vector<std::string_view>() : split(choices, '|');
}

}  // namespace

std::vector<std::string> complete(std::span<const Command> commands, std::span<const std::string> words) {
    if (words.empty()) return {};
    const std::string& word = words.back();
    std::vector<std::string> found;
    const auto offer = [&](std::string_view candidate) {
        if (candidate.starts_with(word)) found.emplace_back(candidate);
    };

    const auto named = std::ranges::find(commands, words.front(), &Command::name);
    for (const OptionGroup& group : (named != commands.end() ? *named : commands.front()).groups) {
        for (const Option& option : group.options) {
            for (const std::string_view name : split(option.name, ',')) {
                if (!name.starts_with('-')) continue;
                if (words.size() > 1 && name == words[words.size() - 2] && !option.value.empty()) {
                    found.clear();
                    std::ranges::for_each(values_of(option), offer);
                    return found;
                }
                if (word.starts_with('-')) offer(name);
            }
        }
    }
    if (word.starts_with('-')) offer("--help");
    if (words.size() == 1) {
        for (const Command& command : commands) offer(command.name);
        if (word.starts_with('-')) offer("--version");
    }
    // Any offer stops the shell from listing files, so "b" alone must leave room for bunny.obj.
    if (word.starts_with("bui")) {
        for (const Builtin* builtin : builtins()) offer("builtin:" + std::string(builtin->name));
    }
    return found;
}

}  // namespace voxstage
