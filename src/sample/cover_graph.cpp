#include "sample/cover_graph.hpp"

#include <algorithm>

#include "board/move_table.hpp"

namespace ktour::sampling {

CoverGraph::CoverGraph(const Rules& rules) : is_laid_out(rules.board.is_plain() && rules.symmetric_images.empty()) {
    rules.symmetric_images.empty() ? add_moves(rules) : add_orbits(rules);
}

Vertex CoverGraph::add_vertex(int edges) {
    neighbours.emplace_back();
    need.push_back(edges);
    sign.push_back(0);
    return size() - 1;
}

void CoverGraph::link(Vertex one, Vertex other, std::size_t times) {
    neighbours[one].insert(neighbours[one].end(), times, other);
    neighbours[other].insert(neighbours[other].end(), times, one);
}

void CoverGraph::add_moves(const Rules& rules) {
    squares = rules.board.squares();
    while (size() < squares.size()) add_vertex(2);
    const MoveTable moves(rules);
    const Colouring colouring(rules.board, moves);
    const auto vertex_on = [&](Square square) {
        return static_cast<Vertex>(std::ranges::lower_bound(squares, square) - squares.begin());
    };
    int free_ends = rules.closed() ? 0 : 2;
    std::vector<bool> may_end(squares.size(), true);
    for (const StepNumber pin : rules.pins) {
        may_end[vertex_on(pin.square)] = false;
        if (rules.closed() || (pin.step != 1 && pin.step != squares.size())) continue;
        --need[vertex_on(pin.square)];
        --free_ends;
    }
    if (squares.size() == 1) need[0] = free_ends = 0;

    int surplus = 0;  // of the one colour's needs over the other's
    for (Vertex vertex = 0; vertex < squares.size(); ++vertex) {
        if (colouring.alternates) sign[vertex] = colouring.colour[squares[vertex]] == Colouring::even ? 1 : -1;
        need[vertex] -= static_cast<int>(moves.forced(squares[vertex]).size());
        surplus += sign[vertex] * need[vertex];
    }
    for (Vertex vertex = 0; vertex < squares.size(); ++vertex) {
        for (const Square to : moves.allowed(squares[vertex])) {
            const Vertex other = vertex_on(to);
            if (moves.forced(squares[vertex]).contains(to)) {
                if (vertex < other) forced.push_back({vertex, other});
            } else if (need[vertex] > 0 && need[other] > 0) {
                neighbours[vertex].push_back(other);
            }
        }
    }

    // Every move takes one from each colour's needs, so the free ends must take up the surplus.
    if (colouring.alternates) {
        add_free_ends(1, (free_ends + surplus) / 2, may_end);
        add_free_ends(-1, (free_ends - surplus) / 2, may_end);
    } else {
        add_free_ends(0, free_ends, may_end);
    }
}

bool CoverGraph::suits(const Rules& rules) {
    constexpr std::size_t most_cover_moves = 9;
    const auto is_crowded = [&](Square square) { return rules.board.moves(square).size() > most_cover_moves; };
    if (std::ranges::any_of(rules.board.squares(), is_crowded)) return false;
    // A smaller board may fold to a cycle of two.
    constexpr std::uint32_t least_folded_squares = 17;
    const std::size_t ends =
        rules.closed() ? 0 : std::size_t{rules.first().has_value()} + std::size_t{rules.last().has_value()};
    return rules.symmetric_images.empty() ||
           (rules.board.size() >= least_folded_squares && rules.required.empty() && rules.pins.size() == ends);
}

void CoverGraph::add_free_ends(int sign_of_squares, int ends, const std::vector<bool>& may_end) {
    if (ends == 0) return;
    const Vertex joint = add_vertex(ends);
    sign[joint] = -sign_of_squares;
    for (Vertex vertex = 0; vertex < squares.size(); ++vertex) {
        if (sign[vertex] == sign_of_squares && may_end[vertex] && need[vertex] != 0) link(vertex, joint);
    }
}

}  // namespace ktour::sampling
