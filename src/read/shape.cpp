#include "read/shape.hpp"

#include <algorithm>
#include <tuple>

namespace ktour::reading {
namespace {

/// A bad tour may have a few entries too many. With this many times the squares, it is several tours.
constexpr std::uint64_t most_entries_a_square = 2;

/// Numbers that would leave more than this many squares for each entry are not rows and columns.
constexpr std::uint64_t most_squares_a_pair = 64;

bool is_number(const Token& token) { return token.kind == Token::number; }

Shape shape_of_list(const WrittenTour& written, const Reading& reading) {
    const bool is_pairs = reading.form == Form::pairs;
    std::int64_t rows = 0;
    std::int64_t cols = 0;
    std::uint64_t values = 0;
    bool is_settled = written.is_closed;
    const auto area = [&] { return static_cast<std::uint64_t>(rows * cols); };
    const auto entries = [&] { return is_pairs ? values / 2 : values; };
    for (std::size_t row = 0; row < written.rows(); ++row) {
        const auto before = std::tuple(rows, cols, area() > 1 && entries() == area());
        for (const Token& token : written.row(row)) {
            if (token.kind == Token::word) continue;
            std::int64_t& side = is_pairs && values % 2 == 1 ? cols : rows;
            side = std::max<std::int64_t>(side, std::int64_t{token.value} + (is_pairs ? 1 - reading.base : 0));
            cols = std::max<std::int64_t>(cols, token.file);
            ++values;
        }
        const bool begins_next_tour = before == std::tuple(rows, cols, true);
        if (reading.grouping == Grouping::count && begins_next_tour) {
            return {static_cast<std::uint64_t>(rows), static_cast<std::uint64_t>(cols), {}, true};
        }
    }
    const bool is_several = written.rows() > 1 && entries() > most_entries_a_square * area();
    if (area() == 0 || is_several || (is_pairs && area() / most_squares_a_pair > entries() && is_settled)) return {};
    return {static_cast<std::uint64_t>(rows), static_cast<std::uint64_t>(cols), {}, is_settled};
}

/// A grid on one line shows its rows by brackets or semicolons.
Shape shape_of_nested_grid(const WrittenTour& written) {
    const std::vector<Token>& cells = written.tokens;
    if (cells.empty()) return {};
    const auto second_row = std::find_if(cells.begin() + 1, cells.end(), [](Token cell) { return cell.after_break; });
    const auto cols = static_cast<std::size_t>(second_row - cells.begin());
    if (cols == 1 || cols == cells.size() || cells.size() % cols != 0) return {};
    Shape shape{cells.size() / cols, cols, {}, true};
    for (Square square = 0; square < cells.size(); ++square) {
        if (cells[square].kind == Token::hole) shape.holes.push_back(square);
    }
    return shape;
}

/// The width of the rows that have numbers. One of the first three may be wrong.
std::size_t usual_width(const WrittenTour& written) {
    std::vector<std::size_t> widths;
    for (std::size_t row = 0; row < written.rows() && widths.size() < 3; ++row) {
        if (std::ranges::any_of(written.row(row), is_number)) widths.push_back(written.row(row).size());
    }
    if (widths.size() == 3 && widths[1] == widths[2]) return widths[1];
    return widths.empty() ? 0 : widths.front();
}

Shape shape_of_grid(const WrittenTour& written, const Reading& reading) {
    Shape shape{.cols = usual_width(written), .is_settled = written.is_closed};
    std::int64_t numbers = 0;
    std::int64_t highest = 0;
    for (std::size_t row = 0; row < written.rows(); ++row) {
        const auto cells = written.row(row);
        const auto first_number = std::ranges::find_if(cells, is_number);
        if (first_number == cells.end() && cells.size() != shape.cols) continue;
        const bool is_full = numbers > 0 && numbers == highest - reading.base + 1;
        if (is_full && first_number != cells.end() && first_number->value >= reading.base &&
            first_number->value <= highest) {
            shape.is_settled = true;  // the next grid begins
            break;
        }
        for (std::size_t col = 0; col < std::min<std::size_t>(cells.size(), shape.cols); ++col) {
            const Token& cell = cells[col];
            if (cell.kind == Token::hole) shape.holes.push_back(static_cast<Square>(shape.rows * shape.cols + col));
            if (!is_number(cell) || cell.value < reading.base) continue;
            ++numbers;
            highest = std::max<std::int64_t>(highest, cell.value);
        }
        ++shape.rows;
    }
    const bool is_several = static_cast<std::uint64_t>(numbers) > most_entries_a_square * (highest + 1);
    return numbers == 0 || is_several ? Shape{} : shape;
}

}  // namespace

Shape shape_of(const WrittenTour& written, const Reading& reading) {
    if (reading.form == Form::indices) return {};
    if (reading.form != Form::grid) return shape_of_list(written, reading);
    return reading.grouping == Grouping::line ? shape_of_nested_grid(written) : shape_of_grid(written, reading);
}

double coverage(const WrittenTour& written, const Reading& reading, const Board& board) {
    const std::int64_t base = reading.base;
    const std::size_t width = reading.form == Form::pairs ? 2 : 1;
    const bool is_grid = reading.form == Form::grid;
    const auto within = [](std::int64_t value, std::int64_t count) { return value >= 0 && value < count; };

    std::vector<std::int64_t> places;
    std::size_t entries = 0;
    for (std::span<const Token> rest = written.tokens; rest.size() >= width; rest = rest.subspan(width)) {
        const Token& token = rest.front();
        if (is_grid && (token.is_mark() || (is_number(token) && token.value < base))) continue;
        ++entries;
        if (token.kind == Token::word) continue;
        std::int64_t place = token.value - base;
        if (reading.form == Form::squares || reading.form == Form::pairs) {
            const std::int64_t row = width == 2 ? place : std::int64_t{token.value} - 1;
            const std::int64_t col = width == 2 ? rest[1].value - base : token.file - 1;
            place = within(row, board.rows()) && within(col, board.cols()) ? row * board.cols() + col : -1;
        }
        if (within(place, board.frame_size())) places.push_back(place);
    }
    std::sort(places.begin(), places.end());
    const auto distinct = static_cast<double>(std::unique(places.begin(), places.end()) - places.begin());
    if (!is_grid) return distinct / static_cast<double>(std::max<std::size_t>(entries, board.size()));

    // A grid covers its board with cells, whether or not the tour got to them.
    const auto cells = static_cast<double>(written.tokens.size());
    const double filled =
        std::min(1.0, cells / board.size()) * std::min(1.0, board.frame_size() / std::max(cells, 1.0));
    return filled * distinct / static_cast<double>(std::max<std::size_t>(entries, 1));
}

}  // namespace ktour::reading
