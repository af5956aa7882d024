#include "board/move_graph.hpp"

namespace ktour {

std::optional<Problem> move_graph(const Rules& rules) {
    if (std::ranges::any_of(rules.required, [&](Move move) { return rules.is_forbidden(move); })) return std::nullopt;
    Problem problem{.is_cycle = rules.closed(),
                    .squares = rules.board.squares(),
                    .cols = rules.board.is_plain() ? rules.board.cols() : 0};
    for (Vertex vertex = 0; vertex < problem.size(); ++vertex) {
        const Square from = problem.squares[vertex];
        for (const Square to : rules.board.moves(from)) {
            if (to < from || rules.is_forbidden({from, to})) continue;
            problem.edges.push_back({vertex, vertex_at(problem, to), 1, rules.is_required({from, to})});
        }
    }
    if (!problem.is_cycle) problem.may_start = problem.may_end = std::vector<bool>(problem.size(), true);
    return problem;
}

}  // namespace ktour
