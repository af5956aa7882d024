// Gives the cells of a board file their meaning. Masks from other programs disagree on their signs, even on whether 1
// is a square or a hole. So only our own signs are read unasked, and any other is refused until `--hole` is given.
#include <algorithm>
#include <map>

#include "read/cells.hpp"
#include "read/given.hpp"
#include "read/questions/board_cells.hpp"
#include "system/deadline.hpp"
#include "system/files/plain_text.hpp"

namespace ktour {
namespace reading {
namespace {

/// What the cells of one file mean.
class Legend {
public:
    Legend(const std::vector<BoardRow>& rows, std::string_view hole_chars) : hole_chars_(hole_chars) {
        if (hole_chars.empty()) return;
        // A mask that has no . or 0 for its squares has one other sign for them, which may be # or a repeated 1.
        std::map<std::string_view, std::size_t> uses;
        for (const BoardRow& row : rows) {
            for (const std::string_view cell : row.cells) {
                if (is_named_hole(cell) || is_one_of(cell, {"s", "e"})) continue;
                if (is_square(cell)) return;
                if (cell_number(cell).value_or(1) == 1) ++uses[cell];
            }
        }
        if (uses["1"] < 2 && uses.size() > 1) uses.erase("1");
        if (uses.size() > 1) uses.erase("#");
        square_ = std::ranges::max_element(uses, {}, [](const auto& use) { return use.second; })->first;
    }

    bool is_hole(std::string_view cell) const { return is_named_hole(cell) || (cell == "#" && cell != square_); }
    bool is_square(std::string_view cell) const { return cell == "." || cell_number(cell) == 0 || cell == square_; }

    /// Whether two digits without a separator could be one number. The signs of a mask are none.
    bool run_together(std::string_view cell, std::string_view next) const {
        const auto is_sign = [&](auto digit) { return !hole_chars_.empty() && (is_hole(digit) || is_square(digit)); };
        return is_ascii_digit(cell[0]) && is_ascii_digit(next[0]) && !(is_sign(cell) && is_sign(next));
    }

private:
    bool is_named_hole(std::string_view cell) const {
        const bool is_one_sign = first_character(cell).length == cell.size();
        const auto number = cell_number(cell);
        if (!is_one_sign && number && *number < 10) return is_named_hole(std::to_string(*number));
        return cell == hole_chars_ || (is_one_sign && hole_chars_.find(cell) != std::string_view::npos);
    }

    std::string_view hole_chars_;
    std::string_view square_;  // a mask's own sign for a square, if it has one
};

Question read_board(ByteSource& bytes, std::string_view hole_chars, const std::string& name) {
    PlainText plain(bytes, name);
    const BoardTable table = cut_board(whole_text(plain, name, max_board_file_bytes), hole_chars, name);
    const Legend legend(table.rows, hole_chars);
    Question question{Board(table.rows.size(), table.rows.front().cells.size())};
    Board& board = question.board;
    const auto place = [&](Square square) {
        return fmt::format("line {}, cell {}", table.rows[board.row(square)].line, board.col(square) + 1);
    };
    constexpr std::string_view for_masks = "if the file is a mask, name its sign for a hole with `hole_chars=CHARS`";

    std::map<std::uint64_t, std::optional<Square>> steps;
    for (Square square = 0; square < board.frame_size(); ++square) {
        const BoardRow& row = table.rows[board.row(square)];
        const std::string_view cell = row.cells[board.col(square)];
        if (!table.has_separators && board.col(square) > 0 &&
            legend.run_together(row.cells[board.col(square) - 1], cell))
            refuse("line {} of {} has adjacent digits; put blanks between all cells or, {}", row.line, name, for_masks);
        if (legend.is_hole(cell)) board.remove(square);
        if (legend.is_hole(cell) || legend.is_square(cell)) continue;

        const auto step = cell_number(cell);
        if (!step && !is_one_of(cell, {"s", "e"}))
            refuse("{} at {} of {} is none of . 0 # S E, nor a step; {}", quote(cell), place(square), name, for_masks);
        std::optional<Square>& owner = step ? steps[*step] : is_one_of(cell, {"s"}) ? question.start : question.end;
        if (owner)
            refuse("{} stands twice in {}, at {} and at {}; {}", quote(cell), name, place(*owner), place(square),
                   for_masks);
        owner = square;
    }
    if (board.size() == 0) refuse("{} has only holes; write . for a square, or check `hole_chars`", name);
    for (const auto& [step, square] : steps) {
        if (step > board.size())
            refuse("{} of {} has step {}, but the board has only {} squares", place(*square), name, step, board.size());
        question.steps.push_back({static_cast<std::uint32_t>(step), *square});
    }
    return question;
}

}  // namespace
}  // namespace reading

Question read_board_file(const std::string& path, std::string_view hole_chars, const RunOptions& options) {
    FileSource file(path, [deadline = Deadline(options)] { deadline.check(); });
    return reading::read_board(file, hole_chars, input_name(path));
}

Question parse_board_text(std::string_view text, std::string_view hole_chars) {
    MemorySource bytes(text);
    return reading::read_board(bytes, hole_chars, "the board");
}

}  // namespace ktour
