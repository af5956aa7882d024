// What the proofs ask of a board, answered for a whole rectangle without a table or a pass over its squares.
#pragma once

#include <array>
#include <vector>

#include "board/move_table.hpp"

namespace ktour {

class Rectangle {
public:
    /// Whether the board is plain, and the question has neither holes nor forbidden moves.
    static bool fits(const Rules& rules);

    /// The rules must fit, and outlive it.
    explicit Rectangle(const Rules& rules);

    /// Whether moves lead from each square to every other.
    bool is_connected() const;
    /// If so: whether every move goes between the colours of a chessboard. If not, the colours mean nothing.
    bool alternates() const;
    Colouring::Colour colour(Square square) const;

    /// As in a MoveTable.
    MoveTable::Targets allowed(Square from) const;
    MoveTable::Targets forced(Square from) const;

    /// By rising index: the squares that the question names, and the first few of each kind of the others. Two squares
    /// are of a kind if the same pairs of leaps stay on the board from both.
    std::vector<Square> samples() const;

private:
    const Rules& rules_;
    const Board& board_;
    std::array<Square, 8> offsets_{};
    std::vector<Move> forced_;  // normalised and sorted
};

}  // namespace ktour
