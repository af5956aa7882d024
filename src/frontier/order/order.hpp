// The order of the squares decides the number of states, by factors of hundreds. This chooses where to cut the board
// and how to order each side, with an effort in proportion to the work that it can save.
//
// A plan stores the result, so the search is free to change. But shards that plan for themselves must agree, so it
// looks at nothing but the graph: at no clock, no number of threads, and no arithmetic that IEEE 754 leaves open.
// count/upgrade/ also finds the orders of old records again through choose_order(), and says what that asks of a
// change.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "frontier/order/peel.hpp"
#include "system/run/run.hpp"

namespace ktour::frontier {

struct Order {
    /// The vertices at which the sweeps meet. Those that both sweeps are done with earliest come last.
    std::vector<Vertex> cut;
    std::array<std::vector<Stage>, 2> sides;
    /// A group, identity first.
    std::vector<CutSymmetry> symmetries;
    /// If set, the second side's stages are the first's under this map, so that one sweep can serve for both.
    std::optional<Permutation> twin;

    /// Predictions: all the work, measured in states, the join's share of it, and the states of the largest frontier.
    double states = 0;
    double join_states = 0;
    double peak_states = 0;
    /// The most vertices on a frontier.
    std::uint32_t width = 0;

    /// Whether many steps are about as large as the largest, as on a long strip. Parts and passes then have nearly all
    /// their states in common.
    bool is_strip() const {
        constexpr double large_steps_per_sweep = 16;
        return states - join_states > (twin ? 1 : 2) * large_steps_per_sweep * peak_states;
    }
    /// An order that is too wide for the engine has only its predictions, and no stages.
    bool too_wide() const { return width > max_width; }
};

/// The order for a given cut, from beam searches of this width.
Order order_around(const Graph& graph, const SizeModel& model, const Cut& cut, std::size_t beam);

/// Sees the best order once all cuts have been tried, and may answer with a change to make to each of the best cuts.
using CutChange = std::function<Cut(const Cut&)>;
using CutReview = std::function<CutChange(const Order& best)>;

/// The best order that the search finds for a whole graph, and those of other cuts that are not much worse, best first.
std::vector<Order> good_orders(const Graph& graph, Run& run);

/// Variant 0 is the first of those. The others disturb the model, each in its own way, use no symmetry, and take
/// another cut if there is a good one.
Order choose_order(const Graph& graph, Run& run, std::uint32_t variant = 0, const Fit& fit = {},
                   const CutReview& review = {});

/// The best few cuts, best first, each with a first order. An `effort` of 1 is that of choose_order(); at 0 only
/// straight cuts are tried.
std::vector<Order> rough_orders(const Graph& graph, Run& run, double effort, bool with_symmetry = true);

/// Improves an order, on the same cut, by simulated annealing, for parts whose layers hold about `part_states` each.
/// The sides of the result are no twins. It depends on the arguments alone.
Order scheduled(const Graph& graph, const Order& order, double part_states, std::uint64_t moves, std::uint64_t seed,
                const Run& run);

/// The cut with more splitters, until it has enough or no vertex is left. It takes one at a time: that which the sweeps
/// can settle early at the least cost.
Cut with_splitters(const Graph& graph, const SizeModel& model, Cut cut, const Run& run,
                   const std::function<bool(const Cut&)>& has_enough);

/// Another order on the same cut, which settles about so many splitters early, from a beam search of this width.
Order settling_early(const Graph& graph, const Order& order, std::size_t splitters, const Run& run,
                     std::size_t beam = 1);

/// Why the engine could not run an order that came from a file, or would count wrongly by it. Any order that passes
/// gives the graph's count, however it was made.
std::optional<std::string> order_fault(const Graph& graph, const Order& order);

}  // namespace ktour::frontier
