#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "read/reading.hpp"
#include "read/tokens.hpp"

namespace ktour::reading {

enum class LineKind {
    empty,
    rule,     ///< Only borders, brackets or labels, which may stand within a tour.
    title,    ///< Words, which stand between tours.
    entries,  ///< Part of a tour, perhaps with a slip in it.
    foreign,  ///< Entries of another form than the reading's.
};

/// Says what a line is, from its tokens, which are those from `first` on. Of entries it keeps those of the reading's
/// form, a grid's marks, and as words whatever has no place there; of a foreign line, one word; else nothing.
LineKind filter_line(std::string_view text, const Reading& reading, std::vector<Token>& tokens, std::size_t first);

/// Whether the tokens are two or more numbers, or ranks of one file, that count up from 0 or 1.
bool counts_up(std::span<const Token> tokens);

}  // namespace ktour::reading
