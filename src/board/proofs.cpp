// Reasons why a question has no tour. A search finds the same answer, but may need longer than the age of the universe
// for it, and cannot say why. Each argument may rely on those before it having found nothing.
#include "board/proofs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "board/move_table.hpp"

namespace ktour {
namespace {

using Proof = std::optional<std::string>;

/// By index: into how many pieces the other squares of a connected board fall without that one. This is Hopcroft and
/// Tarjan's search: a subtree is cut off by its parent unless a move leads from it to a square nearer the root.
std::vector<std::uint8_t> pieces_without(const Board& board, const MoveTable& moves, Square root) {
    struct Visit {
        Square square;
        std::uint32_t highest;  // the least depth that a move from the subtree reaches
        MoveTable::Targets untried;
    };
    std::vector<std::uint32_t> depth(board.frame_size());
    std::vector<std::uint8_t> pieces(board.frame_size(), 1);
    depth[root] = 1;
    pieces[root] = 0;
    for (std::vector<Visit> path{{root, 1, moves.allowed(root)}};;) {
        Visit& visit = path.back();
        if (visit.untried != visit.untried.end()) {
            const Square next = *visit.untried;
            ++visit.untried;
            if (depth[next] != 0) {
                visit.highest = std::min(visit.highest, depth[next]);
            } else {
                depth[next] = depth[visit.square] + 1;
                path.push_back({next, depth[next], moves.allowed(next)});
            }
            continue;
        }
        const std::uint32_t highest = visit.highest;
        path.pop_back();
        if (path.empty()) return pieces;
        if (highest >= depth[path.back().square]) ++pieces[path.back().square];
        path.back().highest = std::min(path.back().highest, highest);
    }
}

class Prover {
public:
    Prover(const Rules& rules, const SquareNamer& name)
        : rules_(rules), board_(rules.board), namer_(name), moves_(rules), colouring_(board_, moves_) {}

    Proof prove() const {
        if (board_.size() < 3 && rules_.closed()) return "a closed tour needs at least three squares";
        if (board_.size() == 1) return std::nullopt;
        for (const auto argument :
             {&Prover::impossible_move, &Prover::out_of_reach, &Prover::colour_count, &Prover::colour_of_pins,
              &Prover::middle_lines, &Prover::schwenk, &Prover::dead_ends, &Prover::overloaded_square,
              &Prover::forced_loop, &Prover::cut_square}) {
            if (Proof proof = (this->*argument)()) return proof;
        }
        return std::nullopt;
    }

private:
    std::string name(Square square) const { return namer_ ? namer_(square) : board_.name(square); }
    bool is_pinned_end(Square square) const { return !rules_.closed() && (square == first_ || square == last_); }
    unsigned free_ends() const { return rules_.closed() ? 0 : unsigned{!first_} + unsigned{!last_}; }

    Proof impossible_move() const {
        for (const Move move : rules_.required) {
            if (!rules_.is_forbidden(move)) continue;
            return fmt::format("the move {}-{} is both required and forbidden", name(move.from), name(move.to));
        }
        for (const Move move : pinned_moves(rules_)) {
            if (moves_.allowed(move.from).contains(move.to)) continue;
            return fmt::format("the tour must go from {} straight to {}, which is {}", name(move.from), name(move.to),
                               rules_.is_forbidden(move) ? "forbidden" : "not a move of the piece");
        }
        if (rules_.kind == TourKind::not_closed && first_ && last_ && board_.is_move(*first_, *last_)) {
            return fmt::format("the end {} is one move from the start {}, so every such tour is closed", name(*last_),
                               name(*first_));
        }
        return std::nullopt;
    }

    Proof out_of_reach() const {
        if (colouring_.evens + colouring_.odds == board_.size()) return std::nullopt;
        const std::vector<Square> squares = board_.squares();
        const Square stranded =
            *std::ranges::find(squares, Colouring::unreached, [&](Square square) { return colouring_.colour[square]; });
        return fmt::format("{} is out of reach: no sequence of moves joins it to {}", name(stranded), name(squares[0]));
    }

    Proof colour_count() const {
        const auto [fewer, more] = std::minmax(colouring_.evens, colouring_.odds);
        if (!colouring_.alternates || more - fewer <= (rules_.closed() ? 0U : 1U)) return std::nullopt;
        return fmt::format("every move changes colour, so {}, but there are {} of one colour and {} of the other",
                           rules_.closed() ? "a closed tour needs equally many squares of each"
                                           : "the numbers of squares of the two colours can differ by one at most",
                           more, fewer);
    }

    Proof colour_of_pins() const {
        if (!colouring_.alternates) return std::nullopt;
        const auto [fewer, more] = std::minmax(colouring_.evens, colouring_.odds);
        const auto commoner = colouring_.evens == more ? Colouring::even : Colouring::odd;
        for (const StepNumber pin : rules_.pins) {
            const Colouring::Colour colour = colouring_.colour[pin.square];
            if (more != fewer && (colour == commoner) != (pin.step % 2 == 1)) {
                return fmt::format(
                    "every move changes colour, and there are {} squares of one colour and {} of the other, so step {} "
                    "must be on one of the {}, which {} is not",
                    more, fewer, pin.step, pin.step % 2 == 1 ? more : fewer, name(pin.square));
            }
            const StepNumber earliest = rules_.pins.front();
            const bool same_parity = (pin.step - earliest.step) % 2 == 0;
            if ((colour == colouring_.colour[earliest.square]) != same_parity) {
                return fmt::format("every move changes colour, so steps {} and {} have {}, but {} and {} do not",
                                   earliest.step, pin.step, same_parity ? "the same colour" : "different colours",
                                   name(earliest.square), name(pin.square));
            }
        }
        return std::nullopt;
    }

    /// Pósa's argument. No knight's move joins two squares of the outer rows of a 4 x n board. If they are half of all
    /// squares, then only a tour with both ends among them has a move to spare between two middle squares.
    Proof middle_lines() const {
        if (board_.piece() != Piece() || (board_.rows() != 4 && board_.cols() != 4)) return std::nullopt;
        const bool by_rows = board_.rows() == 4;
        const auto is_outer = [&](Square square) {
            return (by_rows ? board_.row(square) : board_.col(square)) % 3 == 0;
        };
        std::uint32_t outer = 0;
        std::uint32_t even_outer = 0;
        for (Square square = 0; square < board_.frame_size(); ++square) {
            if (!board_.contains(square) || !is_outer(square)) continue;
            ++outer;
            even_outer += colouring_.colour[square] == Colouring::even;
        }
        if (2 * outer < board_.size() || even_outer == 0 || even_outer == outer) return std::nullopt;

        std::string tour;
        if (rules_.closed()) {
            tour = "a closed tour";
        } else if (2 * outer > board_.size()) {
            tour = "a tour";
        } else if (first_ && !is_outer(*first_)) {
            tour = fmt::format("a tour from {}", name(*first_));
        } else if (last_ && !is_outer(*last_)) {
            tour = fmt::format("a tour to {}", name(*last_));
        } else {
            return std::nullopt;
        }
        return fmt::format(
            "the two outer {0} hold {1} of the {2} squares and lead only to the two middle {0}, so {3} would be on an "
            "outer square at every other step, and would then meet outer squares of one colour only",
            by_rows ? "rows" : "columns", outer, board_.size(), tour);
    }

    /// The two cases of the theorem that the arguments above leave.
    Proof schwenk() const {
        const std::uint32_t shorter = std::min(board_.rows(), board_.cols());
        const std::uint32_t longer = std::max(board_.rows(), board_.cols());
        if (!rules_.closed() || board_.piece() != Piece() || board_.size() != board_.frame_size()) return std::nullopt;
        if (shorter != 3 || (longer != 6 && longer != 8)) return std::nullopt;
        return fmt::format("by Schwenk's theorem, a 3x{} board has no closed knight's tour", longer);
    }

    Proof dead_ends() const {
        std::vector<std::string> names;
        for (Square square = 0; square < board_.frame_size(); ++square) {
            if (moves_.allowed(square).size() != 1 || is_pinned_end(square)) continue;
            names.push_back(name(square));
            if (names.size() <= free_ends()) continue;
            if (rules_.closed())
                return names[0] + " has only one move, so a closed tour cannot both enter and leave it";
            if (names.size() == 1)
                return names[0] + " has only one move, so it must be an end, but both ends are given";
            if (names.size() == 2) {
                return fmt::format("{} and {} have only one move each, so both must be ends, but {} is one already",
                                   names[0], names[1], name(first_ ? *first_ : *last_));
            }
            return fmt::format("{}, {} and {} have only one move each, so all must be ends, but a tour has two",
                               names[0], names[1], names[2]);
        }
        return std::nullopt;
    }

    /// A square with only two moves uses both unless it is an end, and each free end can excuse one such square.
    Proof overloaded_square() const {
        for (Square square = 0; square < board_.frame_size(); ++square) {
            const unsigned room = is_pinned_end(square) ? 1 : 2;
            const MoveTable::Targets forced = moves_.forced(square);
            if (forced.size() > room) {
                return fmt::format("{} of the moves at {} are required, but the tour makes only {} there",
                                   forced.size(), name(square), room);
            }
            unsigned claims = forced.size();
            for (const Square other : moves_.allowed(square)) {
                claims += moves_.allowed(other).size() <= 2 && !is_pinned_end(other) && !forced.contains(other);
            }
            const bool would_close = rules_.kind == TourKind::not_closed && is_pinned_end(square);
            const unsigned excused = would_close ? 0 : free_ends();
            if (claims <= room + excused) continue;
            std::string proof = fmt::format(
                "{} of the moves at {} are required or lead to squares that have none to spare, but the tour makes "
                "only {} there",
                claims, name(square), room);
            if (excused > 0) proof += fmt::format(", and its ends can excuse only {}", excused);
            if (excused < free_ends()) proof += ", and to have its other end on such a square would close it";
            return proof;
        }
        return std::nullopt;
    }

    Proof forced_loop() const {
        std::vector<bool> seen(board_.frame_size());
        for (const Move move : rules_.required) {
            // No square has over two forced moves, so the walk ends, meets an earlier walk, or comes round.
            std::uint32_t length = 0;
            Square before = move.from;
            std::optional<Square> square = move.to;
            while (square && !seen[*square]) {
                seen[*square] = true;
                ++length;
                std::optional<Square> next;
                for (const Square other : moves_.forced(*square)) {
                    if (other != before) next = other;
                }
                before = *square;
                square = next;
            }
            if (length > 0 && square == move.to && !(rules_.closed() && length == board_.size())) {
                return fmt::format("the required moves form a loop of {} squares through {}", length, name(move.to));
            }
        }
        return std::nullopt;
    }

    Proof cut_square() const {
        // Such squares come from holes and forbidden moves, so a whole rectangle is spared the search's memory.
        if (board_.size() == board_.frame_size() && rules_.forbidden.empty()) return std::nullopt;
        const std::vector<std::uint8_t> pieces = pieces_without(board_, moves_, board_.squares().front());
        for (Square square = 0; square < board_.frame_size(); ++square) {
            const bool leaves_one = rules_.closed() || is_pinned_end(square);
            if (pieces[square] <= (leaves_one ? 1 : 2)) continue;
            return fmt::format(
                "without {} the board falls into {} pieces that no move joins, but the tour would stay in {}",
                name(square), pieces[square], leaves_one ? "one" : "at most two");
        }
        return std::nullopt;
    }

    const Rules& rules_;
    const Board& board_;
    const SquareNamer& namer_;
    std::optional<Square> first_ = rules_.first();
    std::optional<Square> last_ = rules_.last();
    MoveTable moves_;
    Colouring colouring_;
};

}  // namespace

std::optional<std::string> disprove(const Rules& rules, const SquareNamer& name) { return Prover(rules, name).prove(); }

}  // namespace ktour
