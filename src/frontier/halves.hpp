// Both sweeps of an order, and the patterns in which they meet. Tours that meet in different patterns are different
// tours, so any set of patterns at the cut can be counted by itself, with only the states that lead to it. Parts and
// passes are such sets, and so is one pattern from each class of symmetric ones.
#pragma once

#include <functional>
#include <vector>

#include "frontier/tally.hpp"
#include "ktour/number.hpp"
#include "order/order.hpp"

namespace ktour::frontier {

/// Where a sweep stands after some steps.
struct Front {
    std::size_t steps = 0;
    Layer layer = {};
    Tally tally = {};
};

class Halves {
public:
    /// Builds the degree diagrams. Throws OutOfRoom.
    Halves(const Context& context, const Graph& graph, const Order& order);

    /// The first side's patterns at the cut that the second side can complete: the lowest of each symmetry class.
    Patterns meetings() const { return meetings_; }

    /// The weighted number of cycles that meet in the classes of some of those patterns. Throws OutOfRoom.
    ///
    /// `fronts` follows the sweeps, and is whole after each step, when `on_step` hears what share of the work is done,
    /// and after a throw. Given back with the same meetings, it makes the sweeps go on from there.
    Count count(const Context& context, Patterns meetings, std::vector<Front>& fronts,
                const std::function<void(double)>& on_step) const;

private:
    struct Sweep {
        std::vector<Step> steps;
        std::vector<Layer> reachable;
    };

    struct SlotSymmetry {
        SlotMap map;
        bool swaps_sides;
    };

    /// The size of a pattern's class, or 0 if the pattern is not the lowest in it.
    unsigned class_size(Pattern pattern) const;
    /// The pattern of the last sweep that completes one of the first.
    Pattern partner(Pattern pattern) const { return moved_pattern(complement(pattern, width_), to_second_); }
    std::vector<Layer> last_layers(const Context& context, Patterns meetings) const;
    /// Each sweep's live layers, from its front on. Sets up the fronts if there are none.
    std::vector<std::vector<Layer>> layers_ahead(const Context& context, Patterns meetings,
                                                 std::vector<Front>& fronts) const;

    std::size_t width_;
    /// Only one if the sides are twins.
    std::vector<Sweep> sweeps_;
    std::vector<SlotSymmetry> symmetries_;
    SlotMap to_first_ = same_slots;
    SlotMap to_second_ = same_slots;
    Layer meetings_;
};

}  // namespace ktour::frontier
