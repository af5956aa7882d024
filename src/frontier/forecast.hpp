// What an order will cost, in time and in memory, for the whole count or for any part. Estimates, refusals, the choice
// of engine and the sizes of shards all come from here.
//
// The search for orders has a model too (order/model.hpp), but that is made to rank millions of frontiers in a moment,
// and may be off by a factor of hundreds. This one has time to count. For each layer it counts the patterns by their
// number of loose ends, and then gives each pattern as many states as the squares behind it can supply. A part's digits
// only rule out some degrees, so the steps that parts repeat come out by themselves.
//
// Shards that plan for themselves must agree, so there is no arithmetic here but + - * / and the square root.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "frontier/kernel/halves.hpp"

namespace ktour::frontier {

/// Fitted by bench/forecast_fit to measured layers of whole counts and of parts. No stored file depends on them.
struct ForecastFit {
    /// A degree that this share of all tours has at a vertex is possible in half of the patterns.
    double rare_degree = 0.0137;
    /// How far the edges within a colour let a pattern stray from the balance of the colours.
    double colour_slack = 3.48;

    /// The logarithm of the ways to cover what lies behind a frontier: for each edge, times the variance of its use;
    /// for each square behind, times log(1 + `freedom_scale` times the sum of its edges' variances); for each on the
    /// frontier; and times the logarithm of the share that a part's digits leave.
    double covers_per_edge = 3.01;
    double covers_per_square = -0.333;
    double freedom_scale = 31.9;
    double covers_per_width = -0.616;
    double covers_of_digits = 0.46;

    /// The share of the possible patterns that occur, as a logistic curve of the logarithm of the covers for each.
    double fill_base = 3.15;
    double fill_slope = 0.349;
    /// The clusters that a sweep reaches, and the patterns that lead to a tour, for each pattern that occurs.
    double clusters = 0.537;
    double live = 2.27;
    /// How much of what symmetry spares at the cut is spared in a layer, for each of the next digits that is unsettled.
    double spared_unsettled = 0.788;

    /// The logarithm of a pattern's states, if it had pairings without end.
    double states_base = 0.301;
    double states_per_path = 0.583;
    double states_by_covers = 0.622;
    double states_by_patterns = 0.307;
    double states_by_squares = 0.604;
    /// Paths that cannot cross have this many times more pairings, for each path, if a tour has ends.
    double planar_with_ends = 1.56;

    /// The bits of a layer's largest count.
    double bits_base = 13;
    double bits_by_covers = 1.08;
    double bits_per_width = -1.12;
    /// Of a state with a short count.
    double bytes_per_bit = 0.0643;

    /// Nanoseconds of one core. All but those of the step and the join are for each edge of the stage, and for
    /// `spare_edges` more.
    double spare_edges = 1.46;
    double per_step = 6250;
    double per_cluster = 15;
    double per_live_pattern = 2.45;
    double per_pattern = 25.2;
    double per_state = 0.272;
    double per_long_state = 3.4;
    double per_long_bit = 0.000498;
    double per_joined_state = 4.63;
    double per_reflected_state = 28;
    /// Large layers leave the cache. Their steps take this share longer, times log(1 + megabytes).
    double slowdown = 0.018;
};

/// Symmetry is judged by so many digits beyond a part's own.
constexpr unsigned digits_ahead = 4;

/// A pattern is not joined if its mirror image is. This is the share of a part that is left, as far as so many more
/// digits can tell.
double unspared_share(const Halves& halves, const Part& part, unsigned more_digits = digits_ahead);

struct LayerForecast {
    double clusters = 0;
    double patterns = 0;
    double states = 0;
    /// The mean number of paths of a state.
    double paths = 0;
    double bits = 0;
    double bytes = 0;
    /// To list its patterns, to find its states, and to join them if it is the last.
    double diagram_seconds = 0;
    double seconds = 0;
    double join_seconds = 0;
};

struct Forecast {
    /// Of one core, with memory to spare.
    double seconds = 0;
    /// The degree diagram must fit in memory. The states can do with less, in pieces or in passes.
    double diagram_bytes = 0;
    double state_bytes = 0;
};

class Forecaster {
public:
    /// The graph must outlive it.
    explicit Forecaster(const Graph& graph);

    /// For a part that is counted by itself, where symmetry leaves `share` of its meetings to be joined.
    Forecast of(const Order& order, const Part& part, double share) const;
    Forecast of(const Order& order) const;

    /// One for each stage of a side.
    std::vector<LayerForecast> layers(const Order& order, unsigned side, const Part& part, double share) const;

    ForecastFit fit;

private:
    /// Of some edges at a vertex: the sum of their odds, and of the squares of those.
    struct OddsSum {
        /// The weights of taking none, one and two of the edges.
        std::array<double, 3> ways() const { return {1, std::max(sum, 0.0), std::max(sum * sum - squares, 0.0) / 2}; }

        double sum = 0;
        double squares = 0;
    };

    class SideWalk;

    const Graph& graph_;
    bool is_planar_;
    /// For each edge, the odds that a tour takes it.
    std::vector<double> odds_;
    /// For each vertex: the odds of all its edges, and 1 or -1, so that few edges lie within a colour.
    std::vector<OddsSum> all_odds_;
    std::vector<int> colours_;
};

}  // namespace ktour::frontier
