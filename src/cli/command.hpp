// Commands describe themselves in data. The parser, the help, the man page and the shell completions all read these
// tables, so none of them can drift from the others.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace ktour::cli {

class Arguments;

struct Option {
    std::string_view name;
    /// Empty for a flag; else a placeholder such as `FILE`, or the choices, as `a|b|c`.
    std::string_view value;
    std::string_view help;
    char letter = 0;
    bool repeatable = false;
};

struct OptionGroup {
    std::string_view title;
    std::vector<Option> options;
};

struct Example {
    std::string_view arguments;  ///< What follows `ktour`.
    std::string_view purpose;
};

struct Command {
    std::string_view name;
    /// As `BOARD [SQ]` or `FILE...`, which also says how many there may be.
    std::string_view operands;
    std::string_view summary;
    std::string_view description;
    std::vector<OptionGroup> groups;
    std::vector<Example> examples;
    /// Returns the exit code.
    int (*run)(const Arguments&);
};

// Each is defined in commands/, in a file of its name.
Command count_command();
Command list_command();
Command sample_command();
Command puzzle_command();
Command find_command();
Command greedy_command();
Command moves_command();
Command verify_command();
Command convert_command();
Command stats_command();
Command draw_command();
Command plan_command();
Command merge_command();
Command bench_command();

/// Every command, in the order of the help.
std::vector<Command> all_commands();

/// The options of all the command's groups.
std::vector<Option> options_of(const Command& command);

/// The values that an option takes, or none if it takes other things than a choice.
std::vector<std::string_view> choices_of(const Option& option);

}  // namespace ktour::cli
