// Solves a puzzle as a person would, with pencil marks: the squares that each step may be on, and the moves that each
// square may use. The search engine only extends the path's head, and so meets a late clue last; these rules work from
// all clues at once. docs/batches.md lists them, since they define a puzzle's difficulty.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "base/deadline.hpp"
#include "board/rules.hpp"

namespace ktour::puzzle {

/// Each thread needs its own.
class Solver {
public:
    /// For rules that have a tour, on at most 256 squares. They must outlive the solver. Their pins are always clues.
    static std::unique_ptr<Solver> for_rules(const Rules& rules, Interrupt interrupt);
    /// The most that one takes.
    static std::uint64_t bytes(std::uint32_t squares);
    virtual ~Solver() = default;

    /// Whether a tour fits the clues but not `dropped`. It is looked for near `known`.
    virtual bool has_other_tour(std::span<const StepNumber> clues, StepNumber dropped,
                                std::span<const Square> known) = 0;

    /// The guesses that lead at once to a contradiction, when all are tried.
    virtual std::uint64_t dead_ends(std::span<const StepNumber> clues) = 0;
};

}  // namespace ktour::puzzle
