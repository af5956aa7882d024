#include "read/questions/board_cells.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <span>

#include "read/cells.hpp"
#include "read/given.hpp"
#include "system/files/plain_text.hpp"

namespace ktour::reading {
namespace {

bool has_any(std::string_view text, std::string_view signs) { return text.find_first_of(signs) != text.npos; }
bool has_only(std::string_view text, std::string_view signs) { return text.find_first_not_of(signs) == text.npos; }

BoardCells filled(BoardCells cells) {
    std::erase(cells, "");
    return cells;
}

BoardCells characters_of(std::string_view text) {
    BoardCells characters;
    for (; !text.empty(); text.remove_prefix(characters.back().size()))
        characters.push_back(text.substr(0, first_character(text).length));
    return characters;
}

/// The cells between a line's delimiters and its padding. A board has many signs for each, some of several bytes, and
/// any may be a hole's sign instead. So the cut is made in a copy of equal length that has one sign for each role.
BoardCells separated_cells(std::string_view line, std::string_view hole_chars) {
    constexpr std::u32string_view wrappers = U"\"'`[]{}()\u2018\u2019\u201c\u201d";
    // Tabs that line cells up come in any number, so only those of a spreadsheet, which has no blanks, delimit.
    const std::string_view delimiters = has_any(line, " ,;|") ? ",;|" : "\t";
    std::string roles;
    while (roles.size() < line.size()) {
        const auto [point, length] = first_character(line.substr(roles.size()));
        const std::string_view sign = line.substr(roles.size(), length);
        const bool is_hole = length == 1 && has_any(sign, hole_chars);
        const bool delimits = has_any(sign, delimiters) || is_box_drawing(point);
        const bool pads = is_blank_point(point) || wrappers.find(point) != wrappers.npos;
        roles.append(length, !is_hole && (delimits || pads) ? ' ' : 'x');
        if (!is_hole && delimits) roles.back() = ',';
    }
    BoardCells cells;
    for (const TextCell& cell : cut_cells(roles, ",")) {
        if (cell.written.empty()) cells.emplace_back();
        for (const std::string_view word : filled(split(cell.written, " ")))
            cells.push_back(line.substr(word.data() - roles.data(), word.size()));
    }
    return cells;
}

bool are_labels(const BoardCells& cells) {
    std::vector<std::optional<std::uint64_t>> numbers;
    std::ranges::transform(cells, back_inserter(numbers), parse_digits);
    return count_as_labels(numbers);
}

BoardCells outer_column(std::span<const BoardRow> rows, bool right) {
    BoardCells cells;
    for (const BoardRow& row : rows) cells.push_back(right ? row.cells.back() : row.cells.front());
    return cells;
}

/// Takes one thing after another from the lines, until a rectangle of cells is left.
class BoardCutter : public BoardTable {
public:
    BoardCutter(std::string_view text, std::string_view hole_chars, const std::string& name)
        : hole_chars_(hole_chars), name_(name) {
        take_lines(text);
        drop_borders();
        drop_titles();
        drop_size();
        if (rows.empty()) refuse("{} holds no board; draw rows of . and #, or give `hole_chars=CHARS`", name_);
        drop_empty_margins();
        has_separators = std::ranges::any_of(rows, [](const BoardRow& row) { return row.cells.size() > 1; });
        const bool has_blank_holes = has_any(hole_chars_, " ");
        has_blank_holes ? check_no_empty_row(text) : check_no_blank_holes();
        if (has_blank_holes && !has_separators) cut_into_columns();
        for (BoardRow& row : rows) {
            if (!has_separators) row.cells = characters_of(row.cells.front());
        }
        if (has_blank_holes) fill_blank_holes();
        if (has_separators) drop_labels();
        check_widths();
    }

private:
    [[noreturn]] void reject(std::size_t line, std::string_view why) const {
        refuse("line {} of {} {}", line, name_, why);
    }

    /// The lines that hold anything. A row of a nested list ends at its bracket.
    void take_lines(std::string_view text) {
        const bool is_nested = trim(text).starts_with("[[") || trim(text).starts_with("{{");
        for (std::size_t number = 0; const std::string_view line : split(text, "\n")) {
            ++number;
            for (std::string_view row : split(line.substr(0, line.find('\r')), is_nested ? "]}" : "")) {
                if (is_nested) row.remove_prefix(std::min(row.find_first_not_of(", "), row.size()));
                rows.push_back({number, row, separated_cells(row, hole_chars_)});
                if (filled(rows.back().cells).empty()) rows.pop_back();
            }
        }
    }

    /// Drops rules such as +---+---+, unless their signs also make up cells.
    void drop_borders() {
        const auto has_such_cells = [&](const BoardRow& row) {
            return has_any(row.text, "+-=") && !is_table_rule(row.text) && !is_title(row);
        };
        const bool rules_are_cells = has_any(hole_chars_, "+-=:") || std::ranges::any_of(rows, has_such_cells);
        std::erase_if(rows, [&](const BoardRow& row) {
            const bool is_frame = row.text.find("+--") != row.text.npos && !has_any(hole_chars_, "+");
            return is_table_rule(row.text) && (is_frame || !rules_are_cells);
        });
    }

    /// Whether a line is mostly cells, or begins as a row does. A word in it is then a slip, and must not hide it.
    bool looks_like_row(const BoardCells& cells) const {
        const std::string signs = std::string(".#SE").append(hole_chars_);
        const auto is_cell = [&](std::string_view cell) { return cell_number(cell) || has_only(cell, signs); };
        const auto is_free = [](std::string_view cell) { return cell == "0" || has_any(cell, "."); };
        const bool may_be_comment = cells.size() > 1 && cells[0].starts_with('#') && !is_cell(cells[1]);
        return (2 * std::ranges::count_if(cells, is_cell) > std::ssize(cells) && !may_be_comment) ||
               std::any_of(cells.begin(), std::ranges::find_if_not(cells, is_cell), is_free);
    }

    /// Words, or a size such as 5x6. A mask of letters has only one letter besides the holes, the start and the end.
    bool is_title(const BoardRow& row) const {
        const auto sides = split(row.text.substr(row.text.starts_with('#') ? 1 : 0), "xX");
        const auto is_side = [](std::string_view side) { return parse_digits(trim(side)) > 1U; };
        if (sides.size() == 2 && !has_any(hole_chars_, "xX") && std::ranges::all_of(sides, is_side)) return true;
        const std::string signs = lower_case(hole_chars_) + ".#";
        std::string letters = lower_case(row.text);
        const std::size_t cell_signs =
            std::erase_if(letters, [&](char sign) { return signs.find(sign) != signs.npos; });
        std::erase_if(letters, std::not_fn(is_ascii_letter));
        std::set<char> kinds(letters.begin(), letters.end());
        kinds.insert({'s', 'e'});
        return row.text.starts_with("sep=") ||
               (kinds.size() >= 4 && letters.size() > cell_signs && !looks_like_row(filled(row.cells)));
    }

    /// Drops titles above and below the board, and comments anywhere. Notes a line of column letters among them.
    void drop_titles() {
        std::set<std::size_t> lines;
        for (const BoardRow& row : rows) {
            if (!is_title(row)) lines.insert(row.line);
        }
        std::erase_if(rows, [&](const BoardRow& row) {
            const bool is_comment = trim(row.text).starts_with('#') || trim(row.text).starts_with("//");
            const bool is_inside = !lines.empty() && row.line > *lines.begin() && row.line < *lines.rbegin();
            if (!is_title(row) || (is_inside && !is_comment)) return false;
            const BoardCells cells = separated_cells(row.text, "");
            const auto is_letter = [](std::string_view cell) { return cell.size() == 1 && is_ascii_letter(cell[0]); };
            if (std::ranges::all_of(filled(cells), is_letter)) letters_ = cells;
            return true;
        });
    }

    /// Drops a first line that gives the size, `4` or `3 4`, as files for programming exercises have. It must agree
    /// with the rows below, and be too short to be one of them.
    void drop_size() {
        if (rows.size() < 2 || !letters_.empty()) return;
        const BoardCells size = filled(rows[0].cells);
        const BoardCells row = filled(rows[1].cells);
        const std::size_t width = row.size() > 1 ? row.size() : characters_of(row[0]).size();
        const std::array sides{parse_digits(size.front()), parse_digits(size.back())};
        const std::array<std::optional<std::uint64_t>, 2> below{rows.size() - 1, width};
        if (size.size() > 2 || !std::ranges::is_permutation(sides, below)) return;
        // As a row, `3 2` above three rows of two would be two step numbers. `2 2` would be one step twice.
        if (size.size() == width && (width == 1 || sides[0] != sides[1]))
            reject(rows[0].line, "could be the board's size or its first row; remove it, or add column letters");
        rows.erase(rows.begin());
    }

    /// A frame or a spreadsheet leaves empty cells on both sides of all rows. But an empty cell is part of the board if
    /// it has a bar on both sides, or a letter above it.
    void drop_empty_margins() {
        const std::string_view first = rows[0].text;
        const bool has_bars = (has_any(first, "|") || first.find("│") != first.npos) && first.find("||") == first.npos;
        const std::ptrdiff_t margin = std::min(empty_margin(rows), has_bars ? 1 : PTRDIFF_MAX);
        drop_margins(letters_, margin);
        for (BoardRow& row : rows) {
            const std::size_t width = row.cells.size() - margin;
            drop_margins(row.cells, margin);
            row.cells.resize(std::max(row.cells.size(), has_bars ? width - 1 : std::min(width, letters_.size())));
        }
    }

    /// A line without cells is no row, but it would be one of blank holes.
    void check_no_empty_row(std::string_view text) const {
        const auto lines = split(text, "\n");
        const auto is_above_gap = [&](const BoardRow& row) {
            return row.line < rows.back().line && has_only(lines[row.line], " |,;\t\r");
        };
        const auto gaps = std::ranges::count_if(rows, is_above_gap);
        if (gaps == 0 || (gaps > 1 && gaps + 1 == std::ssize(rows))) return;
        const BoardRow& above = *std::ranges::find_if(rows, is_above_gap);
        reject(above.line + 1, "is empty, and could be a row of holes; remove it, or write # for its holes");
    }

    /// Blanks may both be the holes and stand between the cells. They do if the cells line up, and are single signs or
    /// have step numbers among them.
    void cut_into_columns() {
        const BoardCells lines = outer_column(rows, false);
        bool are_single = true;
        bool has_steps = false;
        for (const std::string_view line : lines) {
            for (const std::string_view cell : separated_cells(line, "")) {
                are_single = are_single && (has_only(cell, "_") || first_character(cell).length == cell.size());
                has_steps = has_steps || (cell_number(cell) && has_any(cell, "23456789"));
            }
        }
        const auto columns = cells_in_columns(lines);
        if (are_single && columns.empty())
            refuse("the cells of {} do not line up, so any blank could be a hole; write # for each hole", name_);
        has_separators = !columns.empty() && columns.front().size() > 1 && (are_single || has_steps);
        for (std::size_t row = 0; has_separators && row < rows.size(); ++row) rows[row].cells = columns[row];
    }

    /// Editors drop the blanks at the end of a line, so short rows are filled up too.
    void fill_blank_holes() {
        constexpr std::size_t most_padded_cells = Board::max_frame_size / 10;  // which bounds their memory
        std::size_t width = 0;
        for (const BoardRow& row : rows) width = std::max(width, row.cells.size());
        for (BoardRow& row : rows) {
            if (width * rows.size() <= most_padded_cells) row.cells.resize(width);
            for (std::string_view& cell : row.cells) cell = trim(cell).empty() ? " " : trim(cell);
        }
    }

    /// Rows with equally many blank holes would pass for a narrower board.
    void check_no_blank_holes() const {
        BoardCells texts;
        for (const BoardRow& row : rows) {
            if (has_any(row.text, ",;|\t[{(\"'") || row.cells.size() != rows[0].cells.size()) return;
            texts.push_back(row.text);
        }
        // The first line of a pasted text often loses its indentation.
        const std::size_t first = texts.size() > 2 && !texts.front().starts_with(' ') ? 1 : 0;
        const auto columns = has_separators ? cells_in_columns(texts) : std::vector<BoardCells>();
        const auto is_gap = [](std::string_view cell) { return cell.empty(); };
        for (std::size_t row = first + 1; row < texts.size(); ++row) {
            if (has_separators ? columns.empty() || std::ranges::equal(columns[row], columns[first], {}, is_gap, is_gap)
                               : texts[row].find_first_not_of(' ') == texts[first].find_first_not_of(' '))
                continue;
            reject(rows[row].line, "is out of line with the others; if blanks are the holes, give `hole_chars=' '`");
        }
    }

    /// Numbers along an edge are labels if the column labels leave no room for them, and else steps.
    void drop_labels() {
        std::size_t columns = filled(letters_).size();
        const BoardCells top = filled(rows.front().cells);
        if (rows.size() > 1 && are_labels(top) && top.size() < rows[1].cells.size() &&
            are_labels(outer_column(std::span(rows).subspan(1), false))) {
            columns = top.size();
            rows.erase(rows.begin());
        }
        const auto too_wide = [&](const BoardRow& row) { return columns > 0 && row.cells.size() > columns; };
        for (const bool right : {false, true}) {
            if (!std::ranges::all_of(rows, too_wide) || !are_labels(outer_column(rows, right))) continue;
            for (BoardRow& row : rows) row.cells.erase(right ? row.cells.end() - 1 : row.cells.begin());
        }

        // From this many rows or columns on, an edge that counts 1, 2, 3... is more likely labels than steps. It is a
        // judgement: a lower figure would refuse small puzzles, and a higher one take more labels for steps.
        constexpr std::size_t suspicious = 4;
        const auto is_numbered = [](const BoardRow& row) {
            return std::ranges::all_of(row.cells, [](std::string_view cell) { return parse_digits(cell) > 0U; });
        };
        if (columns > 0 || std::ranges::all_of(rows, is_numbered)) return;
        const auto could_be_labels = [](const BoardCells& edge) {
            return edge.size() >= suspicious && are_labels(edge);
        };
        if (could_be_labels(top) || could_be_labels(outer_column(rows, false)))
            reject(rows[0].line, "begins numbers that could be labels or steps; remove them, or add column letters");
    }

    void check_widths() const {
        for (const BoardRow& row : rows) {
            if (std::ranges::count(row.cells, "") > 0)
                reject(row.line, "has an empty cell; write . for a square and # for a hole");
            if (row.cells.size() != rows[0].cells.size())
                refuse("line {} of {} has {} cells, but line {} has {}; fill each row, or give `hole_chars=' '`",
                       row.line, name_, row.cells.size(), rows[0].line, rows[0].cells.size());
        }
    }

    std::string_view hole_chars_;
    const std::string& name_;
    BoardCells letters_;  // the line that has a letter for each column, if there is one
};

}  // namespace

BoardTable cut_board(std::string_view text, std::string_view hole_chars, const std::string& name) {
    return BoardCutter(text, hole_chars, name);
}

}  // namespace ktour::reading
