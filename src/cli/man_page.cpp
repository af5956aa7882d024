#include "cli/man_page.hpp"

#include <fmt/format.h>

#include "cli/help.hpp"
#include "ktour/options.hpp"

namespace ktour::cli {
namespace {

/// A line of text in which roff changes nothing, so that an example can be pasted into a shell.
std::string roff(std::string_view text) {
    std::string result = "\\&";
    for (const char letter : text) {
        switch (letter) {
            case '\\': result += "\\e"; break;
            case '-': result += "\\-"; break;
            case '\'': result += "\\(aq"; break;
            case '"': result += "\\(dq"; break;
            case '`': result += "\\(ga"; break;
            default: result += letter;
        }
    }
    return result;
}

std::string roff_entry(std::string_view term, std::string_view text) {
    return fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(term), roff(text));
}

}  // namespace

std::string man_page() {
    std::string page = fmt::format(
        ".TH KTOUR 1 \"\" \"ktour {}\" \"User Commands\"\n.SH NAME\nktour \\- {}\n.SH SYNOPSIS\n"
        ".B ktour\n.I COMMAND\n.RI [ OPTIONS ]\n.SH DESCRIPTION\n{}\n",
        version(), program_summary, roff(notation_help));
    for (const Command& command : all_commands()) {
        page += fmt::format(".SH \"ktour {} {}\"\n{}\n", command.name, command.operands, roff(command.description));
        for (const OptionGroup& group : command.groups) {
            page += fmt::format(".SS {}\n", group.title);
            for (const Option& option : group.options) page += roff_entry(option_synopsis(option), option.help);
        }
        page += ".SS Examples\n";
        for (const Example& example : command.examples)
            page += roff_entry(fmt::format("ktour {}", example.arguments), example.purpose);
    }
    return page + fmt::format(".SH EXIT STATUS\n{}\n", roff(exit_code_help));
}

}  // namespace ktour::cli
