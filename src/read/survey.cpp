// The look of a text does not say what it is: thirty lines of two numbers may be pairs or a narrow grid, and a first
// column may be labels or steps. But almost no sequence of squares is a tour by chance. So every reading that the
// layout allows is tried on the first tours, the plainest first, and the one under which they are valid wins. If none
// makes them valid, the one that comes closest wins, so that the report names the true slip.
#include "read/survey.hpp"

#include <algorithm>
#include <exception>

#include "base/fail.hpp"
#include "base/words.hpp"
#include "read/limits.hpp"
#include "read/opening.hpp"
#include "read/shape.hpp"
#include "read/text_scanner.hpp"

namespace ktour::reading {
namespace {

/// A size, a count or a start square above a tour has at most this many entries.
constexpr std::size_t most_header_entries = 4;

/// Lines are joined into one bad tour only if together they cover this much of the board.
constexpr double least_joined_coverage = 0.8;

/// Numbers that make no valid tour give the board only if they cover this much of it.
constexpr double least_telling_coverage = 0.6;

/// A row of this many indices has too many rectangles to be read on each. Its moves rule out nearly all at once.
constexpr std::size_t fewest_screened_indices = 2048;

bool moves_fit(const Board& board, std::span<const Token> indices, std::int32_t base) {
    const auto is_no_move = [&](const Token& from, const Token& to) {
        return !board.is_move(static_cast<Square>(from.value) - base, static_cast<Square>(to.value) - base);
    };
    return std::ranges::adjacent_find(indices, is_no_move) == indices.end();
}

std::string describe(const Reading& reading) {
    switch (reading.form) {
        case Form::squares: return "squares named as in chess";
        case Form::grid: return fmt::format("a grid of step numbers from {}", reading.base);
        case Form::indices: return fmt::format("indices from {}", reading.base);
        default: return fmt::format("ROW,COL pairs from {}", reading.base);
    }
}

std::string describe(const Board& board) {
    const std::size_t holes = board.frame_size() - board.size();
    return fmt::format("a {}x{} board{}", board.rows(), board.cols(),
                       holes == 0 ? "" : fmt::format(" with {} {}", holes, holes == 1 ? "hole" : "holes"));
}

class Surveyor {
public:
    Surveyor(Sample sample, const Clues& clues) : sample_(sample), clues_(clues) {}

    std::optional<Findings> run() {
        const Opening names(sample_.text, {.form = Form::squares});
        const Opening numbers(sample_.text, {.form = Form::grid, .grouping = Grouping::line});
        if (names.lines.empty() && numbers.lines.empty() && !sample_.is_whole && !clues_.every_line) {
            if (sample_.text.size() < max_preamble_bytes) return std::nullopt;
            refuse("{} has no tour in its first {}, which is the limit; remove what stands before the tours",
                   clues_.name, describe_bytes(max_preamble_bytes));
        }

        bool is_settled = try_layouts(names, numbers);
        for (std::size_t skipped = 1; !is_settled && skipped < numbers.lines.size() && !clues_.one_a_line; ++skipped) {
            const Opening::Line& last = numbers.lines[skipped - 1];
            if (last.width > most_header_entries || last.width == numbers.lines.back().width) break;
            header_lines_ = static_cast<std::uint32_t>(last.number);
            is_settled = try_layouts(names, Opening(sample_.text, {.form = Form::grid, .header_lines = header_lines_}));
        }
        header_lines_ = 0;
        if (!is_settled && !names.lines.empty() && !numbers.lines.empty()) try_tour_given_twice();
        if (wants_more_) return std::nullopt;
        return conclude(!names.lines.empty() || !numbers.lines.empty());
    }

private:
    /// Tries the readings in ranks, from the plainest on. Returns whether one has made further ranks pointless.
    bool try_layouts(const Opening& names, const Opening& numbers) {
        const bool has_names = !names.lines.empty() || clues_.form == Form::squares;
        const bool has_numbers = !numbers.lines.empty() || clues_.form;
        if (header_lines_ == 0 && try_lines(has_names, has_numbers, numbers)) return true;
        if (clues_.one_a_line) return false;
        for (const Grouping grouping : {Grouping::paragraph, Grouping::count}) {
            if (has_numbers && try_grids(grouping, numbers)) return true;
            if (has_names && header_lines_ == 0) attempt({.form = Form::squares, .grouping = grouping});
            if (has_numbers) try_number_lists(grouping, numbers);
            if (close_rank()) return true;
        }
        return false;
    }

    bool try_lines(bool has_names, bool has_numbers, const Opening& numbers) {
        if (clues_.suggests_indices && has_numbers) {
            attempt({.form = Form::indices});
            if (close_rank()) return true;
        }
        if (has_names) attempt({.form = Form::squares});
        for (const bool labels : {false, true}) {
            if (!has_numbers || (labels && !numbers.counts_lines(&Opening::Line::first, 0))) break;
            for (const Form form : {Form::indices, Form::pairs, Form::grid}) {
                if (form != Form::indices || !clues_.suggests_indices) attempt({.form = form, .left_labels = labels});
            }
        }
        return close_rank();
    }

    bool try_grids(Grouping grouping, const Opening& numbers) {
        attempt({.form = Form::grid, .grouping = grouping});
        if (close_rank()) return true;
        for (const bool top : {false, true}) {
            const bool left = numbers.counts_lines(&Opening::Line::first, top && numbers.counts_columns ? 1 : 0);
            const bool right = numbers.counts_lines(&Opening::Line::last, top && numbers.counts_columns ? 1 : 0);
            const Reading reading{.form = Form::grid, .grouping = grouping, .column_labels = top};
            for (const auto& [on_left, on_right] :
                 {std::pair(false, false), {true, false}, {false, true}, {true, true}}) {
                if ((on_left && !left) || (on_right && !right) || !(on_left || on_right || top)) continue;
                if (top && !numbers.counts_columns && !on_left) continue;
                Reading labelled = reading;
                labelled.left_labels = on_left;
                labelled.right_labels = on_right;
                attempt(labelled);
            }
        }
        return close_rank();
    }

    void try_number_lists(Grouping grouping, const Opening& numbers) {
        for (const Form form : {Form::indices, Form::pairs}) {
            attempt({.form = form, .grouping = grouping});
            if (numbers.counts_lines(&Opening::Line::first, 0))
                attempt({.form = form, .grouping = grouping, .left_labels = true});
            if (numbers.counts_lines(&Opening::Line::last, 0))
                attempt({.form = form, .grouping = grouping, .right_labels = true});
        }
    }

    /// `find` prints its tour as a grid and again as squares.
    void try_tour_given_twice() {
        if (clues_.every_line || clues_.one_a_line) return;
        const std::size_t before = trials_.size();
        attempt({.form = Form::squares, .skips_other_forms = true});
        attempt({.form = Form::grid, .grouping = Grouping::paragraph, .skips_other_forms = true});
        const auto tried = std::span(trials_).subspan(before);
        const auto grid = std::ranges::find_if(
            tried, [](const Trial& trial) { return trial.reading.form == Form::grid && trial.is_perfect(); });
        // The squares cannot show holes, so they are read again on the grid's board.
        if (grid != tried.end()) {
            const Trial again(sample_, {.form = Form::squares, .skips_other_forms = true}, grid->board);
            if (again.is_perfect() && again.digest == grid->digest) trials_ = {Trial(*grid)};
        }
        if (trials_.size() > 1 || grid == tried.end())
            trials_.erase(trials_.begin() + static_cast<std::ptrdiff_t>(before), trials_.end());
    }

    /// Tries a layout with each base, the usual one first, and on each board that it allows.
    void attempt(Reading reading) {
        if (clues_.form && reading.form != *clues_.form) return;
        reading.header_lines = header_lines_;
        reading.every_line = (clues_.every_line || clues_.one_a_line) && reading.grouping == Grouping::line;
        const std::int32_t usual = reading.form == Form::indices || reading.form == Form::squares ? 0 : 1;
        for (const std::int32_t base : {usual, 1 - usual}) {
            const bool is_asked = clues_.base ? base == static_cast<std::int32_t>(*clues_.base) : true;
            if (reading.form == Form::squares ? base != usual : !is_asked) continue;
            reading.base = base;
            for (const Board& board : boards_for(reading)) {
                if (clues_.check_stop) clues_.check_stop();
                Trial trial(sample_, reading, board);
                wants_more_ = wants_more_ || (trial.is_cut_off && (reading.form == Form::grid || !has_valid_line()));
                if (trial.tours > 0 && is_credible(trial, base == usual || clues_.base))
                    trials_.push_back(std::move(trial));
            }
        }
    }

    /// With the user's piece and holes.
    std::vector<Board> boards_for(const Reading& reading) {
        std::vector<Board> boards;
        for (const Shape& shape : shapes_for(reading)) {
            try {
                check_readable_size(shape.rows, shape.cols, clues_.name);
            } catch (const Error&) {
                if (!objection_ && (reading.form == Form::squares || reading.form == Form::grid))
                    objection_ = std::current_exception();
                continue;
            }
            Board& board = boards.emplace_back(shape.rows, shape.cols);
            for (const Square hole : shape.holes) board.remove(hole);
            try {
                board = Rules(clues_.question_on(board)).board;
            } catch (const Error&) {
                if (clues_.question) throw;
                if (!objection_) objection_ = std::current_exception();  // it counts only if this board is chosen
            }
            if (board.size() == 0 || !moves_fit(board, long_row_, reading.base)) boards.pop_back();
        }
        return boards;
    }

    std::vector<Shape> shapes_for(const Reading& reading) {
        long_row_.clear();
        if (clues_.question) return {{clues_.question->board.rows(), clues_.question->board.cols()}};
        if (reading.form == Form::indices && !(clues_.suggests_indices && reading.grouping == Grouping::line))
            return {};
        TextScanner scanner(sample_.text, reading, nullptr);
        WrittenTour written;
        Shape shape;
        // A first line with nothing to read in it is a bad tour, and must not hide the board of the others.
        for (std::size_t tried = 0; tried < opening_lines && shape.rows == 0 && scanner.next(written); ++tried) {
            if (reading.form == Form::indices) {
                if (written.tokens.size() >= fewest_screened_indices) long_row_ = written.tokens;
                return rectangles_with(usual_length(scanner, written));
            }
            shape = shape_of(written, reading);
            if (written.tokens.size() > 1) break;
        }
        if (shape.rows == 0) return {};
        if (shape.is_settled || sample_.is_whole || shape.rows > max_squares / shape.cols) return {shape};
        wants_more_ = wants_more_ || !has_valid_line();
        return {};
    }

    /// The length of the first row, unless the next two agree on another.
    static std::size_t usual_length(TextScanner& scanner, WrittenTour& written) {
        const std::size_t first = written.tokens.size();
        if (first >= fewest_screened_indices || !scanner.next(written)) return first;
        const std::size_t second = written.tokens.size();
        return scanner.next(written) && written.tokens.size() == second && second < fewest_screened_indices ? second
                                                                                                            : first;
    }

    static std::vector<Shape> rectangles_with(std::uint64_t squares) {
        std::vector<Shape> shapes;
        for (std::uint64_t rows = 1; rows <= squares; ++rows) {
            if (squares % rows == 0) shapes.push_back({rows, squares / rows});
        }
        return shapes;
    }

    /// Whether some line is by itself a tour of more than a corner of the board.
    bool has_valid_line() const {
        return std::ranges::any_of(trials_, [](const Trial& trial) {
            return trial.reading.grouping == Grouping::line && trial.valid > 0 && trial.board.size() > 1;
        });
    }

    /// Whether a reading joins or leaves out lines of a text that has one answer a line. It can then be perfect, since
    /// it never sees the bad answers.
    bool hides_answers(const Trial& trial) const {
        const Reading& reading = trial.reading;
        if (reading.grouping == Grouping::line) return false;
        return has_valid_line() || (trial.is_perfect() && trial.first_rows == 1) ||
               (reading.header_lines > 0 && reading.form != Form::grid);
    }

    /// The further a reading is from the plainest, the more it must show.
    bool is_credible(const Trial& trial, bool has_usual_base) const {
        const Reading& reading = trial.reading;
        const bool is_grid = reading.form == Form::grid;
        const bool is_bare_line =
            is_grid && reading.grouping != Grouping::line && trial.first_rows == 1 && trial.first_width > 1;
        if (is_bare_line && !clues_.question && !clues_.form) return false;
        if (clues_.every_line && hides_answers(trial)) return false;
        if (trial.is_perfect()) return true;
        if (reading.header_lines > 0 &&
            !(is_grid && trial.first_coverage >= least_joined_coverage && trial.first_legal_steps > 2))
            return false;
        if (!has_usual_base && trial.valid == 0 && (reading.base == 0 ? !trial.has_zero : trial.first_coverage < 1))
            return false;
        if (!clues_.question && reading.form != Form::squares && (trial.valid == 0 || trial.board.size() == 1)) {
            const bool could_be_pairs = is_grid && trial.board.cols() <= 2 && !clues_.form;
            const bool is_a_guess = reading.form == Form::indices || could_be_pairs || is_bare_line;

            if (is_a_guess || (trial.first_coverage < least_telling_coverage && !clues_.form)) return false;
        }
        if (reading.grouping == Grouping::line) return true;
        if (is_grid) return reading.grouping == Grouping::paragraph || trial.first_coverage >= least_joined_coverage;

        const std::size_t line_entries = trial.first_width / (reading.form == Form::pairs ? 2 : 1);
        if (clues_.every_line || has_valid_line()) return false;
        if (line_entries == 1 && reading.grouping == Grouping::paragraph && trial.first_rows > 1) return true;
        const bool moves_legally = trial.first_legal_steps > 2 || reading.form == Form::squares;
        return trial.first_coverage >= least_joined_coverage && moves_legally && 2 * line_entries <= trial.board.size();
    }

    /// Ends a rank of readings that are equally plain. Returns whether no later rank need be tried.
    bool close_rank() {
        const auto rank = std::span(trials_).subspan(std::exchange(rank_begin_, trials_.size()));
        const auto best = std::ranges::max_element(rank, {}, &Trial::score);
        if (best == rank.end() || best->valid == 0) return wants_more_;
        for (const Trial& rival : rank) {
            if (rival.score() == best->score() && rival.valid > 0 &&
                (rival.digest != best->digest || rival.board != best->board)) {
                if (best->is_perfect() || best->reading.grouping == Grouping::line) refuse_ambiguity(*best, rival);
            }
        }
        if (best->is_perfect()) wants_more_ = false;
        return best->is_perfect() || wants_more_;
    }

    [[noreturn]] void refuse_ambiguity(const Trial& one, const Trial& other) const {
        if (one.reading.form == other.reading.form && one.reading.base == other.reading.base) {
            refuse("{} holds valid tours both on {} and on {}; say which with `board`", clues_.name,
                   describe(one.board), describe(other.board));
        }
        refuse("{} holds different valid tours as {} and as {}; say which with {}", clues_.name, describe(one.reading),
               describe(other.reading),
               one.reading.form == other.reading.form ? "`base=0|1`" : "`form=squares|grid|indices|pairs`");
    }

    Findings conclude(bool has_entries) const {
        const auto best = std::ranges::max_element(trials_, {}, &Trial::score);
        if (best == trials_.end() || (!has_entries && !clues_.every_line && !clues_.one_a_line)) {
            if (clues_.may_be_empty) return {{}, clues_.question_on(clues_.question->board)};
            if (objection_) std::rethrow_exception(objection_);
            if (!has_entries) {
                refuse(
                    "{} holds no tours; a tour is a list of squares (a1 b3 ...), of ROW,COL pairs or of indices, or a "
                    "grid of step numbers",
                    clues_.name);
            }
            if (clues_.question)
                refuse("cannot make out a tour in {}; say what it holds with `form=squares|grid|indices|pairs`",
                       clues_.name);
            if (clues_.suggests_indices)
                refuse("no rectangle makes the indices in {} a tour; give the board with `board`", clues_.name);
            if (clues_.form)
                refuse("read as `form` says, {} does not show its board; check that option, or give `board=ROWSxCOLS`",
                       clues_.name);
            refuse(
                "{} does not show its board, and its numbers could be indices, pairs or a flattened grid; give "
                "`board=ROWSxCOLS`, and `form` if need be",
                clues_.name);
        }

        if (clues_.base && best->reading.form == Form::squares) {
            refuse("`base` is for numbers, but {} names its squares as in chess; leave it out", clues_.name);
        }
        Findings findings{best->reading, clues_.question_on(best->board)};
        const bool knows_reading = clues_.form && (clues_.base || clues_.form == Form::squares);
        if (!knows_reading || !clues_.question) {
            const std::string_view source = best->reading.form == Form::indices ? "the only one that makes it valid"
                                            : best->reading.form == Form::grid  ? "the first grid's shape"
                                                                                : "the first tour's bounding rectangle";
            findings.assumptions =
                fmt::format("reading {} as {}{}", clues_.name, describe(best->reading),
                            clues_.question ? "" : fmt::format(", on {} ({})", describe(best->board), source));
        }
        return findings;
    }

    Sample sample_;
    const Clues& clues_;
    std::vector<Trial> trials_;
    std::size_t rank_begin_ = 0;
    std::uint32_t header_lines_ = 0;
    bool wants_more_ = false;
    std::vector<Token> long_row_;   // the indices that gave the last shapes, if they are many
    std::exception_ptr objection_;  // why a board was ruled out
};

}  // namespace

std::optional<Findings> survey(Sample sample, const Clues& clues) { return Surveyor(sample, clues).run(); }

}  // namespace ktour::reading
