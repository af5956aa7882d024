#include "board/rectangle.hpp"

#include <numeric>
#include <set>

namespace ktour {
namespace {

/// The first few lines of each stretch of a side from which one leap, and two, meet the same edges.
std::set<std::uint32_t> sample_lines(std::int64_t side, const Piece& piece) {
    // Three dead ends prove that there is no tour, and two more may be its given ends.
    constexpr std::int64_t few = 5;
    std::set<std::int64_t> steps{0};
    for (const Leap leap : piece.leaps()) steps.insert(leap.rows);
    std::set<std::uint32_t> lines;
    for (const std::int64_t one : steps) {
        for (const std::int64_t other : steps) {
            for (const std::int64_t first : {one + other, side + one + other}) {
                for (auto line = std::max<std::int64_t>(first, 0); line < std::min(first + few, side); ++line) {
                    lines.insert(static_cast<std::uint32_t>(line));
                }
            }
        }
    }
    return lines;
}

}  // namespace

bool Rectangle::fits(const Rules& rules) {
    return rules.board.is_plain() && rules.board.size() == rules.board.frame_size() && rules.forbidden.empty();
}

Rectangle::Rectangle(const Rules& rules) : rules_(rules), board_(rules.board), forced_(pinned_moves(rules)) {
    std::ranges::transform(board_.piece().leaps(), offsets_.begin(), [&](Leap leap) {
        return board_.at(static_cast<std::uint32_t>(leap.rows), static_cast<std::uint32_t>(leap.cols));
    });
    forced_.insert(forced_.end(), rules.required.begin(), rules.required.end());
    std::ranges::transform(forced_, forced_.begin(), normalised);
    std::sort(forced_.begin(), forced_.end());
}

/// For a piece that cannot step to the next square, this is Knuth's theorem on leapers.
bool Rectangle::is_connected() const {
    const auto leaps = board_.piece().leaps();
    if (board_.size() == 1 || std::ranges::find(leaps, Leap{0, 1}) != leaps.end()) return true;
    const auto shorter = static_cast<std::uint32_t>(leaps.back().cols);
    const auto longer = static_cast<std::uint32_t>(leaps.back().rows);
    return std::gcd(longer + shorter, longer - shorter) == 1 &&
           std::min(board_.rows(), board_.cols()) >= shorter + longer &&
           std::max(board_.rows(), board_.cols()) >= 2 * longer;
}

bool Rectangle::alternates() const {
    const bool is_line = board_.rows() == 1 || board_.cols() == 1;  // where a king has no diagonal
    return is_line ||
           std::ranges::all_of(board_.piece().leaps(), [](Leap leap) { return (leap.rows + leap.cols) % 2 != 0; });
}

Colouring::Colour Rectangle::colour(Square square) const {
    return (board_.row(square) + board_.col(square)) % 2 == 0 ? Colouring::even : Colouring::odd;
}

MoveTable::Targets Rectangle::allowed(Square from) const {
    unsigned leaps = 0;
    unsigned bit = 1;
    for (const Leap leap : board_.piece().leaps()) {
        // A leap past the top or left edge wraps around to a huge value.
        if (board_.row(from) + static_cast<std::uint32_t>(leap.rows) < board_.rows() &&
            board_.col(from) + static_cast<std::uint32_t>(leap.cols) < board_.cols()) {
            leaps |= bit;
        }
        bit <<= 1;
    }
    return {from, leaps, offsets_.data()};
}

MoveTable::Targets Rectangle::forced(Square from) const {
    return allowed(from).such_that([&](Square to) {
        return std::ranges::binary_search(forced_, normalised({from, to}));
    });
}

std::vector<Square> Rectangle::samples() const {
    std::vector<Square> squares;
    const std::set<std::uint32_t> cols = sample_lines(board_.cols(), board_.piece());
    for (const std::uint32_t row : sample_lines(board_.rows(), board_.piece())) {
        for (const std::uint32_t col : cols) squares.push_back(board_.at(row, col));
    }
    for (const StepNumber pin : rules_.pins) squares.push_back(pin.square);
    for (const Move move : rules_.required) squares.insert(squares.end(), {move.from, move.to});
    std::ranges::sort(squares);
    squares.erase(std::unique(squares.begin(), squares.end()), squares.end());
    return squares;
}

}  // namespace ktour
