#pragma once

#include <span>
#include <vector>

#include "board/rules.hpp"

namespace ktour {

/// A rotation or reflection of a flat board's bounding box, or an automorphism of any other's moves; with or without
/// reversal of the tour.
struct Symmetry {
    std::vector<Square> image;  ///< By index. Holes map to themselves.
    bool reverses = false;

    Square operator()(Square square) const { return image[square]; }
    Move operator()(Move move) const { return normalised({image[move.from], image[move.to]}); }
    bool moves_squares() const;
    /// How often it must be applied to bring a square back.
    std::size_t period(Square square) const;

    friend auto operator<=>(const Symmetry&, const Symmetry&) = default;
};

/// Where a symmetry takes each index. Throws Error unless it maps the board onto itself.
std::vector<Square> named_image(const Board& board, Symmetric name);

/// The group of all symmetries that preserve the shape and the constraints, identity first. Two that do the same to
/// every tour, as a one-row board's flip and the identity do, appear once. Throws Error if it is too large.
std::vector<Symmetry> symmetries(const Rules& rules);

/// For saving work: a group of the board's own symmetries, without reversal. It has all of them unless they are many.
std::vector<Symmetry> some_symmetries(const Board& board);

/// The subgroup whose orbits are the classes that `rules.equivalence` asks for, identity first.
std::vector<Symmetry> class_symmetries(const Rules& rules);

/// Writes the image of a whole tour to `result`, a free cycle turned to where the rules write it from.
void apply(const Rules& rules, const Symmetry& symmetry, std::span<const Square> tour, std::vector<Square>& result);

/// The member of a tour's class that `list` writes. A free cycle may be given from any entry.
std::vector<Square> lowest_member(const Rules& rules, std::span<const Symmetry> group, std::span<const Square> tour);

}  // namespace ktour
