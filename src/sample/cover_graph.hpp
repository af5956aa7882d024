// A cover gives each square as many moves as a tour does, but may fall into separate loops. This file turns a question
// into the plain form in which covers are counted: choose edges so that each vertex gets exactly what it needs.
#pragma once

#include <cstdint>
#include <vector>

#include "board/rules.hpp"
#include "graph/problem.hpp"

namespace ktour::sampling {

/// The first vertices are the board's squares in rising index. Up to two more, the joints, stand for "the tour ends
/// here": a square with an edge to a joint has one move fewer.
struct CoverGraph {
    /// `disprove` must have found nothing against the rules. Step numbers in mid-tour only force the moves between
    /// consecutive ones.
    explicit CoverGraph(const Rules& rules);

    std::uint32_t size() const { return static_cast<std::uint32_t>(need.size()); }
    bool is_square(Vertex vertex) const { return vertex < squares.size(); }

    /// Whether the tables take a question. They know no symmetry, and give each step at most 64 choices.
    static bool suits(const Rules& rules);

    std::vector<Square> squares;
    /// Whether the board is plain, so that its rows and columns are good orders.
    bool is_laid_out;
    /// The moves that every tour makes. They are not among the edges, and `need` leaves them out.
    std::vector<Edge> forced;
    std::vector<std::vector<Vertex>> neighbours;
    std::vector<int> need;
    /// 1 or -1 by colour, so that every edge joins one of each; or all 0 if there are no such colours.
    std::vector<int> sign;

private:
    void add_free_ends(int sign_of_squares, int ends, const std::vector<bool>& may_end);
};

}  // namespace ktour::sampling
