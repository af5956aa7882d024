// Only plain SVG 1.1 with presentation attributes is used, without CSS or baseline alignment, because the converters
// that papers go through drop those. The two ends differ in shape as well as colour, for print in grey.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "draw/picture.hpp"

namespace ktour {
namespace svg {
namespace {

// Lengths, in user units.
constexpr std::int64_t cell = 40;
constexpr std::int64_t margin = 12;
constexpr std::int64_t label_size = 14;
constexpr std::int64_t digit_width = 8;
constexpr std::int64_t line_height = 22;
/// A larger picture is scaled down to this many pixels, as viewers refuse to rasterise one of any size.
constexpr double longest_side = 8000;
/// XML parsers limit the length of an attribute.
constexpr std::size_t moves_in_a_path = 4096;
/// On more squares than this, dots would be too small to see, and make most of the file.
constexpr std::size_t most_dotted = 10'000;

constexpr std::string_view light = "#f6f0e3";
constexpr std::string_view dark = "#dccfb4";
constexpr std::string_view hole = "#8f8c86";
constexpr std::string_view frame = "#55524c";
constexpr std::string_view ink = "#1d3557";
constexpr std::string_view start_colour = "#1b7f4b";
constexpr std::string_view end_colour = "#b5292f";

class Sheet {
public:
    Sheet(const Board& board, std::span<const CaptionedTour> tours, bool with_numbers, const PutText& put)
        : board_(board),
          put_(put),
          with_numbers_(with_numbers),
          left_(margin + digit_width * static_cast<std::int64_t>(std::to_string(board.rows()).size())) {
        const bool captioned = std::ranges::any_of(tours, [](const auto& drawn) { return !drawn.caption.empty(); });
        const std::int64_t width = left_ + board.cols() * cell + margin;
        const std::int64_t height = margin + board.rows() * cell + line_height * (captioned ? 2 : 1) + margin / 2;
        // As near to a square sheet as whole boards come.
        const auto count = static_cast<std::int64_t>(tours.size());
        std::int64_t across = 1;
        while (across < count && across * width < (count + across - 1) / across * height) ++across;
        open(across * width, (count + across - 1) / across * height);
        for (std::int64_t at = 0; at < count; ++at) {
            add("<g transform=\"translate({} {})\">\n<use xlink:href=\"#board\"/>\n", at % across * width + left_,
                at / across * height + margin);
            draw(tours[static_cast<std::size_t>(at)]);
            add("</g>\n");
        }
        put(text_ + "</svg>\n");
    }

private:
    template <class... Values>
    void add(fmt::format_string<Values...> format, Values&&... values) {
        fmt::format_to(std::back_inserter(text_), format, std::forward<Values>(values)...);
        if (text_.size() < text_piece_bytes) return;
        put_(text_);
        text_.clear();
    }

    std::int64_t x(Square square) const { return board_.col(square) * cell + cell / 2; }
    std::int64_t y(Square square) const { return board_.row(square) * cell + cell / 2; }

    void open(std::int64_t width, std::int64_t height) {
        const double scale = std::min(1.0, longest_side / static_cast<double>(std::max(width, height)));
        add("<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"{}\" "
            "height=\"{}\" viewBox=\"0 0 {} {}\" font-family=\"Helvetica, Arial, sans-serif\" "
            "text-anchor=\"middle\">\n",
            std::ceil(static_cast<double>(width) * scale), std::ceil(static_cast<double>(height) * scale), width,
            height);
        add("<title>Tour of a {}x{} board by the piece {}</title>\n<defs>\n<g id=\"board\">\n", board_.rows(),
            board_.cols(), board_.piece().name());
        draw_board();
        add("</g>\n</defs>\n<rect width=\"{}\" height=\"{}\" fill=\"white\"/>\n", width, height);
    }

    void draw_board() {
        const std::int64_t width = board_.cols() * cell;
        const std::int64_t height = board_.rows() * cell;
        add("<rect width=\"{}\" height=\"{}\" fill=\"{}\"/>\n", width, height, light);
        // A row's dark squares are the dashes of one thick line.
        add("<g stroke=\"{0}\" stroke-width=\"{1}\" stroke-dasharray=\"{1}\">\n", dark, cell);
        for (std::uint32_t row = 0; row < board_.rows(); ++row) {
            const Square first = board_.at(row, 0);
            add("<path d=\"M{} {}H{}\"/>\n", is_dark(board_, first) ? 0 : cell, y(first), width);
        }
        add("</g>\n");
        for (const Square square : board_.holes()) {
            add("<rect x=\"{0}\" y=\"{1}\" width=\"{2}\" height=\"{2}\" fill=\"{3}\" stroke=\"{3}\" "
                "stroke-width=\"0.5\"/>\n",
                x(square) - cell / 2, y(square) - cell / 2, cell, hole);
        }
        add("<rect width=\"{}\" height=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"1.5\"/>\n", width, height,
            frame);
        add("<g font-size=\"{}\" fill=\"{}\">\n", label_size, frame);
        for (std::uint32_t row = 0; row < board_.rows(); ++row) {
            add("<text x=\"{}\" y=\"{}\" text-anchor=\"end\">{}</text>\n", -margin / 2,
                y(board_.at(row, 0)) + label_size / 3, board_.rows() - row);
        }
        for (std::uint32_t col = 0; col < board_.cols(); ++col) {
            add("<text x=\"{}\" y=\"{}\">{}</text>\n", x(col), height + label_size + label_size / 4,
                column_label(board_, col));
        }
        add("</g>\n");
    }

    void draw(const CaptionedTour& drawn) {
        const std::vector<Square>& tour = drawn.tour;
        draw_moves(tour);
        if (with_numbers_ || tour.size() <= most_dotted) {
            add("<g fill=\"{}\" stroke=\"{}\">\n", with_numbers_ ? "white" : ink, ink);
            for (std::size_t at = 1; at + 1 < tour.size(); ++at) {
                add("<circle cx=\"{}\" cy=\"{}\" r=\"{}\"/>\n", x(tour[at]), y(tour[at]), with_numbers_ ? 11 : 3);
            }
            add("</g>\n");
        }
        const std::int64_t radius = with_numbers_ ? 13 : 9;
        if (tour.size() > 1) {
            add("<rect x=\"{0}\" y=\"{1}\" width=\"{2}\" height=\"{2}\" fill=\"{3}\" stroke=\"white\"/>\n",
                x(tour.back()) - radius + 1, y(tour.back()) - radius + 1, 2 * radius - 2, end_colour);
        }
        add("<circle cx=\"{}\" cy=\"{}\" r=\"{}\" fill=\"{}\" stroke=\"white\"/>\n", x(tour.front()), y(tour.front()),
            radius, start_colour);
        if (with_numbers_) draw_numbers(tour);
        if (drawn.caption.empty()) return;
        add("<text x=\"{}\" y=\"{}\" font-size=\"{}\">{}</text>\n", board_.cols() * cell / 2,
            board_.rows() * cell + line_height + label_size + label_size / 4, label_size, drawn.caption);
    }

    void draw_moves(std::span<const Square> tour) {
        add("<g fill=\"none\" stroke=\"{}\" stroke-width=\"{}\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\n",
            ink, with_numbers_ ? 1.5 : 2.2);
        for (std::size_t first = 0; first + 1 < tour.size(); first += moves_in_a_path) {
            add("<path d=\"M{} {}l", x(tour[first]), y(tour[first]));
            for (std::size_t at = first + 1; at < std::min(first + moves_in_a_path + 1, tour.size()); ++at) {
                if (!draw_if_wrapped(tour[at - 1], tour[at]))
                    add(" {} {}", x(tour[at]) - x(tour[at - 1]), y(tour[at]) - y(tour[at - 1]));
            }
            add("\"/>\n");
        }
        if (has_closing_move(board_, tour)) {
            const bool wraps = wrapped_leap(tour.back(), tour.front()).has_value();
            add("<path d=\"M{} {}{}", x(tour.back()), y(tour.back()), wraps ? 'l' : 'L');
            if (!draw_if_wrapped(tour.back(), tour.front())) add("{} {}", x(tour.front()), y(tour.front()));
            add("\" stroke-dasharray=\"3 6\"/>\n");
        }
        add("</g>\n");
    }

    /// The leap of a move that only wrapping allows.
    std::optional<Leap> wrapped_leap(Square from, Square to) const {
        if (board_.is_flat()) return std::nullopt;
        std::optional<Leap> found;
        for (const Leap leap : board_.piece().leaps()) {
            const std::int64_t rows_over = std::int64_t{board_.row(from)} + leap.rows - board_.row(to);
            const std::int64_t cols_over = std::int64_t{board_.col(from)} + leap.cols - board_.col(to);
            if (rows_over == 0 && cols_over == 0) return std::nullopt;
            if ((board_.wrap() == Wrap::cols ? rows_over : rows_over % board_.rows()) == 0 &&
                (board_.wrap() == Wrap::rows ? cols_over : cols_over % board_.cols()) == 0)
                found = leap;
        }
        return found;
    }

    /// Continues a path of relative lines with two stubs, each from one of the squares to the board's edge.
    bool draw_if_wrapped(Square from, Square to) {
        const auto leap = wrapped_leap(from, to);
        if (!leap) return false;
        const auto [out_x, out_y] = way_to_edge(from, *leap);
        const auto [in_x, in_y] = way_to_edge(to, {-leap->rows, -leap->cols});
        add(" {} {}M{} {}l {} {}", out_x, out_y, x(to) + in_x, y(to) + in_y, -in_x, -in_y);
        return true;
    }

    std::array<std::int64_t, 2> way_to_edge(Square from, Leap leap) const {
        const auto room = [](std::int64_t at, int jump, std::int64_t side) {
            return jump == 0 ? cell : static_cast<double>(jump < 0 ? -at : side * cell - at) / jump;
        };
        const double length =
            std::min(room(x(from), leap.cols, board_.cols()), room(y(from), leap.rows, board_.rows()));
        return {std::llround(length * leap.cols), std::llround(length * leap.rows)};
    }

    void draw_numbers(std::span<const Square> tour) {
        // The longest number must fit its disc.
        const std::int64_t size =
            std::min<std::int64_t>(12, 32 / static_cast<std::int64_t>(std::to_string(tour.size()).size()));
        add("<g font-size=\"{}\" fill=\"{}\">\n", size, ink);
        for (std::size_t at = 0; at < tour.size(); ++at) {
            const bool is_end = at == 0 || at + 1 == tour.size();
            add("<text x=\"{}\" y=\"{}\"{}>{}</text>\n", x(tour[at]), y(tour[at]) + (size + 1) / 3,
                is_end ? R"( fill="white" font-weight="bold")" : "", at + 1);
        }
        add("</g>\n");
    }

    const Board& board_;
    const PutText& put_;
    bool with_numbers_;
    std::int64_t left_;  // the room for the rows' labels
    std::string text_;
};

}  // namespace
}  // namespace svg

void put_svg_picture(const Board& board, std::span<const CaptionedTour> tours, bool with_numbers, const PutText& put) {
    const svg::Sheet sheet(board, tours, with_numbers, put);
}

}  // namespace ktour
