// Graph files. What is read must come back the same from the stored question.
#include "harness.hpp"

#include "ktour/graph_file.hpp"
#include "ktour/text.hpp"

void ktour::fuzz::try_input(std::string_view bytes) {
    const Question question{parse_graph_text(bytes)};
    require(parse_stored_question(stored_question(question)) == question, "a graph that changes when it is stored");
    for (const Square vertex : question.board.squares()) {
        require_printable(question.board.name(vertex));
        require(question.board.square(question.board.name(vertex)) == vertex, "a name that is not its vertex's");
    }
}
