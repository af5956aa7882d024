// A sweep whose layers do not fit in memory. A step is linear: the states of a front may be swept on in any pieces, and
// the results added up. So a front that grows too large is cut by the degree of one slot, and its pieces are swept one
// after another, depth first.
//
// As long as no step touches that slot, the pieces have no pattern in common, and the cut costs nothing. Afterwards
// they repeat some of each other's work. So the slot that stays idle for longest is taken, and the pieces are added up
// again at the first layer that is sure to fit. Cuts that cost nothing are made long before memory is short, since
// small pieces use the same pages again and again.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "frontier/kernel/diagram.hpp"
#include "frontier/kernel/tally.hpp"

namespace ktour::frontier {

struct Front;
using SharedFront = std::shared_ptr<const Front>;

/// Where a sweep stands after some steps: a layer, and its states.
struct Front {
    std::uint64_t bytes() const;

    std::size_t steps = 0;
    Layer layer = {};
    LayerTally tally = {};
    /// The fronts in whose memory some of its states lie.
    std::vector<SharedFront> owners = {};
};

struct PieceSweep {
    using Sink = std::function<void(SharedFront)>;

    /// Takes a front through some live layers, of which the first is its own, and uses them up. It hands `sink` pieces
    /// whose sum is the last layer. Throws OutOfRoom if even the smallest pieces do not fit.
    void run(const SharedFront& front, std::span<PackedLayer> layers, const Sink& sink, bool is_gathered = false) const;

    /// The same, in as few pieces as there is room for. The sink is also told if no other can follow.
    void gather(const SharedFront& front, std::span<PackedLayer> layers,
                const std::function<void(SharedFront, bool is_last)>& sink) const;

    const Context& context;
    /// All those of the side.
    std::span<const SweepStep> steps;
    /// As in Tuning.
    unsigned repeating_cuts;
    /// Hears of each layer that has been made.
    std::function<void(Clusters)> on_step;
};

}  // namespace ktour::frontier
