// A title that is taken for a tour makes a good file fail, and a bad tour that is taken for a title makes a bad file
// pass. The second is worse, so a line is a title only if words outweigh its entries, and titles are always reported.
#include "read/line_filter.hpp"

#include <algorithm>
#include <array>

#include "base/words.hpp"

namespace ktour::reading {
namespace {

using Tokens = std::span<Token>;

/// A label such as `Closed tour 12 from a1:` has at most this many tokens.
constexpr std::size_t most_label_tokens = 12;

/// With fewer entries, `Start: 1,1` is a title.
constexpr std::size_t fewest_entries_after_words = 3;

/// With more, words among the entries are slips, and not a sentence such as `Start 1 1, end 5 5`.
constexpr std::size_t most_entries_a_word = 2;

/// With fewer, a line of another form is a date, a size or a count.
constexpr std::size_t fewest_foreign_entries = 4;

/// Column names such as V1, V2... use later letters than a chessboard.
constexpr std::int32_t chessboard_files = 8;

constexpr std::array<std::string_view, 5> counting_words = {"step", "move", "tour", "solution", "row"};
constexpr std::array<std::string_view, 4> joining_words = {"to", "then", "and", "n"};

bool is_word(const Token& token) { return token.kind == Token::word; }

std::size_t count_kind(Tokens tokens, Token::Kind kind) { return std::ranges::count(tokens, kind, &Token::kind); }

class LineFilter {
public:
    LineFilter(std::string_view text, const Reading& reading, Tokens line)
        : text_(text),
          reading_(reading),
          line_(line),
          wanted_(reading.form == Form::squares ? Token::square : Token::number),
          other_(reading.form == Form::squares ? Token::number : Token::square) {}

    Tokens kept() const { return line_; }

    LineKind run() {
        const auto is_plain = [&](const Token& token) {
            return token.kind == wanted_ && !token.before_colon && !token.is_ordinal;
        };
        if (!std::ranges::all_of(line_, is_plain)) {
            const LineKind kind = sift();
            if (kind != LineKind::entries) return kind;
        }
        const bool names_columns = wanted_ == Token::square && line_.size() >= fewest_foreign_entries &&
                                   line_.front().file > chessboard_files && counts_up(line_);
        if (names_columns && !reading_.every_line) return LineKind::title;
        return drop_counters();
    }

private:
    template <class Drop>
    void drop_if(Drop drop) {
        line_ = line_.first(std::remove_if(line_.begin(), line_.end(), drop) - line_.begin());
    }

    bool is_among(const Token& token, std::span<const std::string_view> words) const {
        const auto is_it = [&](std::string_view word) {
            return word.size() == token.length && word == lower_case(token.in(text_));
        };
        return is_word(token) && std::ranges::any_of(words, is_it);
    }

    /// Drops what comes before a colon. Returns whether that was only words, which may also open a title.
    bool drop_label() {
        const Tokens head = line_.first(std::min(line_.size(), most_label_tokens));
        const auto colon = std::ranges::find_if(head, [](const Token& token) { return token.before_colon; });
        if (colon == head.end()) return false;
        const Tokens label(head.begin(), colon + 1);
        const bool opens_with_entries = label.size() > 1 && label[0].kind == wanted_ && label[1].kind == wanted_;
        if (count_kind(label, Token::word) == 0 || opens_with_entries) return false;
        line_ = line_.subspan(label.size());
        return !(label.size() == 2 && is_among(label[0], counting_words));
    }

    /// Drops the numbers of moves, with the words that go with them.
    void drop_ordinals() {
        bool entry_follows = false;
        for (std::size_t at = line_.size(); at-- > 0;) {
            Token& token = line_[at];
            const bool is_counted = at > 0 && is_among(line_[at - 1], counting_words);
            const bool looks_ordinal = token.is_ordinal || token.before_colon;
            token.is_ordinal = token.kind == Token::number && (is_counted || (looks_ordinal && entry_follows));
            entry_follows = entry_follows || (token.kind == wanted_ && !looks_ordinal);
        }
        drop_if([&](const Token& token) {
            return token.is_ordinal || is_among(token, counting_words) || is_among(token, joining_words);
        });
    }

    LineKind sift() {
        const bool had_words = count_kind(line_, Token::word) > 0;
        const bool had_wordy_label = drop_label();
        drop_ordinals();
        if (reading_.form != Form::grid) drop_if([](const Token& token) { return token.is_mark(); });
        if (reading_.every_line) return LineKind::entries;

        const std::size_t entries = count_kind(line_, wanted_);
        const std::size_t others = count_kind(line_, other_);
        const bool is_stub = reading_.is_past_first_tour && !had_words && entries == 0 && others > 1;
        if (is_stub || (others >= fewest_foreign_entries && others > 2 * (entries + count_kind(line_, Token::word)))) {
            const bool is_header = other_ == Token::square && counts_up(line_.last(others));
            return is_header || reading_.skips_other_forms ? LineKind::title : LineKind::foreign;
        }
        if (entries == 0) return had_words || others > 0 ? LineKind::title : sift_marks();

        if (wanted_ == Token::square) drop_if([](const Token& token) { return token.kind == Token::number; });
        const auto is_stray = [&](const Token& token) { return is_word(token) || token.kind == other_; };
        if (reading_.form == Form::grid && line_.front().length == 1 && is_word(line_.front())) {  // a row's letter
            line_ = line_.subspan(1);
            if (line_.back().length == 1 && is_word(line_.back())) line_ = line_.first(line_.size() - 1);
        }
        const auto strays = static_cast<std::size_t>(std::ranges::count_if(line_, is_stray));
        const bool opens_with_entries = line_.size() > 1 && !is_stray(line_[0]) && !is_stray(line_[1]);
        const bool is_brief = entries < fewest_entries_after_words;
        const bool is_sentence = is_stray(line_.front()) && !std::ranges::is_partitioned(line_, is_stray) &&
                                 entries <= most_entries_a_word * strays;
        const bool is_wordy = strays > 0 && !opens_with_entries && (is_brief || is_sentence || strays >= entries);
        if (is_wordy || (had_wordy_label && is_brief)) return LineKind::title;

        return LineKind::entries;
    }

    /// A line without numbers is a row of a grid if it draws its cells.
    LineKind sift_marks() const {
        return count_kind(line_, Token::hole) + count_kind(line_, Token::dot) > 0 ? LineKind::entries : LineKind::rule;
    }

    /// Drops the labels that the reading knows of.
    LineKind drop_counters() {
        if (reading_.column_labels && !line_.empty()) {
            const bool has_corner = line_.front().is_mark() || line_.front().value == 0;
            if (counts_up(line_) || (has_corner && counts_up(line_.subspan(1)))) return LineKind::rule;
        }
        if (reading_.left_labels && !line_.empty() && line_.front().kind == Token::number) line_ = line_.subspan(1);
        if (reading_.right_labels && !line_.empty() && line_.back().kind == Token::number) {
            line_ = line_.first(line_.size() - 1);
        }
        for (Token& token : line_) {
            if (token.kind == other_) token.kind = Token::word;
        }
        return LineKind::entries;
    }

    std::string_view text_;
    const Reading& reading_;
    Tokens line_;
    Token::Kind wanted_;
    Token::Kind other_;
};

}  // namespace

bool counts_up(std::span<const Token> tokens) {
    const auto breaks_count = [](const Token& token, const Token& next) {
        return next.kind != token.kind || next.file != token.file || next.value - 1 != token.value;
    };
    return tokens.size() >= 2 && (tokens[0].value == 0 || tokens[0].value == 1) &&
           std::ranges::adjacent_find(tokens, breaks_count) == tokens.end();
}

LineKind filter_line(std::string_view text, const Reading& reading, std::vector<Token>& tokens, std::size_t first) {
    if (tokens.size() == first) return reading.every_line ? LineKind::entries : LineKind::rule;
    LineFilter filter(text, reading, std::span(tokens).subspan(first));
    const LineKind kind = filter.run();
    Tokens kept = filter.kept();
    if (kind == LineKind::foreign) {
        kept = kept.first(1);
        kept.front().kind = Token::word;
    } else if (kind != LineKind::entries) {
        kept = kept.first(0);
    }
    const auto begin = tokens.begin() + (kept.data() - tokens.data());
    tokens.erase(begin + static_cast<std::ptrdiff_t>(kept.size()), tokens.end());
    tokens.erase(tokens.begin() + static_cast<std::ptrdiff_t>(first), begin);
    return kind;
}

}  // namespace ktour::reading
