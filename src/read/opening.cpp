#include "read/opening.hpp"

#include <algorithm>
#include <cstdlib>

#include "read/limits.hpp"
#include "read/text_scanner.hpp"

namespace ktour::reading {

Opening::Opening(std::string_view text, const Reading& reading) {
    TextScanner scanner(text, reading, nullptr);
    WrittenTour written;
    while (lines.size() < opening_lines && (lines.size() < 2 || scanner.offset() < block_bytes) &&
           scanner.next(written)) {
        const std::span<const Token> tokens = written.tokens;
        if (std::ranges::all_of(tokens, [](const Token& token) { return token.kind == Token::word; })) continue;
        if (lines.empty()) counts_columns = counts_up(tokens) || counts_up(tokens.subspan(1));
        lines.push_back({written.line, tokens.size(), tokens.front().value, tokens.back().value});
    }
}

bool Opening::counts_lines(std::int64_t Line::*end, std::size_t from) const {
    if (lines.size() < from + 2) return false;
    const auto step = [&](std::size_t at) { return lines[at + 1].*end - lines[at].*end; };
    // Below a header only two lines are asked, since a grid may have no more.
    return std::abs(step(from)) == 1 && (from > 0 || lines.size() == 2 || step(1) == step(0));
}

}  // namespace ktour::reading
