// From a tour of the folded board back to a symmetric tour.
//
// A symmetric tour is settled by a path or cycle through the orbits of squares: under a half turn, a1 and h8 are one
// orbit. That board is half the size, and has no symmetry left to keep. But two orbits may have several orbits of moves
// between them, of which one is taken at random, so the unfolded moves may come apart into loops and be no tour.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "board/graph/problem.hpp"
#include "board/rules.hpp"
#include "search/solve/solver.hpp"
#include "system/random.hpp"

namespace ktour::counting {

class Unfolder {
public:
    explicit Unfolder(Rules rules);

    /// The products of the rules' symmetries.
    const std::vector<Permutation>& group() const { return group_; }

    /// For each member of the group, the move from a square to that image of another, if a symmetric tour may make it.
    /// If one of them is required, just that.
    std::vector<Move> lifts(Square from, Square to) const;

    /// A checked tour, from a square of each orbit in turn. Unless they are a cycle, the last is a centre: a square
    /// that a symmetry fixes, or one with a move to its own image. So is the first, if the rules are closed.
    std::optional<std::vector<Square>> unfolded(std::span<const Square> orbits, bool is_cycle, Random& random) const;

private:
    Rules rules_;
    std::vector<Permutation> group_;
};

/// Finds one symmetric tour of a large board. The folded board is a graph like any other, so the heuristics find a tour
/// of that, which is then unfolded; if it comes apart, they try again. The solver proves nothing, and it is empty for a
/// tiny board. The arguments must outlive it.
search::Solver folded_heuristics(const Rules& rules, search::Effort& effort, Random& random);

}  // namespace ktour::counting
