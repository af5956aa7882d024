#include "read/text_scanner.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "files/unicode.hpp"
#include "read/limits.hpp"

namespace ktour::reading {
namespace {

constexpr std::uint32_t one_letter_files = 26;

/// A board is wider than the alphabet only if its tours visit the file after z.
bool names_wide_board(std::string_view text) {
    for (const std::string_view file : {"aa", "AA"}) {
        for (std::size_t at = text.find(file); at != std::string_view::npos; at = text.find(file, at + 1)) {
            if (at + file.size() < text.size() && is_ascii_digit(text[at + file.size()])) return true;
        }
    }
    return false;
}

/// A square takes at most a word, a number and two pairs, as in `Move 1: 0,0 to 1,2`. Whatever comes after that many
/// tokens lies past the first bad step.
LexLimits limits_for(std::string_view text, const Reading& reading, const Board* board) {
    constexpr std::size_t tokens_a_square = 8;
    constexpr std::size_t spare_tokens = 4096;
    constexpr std::size_t most_tokens = 2 * max_squares + spare_tokens;
    if (board != nullptr)
        return {board->cols(), std::min(tokens_a_square * board->frame_size() + spare_tokens, most_tokens)};
    const bool is_wide = reading.form == Form::squares && names_wide_board(text);
    return {is_wide ? static_cast<std::uint32_t>(max_squares) : one_letter_files, most_tokens};
}

/// Whether a line has nothing to show, as a spreadsheet's empty row has not.
bool is_empty_line(std::string_view line) {
    while (!line.empty()) {
        const Character next = first_character(line);
        if (!is_blank_point(next.point) && next.point != ',' && next.point != ';' && next.point != '"') return false;
        line.remove_prefix(next.length);
    }
    return true;
}

}  // namespace

TextScanner::TextScanner(std::string_view text, const Reading& reading, const Board* board)
    : text_(text), reading_(reading), board_(board), limits_(limits_for(text, reading, board)) {
    find_line_end();
}

void TextScanner::find_line_end() { line_end_ = std::min(text_.find('\n', offset_), text_.size()); }

std::string_view TextScanner::peek_line() const {
    const std::string_view line = text_.substr(offset_, line_end_ - offset_);
    return line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0));
}

void TextScanner::pass_line() {
    offset_ = std::min(line_end_ + 1, text_.size());
    ++lines_;
    find_line_end();
}

LineKind TextScanner::take_line(std::vector<Token>& tokens) {
    const std::string_view line = peek_line();
    const std::size_t first = tokens.size();
    pass_line();
    if (!reading_.every_line && is_empty_line(line)) return LineKind::empty;

    LineKind kind = LineKind::title;
    if (lines_ > reading_.header_lines) {
        lex_line(text_, line, limits_, tokens);
        kind = filter_line(text_, reading_, tokens, first);
    }
    const auto added = std::span(tokens).subspan(first);
    if (kind == LineKind::entries && !reading_.every_line && std::ranges::all_of(added, &Token::is_mark)) {
        // ###### is a border, unless it has as many parts as a row has cells.
        const bool is_row = board_ != nullptr ? added.size() == board_->cols() : added.size() > 1;
        if (!is_row || reading_.grouping == Grouping::line) {
            tokens.resize(first);
            return LineKind::rule;
        }
    }
    if (kind == LineKind::title) note_skipped(line, lines_);
    if (kind == LineKind::entries && !reading_.every_line) drop_leading_words(tokens, first);
    return kind;
}

void TextScanner::note_skipped(std::string_view line, std::uint64_t number) {
    if (skipped_.count++ == 0) skipped_ = {1, number, quote(line, shown_title_bytes)};
}

void TextScanner::pass_tour() {
    reading_.is_past_first_tour = true;
    pass_line();
}

void TextScanner::skip_line() {
    note_skipped(peek_line(), lines_ + 1);
    pass_line();
}

/// Words before the entries are a name for them, unless they stand where the line lacks entries, as NaN does.
void TextScanner::drop_leading_words(std::vector<Token>& tokens, std::size_t first) const {
    const auto begin = tokens.begin() + static_cast<std::ptrdiff_t>(first);
    const auto entries =
        std::find_if(begin, tokens.end(), [](const Token& token) { return token.kind != Token::word; });
    if (entries == begin) return;
    if (board_ != nullptr) {
        const bool is_line = reading_.grouping == Grouping::line;
        const std::size_t list_width =
            (reading_.form == Form::pairs ? 2 : 1) * std::size_t{is_line ? board_->size() : 1};
        const std::size_t grid_width = is_line ? board_->frame_size() : board_->cols();
        const std::size_t width = reading_.form == Form::grid ? grid_width : list_width;
        if (static_cast<std::size_t>(tokens.end() - entries) + 1 == width) return;
    }
    tokens.erase(begin, entries);
}

bool TextScanner::is_complete(const WrittenTour& tour) const {
    if (reading_.grouping == Grouping::line || tour.tokens.size() >= limits_.most_tokens) return true;
    if (board_ == nullptr) return false;
    if (reading_.form == Form::grid) return tour.rows() == board_->rows();
    const std::size_t tokens_an_entry = reading_.form == Form::pairs ? 2 : 1;
    return reading_.grouping == Grouping::count && tour.tokens.size() >= tokens_an_entry * board_->size();
}

bool TextScanner::next(WrittenTour& tour) {
    tour.text = text_;
    tour.tokens.clear();
    tour.row_ends.clear();
    tour.is_closed = true;
    while (!at_end()) {
        const LineKind kind = take_line(tour.tokens);
        if (kind == LineKind::entries || kind == LineKind::foreign) {
            if (tour.row_ends.empty()) tour.line = lines_;
            reading_.is_past_first_tour = true;
            tour.row_ends.push_back(tour.tokens.size());
            if (is_complete(tour)) return true;
        } else if (kind != LineKind::rule && reading_.grouping == Grouping::paragraph && !tour.row_ends.empty()) {
            return true;
        }
    }
    tour.is_closed = false;
    return !tour.row_ends.empty();
}

}  // namespace ktour::reading
