#include "board/notation.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <utility>

#include "base/fail.hpp"
#include "base/words.hpp"

namespace ktour {
namespace {

std::optional<BoardSize::Side> parse_side(std::string_view text) {
    const std::size_t dots = text.find("..");
    const bool is_range = dots != std::string_view::npos;
    const auto first = parse_digits(trim(text.substr(0, dots)));
    const auto last = is_range ? parse_digits(trim(text.substr(dots + 2))) : first;
    if (!first || !last) return std::nullopt;
    if (*first > *last) refuse("the range {} is empty; put the smaller number first", quote(text));
    if (*last > Board::max_frame_size) {
        refuse("a side of {} is too large; no command takes more than {} squares", quote(text),
               with_commas(std::to_string(Board::max_frame_size)));
    }
    return BoardSize::Side{*first, *last, is_range};
}

/// A positive decimal number times the unit that follows it, or nothing.
std::optional<double> parse_amount(std::string_view text,
                                   std::initializer_list<std::pair<std::string_view, double>> units) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, std::chars_format::fixed);
    if (error != std::errc{} || !std::isfinite(number) || number <= 0) return std::nullopt;
    const std::string_view unit = trim(text.substr(end - text.data()));
    for (const auto& [name, size] : units) {
        if (unit == name) return number * size;
    }
    return std::nullopt;
}

}  // namespace

std::string square_text(const Board& board, Square square, Notation notation) {
    if (notation == Notation::chess) return board.name(square);
    if (notation == Notation::index) return std::to_string(square);
    return fmt::format("{},{}", board.row(square) + 1, board.col(square) + 1);
}

std::vector<Square> parse_squares(const Board& board, std::string_view text) {
    const std::string_view trimmed = trim(text);
    if (trimmed.starts_with('-') || trimmed.ends_with('-')) {
        refuse("{} has a hyphen with no square beside it; write squares as in a1-b3", quote(text));
    }
    std::vector<Square> squares;
    for (const std::string_view word : split(trimmed, " \t\r\n->;")) {
        const bool is_chess = word.find_first_not_of("0123456789,") != std::string_view::npos;
        for (const std::string_view name : split(word, is_chess ? "," : "")) {
            if (!name.empty()) squares.push_back(board.square(name));
        }
    }
    if (squares.empty()) refuse("{} names no square; write squares as in \"a1 b3\"", quote(text));
    return squares;
}

std::vector<Move> parse_moves(const Board& board, std::string_view text) {
    const std::vector<Square> squares = parse_squares(board, text);
    if (squares.size() < 2) refuse("{} is not a move; write two squares, as in a1-b3", quote(text));
    if (static_cast<std::size_t>(std::ranges::count(text, '-')) != squares.size() - 1) {
        refuse("{} is not one chain of moves; join its squares with hyphens, and repeat the option for another",
               quote(text));
    }
    std::vector<Move> moves;
    for (std::size_t at = 1; at < squares.size(); ++at) moves.push_back({squares[at - 1], squares[at]});
    return moves;
}

std::optional<BoardSize> parse_board_size(std::string_view text) {
    constexpr std::string_view times = "×";
    std::string plain = lower_case(text);
    if (const std::size_t at = plain.find(times); at != std::string::npos) plain.replace(at, times.size(), "x");
    const auto sides = split(plain, "x");
    if (sides.size() > 2) return std::nullopt;
    const auto rows = parse_side(sides.front());
    const auto cols = parse_side(sides.back());
    if (!rows || !cols) return std::nullopt;
    if (sides.size() == 2 && rows->is_range && cols->is_range) {
        refuse("{} has two ranges; only one side may be a range, as in 3x1..100", quote(text));
    }
    return BoardSize{*rows, *cols};
}

std::uint64_t parse_bytes(std::string_view text) {
    std::string plain = lower_case(trim(text));
    if (plain.ends_with('b')) plain.resize(plain.size() - (plain.ends_with("ib") ? 2 : 1));
    const auto bytes = parse_amount(plain, {{"", 1}, {"k", 0x1p10}, {"m", 0x1p20}, {"g", 0x1p30}, {"t", 0x1p40}});
    if (!bytes || *bytes < 1 || *bytes >= 0x1p63) refuse("{} is not a size; write it as 512M or 8G", quote(text));
    return static_cast<std::uint64_t>(*bytes);
}

Seconds parse_duration(std::string_view text) {
    const auto seconds = parse_amount(
        lower_case(trim(text)), {{"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}});
    if (!seconds) refuse("{} is not a length of time above zero; write it as 30s, 10m or 2h", quote(text));
    return Seconds(*seconds);
}

std::string board_table(const Board& board, const std::vector<std::string>& cells) {
    std::size_t width = 0;
    for (const std::string& cell : cells) width = std::max(width, cell.size());
    std::string text;
    for (Square square = 0; square < board.frame_size(); ++square) {
        text.append(width - cells[square].size(), ' ').append(cells[square]);
        text += board.col(square) + 1 == board.cols() ? '\n' : ' ';
    }
    return text;
}

}  // namespace ktour
