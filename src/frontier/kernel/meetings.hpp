// Counts one part, or a whole graph, from both sides. States are dear and patterns are cheap, so the patterns go first:
//
//   1. Sweep both sides with patterns alone, and see which ones meet at the cut.
//   2. Go back from those, and drop every pattern that does not lead to one.
//   3. Sweep the states through the patterns that are left, and join them at the cut.
//
// Any subset of the meetings can go through the last two steps by itself, with fewer states. That is how a count is
// made in passes when the memory is short.
#pragma once

#include <functional>
#include <vector>

#include "frontier/kernel/halves.hpp"
#include "frontier/kernel/pieces.hpp"
#include "ktour/number.hpp"

namespace ktour::frontier {

/// One for each side. If a mirror swaps the sides, there may be only the first side's, which is reflected for the
/// second.
using Fronts = std::vector<SharedFront>;

/// Before the first step.
Fronts first_fronts(const Context& context, std::size_t sweeps);

/// The front after one more step, with every pattern that is within the part's bounds.
Front next_front(const Context& context, const Halves& halves, unsigned side, const Front& front, const Part& part);

class Meetings {
public:
    /// Finds the part's meetings, by sweeping patterns from the fronts on. With a single front, the part must be the
    /// whole. Throws OutOfRoom.
    Meetings(const Context& context, const Halves& halves, const Part& part, const Fronts& fronts);

    /// The first side's patterns at the cut that the second side can complete: the lowest of each symmetry class.
    Patterns patterns() const { return patterns_; }

    /// Drops the patterns that lie in none of some rising parts.
    void keep_only(const Context& context, std::span<const Part> parts);

    /// The weighted number of cycles that meet in some of patterns(), or in their mirror images. Throws OutOfRoom.
    ///
    /// `fronts` must at first be those that the constructor got, and they advance with the sweeps. `on_step` hears
    /// after each step what share of the work is done. The fronts are then sound, as they are after a throw, so they
    /// can be saved. A later call with the same patterns and those fronts goes on from there.
    Count count(const Context& context, Patterns patterns, Fronts& fronts,
                const std::function<void(double)>& on_step) const;

    /// The same for all of patterns(), in any memory that holds the diagram. Both sides are swept in pieces, and only
    /// the first is kept at the cut, as much of it at a time as fits. It needs a front for each side.
    Count count_in_pieces(const Context& context, const Fronts& fronts, const std::function<void(double)>& on_step) &&;

    /// For each side, the layers from its front on, with only the patterns that lead to one of patterns().
    std::vector<std::vector<PackedLayer>> live_layers(const Context& context) const;

private:
    struct Diagram {
        std::size_t first_step = 0;
        std::vector<PackedLayer> reachable;
    };

    /// The pattern of the last sweep that completes one of the first.
    Pattern partner(Pattern pattern) const;
    /// For each sweep, the patterns at the cut that these meetings need. Those of twins may repeat.
    std::vector<Layer> last_layers(const Context& context, Patterns patterns) const;
    /// A sweep's live layers after its front.
    std::vector<PackedLayer> layers_ahead(const Context& context, unsigned side, const Front& front,
                                          Patterns last) const;

    /// The count of those of `patterns` that both fronts have, once they are at the cut.
    Count joined(const Context& context, Patterns patterns, const Front& first, const Front& second) const;

    const Halves& halves_;
    std::vector<Diagram> diagrams_;
    SlotMap to_first_ = same_slots;
    SlotMap to_second_ = same_slots;
    Layer patterns_;
};

}  // namespace ktour::frontier
