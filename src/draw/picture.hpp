// Pictures of boards and tours, as text. Every tour given here must be valid for its board.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ktour/board.hpp"

namespace ktour {

/// A tour with its caption, which may be empty and holds no markup.
struct CaptionedTour {
    std::vector<Square> tour;
    std::string caption = {};
};

/// An SVG 1.1 document with the tours side by side. Each has its chequered board, its path, a disc on the start, a
/// square on the end, and the closing move dashed if there is one.
std::string svg_picture(const Board& board, std::span<const CaptionedTour> tours, bool with_numbers);

/// The step numbers in a ruled and labelled board, and a line that names the ends. `in_colour` adds ANSI escapes.
std::string terminal_picture(const Board& board, const CaptionedTour& drawn, bool in_colour);

/// A number for each square, as right-aligned columns with a line for each row. A hole is `#`, and nothing is `.`.
std::string number_grid(const Board& board, const std::function<std::optional<std::uint32_t>(Square)>& number);

/// The same with the steps, from 1, of a path that need not be a whole tour.
std::string step_grid(const Board& board, std::span<const Square> path);

/// As on a chessboard, whose a1 is dark.
inline bool is_dark(const Board& board, Square square) {
    return (board.rows() - board.row(square) + board.col(square)) % 2 == 1;
}

inline bool has_closing_move(const Board& board, std::span<const Square> tour) {
    return tour.size() >= 3 && board.is_move(tour.back(), tour.front());
}

/// The letters that name a column in chess.
inline std::string column_label(const Board& board, std::uint32_t col) {
    std::string name = board.name(board.at(board.rows() - 1, col));
    name.pop_back();  // the bottom row's 1
    return name;
}

}  // namespace ktour
