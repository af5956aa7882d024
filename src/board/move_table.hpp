// The moves that a question leaves, in two bytes a square. A Problem's edge list would take fifty times as much, and
// Board::moves divides on every call; both matter on a board of millions of squares.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <iterator>
#include <vector>

#include "base/deadline.hpp"
#include "board/rules.hpp"

namespace ktour {

/// Asks an Interrupt, if there is one, now and then during a pass over a huge board.
struct Pacer {
    void step() {
        constexpr unsigned period = 1 << 16;
        if (++steps % period == 0 && interrupt) interrupt();
    }

    Interrupt interrupt = {};
    unsigned steps = 0;
};

class MoveTable {
public:
    /// Some of the squares one move from a square, in rising index.
    class Targets {
    public:
        Targets(Square from, unsigned leaps, const Square* offsets) : from_(from), leaps_(leaps), offsets_(offsets) {}

        unsigned size() const { return static_cast<unsigned>(std::popcount(leaps_)); }
        bool contains(Square square) const {
            for (const Square target : *this) {
                if (target == square) return true;
            }
            return false;
        }

        template <class Predicate>
        Targets such_that(const Predicate& holds) const {
            Targets kept = *this;
            for (Targets rest = *this; rest != end(); ++rest) {
                if (!holds(*rest)) kept.leaps_ &= ~(1U << std::countr_zero(rest.leaps_));
            }
            return kept;
        }

        // The set is its own iterator: advancing drops the lowest target.
        Targets begin() const { return *this; }
        std::default_sentinel_t end() const { return {}; }
        bool operator==(std::default_sentinel_t) const { return leaps_ == 0; }
        Square operator*() const { return from_ + offsets_[std::countr_zero(leaps_)]; }
        void operator++() { leaps_ &= leaps_ - 1; }

    private:
        Square from_;
        unsigned leaps_;
        const Square* offsets_;
    };

    explicit MoveTable(const Rules& rules, Pacer pacer = {});

    /// The piece's moves without the forbidden ones.
    Targets allowed(Square from) const { return {from, allowed_[from], offsets_.data()}; }
    /// Those of the allowed moves that every tour makes: the required ones, and those between consecutive pins.
    Targets forced(Square from) const { return {from, forced_[from], offsets_.data()}; }

private:
    std::array<Square, 8> offsets_{};  // what each leap adds to an index, modulo 2^32
    std::vector<std::uint8_t> allowed_;
    std::vector<std::uint8_t> forced_;
};

/// The moves between squares that are pinned to consecutive steps, and a closed tour's from its last to its first.
/// The piece may be unable to make them.
std::vector<Move> pinned_moves(const Rules& rules);

/// The squares that moves lead to from the board's lowest square, coloured by whether that takes an odd number.
struct Colouring {
    enum Colour : std::uint8_t { unreached, even, odd };

    Colouring(const Board& board, const MoveTable& moves, Pacer pacer = {});

    std::vector<Colour> colour;  ///< By index.
    std::uint32_t evens = 0;
    std::uint32_t odds = 0;
    /// Whether every move changes the colour. A king's do not, and then the colours mean nothing.
    bool alternates = true;
};

}  // namespace ktour
