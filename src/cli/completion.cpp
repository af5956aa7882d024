#include "cli/completion.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/command.hpp"

namespace ktour::cli {
namespace {

std::vector<std::string> spellings_of(const Option& option) {
    std::vector<std::string> spellings{fmt::format("--{}", option.name)};
    if (option.letter != 0) spellings.push_back({'-', option.letter});
    return spellings;
}

bool names_a_file(const Option& option) { return option.value.starts_with("FILE") || option.value == "BOARD"; }

/// Text for the inside of single quotes, in a description that zsh's completion system reads.
std::string zsh_text(std::string_view text) {
    std::string result;
    for (const char letter : text) {
        if (std::string_view("[]:\\`$").find(letter) != std::string_view::npos) result += '\\';
        result += letter == '\'' ? "'\\''" : std::string(1, letter);
    }
    return result;
}

std::string zsh_argument(const Option& option) {
    if (option.value.empty()) return "";
    const auto choices = choices_of(option);
    if (!choices.empty()) return fmt::format(":{}:({})", option.name, fmt::join(choices, " "));
    return fmt::format(":{}:{}", zsh_text(option.value), names_a_file(option) ? "_files" : " ");
}

}  // namespace

std::string bash_completion() {
    std::vector<std::string_view> names;
    std::string values;
    std::string options;
    for (const Command& command : all_commands()) {
        names.push_back(command.name);
        options += fmt::format("        {}:*:-*) words='--help", command.name);
        for (const Option& option : options_of(command)) {
            options += fmt::format(" --{}", option.name);
            if (option.value.empty() || names_a_file(option)) continue;
            for (const std::string& spelling : spellings_of(option)) {
                values += fmt::format("        {}:{}:*) words='{}' ;;\n", command.name, spelling,
                                      fmt::join(choices_of(option), " "));
            }
        }
        options += "' ;;\n";
    }
    return fmt::format(R"(# Completion for ktour in bash, as `ktour --completion bash` prints it.
_ktour() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} command=${{COMP_WORDS[1]}} words
    ((COMP_CWORD > 1)) || command=
    case $command:${{COMP_WORDS[COMP_CWORD - 1]}}:$word in
        :* | help:*) words='{} help --help --version' ;;
{}{}        *) compopt -o default 2>/dev/null; return 0 ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -F _ktour ktour
)",
                       fmt::join(names, " "), values, options);
}

std::string zsh_completion() {
    std::string summaries;
    std::string cases;
    for (const Command& command : all_commands()) {
        summaries += fmt::format("    '{}:{}'\n", command.name, zsh_text(command.summary));
        cases += fmt::format("    {}) _arguments \\\n", command.name);
        for (const Option& option : options_of(command)) {
            for (const std::string& spelling : spellings_of(option)) {
                cases += fmt::format("        '{}{}[{}]{}' \\\n", option.repeatable ? "*" : "", spelling,
                                     zsh_text(option.help), zsh_argument(option));
            }
        }
        cases += "        '--help[Show the options and examples.]' '*:operand:_files' ;;\n";
    }
    return fmt::format(R"(#compdef ktour
# Completion for ktour in zsh, as `ktour --completion zsh` prints it.
local -a summaries=(
{})
if ((CURRENT == 2)); then
    _describe command summaries
    return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                       summaries, cases);
}

}  // namespace ktour::cli
