// Counts the parts of a split depth first. A node of the tree is a part, with the fronts that its parent has reached.
// One that is too large sweeps on for as long as its three children would have the states in common, and then hands
// its fronts to them. One that is small enough builds a degree diagram of its own, finishes the sweeps, and joins.
//
// So no table of the whole count is ever made, and nodes run side by side without waiting for each other. A worker for
// which there is no node, or no memory for one, helps with the steps of the others.
#pragma once

#include <functional>
#include <set>
#include <vector>

#include "frontier/context.hpp"
#include "frontier/kernel/halves.hpp"
#include "ktour/number.hpp"

namespace ktour::frontier {

struct EdgeUses;

class Tree {
public:
    /// The graph, the split and the run must outlive it.
    Tree(const Graph& graph, const GraphPlan& split, Run& run, const Tuning& tuning = {});

    /// Throws Error if so much room for tables is plainly too little, as count() would.
    static void check_memory(const GraphPlan& split, std::uint64_t room, const Run& run);

    /// These are called one at a time, and while they are, nothing changes the pending parts.
    struct Listener {
        /// With what a part that has just ceased to be pending adds to the answer of the graph's problem.
        std::function<void(const Count&)> on_count = {};
        /// Often, with the share of the split's predicted work that has been done in this call.
        std::function<void(double share)> on_progress = {};
        /// If set, each part is also swept backward, and this hears the result.
        std::function<void(const EdgeUses&)> on_uses = {};
    };

    /// Counts some parts, none of which lies within another. A part that is too large for the memory, or has over
    /// `most_states`, gives way to its children. Throws once the run is stopping, or if even the smallest does not fit.
    void count(std::set<Part>& pending, const Listener& listener, double most_states);

    /// The most that the tables of one node have taken.
    std::uint64_t peak_bytes() const;

private:
    class Descent;

    /// A share of the memory, in which one node after another is counted. A node's tables may outlive it, as the
    /// fronts of its children.
    struct Lane {
        Budget budget{0};
        /// How much of the node in hand is done, in predicted work.
        double progress = 0;
    };

    const Graph& graph_;
    const GraphPlan& split_;
    Run& run_;
    Halves halves_;
    unsigned directions_;
    Tuning tuning_;
    /// For all the lanes together.
    std::uint64_t lane_bytes_;
    std::vector<Lane> lanes_;
};

}  // namespace ktour::frontier
