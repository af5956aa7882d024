// A question as the search trees that a listing walks, in order: one for each start, or for a closed tour one for each
// first move.
//
// Only the lowest member of a class is listed. To remember the tours seen would take all memory, so most others are
// never reached: a tree or a move is left out if a symmetry would lower the first square, the second, or the last,
// which reversal makes first. Of 6x6 up to symmetry, only 6 of the 36 starts are left. Ties are settled on the finished
// tour.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "board/symmetry.hpp"
#include "count/terms/terms.hpp"
#include "search/kernel.hpp"
#include "system/run/run.hpp"
#include "system/tour_batch.hpp"

namespace ktour::listing {

class ListRoots {
public:
    /// Throws Error if the board is too large for the search and may have a tour.
    ListRoots(Rules rules, const Run& run);

    const Rules& rules() const { return rules_; }
    std::span<const search::Root> roots() const { return roots_; }

    /// The tours to write, of the paths that the search found in one root.
    TourBatch tours_of(std::span<const std::uint8_t> paths) const;

    /// The number of the prefix's tours as a sum, if the frontier engine might count it.
    std::optional<counting::CountSum> sum_of(const search::Prefix& prefix) const;

    /// Whether tours_of() may drop paths.
    bool has_ties() const { return has_ties_; }

    /// About how many of the search's paths it takes to give one tour.
    double paths_per_tour() const;

private:
    bool drop_higher_openings(Problem& problem, Vertex start) const;
    bool is_lowest(std::span<const Square> tour) const;

    Rules rules_;
    std::vector<Square> squares_;
    /// Without the identity.
    std::vector<Symmetry> symmetries_;
    bool has_ties_ = false;
    std::vector<search::Root> roots_;
};

}  // namespace ktour::listing
