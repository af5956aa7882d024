#include "ktour/board.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/words.hpp"

namespace ktour {
namespace {

constexpr std::string_view column_letters = "abcdefghijklmnopqrstuvwxyz";

/// The column, counted from 1, that letters name. Saturates above the widest board.
std::uint64_t column_number(std::string_view letters) {
    std::uint64_t number = 0;
    for (const char letter : letters) {
        number = std::min(number * column_letters.size() + column_letters.find(letter) + 1, Board::max_frame_size + 1);
    }
    return number;
}

}  // namespace

Board::Board(std::uint64_t rows, std::uint64_t cols, Piece piece)
    : rows_(static_cast<std::uint32_t>(rows)), cols_(static_cast<std::uint32_t>(cols)), piece_(std::move(piece)) {
    if (rows == 0 || cols == 0) refuse("a {}x{} board has no squares; each side must be at least 1", rows, cols);
    if (rows > max_frame_size / cols) {
        refuse("a {}x{} board is too large; no command takes more than {} squares", rows, cols,
               with_commas(std::to_string(max_frame_size)));
    }
}

void Board::remove(Square square) {
    if (square >= frame_size()) refuse("cannot remove index {}, which is off the {}x{} board", square, rows_, cols_);
    is_hole_.resize(frame_size());
    if (!is_hole_[square]) ++hole_count_;
    is_hole_[square] = true;
}

std::vector<Square> Board::squares() const {
    std::vector<Square> result;
    result.reserve(size());
    for (Square square = 0; square < frame_size(); ++square) {
        if (contains(square)) result.push_back(square);
    }
    return result;
}

std::vector<Square> Board::holes() const {
    std::vector<Square> result;
    for (Square square = 0; square < is_hole_.size(); ++square) {
        if (is_hole_[square]) result.push_back(square);
    }
    return result;
}

std::string Board::name(Square square) const {
    if (square >= frame_size()) return fmt::format("index {}", square);
    std::string letters;
    for (std::size_t number = col(square) + 1; number > 0; number = (number - 1) / column_letters.size()) {
        letters.insert(letters.begin(), column_letters[(number - 1) % column_letters.size()]);
    }
    return letters + std::to_string(rows_ - row(square));
}

Square Board::square(std::string_view text) const {
    const std::string word = lower_case(trim(text));
    const std::string_view view = word;
    const auto within = [](std::uint64_t number, std::uint32_t side) { return number >= 1 && number <= side; };
    const std::size_t letters = std::min(view.find_first_not_of(column_letters), view.size());
    const auto sides = split(view, ",");
    const auto first = parse_digits(trim(sides.front()));
    const auto second = parse_digits(trim(sides.back()));
    const auto rank = parse_digits(view.substr(letters));

    std::string range;
    if (sides.size() == 1 && first) {
        if (*first < frame_size()) return static_cast<Square>(*first);
        range = fmt::format("indices run from 0 to {}", frame_size() - 1);
    } else if (sides.size() == 2 && first && second) {
        if (within(*first, rows_) && within(*second, cols_)) return at(*first - 1, *second - 1);
        range = fmt::format("ROW,COL runs from 1,1 to {},{}", rows_, cols_);
    } else if (letters > 0 && rank) {
        const std::uint64_t file = column_number(view.substr(0, letters));
        if (within(*rank, rows_) && within(file, cols_)) return at(rows_ - *rank, file - 1);
        range = fmt::format("squares run from a1 to {}", name(cols_ - 1));
    } else {
        refuse("{} is not a square; write it as in chess (b3), as ROW,COL (2,3) or as an index (7)", quote(text));
    }
    refuse("{} is off the {}x{} board, where {}", quote(text), rows_, cols_, range);
}

Neighbours Board::moves(Square from) const {
    Neighbours result;
    if (!contains(from)) return result;
    const std::uint32_t from_row = row(from);
    const std::uint32_t from_col = col(from);
    for (const Leap leap : piece_.leaps()) {
        // A leap past the top or left edge wraps around to a huge value.
        const std::uint32_t to_row = from_row + static_cast<std::uint32_t>(leap.rows);
        const std::uint32_t to_col = from_col + static_cast<std::uint32_t>(leap.cols);
        if (to_row < rows_ && to_col < cols_ && contains(at(to_row, to_col))) {
            result.squares_[result.size_++] = at(to_row, to_col);
        }
    }
    return result;
}

bool Board::is_move(Square from, Square to) const {
    if (!contains(from) || !contains(to)) return false;
    const Leap leap{static_cast<int>(row(to) - row(from)), static_cast<int>(col(to) - col(from))};
    return std::ranges::find(piece_.leaps(), leap) != piece_.leaps().end();
}

}  // namespace ktour
