#include "board/move_table.hpp"

#include <deque>

namespace ktour {
namespace {

/// The bit that stands for a move among the leaps from its first square, or 0 if the piece cannot make it.
std::uint8_t leap_bit(const Board& board, Square from, Square to) {
    const auto leaps = board.piece().leaps();
    const Leap leap{static_cast<int>(board.row(to) - board.row(from)),
                    static_cast<int>(board.col(to) - board.col(from))};
    const auto found = std::ranges::find(leaps, leap);
    return found == leaps.end() ? 0 : 1 << (found - leaps.begin());
}

}  // namespace

MoveTable::MoveTable(const Rules& rules, Pacer pacer)
    : allowed_(rules.board.frame_size()), forced_(rules.board.frame_size()) {
    const Board& board = rules.board;
    const auto leaps = board.piece().leaps();
    for (std::size_t leap = 0; leap < leaps.size(); ++leap) {
        // A leap past the top or left edge wraps around to a huge value.
        const auto down = static_cast<std::uint32_t>(leaps[leap].rows);
        const auto right = static_cast<std::uint32_t>(leaps[leap].cols);
        offsets_[leap] = board.at(down, right);
        for (std::uint32_t row = 0; row < board.rows(); ++row) {
            if (row + down >= board.rows()) continue;
            for (std::uint32_t col = 0; col < board.cols(); ++col) {
                pacer.step();
                const Square from = board.at(row, col);
                if (col + right < board.cols() && board.contains(from) && board.contains(from + offsets_[leap])) {
                    allowed_[from] |= 1 << leap;
                }
            }
        }
    }
    for (const Move move : rules.forbidden) {
        allowed_[move.from] &= ~leap_bit(board, move.from, move.to);
        allowed_[move.to] &= ~leap_bit(board, move.to, move.from);
    }
    for (const std::vector<Move>& moves : {rules.required, pinned_moves(rules)}) {
        for (const Move move : moves) {
            forced_[move.from] |= allowed_[move.from] & leap_bit(board, move.from, move.to);
            forced_[move.to] |= allowed_[move.to] & leap_bit(board, move.to, move.from);
        }
    }
}

std::vector<Move> pinned_moves(const Rules& rules) {
    std::vector<Move> moves;
    for (std::size_t at = 1; at < rules.pins.size(); ++at) {
        const StepNumber before = rules.pins[at - 1];
        if (before.step + 1 == rules.pins[at].step) moves.push_back({before.square, rules.pins[at].square});
    }
    if (rules.closed() && rules.first() && rules.last()) moves.push_back({*rules.last(), *rules.first()});
    return moves;
}

Colouring::Colouring(const Board& board, const MoveTable& moves, Pacer pacer) : colour(board.frame_size(), unreached) {
    Square lowest = 0;
    while (!board.contains(lowest)) ++lowest;
    colour[lowest] = even;
    // Breadth first, since a stack would grow to half the board.
    for (std::deque<Square> queue{lowest}; !queue.empty(); queue.pop_front()) {
        pacer.step();
        const Square from = queue.front();
        ++(colour[from] == even ? evens : odds);
        for (const Square to : moves.allowed(from)) {
            if (colour[to] == colour[from]) alternates = false;
            if (colour[to] != unreached) continue;
            colour[to] = colour[from] == even ? odd : even;
            queue.push_back(to);
        }
    }
}

}  // namespace ktour
