#include "app/cli/command_line.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <numeric>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "app/cli/command.hpp"
#include "app/cli/completion.hpp"
#include "app/cli/manual.hpp"
#include "app/files/profile_log.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

constexpr const char* kFirstExamples =
    "  voxstage                                                fly over the built-in island\n"
    "  voxstage castle.vox                                     or through a file, or a Minecraft world\n"
    "  voxstage render castle.vox --look studio -o castle.png  a picture\n"
    "  voxstage render castle.vox --turntable 90 -o castle.gif a turntable\n";

/// The first is the default.
std::vector<Command> all_commands() {
    return {view_command(),    render_command(), profile_command(),
            convert_command(), info_command(),   raycast_command()};
}

/// Leaves out the lists of exclusions, which the options' own help says better.
struct HelpFormatter : CLI::Formatter {
    std::map<std::string, std::string> examples;  // By command.

    std::string make_description(const CLI::App* app) const override {
        return fmt::format("{}\n\nExamples:\n{}\n", app->get_description(), examples.at(app->get_name()));
    }

    std::string make_option_opts(const CLI::Option* option) const override {
        const bool has_value = option->nonpositional() && option->get_expected_min() > 0;
        return has_value ? " " + option->get_type_name() : "";
    }
};

void add_option(CLI::App& parser, const std::string& group, const Option& option) {
    const auto take_all = [&option](const CLI::results_t& values) {
        try {
            for (const std::string& value : values) option.take(value);
        } catch (const UsageError& error) {
            throw wrong_call("{}: {}", option.name.substr(0, option.name.find(',')), error.what());
        }
        return true;
    };
    CLI::Option* added = nullptr;
    if (option.value.empty()) {
        added = parser.add_flag_callback(option.name, [take_all] { take_all({""}); }, option.help);
    } else {
        added =
            parser.add_option(option.name, CLI::callback_t(take_all), option.help)->type_name(option.value);
        if (option.count >= Option::Count::repeated) {
            added->take_all();
        } else if (added->nonpositional()) {
            added->take_last();  // So that a script can override its own defaults.
        }
    }
    added->group(group)->required(option.count == Option::Count::required);
    for (const std::string& other : option.excludes) added->excludes(other);
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j)
            diagonal = std::exchange(
                row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
    }
    return row.back();
}

/// "; did you mean X?", if one of the names is near a word that is none of them.
std::string suggestion(std::string_view word, const std::vector<std::string>& names) {
    const auto distance = [&](const std::string& name) { return edit_distance(word, name); };
    const std::string nearest = std::ranges::min(names, {}, distance);
    return distance(nearest) > 0 && distance(nearest) <= 2 ? fmt::format("; did you mean {}?", nearest) : "";
}

std::string suggest_option(const std::vector<std::string>& arguments, const Command& command) {
    std::vector<std::string> names;
    for (const OptionGroup& group : command.groups) {
        for (const Option& option : group.options)
            names.push_back(option.name.substr(option.name.find(',') + 1));
    }
    for (const std::string& word : arguments) {
        std::string found = word.starts_with("--") ? suggestion(word.substr(0, word.find('=')), names) : "";
        if (!found.empty()) return found;
    }
    return "";
}

/// Whether the arguments are for the default command. A scene has an extension or a "builtin:", or is a
/// folder.
bool omits_command(const std::vector<std::string>& arguments, const std::vector<Command>& commands) {
    if (arguments.empty()) return true;
    const std::string& first = arguments.front();
    if (first == "-h" || first == "--help" || first == "--version") return false;
    if (first.starts_with('-') || first.find_first_of(".:/") != std::string::npos) return true;
    if (std::none_of(commands.begin(), commands.end(), [&](const Command& c) { return c.name == first; })) {
        if (std::error_code ignored; std::filesystem::is_directory(first, ignored)) return true;
        std::vector<std::string> names(commands.size());
        std::ranges::transform(commands, names.begin(), &Command::name);
        throw wrong_call("'{}' is neither a command nor a scene{} (see `voxstage --help`)", first,
                         suggestion(first, names));
    }
    return false;
}

/// Only letters come before the "=", so that a path such as runs/rate=3/a.vox is no pair.
bool is_pair(const std::string& word) {
    const auto end = std::ranges::find_if(word, [](unsigned char c) { return std::isalpha(c) == 0; });
    return end != word.end() && *end == '=';
}

/// Turns "--aov a=F b=G" into "--aov a=F --aov b=G". The parser's own lists would run on into SCENE.
void repeat_before_pairs(const std::string& option, std::vector<std::string>& arguments) {
    bool in_list = false;
    for (std::size_t i = 0; i < arguments.size() && arguments[i] != "--"; ++i) {
        if (in_list && is_pair(arguments[i]))
            arguments.insert(arguments.begin() + static_cast<std::ptrdiff_t>(i), option);
        in_list = arguments[i] == option || arguments[i].starts_with(option + '=');
        if (arguments[i] == option) ++i;
    }
}

}  // namespace

Option& OptionGroup::add(std::string name, std::string value, std::string help, Take take) {
    options.push_back({std::move(name), std::move(value), std::move(help), std::move(take)});
    return options.back();
}

void OptionGroup::add_flag(std::string name, std::string help, bool& to, bool value) {
    add(std::move(name), "", std::move(help), [&to, value](std::string_view /*text*/) { to = value; });
}

void run_command_line(std::vector<std::string> arguments) {
    const std::vector<Command> commands = all_commands();
    if (!arguments.empty() && arguments.front() == "--complete") {
        for (const std::string& word : complete(commands, std::span(arguments).subspan(1)))
            fmt::print("{}\n", word);
        return;
    }
    if (arguments == std::vector<std::string>{"--manual"}) return fmt::print("{}", manual_page(commands));
    CLI::App program("A sparse voxel octree renderer. With no command, it opens the window.", "voxstage");
    const auto formatter = std::make_shared<HelpFormatter>();
    formatter->examples["voxstage"] = kFirstExamples;
    program.formatter(formatter);
    program.footer("`voxstage COMMAND --help` lists a command's options.");
    program.get_formatter()->column_width(28);
    program.set_version_flag("--version", describe_build());
    program.require_subcommand(1);
    for (const Command& command : commands) {
        CLI::App* parser =
            program.add_subcommand(command.name, command.summary)->group("Commands")->footer("");
        formatter->examples[command.name] = command.examples;
        for (const OptionGroup& group : command.groups) {
            for (const Option& option : group.options) {
                add_option(*parser, group.title, option);
                if (option.count == Option::Count::pairs) repeat_before_pairs(option.name, arguments);
            }
        }
    }

    if (omits_command(arguments, commands)) arguments.insert(arguments.begin(), commands.front().name);
    const auto named = std::ranges::find(commands, arguments.front(), &Command::name);
    const auto chosen = named != commands.end() ? named : commands.begin();
    try {
        program.parse(std::vector(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::Success& help) {
        program.exit(help);
        return;
    } catch (const CLI::ParseError& error) {
        throw wrong_call("{}{} (see `voxstage {} --help`)", error.what(), suggest_option(arguments, *chosen),
                         chosen->name);
    }
    chosen->run();
}

}  // namespace voxstage
