#include "read/trial.hpp"

#include <algorithm>

#include "base/random.hpp"
#include "read/judge.hpp"
#include "read/limits.hpp"
#include "read/shape.hpp"

namespace ktour::reading {
namespace {

constexpr std::uint64_t most_tried_tours = 200;

/// An invalid tour earns its coverage, at most 1, and up to this much for the share of its steps that are legal.
constexpr double legal_steps_merit = 0.5;
constexpr double valid_tour_merit = 2;

/// What is left of its coverage to a grid that is a strain to believe.
constexpr double strained_share = 0.5;

bool is_zero(const Token& token) { return token.kind == Token::number && token.value == 0; }

/// One with the wrong shape is; so is one that needs 0 to mean unvisited, and has a wrong move besides.
bool is_strained_grid(Fault fault, bool skips_zero) {
    return fault == Fault::unreadable || (skips_zero && fault == Fault::illegal_move);
}

}  // namespace

Trial::Trial(Sample sample, const Reading& tried, Board on) : reading(tried), board(std::move(on)) {
    const Rules rules(Question{board});
    Judge judge(rules, reading);
    TextScanner scanner(sample.text, reading, &board);
    WrittenTour written;
    while (tours < most_tried_tours && (tours == 0 || scanner.offset() < block_bytes) && scanner.next(written)) {
        if (!written.is_closed && !sample.is_whole) {
            is_cut_off = tours == 0;
            break;
        }
        const Verdict verdict = judge.judge(written);
        const bool shows_zero = std::ranges::any_of(written.tokens, is_zero);
        const double covered = verdict.valid() ? 1 : coverage(written, reading, board);
        const bool skips_zero = shows_zero && reading.base == 1 && board.size() == board.frame_size();
        const double share =
            reading.form == Form::grid && is_strained_grid(verdict.fault, skips_zero) ? strained_share : 1;
        if (tours++ == 0) {
            first_coverage = covered;
            first_legal_steps = verdict.legal_steps;
            first_rows = written.rows();
            first_width = written.row(0).size();
        }
        valid += verdict.valid() ? 1 : 0;
        merit += verdict.valid() ? valid_tour_merit
                                 : share * covered + legal_steps_merit * verdict.legal_steps / board.size();
        for (const Square square : judge.squares()) digest = scramble(digest + square + 1);
        has_zero = has_zero || shows_zero;
    }
}

}  // namespace ktour::reading
