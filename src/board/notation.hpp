// Squares, boards and amounts as people type them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ktour/options.hpp"
#include "ktour/output.hpp"
#include "ktour/question.hpp"
#include "ktour/text.hpp"

namespace ktour {

std::string square_text(const Board& board, Square square, Notation notation);

/// Squares in any notation, separated by blanks, hyphens, arrows or semicolons, or by commas after chess names.
std::vector<Square> parse_squares(const Board& board, std::string_view text);

/// The moves along a chain of two or more squares, such as `a1-b3-c5`.
std::vector<Move> parse_moves(const Board& board, std::string_view text);

/// `5x6`, `5X6`, `5×6` or `5`, where one side may be a range such as `1..100`.
struct BoardSize {
    struct Side {
        std::uint64_t first = 0;
        std::uint64_t last = 0;
        bool is_range = false;
    };

    bool is_range() const { return rows.is_range || cols.is_range; }
    /// The side that is a range.
    const Side& range() const { return rows.is_range ? rows : cols; }
    /// The board with `n` in place of the range, if there is one.
    Board board(std::uint64_t n = 0) const { return {rows.is_range ? n : rows.first, cols.is_range ? n : cols.first}; }

    Side rows;
    Side cols;
};

/// Nothing if the text does not have the form of a size, and so may name a file.
std::optional<BoardSize> parse_board_size(std::string_view text);

/// One text for each index of the frame, as right-aligned columns with a line for each row.
std::string board_table(const Board& board, const std::vector<std::string>& cells);

}  // namespace ktour
