// People draw boards with titles, frames, labels and any separator. This takes all of those away, and leaves the cells,
// to which board_file.cpp gives their meaning. A line that is wrongly left out changes every count, so a line is
// dropped only when it cannot be a row, and whatever is in doubt is refused.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ktour::reading {

using BoardCells = std::vector<std::string_view>;

struct BoardRow {
    std::size_t line = 0;  ///< Counted from 1.
    std::string_view text;
    BoardCells cells;
};

struct BoardTable {
    std::vector<BoardRow> rows;  ///< At least one, and all of one width, which is not 0.
    bool has_separators = false;
};

/// The cells are views of the text. Throws Error, which calls the text by `name`.
BoardTable cut_board(std::string_view text, std::string_view hole_chars, const std::string& name);

}  // namespace ktour::reading
