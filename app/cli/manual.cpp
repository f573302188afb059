#include "app/cli/manual.hpp"

#include <map>
#include <string_view>

#include <fmt/format.h>

namespace voxstage {
namespace {

constexpr std::string_view kManualHead = R"(.TH VOXSTAGE 1 "" voxstage "User Commands"
.nh
.ad l
.SH NAME
voxstage \- view, render and cast rays into sparse voxel octrees
.SH SYNOPSIS
)";

constexpr std::string_view kManualDescription = R"(.SH DESCRIPTION
voxstage renders voxel files, meshes and point clouds on an NVIDIA GPU, or else on the CPU.
With no command it opens the window, where F1 lists the keys.
Defaults are given in brackets.
If an option is given twice, the last one counts.
.TP
\fB\-h\fR, \fB\-\-help\fR
List the commands or, after a command, its options
.TP
\fB\-\-version\fR
Print the version and how it was built
)";

constexpr std::string_view kManualTail = R"(.SH "EXIT STATUS"
0 on success, 2 for a wrong call and 1 for any other failure.
.SH FILES
.TP
.I $XDG_CONFIG_HOME/voxstage/viewer.json
The viewer's settings and saved views, by default under
.IR \(ti/.config .
.SH "SEE ALSO"
The full manual is in
.I share/doc/voxstage
under the prefix that voxstage is installed in.
)";

std::string roff_text(std::string_view text) {
    std::string result = "\\&";  // Or a full stop at the start of a line would begin a request.
    for (const char letter : text) {
        switch (letter) {
            case '\\':
                result += "\\e";
                break;
            case '-':
                result += "\\-";
                break;
            case '|':
                result += "|\\:";
                break;  // A long list of choices may break here.
            case '\n':
                result += ' ';
                break;
            default:
                result += letter;
        }
    }
    return result;
}

bool is_positional(const Option& option) {
    return !option.name.starts_with('-');
}

std::string roff_synopsis(const Command& command) {
    std::string line = "\\fBvoxstage " + command.name + "\\fR";
    for (const OptionGroup& group : command.groups) {
        for (const Option& option : group.options) {
            if (!is_positional(option)) continue;
            const std::string word = "\\fI" + roff_text(option.name) + "\\fR";
            line += option.count == Option::Count::required ? ' ' + word : " [" + word + ']';
        }
    }
    return line + " [\\fIOPTION\\fR...]\n.br\n";
}

std::string roff_options(const OptionGroup& group) {
    std::string text;
    for (const Option& option : group.options) {
        text += ".TP\n\\fB" + roff_text(option.name) + "\\fR";
        if (!is_positional(option) && !option.value.empty())
            text += " \\fI" + roff_text(option.value) + "\\fR";
        text += '\n' + roff_text(option.help) + '\n';
    }
    return text;
}

}  // namespace

std::string manual_page(std::span<const Command> commands) {
    std::string page(kManualHead);
    for (const Command& command : commands) page += roff_synopsis(command);
    page += kManualDescription;
    std::map<std::string, std::string> listed_under;  // Commands share most groups, which are listed once.
    for (const Command& command : commands) {
        page += fmt::format(".SH \"voxstage {}\"\n{}.\n", command.name, roff_text(command.summary));
        for (const OptionGroup& group : command.groups) {
            const auto [listed, is_new] = listed_under.emplace(roff_options(group), command.name);
            page += ".SS " + roff_text(group.title) + '\n';
            page += is_new ? listed->first : fmt::format("As for \\fB{}\\fR.\n", listed->second);
        }
    }
    return page += kManualTail;
}

}  // namespace voxstage
