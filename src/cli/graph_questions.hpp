// --graph, whose file may hold many graphs for count and find.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>

#include "cli/arguments.hpp"
#include "ktour/graph_file.hpp"
#include "ktour/question.hpp"

namespace ktour::cli {

class GraphQuestions {
public:
    /// Reads the first two graphs. If there is a second, it refuses the options that are `only_for_one`.
    GraphQuestions(const Arguments& arguments, std::initializer_list<std::string_view> only_for_one);

    bool are_many() const { return second_.has_value(); }
    Question first() const;

    /// Gives each graph's question, with what is left of `run`, and returns their number.
    using Answer = std::function<void(const Question& question, const RunOptions& run)>;
    std::uint64_t answer_each(RunOptions run, const Answer& answer);

private:
    const Arguments& arguments_;
    GraphFile file_;
    Board first_;
    std::optional<Board> second_;
};

}  // namespace ktour::cli
