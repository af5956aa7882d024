#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "read/line_filter.hpp"
#include "read/reading.hpp"
#include "read/tokens.hpp"
#include "read/tour_reader.hpp"

namespace ktour::reading {

/// How much of a title is shown in the notice that it was left out.
constexpr std::size_t shown_title_bytes = 40;

/// A tour as it is written, before its entries are given a place on a board.
struct WrittenTour {
    std::size_t rows() const { return row_ends.size(); }
    std::span<const Token> row(std::size_t index) const {
        return std::span(tokens).first(row_ends[index]).subspan(index == 0 ? 0 : row_ends[index - 1]);
    }

    std::string_view text;  ///< What the tokens point into.
    std::vector<Token> tokens;
    std::vector<std::size_t> row_ends;  ///< For each line, where its tokens end.
    std::uint64_t line = 0;             ///< The first, counted from 1 within the text.
    /// False if only the end of the text ended it, so that more text might have added to it.
    bool is_closed = false;
};

/// Cuts a text of whole lines into tours.
class TextScanner {
public:
    /// Without a board, a tour ends only where its layout says so.
    TextScanner(std::string_view text, const Reading& reading, const Board* board);

    bool next(WrittenTour& tour);

    /// The line that is next, with no line end; and the way past it, for a caller that has read it by itself.
    std::string_view peek_line() const;
    void pass_line();
    /// Passes it as a tour.
    void pass_tour();
    /// Passes it as a title.
    void skip_line();

    bool at_end() const { return offset_ == text_.size(); }
    std::size_t offset() const { return offset_; }
    std::uint64_t lines() const { return lines_; }
    const SkippedLines& skipped() const { return skipped_; }

private:
    LineKind take_line(std::vector<Token>& tokens);
    bool is_complete(const WrittenTour& tour) const;
    void drop_leading_words(std::vector<Token>& tokens, std::size_t first) const;
    void note_skipped(std::string_view line, std::uint64_t number);
    void find_line_end();

    std::string_view text_;
    Reading reading_;
    const Board* board_;
    LexLimits limits_;
    std::size_t offset_ = 0;
    std::size_t line_end_ = 0;
    std::uint64_t lines_ = 0;
    SkippedLines skipped_;
};

}  // namespace ktour::reading
