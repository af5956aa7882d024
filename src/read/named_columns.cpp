#include "read/named_columns.hpp"

#include <algorithm>
#include <array>

#include "base/words.hpp"
#include "files/unicode.hpp"
#include "read/clues.hpp"
#include "read/limits.hpp"
#include "read/tokens.hpp"

namespace ktour::reading {
namespace {

constexpr std::size_t most_lines_above_header = 8;

/// A line with this many numbers or squares may be a tour, so a header below it does not speak for the file.
constexpr std::ptrdiff_t fewest_tour_entries = 4;

/// The next line with its line end, which is longer than the limit if the line is.
std::string_view peek_whole_line(ByteSource& text, std::size_t offset) {
    constexpr std::size_t usual_line_bytes = 4096;
    for (std::size_t wanted = usual_line_bytes;; wanted = std::min(2 * wanted, max_tour_bytes + 1)) {
        const std::string_view rest = text.peek(offset + wanted).substr(offset);
        const std::size_t end = rest.find('\n');
        if (end != std::string_view::npos) return rest.substr(0, end + 1);
        if (rest.size() < wanted || wanted > max_tour_bytes) return rest;
    }
}

/// Calls `take` with each field of a line. A delimiter within quotes is none, and blanks delimit in any number.
template <class Take>
void for_each_field(std::string_view line, char delimiter, Take take) {
    bool in_quotes = false;
    std::size_t begin = 0;
    for (std::size_t at = 0; at <= line.size(); ++at) {
        if (at < line.size() && line[at] == '"') in_quotes = !in_quotes;
        if (at < line.size() && (in_quotes || line[at] != delimiter)) continue;
        const std::string_view field = trim(line.substr(begin, at - begin));
        if (delimiter != ' ' || !field.empty()) take(field);
        begin = at + 1;
    }
}

/// `Move 0` and `"move_0"` are both move0.
std::string plain_name(std::string_view field) {
    std::string name = lower_case(field);
    std::erase_if(name, [](char sign) { return !is_ascii_letter(sign) && !is_ascii_digit(sign); });
    return name;
}

/// The columns of numbered moves in their order, unless one is missing or comes twice.
std::vector<std::size_t> in_order_of_moves(std::vector<std::pair<std::uint64_t, std::size_t>> moves) {
    std::sort(moves.begin(), moves.end());
    std::vector<std::size_t> columns;
    for (const auto& [move, column] : moves) {
        if (moves.front().first > 1 || move != moves.front().first + columns.size()) return {};
        columns.push_back(column);
    }
    return columns;
}

std::optional<TableHeader> as_table_header(std::string_view line) {
    constexpr std::array<std::string_view, 4> tour_names = {"tour", "path", "square", "squares"};
    const std::size_t first_delimiter = line.find_first_of(",;\t|");
    TableHeader header{.delimiter = first_delimiter == std::string_view::npos ? ' ' : line[first_delimiter]};
    std::vector<std::pair<std::uint64_t, std::size_t>> moves;
    std::optional<std::size_t> row;
    std::optional<std::size_t> col;
    std::optional<std::size_t> tour;
    bool has_values = false;
    for_each_field(line, header.delimiter, [&](std::string_view field) {
        const std::string name = plain_name(field);
        const bool is_step = name.starts_with("move") || name.starts_with("step");
        const auto move = is_step ? parse_digits(std::string_view(name).substr(std::size("move") - 1)) : std::nullopt;
        if (move) moves.emplace_back(*move, header.width);
        if (name == "row") row = header.width;
        if (name == "col" || name == "column") col = header.width;
        if (std::ranges::find(tour_names, name) != tour_names.end()) tour = header.width;
        has_values = has_values || (!move && std::ranges::any_of(name, is_ascii_digit));
        ++header.width;
    });

    // Prose may have these words too, so it must have nothing else, or a table's delimiters.
    const bool is_table = header.delimiter != ' ' && !has_values;
    if (moves.size() > 1 || trim(line) == "move_0") {
        header.columns = in_order_of_moves(std::move(moves));
        header.form = Form::indices;
    } else if (row && col && (is_table || (header.width <= 3 && !has_values))) {
        header.columns = {*row, *col};
        header.form = Form::pairs;
    } else if (tour && is_table && std::ranges::count(line, ' ') == 0) {
        header.columns = {*tour};
    }
    return header.columns.empty() ? std::nullopt : std::optional(std::move(header));
}

class ColumnPicker : public ByteSource {
public:
    ColumnPicker(ByteSource& text, TableHeader header, std::string name)
        : text_(text), header_(std::move(header)), name_(std::move(name)) {}

private:
    std::size_t produce(std::span<char> space) override {
        if (handed_out_ == line_.size()) pick_line();
        const std::size_t count = line_.copy(space.data(), space.size(), handed_out_);
        handed_out_ += count;
        return count;
    }

    /// A line that is not a row of the table stays as it is, so that it is judged and not lost.
    void pick_line() {
        const std::string_view line = peek_whole_line(text_, 0);
        if (line.size() > max_tour_bytes) refuse_long_line(name_);
        fields_.clear();
        std::size_t width = 0;
        for_each_field(line, header_.delimiter, [&](std::string_view field) {
            if (fields_.size() < header_.width) fields_.push_back(field);
            if (!field.empty() || width < header_.width) ++width;
        });
        const auto is_filled = [&](std::size_t column) { return !fields_[column].empty(); };
        line_ = line;
        handed_out_ = 0;
        if (width == header_.width && std::ranges::any_of(header_.columns, is_filled)) {
            line_.clear();
            for (const std::size_t column : header_.columns)
                line_.append(is_filled(column) ? fields_[column] : "?") += ',';
            line_.back() = '\n';
        }
        text_.drop(line.size());
    }

    ByteSource& text_;
    TableHeader header_;
    std::string name_;
    std::vector<std::string_view> fields_;
    std::string line_;
    std::size_t handed_out_ = 0;
};

}  // namespace

std::optional<TableHeader> find_table_header(ByteSource& text) {
    constexpr std::size_t glance_bytes = 1024;
    constexpr std::size_t glance_tokens = 64;
    std::size_t offset = 0;
    for (std::uint64_t number = 1; number <= most_lines_above_header && offset < block_bytes; ++number) {
        // A glance tells a tour from a header, before a line of any length is fetched.
        const std::string_view start = text.peek(offset + glance_bytes).substr(offset);
        const std::string_view glance = start.substr(0, start.find('\n'));
        std::vector<Token> tokens;
        lex_line(glance, glance, {.cols = 0, .most_tokens = glance_tokens}, tokens);
        const auto entries = std::ranges::count_if(
            tokens, [](const Token& token) { return token.kind != Token::word && !token.is_mark(); });
        const auto words = std::ranges::count(tokens, Token::word, &Token::kind);
        if (start.empty() || (entries >= fewest_tour_entries && entries > words + 1)) break;

        const std::string_view line = peek_whole_line(text, offset);
        offset += line.size();
        auto header = line.size() > max_tour_bytes ? std::nullopt : as_table_header(line);
        if (!header) continue;
        header->line = number;
        header->end = offset;
        return header;
    }
    return std::nullopt;
}

std::unique_ptr<ByteSource> pick_columns(ByteSource& text, TableHeader header, std::string name) {
    if (header.columns.size() == header.width && std::ranges::is_sorted(header.columns)) return nullptr;
    return std::make_unique<ColumnPicker>(text, std::move(header), std::move(name));
}

}  // namespace ktour::reading
