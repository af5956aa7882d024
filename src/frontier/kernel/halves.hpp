// The two sides of an order, made ready to sweep: the steps of each, and how their patterns meet at the cut. It holds
// no layer and no state, so all the parts of a split count share one.
//
// It also translates a part into tests on patterns. A part is a string of digits, each the degree that the first side
// gives to one vertex of the cut. Digit 0 is the vertex in the highest slot, so the patterns of a part lie side by side
// in a sorted layer. In the part "20", the first side gives two edges to that vertex and none to the next, and the
// second side must do the opposite.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "frontier/kernel/sweep.hpp"
#include "frontier/order/order.hpp"
#include "frontier/order/part.hpp"

namespace ktour::frontier {

class Halves {
public:
    /// `sweeps` is 2; or 1 if a mirror swaps the two sides, so that we can sweep one side and reflect it. That works
    /// only for a count that is not split, since a part's two sides are no mirror images.
    Halves(const Graph& graph, const Order& order, std::size_t sweeps);

    std::size_t width() const { return width_; }
    std::span<const SweepStep> steps(unsigned side) const { return sides_[side].steps; }
    /// If a mirror swaps the sides: the slot to which it takes each vertex of the cut.
    const std::optional<SlotMap>& twin() const { return twin_; }

    /// How many times the join counts each cycle. It is more than 1 only if the two sides share some ends of the path.
    unsigned times_counted() const { return times_counted_; }

    /// After how many steps a side has decided all the edges of a digit's vertex.
    std::size_t settled(unsigned side, std::size_t digit) const;
    /// The test that a side's patterns must pass after so many steps, if they are still to reach the part's degrees.
    PatternTest bounds(unsigned side, std::size_t steps, const Part& part) const;

    /// The lowest of the first side's patterns at the cut that lie in a part, and the lowest above them.
    std::pair<Pattern, Pattern> patterns_of(const Part& part) const;

    /// Patterns that are mirror images of each other have equally many tours, so only the lowest of them is joined. For
    /// that one, this is how many it stands for. For the others it is 0.
    unsigned class_size(Pattern pattern) const;
    /// Whether each vertex has enough edges on both sides for its digit.
    bool has_edges_for(const Part& part) const;
    /// Whether the digits alone show that a part has nothing to join: it lacks those edges, or all its patterns have
    /// lower mirror images.
    bool is_void(const Part& part) const;

private:
    struct SideSteps {
        std::vector<SweepStep> steps;
        /// For each slot of the cut, the step that decides each of its vertex's edges, rising.
        std::vector<std::vector<std::size_t>> decided_at;
    };

    struct SlotSymmetry {
        /// The slot whose vertex goes to each.
        SlotMap sources;
        bool swaps_sides;
    };

    VertexSlot slot_of(std::size_t digit) const { return static_cast<VertexSlot>(width_ - 1 - digit); }

    /// Negative if a pattern's image under the symmetry is lower than the pattern, and positive if it is higher. It is
    /// 0 if they are equal, or if the slots from `lowest` up, which are all that a part fixes, do not tell.
    int compare_image(const SlotSymmetry& symmetry, Pattern pattern, std::size_t lowest) const;

    std::size_t width_;
    unsigned times_counted_ = 1;
    std::array<SideSteps, 2> sides_;
    std::vector<SlotSymmetry> symmetries_;
    std::optional<SlotMap> twin_;
};

}  // namespace ktour::frontier
