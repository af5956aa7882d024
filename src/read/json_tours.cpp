#include "read/json_tours.hpp"

#include <nlohmann/json.hpp>

#include "base/fail.hpp"
#include "base/words.hpp"
#include "read/line_decoder.hpp"

namespace ktour::reading {
namespace {

using nlohmann::json;

/// Copying and printing JSON take stack for each level, and a list of objects with grids in them has only four.
constexpr int most_json_depth = 32;

/// Where a value that begins the text ends, if it is an object or a list that is not too deep; else 0.
std::size_t end_of_json_value(std::string_view text) {
    int depth = 0;
    bool in_string = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char sign = text[at];
        if (sign == '"') in_string = !in_string;
        if (in_string && sign == '\\') ++at;
        if (in_string) continue;
        if (sign == '[' || sign == '{') ++depth;
        if (depth > most_json_depth) return 0;
        if ((sign == ']' || sign == '}') && --depth == 0) return at + 1;
    }
    return 0;
}

/// JSON has no comments, but people add them, and a code fence.
bool is_json_comment(std::string_view line) {
    return line.starts_with('#') || line.starts_with("//") || line.starts_with("```");
}

/// One line's object.
struct JsonTour {
    explicit JsonTour(std::string_view line) {
        const json object = end_of_json_value(line) > 0 ? json::parse(line, nullptr, false) : json();
        if (!object.is_object()) {
            flaw = "the line is not a JSON object";
            return;
        }
        const auto side = [&](const char* key) {
            const auto found = object.find(key);
            if (found == object.end()) return std::uint64_t{0};
            const std::string digits = found->is_string() ? found->get<std::string>() : found->dump();
            const auto value = parse_digits(digits.substr(0, digits.size() - (digits.ends_with(".0") ? 2 : 0)));
            if (value.value_or(0) == 0) flaw = fmt::format("\"{}\" is not a whole number above 0", key);
            return value.value_or(0);
        };
        rows = side("rows");
        cols = side("cols");
        const auto tour = object.find("tour");
        if (tour == object.end()) {
            flaw = "the object has no \"tour\"";
            return;
        }
        is_flat = tour->is_array() && !tour->empty() && tour->front().is_number();
        text = tour->is_string() ? tour->get<std::string>() : tour->dump();
        std::ranges::replace(text, '\n', ' ');
    }

    std::uint64_t rows = 0;  // 0 if it is not given
    std::uint64_t cols = 0;
    std::string text;
    bool is_flat = false;
    std::string flaw;
};

}  // namespace

bool opens_json_object(std::string_view text) {
    text = trim(text);
    while (is_json_comment(text)) text = trim(text.substr(std::min(text.find('\n'), text.size())));
    return text.starts_with('{') && trim(text.substr(1)).starts_with('"');
}

bool is_mostly_json(std::string_view lines) {
    std::size_t objects = 0;
    std::size_t others = 0;
    for (const std::string_view line : split(lines, "\n")) {
        if (opens_json_object(line)) {
            ++objects;
        } else if (line.find_first_of("0123456789") != std::string_view::npos) {
            ++others;
        }
    }
    return objects > 0 && objects >= others;
}

std::optional<std::string> json_as_lines(std::string_view document) {
    std::string lines;
    for (document = trim(document); !document.empty();) {
        const std::size_t end = end_of_json_value(document);
        const json value = json::parse(document.substr(0, end), nullptr, false);
        if (value.is_discarded()) return std::nullopt;
        const bool is_all = lines.empty() && end == document.size();
        if (is_all && value.is_array() && !value.empty() && value.front().is_structured()) {
            for (const json& element : value) lines.append(element.dump()) += '\n';
        } else {
            lines.append(value.dump()) += '\n';
        }
        document = trim(document.substr(end));
    }
    return lines;
}

std::string json_tours_as_text(std::string_view lines, Clues& clues) {
    constexpr std::size_t most_shown_tours = 200;
    clues.one_a_line = true;
    clues.suggests_indices = true;
    std::string text;
    std::string first_flaw;
    std::size_t tours = 0;
    for (TextScanner scanner(lines, {}, nullptr); !scanner.at_end() && tours < most_shown_tours; scanner.pass_line()) {
        if (trim(scanner.peek_line()).empty() || is_json_comment(scanner.peek_line())) continue;
        const JsonTour tour(scanner.peek_line());
        if (first_flaw.empty()) first_flaw = tour.flaw;
        if (!tour.flaw.empty()) continue;
        text.append(tour.text) += '\n';
        if (tours++ > 0) continue;
        if (!clues.question && tour.rows > 0 && tour.cols > 0) {
            check_readable_size(tour.rows, tour.cols, clues.name);
            clues.question = Question{Board(tour.rows, tour.cols)};
        }
        if (tour.is_flat && !clues.form) clues.form = Form::indices;
        if (clues.form == Form::indices && !clues.base) clues.base = 0;
    }
    if (tours == 0 && !clues.every_line) {
        refuse(R"(cannot read {}: {}; write each tour as {{"rows":5,"cols":5,"tour":[0,7,...]}})", clues.name,
               first_flaw);
    }
    return tours == 0 ? "\n" : text;
}

void decode_json_lines(std::string_view lines, const Reading& reading, const Rules& rules, bool every_line,
                       ReadBlock& block) {
    const Board& board = rules.board;
    const std::string opening = fmt::format(R"({{"rows":{},"cols":{},"tour":[)", board.rows(), board.cols());
    constexpr std::string_view closing = "]}";
    Judge judge(rules, reading);
    WrittenTour written;
    TextScanner scanner(lines, reading, &board);
    while (!scanner.at_end()) {
        const std::string_view line = scanner.peek_line();
        if (is_json_comment(line) && !every_line) {
            scanner.skip_line();
            continue;
        }
        scanner.pass_line();
        if (line.starts_with(opening) && line.ends_with(closing) &&
            judge.accepts_plain_line(line.substr(opening.size(), line.size() - opening.size() - closing.size()))) {
            block.valid.push_back(judge.squares());
            continue;
        }
        if (trim(line).empty() && !every_line) continue;

        // Among answers, one that is right without an object around it is still right.
        if (every_line && !opens_json_object(line) && TextScanner(line, reading, &board).next(written) &&
            judge.judge(written).valid()) {
            block.valid.push_back(judge.squares());
            continue;
        }

        JsonTour tour(line);
        if (tour.flaw.empty() &&
            ((tour.rows > 0 && tour.rows != board.rows()) || (tour.cols > 0 && tour.cols != board.cols()))) {
            tour.flaw = fmt::format("the line is for a {}x{} board, not {}x{}", tour.rows, tour.cols, board.rows(),
                                    board.cols());
        }
        Verdict verdict{Fault::unreadable, 0, "step 1: " + tour.flaw};
        if (tour.flaw.empty() && TextScanner(tour.text += '\n', reading, &board).next(written))
            verdict = judge.judge(written);
        add_tour(block, judge, std::move(verdict), scanner.lines());
    }
    block.lines = scanner.lines();
    block.skipped = scanner.skipped();
}

}  // namespace ktour::reading
