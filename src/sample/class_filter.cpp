#include "sample/class_filter.hpp"

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

namespace ktour::sampling {
namespace {

/// A sequence of squares is left as it is only by the identity and by one symmetry that reverses it. A cycle may also
/// be turned or flipped in itself, which keeps at most two of its squares in place; and such maps form a subgroup of
/// a flat board's eight, or elsewhere of the cycle's own turns and flips.
unsigned bound_on_symmetries(const Rules& rules, std::span<const Symmetry> group) {
    const std::vector<Square> squares = rules.board.squares();
    std::set<std::vector<Square>> maps;
    for (const Symmetry& symmetry : group) {
        const auto kept = std::ranges::count_if(squares, [&](Square square) { return symmetry(square) == square; });
        if (kept <= 2 && symmetry.moves_squares()) maps.insert(symmetry.image);
    }
    const auto all = static_cast<unsigned>(maps.size() + 1);
    const unsigned bound = rules.board.is_flat() ? std::bit_floor(all) : std::min(all, 2 * rules.board.size());
    return rules.is_free_cycle() ? bound : std::min(bound, 2U);
}

}  // namespace

ClassFilter::ClassFilter(const Rules& rules)
    : rules_(rules), group_(class_symmetries(rules)), most_symmetries_(bound_on_symmetries(rules, group_)) {}

bool ClassFilter::keeps(std::span<const Square> tour, Random& random) const {
    const std::uint64_t needed = 1 + random.below(most_symmetries_);
    return needed == 1 || symmetries_of(tour) >= needed;
}

unsigned ClassFilter::symmetries_of(std::span<const Square> tour) const {
    const std::size_t size = tour.size();
    return static_cast<unsigned>(std::ranges::count_if(group_, [&](const Symmetry& symmetry) {
        std::size_t place = symmetry.reverses ? size - 1 : 0;
        if (rules_.is_free_cycle()) place = std::ranges::find(tour, symmetry(tour[0])) - tour.begin();
        return std::ranges::all_of(tour, [&](Square square) {
            return tour[std::exchange(place, (place + (symmetry.reverses ? size - 1 : 1)) % size)] == symmetry(square);
        });
    }));
}

}  // namespace ktour::sampling
