#include "support/questions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/random.hpp"
#include "board/symmetry.hpp"
#include "ktour/error.hpp"
#include "support/oracle.hpp"

namespace ktour::testing {
namespace {

struct BoardChoice {
    const char* piece;
    std::uint32_t rows;
    std::uint32_t cols;
};

constexpr std::array<BoardChoice, 26> board_choices = {{
    {"knight", 3, 4}, {"knight", 4, 3}, {"knight", 3, 3}, {"knight", 4, 4}, {"knight", 3, 5}, {"knight", 3, 7},
    {"knight", 4, 5}, {"knight", 1, 1}, {"wazir", 4, 4},  {"wazir", 4, 4},  {"wazir", 3, 4},  {"wazir", 3, 3},
    {"wazir", 2, 6},  {"wazir", 5, 3},  {"wazir", 1, 4},  {"wazir", 2, 2},  {"wazir", 1, 2},  {"wazir", 4, 5},
    {"king", 3, 3},   {"king", 3, 3},   {"king", 2, 4},   {"king", 2, 2},   {"king", 5, 2},   {"king", 2, 3},
    {"1,1", 4, 5},    {"camel", 5, 6},
}};

bool one_in(Random& random, std::uint64_t odds) { return random.below(odds) == 0; }

template <class Values>
auto pick(Random& random, const Values& values) {
    return values[random.below(values.size())];
}

Board random_board(Random& random) {
    const BoardChoice choice = pick(random, board_choices);
    Board board(choice.rows, choice.cols, Piece::parse(choice.piece));
    const Leap leap = board.piece().leaps().back();
    if ((leap.rows + leap.cols) % 2 == 0 && choice.piece != std::string("king")) {  // it keeps to one colour
        for (const Square square : board.squares()) {
            if ((board.row(square) + board.col(square)) % 2 == 1) board.remove(square);
        }
    }
    const Symmetry symmetry = pick(random, symmetries(Rules({board})));
    while (board.size() > 2 && one_in(random, 3)) {
        const Square hole = pick(random, board.squares());
        board.remove(hole);
        if (!one_in(random, 4)) board.remove(symmetry(hole));
    }
    return board;
}

/// A tour to read constraints off, preferring one that `symmetry` maps to itself; or any order of the squares.
Tour guiding_tour(Random& random, const Question& question, const Symmetry& symmetry) {
    std::vector<Tour> tours = oracle_tours(question);
    if (tours.empty()) return question.board.squares();
    std::vector<Tour> symmetric;
    Tour image;
    const Rules rules(question);
    for (const Tour& tour : tours) {
        apply(rules, symmetry, tour, image);
        if (image == tour) symmetric.push_back(tour);
    }
    Tour tour = pick(random, symmetric.empty() ? tours : symmetric);
    if (rules.closed()) std::rotate(tour.begin(), tour.begin() + random.below(tour.size()), tour.end());
    return tour;
}

void add_constraints(Random& random, Question& question) {
    const Board& board = question.board;
    const Symmetry symmetry = pick(random, symmetries(Rules(question)));
    const Tour tour = guiding_tour(random, question, symmetry);
    const bool mirrored = one_in(random, 2);
    const auto add_move = [&](std::vector<Move>& moves, Move move) {
        if (!board.is_move(move.from, move.to)) return;
        moves.push_back(move);
        if (mirrored) moves.push_back(symmetry(move));
    };
    if (one_in(random, 4)) question.start = tour.front();
    if (one_in(random, 4)) question.end = one_in(random, 5) ? pick(random, tour) : tour.back();
    if (one_in(random, 8)) question.prefix.assign(tour.begin(), tour.begin() + 1 + random.below(tour.size()));
    while (one_in(random, 5)) {
        const auto step = static_cast<std::uint32_t>(1 + random.below(tour.size()));
        question.steps.push_back({step, one_in(random, 8) ? pick(random, tour) : tour[step - 1]});
        if (mirrored) question.steps.push_back({board.size() + 1 - step, tour[board.size() - step]});
    }
    while (one_in(random, 4)) {
        const std::size_t at = random.below(tour.size());
        add_move(question.required, {tour[at], tour[(at + 1) % tour.size()]});
    }
    while (one_in(random, 4)) {
        const Square from = pick(random, tour);
        const Neighbours targets = board.moves(from);
        if (targets.empty()) continue;
        add_move(one_in(random, 5) ? question.required : question.forbidden,
                 {from, targets.begin()[random.below(targets.size())]});
    }
}

}  // namespace

Question random_question(std::uint64_t seed) {
    Random random(seed);
    for (;;) {
        Question question{random_board(random)};
        question.kind = static_cast<TourKind>(random.below(3));
        add_constraints(random, question);
        question.equivalence = static_cast<Equivalence>(std::min<std::uint64_t>(random.below(4), 2));
        try {
            const Rules well_formed(question);
            return question;
        } catch (const Error&) {
            continue;
        }
    }
}

std::string as_arguments(const Question& question) {
    const Board& board = question.board;
    std::string text = fmt::format("{}x{} --piece {}", board.rows(), board.cols(), board.piece().name());
    for (const Square hole : board.holes()) text += fmt::format(" --remove {}", hole);
    text += std::array{"", " --closed", " --not-closed"}[static_cast<int>(question.kind)];
    text += std::array{"", " --undirected", " --up-to-symmetry"}[static_cast<int>(question.equivalence)];
    if (question.start) text += fmt::format(" --start {}", *question.start);
    if (question.end) text += fmt::format(" --end {}", *question.end);
    if (!question.prefix.empty()) text += " --prefix '";
    for (const Square square : question.prefix) text += fmt::format("{} ", square);
    if (!question.prefix.empty()) text += "'";
    for (const Move move : question.required) text += fmt::format(" --require {}-{}", move.from, move.to);
    for (const Move move : question.forbidden) text += fmt::format(" --forbid {}-{}", move.from, move.to);
    for (const StepNumber number : question.steps) text += fmt::format(" (step {} on {})", number.step, number.square);
    return text;
}

}  // namespace ktour::testing
