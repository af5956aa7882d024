#include "ktour/puzzle.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <random>

#include "base/fail.hpp"
#include "base/words.hpp"
#include "board/notation.hpp"
#include "formats/question_json.hpp"
#include "puzzle/clues.hpp"
#include "run/resources.hpp"
#include "sample/exact_source.hpp"

namespace ktour {
namespace {

/// How far the other threads may get ahead of a slow puzzle.
constexpr std::size_t puzzles_ahead = 256;

/// Step numbers tell a tour from its reverse and its images, so classes play no part.
Rules rules_for_puzzles(Question question, const PuzzleOptions& options) {
    const std::uint32_t size = question.board.size();
    if (size > max_puzzle_squares)
        refuse("a puzzle has up to {} squares, and this board has {}; choose a smaller one", max_puzzle_squares, size);
    if (options.clues > size) refuse("this board has {} squares, so `clues` can be at most that", size);
    question.equivalence = Equivalence::directed;
    return Rules(question);
}

/// The rules as the solver is to see them: where a cycle was asked to begin or end is a step number like any other.
Rules with_entry_pinned(Rules rules) {
    if (rules.entry) rules.pins.push_back({rules.entry_is_last ? rules.board.size() : 1, *rules.entry});
    return rules;
}

}  // namespace

PuzzleResult make_puzzles(const Question& question, std::uint64_t size, const std::function<void(const Puzzle&)>& visit,
                          const PuzzleOptions& options) {
    Run run(options.run);
    const Rules rules = rules_for_puzzles(question, options);
    const Rules numbered = with_entry_pinned(rules);
    const Question asked = rules.question();
    const std::uint64_t seed = options.seed ? *options.seed : std::random_device()();
    const sampling::ExactSource source(rules, run);

    struct Slot {
        std::uint64_t number = 0;
        std::optional<Puzzle> puzzle;
    };
    std::vector<Slot> slots(puzzles_ahead);
    std::uint64_t begun = 0;
    const auto take = [&](std::size_t slot) { return (slots[slot].number = begun++) < size; };
    const auto make = [&](std::size_t slot) {
        const std::uint64_t number = slots[slot].number;
        Puzzle& puzzle = slots[slot].puzzle.emplace(Puzzle{fmt::format("{}-{}", seed, number), asked});
        source.draw(seed, number, 1).get(0, puzzle.tour);
        const auto solver = puzzle::Solver::for_rules(numbered, [&run] { run.throw_if_stopping(); });
        Random random = sampling::attempt_generator(~seed, number, 0);
        std::vector<StepNumber>& steps = puzzle.question.steps;
        const std::size_t least = options.clues - std::min<std::size_t>(options.clues, steps.size());
        const std::vector<StepNumber> clues = puzzle::choose_clues(numbered, puzzle.tour, least, *solver, random);
        puzzle.difficulty = solver->solve({clues}).dead_ends;
        steps.insert(steps.end(), clues.begin(), clues.end());
        std::sort(steps.begin(), steps.end());
    };
    const auto give = [&](std::size_t slot) {
        visit(slots[slot].puzzle.value());
        run.set_progress(static_cast<double>(slots[slot].number + 1) / static_cast<double>(size));
    };
    run.pipeline(slots.size(), {take, make, give});
    return {seed, run.elapsed(), run.threads()};
}

std::string puzzle_json(const Puzzle& puzzle) {
    // The stored question would fold the clues at the two ends into its start, prefix and end.
    Question unnumbered = puzzle.question;
    unnumbered.steps.clear();
    const nlohmann::json stored = question_to_json(unnumbered);
    const nlohmann::json usual = question_to_json({Board(1, 1)});

    nlohmann::ordered_json row = {{"id", puzzle.id}};
    for (const char* side : {"rows", "cols"}) {
        if (stored.contains(side)) row[side] = stored[side];
    }
    for (const auto& [name, value] : stored.items()) {
        if (value != usual.value(name, nlohmann::json())) row[name] = value;
    }
    row["steps"] = nlohmann::ordered_json::array();
    for (const StepNumber clue : puzzle.question.steps) row["steps"].push_back({clue.step, clue.square});
    row["tour"] = puzzle.tour;
    row["difficulty"] = puzzle.difficulty;
    return row.dump() + '\n';
}

std::string puzzle_grid(const Puzzle& puzzle) {
    const Rules rules = with_entry_pinned(Rules(puzzle.question));
    std::vector<std::string> cells(rules.board.frame_size(), ".");
    for (const Square hole : rules.board.holes()) cells[hole] = "#";
    for (const StepNumber pin : rules.pins) cells[pin.square] = std::to_string(pin.step);
    return board_table(rules.board, cells);
}

}  // namespace ktour
