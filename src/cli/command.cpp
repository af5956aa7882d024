#include "cli/command.hpp"

#include "base/words.hpp"

namespace ktour::cli {

std::vector<Command> all_commands() {
    return {count_command(),  list_command(),  sample_command(), puzzle_command(),  find_command(),
            greedy_command(), moves_command(), verify_command(), convert_command(), draw_command(),
            plan_command(),   merge_command(), bench_command()};
}

std::vector<Option> options_of(const Command& command) {
    std::vector<Option> options;
    for (const OptionGroup& group : command.groups) {
        options.insert(options.end(), group.options.begin(), group.options.end());
    }
    return options;
}

std::vector<std::string_view> choices_of(const Option& option) {
    if (option.value.find('|') == std::string_view::npos) return {};
    return split(option.value, "|");
}

}  // namespace ktour::cli
