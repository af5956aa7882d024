// Narrowing a graph to the paths that a question asks for. Counts, listings and the decider all build their problems
// from these steps, so they agree on what a constraint means.
//
// A pin (a step number) is the costliest constraint: the frontier engine takes none, and the search shares no work
// until it is past the last. So pins are turned into ends and required moves wherever that says the same. Each function
// gives nothing where plainly no path is left.
#pragma once

#include <optional>
#include <vector>

#include "board/graph/problem.hpp"
#include "board/rules.hpp"

namespace ktour::counting {

/// Sorts the pins by position, and returns false if two clash.
bool sort_pins(std::vector<Pin>& pins);

/// The rules' pins, in the vertices of a problem on all of the board's squares.
std::vector<Pin> pins_of(const Rules& rules, const Problem& problem);

/// The graph as a path problem with any ends.
Problem as_paths(Problem graph);

/// The paths that pass all these pins, in any order and at any position. Pins at an end become that end, and
/// consecutive ones a required move, so that only those which float in mid-path remain, for the search.
std::optional<Problem> with_pins(Problem problem, std::vector<Pin> pins);

/// The cycles of the graph, each read as a path from `first` through `second`, that pass the pins.
std::optional<Problem> cycles_read_from(Problem graph, Vertex first, Vertex second, std::vector<Pin> pins);

/// The paths that begin on one vertex.
std::optional<Problem> starting_on(Problem problem, Vertex start);

/// Rules out as ends the squares one move of the piece from `start`, whether or not that move is allowed.
void exclude_closing_ends(const Board& board, Problem& problem, Vertex start);

/// Has the search keep to the tours that have the rules' symmetries. The paths are on all of the board's squares, and
/// stand for cycles if the rules are closed.
void require_symmetries(const Rules& rules, Problem& paths);

/// A map of indices as one of the problem's vertices.
Permutation on_vertices(const Problem& problem, const std::vector<Square>& image);

/// The same paths, backward.
Problem reversed(Problem problem);

}  // namespace ktour::counting
