#include "frontier/order/order.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "frontier/order/cut.hpp"
#include "system/random.hpp"

namespace ktour::frontier {
namespace {

/// For each vertex, how many stages follow the last one that decides one of its moves.
std::vector<std::size_t> stages_at_rest(const Graph& graph, const std::vector<Stage>& stages) {
    std::vector<std::size_t> rest(graph.size(), stages.size());
    for (std::size_t at = 0; at < stages.size(); ++at) {
        for (const EdgeId edge : stages[at].edges) {
            // Few states use any one end edge, and the joint's degree limits the states of every stage.
            if (graph.is_end(edge)) continue;
            rest[graph.edges[edge].a] = rest[graph.edges[edge].b] = stages.size() - 1 - at;
        }
    }
    return rest;
}

std::vector<Stage> mapped(const Graph& graph, std::vector<Stage> stages, const Permutation& image) {
    for (Stage& stage : stages) {
        stage.vertex = image[stage.vertex];
        for (EdgeId& edge : stage.edges) edge = graph.image_of(edge, image);
    }
    return stages;
}

/// Parts and passes fix the degrees of the cut's last vertices. The sooner both sweeps are done with those, the less
/// work two parts have in common. Sorts the cut to that end, and returns a score for how well that went.
std::size_t sort_cut(const Graph& graph, Order& order) {
    const auto first = stages_at_rest(graph, order.sides[0]);
    const auto second = stages_at_rest(graph, order.sides[1]);
    const auto rest = [&](Vertex vertex) { return std::min(first[vertex], second[vertex]); };
    std::ranges::sort(order.cut, {}, [&](Vertex vertex) { return std::pair(rest(vertex), vertex); });
    std::size_t score = 0;
    for (const Vertex vertex : order.cut) score += rest(vertex) * rest(vertex);
    return score;
}

Order with_best_twin(const Graph& graph, const Order& half) {
    Order best;
    std::size_t best_score = 0;
    for (const CutSymmetry& symmetry : half.symmetries) {
        if (!symmetry.swaps_sides) continue;
        Order order = half;
        order.twin = symmetry.image;
        order.sides[1] = mapped(graph, half.sides[0], symmetry.image);
        const std::size_t score = sort_cut(graph, order);
        if (best.twin && score <= best_score) continue;
        best = std::move(order);
        best_score = score;
    }
    return best;
}

/// What the join costs, measured in states. It reads each state of both sides, and then tests the pairs that share a
/// pattern. A cut has about three patterns for each vertex, so A and B states make about A * B / 3^width pairs. The two
/// rates were set by trial: a state costs 4, and a pair 2^(320/256), or about 2.4.
double join_cost(const Cut& cut, double first, double second) {
    constexpr LogSize log_per_pair = 320;
    constexpr double per_state = 4;
    const auto patterns = static_cast<LogSize>(log_of_three * cut.vertices.size());
    const double pairs = power_of_two(log_of(first) + log_of(second) - patterns + log_per_pair);
    return (per_state * (first + second) + pairs) / static_cast<double>(cut.symmetries.size());
}

/// The search may do one more of something for each `states` that the count is predicted to take, up to `most` times.
/// The figures were set by trial, so that each kind of search takes a few hundredths of the time of the count.
struct Allowance {
    double states;
    double most;
};
constexpr Allowance annealing_moves = {0x1p11, 0x1p17};
constexpr Allowance beam_items = {0x1p14, 0x1p12};

class OrderSearch {
public:
    OrderSearch(const Graph& graph, Run& run, std::uint32_t variant, const Fit& fit, double effort)
        : graph_(graph),
          run_(run),
          model_(graph, variant, fit),
          variant_(variant),
          effort_(effort),
          group_(automorphisms(graph, [&run] { run.throw_if_stopping(); })) {
        if (variant != 0) group_.resize(1);
    }

    std::vector<Order> best(const CutReview& review) {
        try_cuts();
        if (const CutChange change = review ? review(candidates_.front().order) : nullptr) {
            const std::vector<OrderedCut> before = std::exchange(candidates_, {});
            const auto changed = [&](std::size_t at) { return ordered(change(before[at].cut)); };
            for (OrderedCut& candidate : in_parallel(before.size(), changed)) consider(std::move(candidate));
        }
        refine_finalists();
        constexpr double tolerance = 4;
        std::vector<Order> orders = taken_orders();
        const auto is_good = [&](const Order& one) {
            return !one.too_wide() && one.states <= tolerance * orders.front().states;
        };
        orders.resize(std::max<std::size_t>(std::ranges::count_if(orders, is_good), 1));
        return orders;
    }

    std::vector<Order> finalists() {
        try_cuts();
        return taken_orders();
    }

private:
    std::vector<Order> taken_orders() {
        std::vector<Order> orders;
        for (OrderedCut& candidate : candidates_) orders.push_back(std::move(candidate.order));
        return orders;
    }

    void try_cuts() {
        const auto try_half = [&](const std::vector<Vertex>& half) {
            consider(ordered(cut_around(graph_, model_, half, group_)));
        };
        if (graph_.is_laid_out) {
            for (const unsigned axis : {0U, 1U}) {
                std::ranges::for_each(level_halves(graph_, levels_along(graph_, axis)), try_half);
                if (const auto half = free_half(axis)) try_half(*half);
            }
        } else {
            for (const Levels& levels : levels_by_edges(graph_)) {
                run_.throw_if_stopping();
                std::ranges::for_each(level_halves(graph_, levels), try_half);
            }
        }
        try_crooked_cuts();
    }

    struct OrderedCut {
        Cut cut;
        Order order;
    };

    OrderedCut ordered(Cut cut, std::size_t beam = 1) const {
        Order order = order_around(graph_, model_, cut, beam);
        return {std::move(cut), std::move(order)};
    }

    /// Candidates are made side by side but considered in turn, so that the choice does not depend on the threads.
    std::vector<OrderedCut> in_parallel(std::size_t count, const std::function<OrderedCut(std::size_t)>& make) const {
        std::vector<OrderedCut> made(count);
        run_.for_each(count, [&](std::size_t at) { made[at] = make(at); });
        return made;
    }

    /// Keeps the best few cuts, best first.
    void consider(OrderedCut candidate) {
        constexpr std::size_t finalists = 4;
        const auto rank = [](const OrderedCut& one) { return std::pair(one.order.too_wide(), one.order.states); };
        const auto place = std::ranges::lower_bound(candidates_, rank(candidate), {}, rank);
        if (place != candidates_.end() && rank(*place) == rank(candidate)) return;  // the same again, or its image
        candidates_.insert(place, std::move(candidate));
        if (candidates_.size() > finalists) candidates_.pop_back();
    }

    std::uint64_t affordable(Allowance allowance) const {
        constexpr double beyond_help = 0x1p50;
        const double predicted = candidates_.front().order.states;
        return predicted > beyond_help
                   ? 0
                   : static_cast<std::uint64_t>(effort_ * std::min(predicted / allowance.states, allowance.most));
    }

    void try_crooked_cuts() {
        // A board of over 12x12 is within reach only if it is a strip, where the cut matters little.
        constexpr std::uint32_t most_squares = 144;
        constexpr std::uint64_t moves_per_square = 64;
        const std::uint64_t moves = moves_per_square * graph_.squares();
        const auto runs = [&] { return affordable(annealing_moves) / moves; };
        if (graph_.squares() > most_squares || runs() == 0) return;
        auto groups = possible_cut_symmetries(graph_, group_);
        std::stable_partition(groups.begin(), groups.end(), has_twins);
        const auto annealed = [&](std::uint64_t run) {
            return ordered(anneal_cut(graph_, model_, groups[run % groups.size()], scramble(variant_) + run, moves));
        };
        // A better cut lowers runs(), so the last of a batch may go unused.
        for (std::uint64_t run = 0; run < runs();) {
            const std::size_t batch = std::min<std::uint64_t>(runs() - run, run_.threads());
            for (OrderedCut& candidate : in_parallel(batch, [&](std::size_t at) { return annealed(run + at); })) {
                if (run++ < runs()) consider(std::move(candidate));
            }
        }
    }

    /// Orders the best cuts again, with as wide a beam as the count can pay for.
    void refine_finalists() {
        const std::size_t beam = affordable(beam_items) / graph_.size();
        if (beam < 2) return;
        const auto refined = [&](std::size_t at) { return ordered(candidates_[at].cut, beam); };
        for (OrderedCut& candidate : in_parallel(candidates_.size(), refined)) consider(std::move(candidate));
    }

    /// For boards that no straight line cuts well: peels the whole graph, from one end of an axis, and stops at the
    /// frontier that has as many squares behind it as beyond it.
    std::optional<std::vector<Vertex>> free_half(unsigned axis) const {
        const auto stages = peel_whole(graph_, model_, axis);
        if (!stages) return std::nullopt;
        const auto imbalance = [&](const Stage& stage) {
            return std::abs(2 * stage.extent.retired + stage.extent.width - static_cast<int>(graph_.squares()));
        };
        const auto last = std::ranges::min_element(*stages, {}, imbalance);
        std::vector<Vertex> half;
        for (auto stage = stages->begin(); stage <= last; ++stage) {
            if (stage->retires) half.push_back(stage->vertex);
        }
        return half;
    }

    const Graph& graph_;
    Run& run_;
    SizeModel model_;
    std::uint32_t variant_;
    double effort_;
    std::vector<Permutation> group_;
    std::vector<OrderedCut> candidates_;
};

}  // namespace

Order order_around(const Graph& graph, const SizeModel& model, const Cut& cut, std::size_t beam) {
    const auto states_at_cut = [&](const CutSide& side) {
        return model.states(final_extent(model, cut.vertices, side, final_loads(graph, side)));
    };
    const double first = states_at_cut(cut.sides[0]);
    const double second = states_at_cut(cut.sides[1]);
    const auto cut_width = static_cast<std::uint32_t>(cut.vertices.size());
    Order order{.cut = cut.vertices, .symmetries = cut.symmetries, .width = cut_width};
    const unsigned sweeps = has_twins(cut.symmetries) ? 1 : 2;
    for (unsigned side = 0; side < sweeps; ++side) {
        auto stages = peel(graph, model, cut.vertices, cut.sides[side], beam, cut.splitters);
        if (!stages) {
            const double states = first * cut_width;
            return {.states = states, .peak_states = first, .width = std::max(cut_width, max_width + 1)};
        }
        order.sides[side] = std::move(*stages);
        for (const Stage& stage : order.sides[side]) {
            order.states += model.states(stage.extent);
            Extent once = stage.extent;
            once.repeats = 0;
            order.peak_states = std::max(order.peak_states, model.states(once));
            order.width = std::max(order.width, stage.extent.width + graph.size() - graph.squares());
        }
    }
    // A symmetry that keeps the sides spares half of the last layer, and less of those before it.
    if (cut.symmetries.size() * sweeps > 2) order.states -= std::min(order.states / 4, order.peak_states * sweeps);
    order.join_states = join_cost(cut, first, second);
    order.states += order.join_states;
    if (sweeps == 1) return with_best_twin(graph, order);
    sort_cut(graph, order);
    return order;
}

Order choose_order(const Graph& graph, Run& run, std::uint32_t variant, const Fit& fit, const CutReview& review) {
    std::vector<Order> orders = OrderSearch(graph, run, variant, fit, 1).best(review);
    return std::move(orders[variant % orders.size()]);
}

std::vector<Order> good_orders(const Graph& graph, Run& run) { return OrderSearch(graph, run, 0, {}, 1).best({}); }

std::vector<Order> rough_orders(const Graph& graph, Run& run, double effort, bool with_symmetry) {
    return OrderSearch(graph, run, with_symmetry ? 0 : 1, {}, effort).finalists();
}

}  // namespace ktour::frontier
