// Counts the tours of a strip for one length after another. Every column is swept by the same steps, and the last few
// columns of a board are the same whatever its length. So one sweep runs along the strip, and after each column it is
// joined to that fixed tail.
#pragma once

#include <cstdint>
#include <vector>

#include "frontier/kernel/diagram.hpp"
#include "frontier/kernel/join.hpp"
#include "ktour/board.hpp"

namespace ktour::frontier {

/// Whole rectangles of one height, without constraints.
struct Strip {
    std::uint32_t height = 1;
    Piece piece = {};
    /// Undirected cycles, or else directed paths.
    bool is_cycle = false;

    /// How many columns a move can cross.
    std::uint32_t reach() const;
    /// Whether its frontier fits the engine's states.
    bool is_narrow() const;
    /// The least length that a StripCounter takes: one column to sweep, the cut, and one for the tail.
    std::uint32_t shortest() const { return reach() + 2; }
};

class StripCounter {
public:
    /// For a narrow strip, and lengths up to `longest`. The context must outlive it. The calls here throw OutOfRoom.
    StripCounter(const Context& context, const Strip& strip, std::uint32_t longest);

    /// Lengths must not fall from one call to the next.
    Count count(std::uint32_t length);

private:
    /// The patterns between columns that the tail completes, and those that lead to one, in `layers_`.
    void find_live_layers(std::span<const PackedLayer> reachable);
    /// The tail's pattern for one of the sweep, or the reverse. A cycle leaves the joint's slot empty in both.
    Pattern partner(Pattern pattern) const {
        return complement(pattern, strip_.reach() * strip_.height + 1) - in_slot(0, strip_.is_cycle ? 2 : 0);
    }
    /// Renames the slots after a column for the next one, or back. That keeps the order of patterns and of loose ends.
    Layer shifted(Patterns layer, bool forward) const;
    Layer united(Patterns one, Patterns other) const;

    const Context& context_;
    Strip strip_;
    /// One column's, and the patterns that may be live in any column. The last layer is the first, shifted.
    std::vector<SweepStep> steps_;
    std::vector<Layer> layers_;
    LayerTally tally_;
    std::uint32_t swept_columns_ = 0;

    Layer tail_layer_;
    LayerTally tail_;
    Table<Meeting> meetings_;
};

}  // namespace ktour::frontier
