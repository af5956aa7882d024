#include "board/symmetry.hpp"

#include <algorithm>
#include <numeric>

#include "graph/flips.hpp"

namespace ktour {
namespace {

/// Where the flips take each square, or nothing if they do not map the shape onto itself.
std::optional<std::vector<Square>> shape_image(const Board& board, const BoundingBox& box, unsigned flips) {
    std::vector<Square> image(board.frame_size());
    std::iota(image.begin(), image.end(), 0);
    for (const Square square : board.squares()) {
        const auto place = box.image({board.row(square), board.col(square)}, flips);
        if (!place) return std::nullopt;
        image[square] = board.at((*place)[0], (*place)[1]);
        if (!board.contains(image[square])) return std::nullopt;
    }
    return image;
}

bool preserves_constraints(const Rules& rules, const Symmetry& symmetry) {
    const auto keeps_pin = [&](StepNumber pin) {
        return rules.pinned(symmetry.reverses ? rules.board.size() + 1 - pin.step : pin.step) == symmetry(pin.square);
    };
    return std::ranges::all_of(rules.pins, keeps_pin) &&
           std::ranges::all_of(rules.required, [&](Move move) { return rules.is_required(symmetry(move)); }) &&
           std::ranges::all_of(rules.forbidden, [&](Move move) { return rules.is_forbidden(symmetry(move)); });
}

/// The symmetries among the first `flip_count` combinations of flips.
std::vector<Symmetry> find_symmetries(const Rules& rules, unsigned flip_count, bool with_reversal) {
    BoundingBox box;
    for (const Square square : rules.board.squares()) box.add({rules.board.row(square), rules.board.col(square)});
    std::vector<Symmetry> group;
    for (unsigned flips = 0; flips < flip_count; ++flips) {
        const auto image = shape_image(rules.board, box, flips);
        if (!image) continue;
        for (const bool reverses : {false, true}) {
            if (reverses && (!with_reversal || rules.board.size() == 1)) continue;
            Symmetry symmetry{*image, reverses};
            if (preserves_constraints(rules, symmetry) && std::ranges::find(group, symmetry) == group.end()) {
                group.push_back(std::move(symmetry));
            }
        }
    }
    return group;
}

}  // namespace

bool Symmetry::moves_squares() const { return !std::ranges::is_sorted(image); }

std::vector<Symmetry> symmetries(const Rules& rules) { return find_symmetries(rules, flip_combinations, true); }

std::vector<Symmetry> class_symmetries(const Rules& rules) {
    if (rules.equivalence == Equivalence::up_to_symmetry) return symmetries(rules);
    return find_symmetries(rules, 1, rules.equivalence == Equivalence::undirected);
}

void apply(const Rules& rules, const Symmetry& symmetry, std::span<const Square> tour, std::vector<Square>& result) {
    result.resize(tour.size());
    std::ranges::transform(tour, result.begin(), [&](Square square) { return symmetry(square); });
    if (symmetry.reverses) std::reverse(result.begin(), result.end());
    if (rules.is_free_cycle()) {
        const auto anchor = std::ranges::find(result, rules.anchor());
        std::rotate(result.begin(), rules.entry_is_last ? anchor + 1 : anchor, result.end());
    }
}

std::vector<Square> lowest_member(const Rules& rules, std::span<const Symmetry> group, std::span<const Square> tour) {
    std::vector<Square> lowest;
    std::vector<Square> member;
    for (const Symmetry& symmetry : group) {
        apply(rules, symmetry, tour, member);
        if (lowest.empty() || member < lowest) lowest.swap(member);
    }
    return lowest;
}

}  // namespace ktour
