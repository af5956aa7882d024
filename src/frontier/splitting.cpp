#include "frontier/splitting.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <string_view>

#include "frontier/forecast.hpp"
#include "frontier/kernel/halves.hpp"
#include "frontier/order/order.hpp"
#include "frontier/order/shared_ends.hpp"
#include "system/random.hpp"

namespace ktour::frontier {

namespace {

/// The measured time of one core for a step of the schedule's annealing.
constexpr double seconds_per_schedule_move = 8e-6;
/// The search for cuts gets one unit of effort for each 0.2 s of the search, and takes about a third of that time.
constexpr double seconds_per_cut_effort = 0.2;
constexpr double most_cut_effort = 32;
/// By judgement: a count of a second is split, and its search may take a twentieth of its time, up to 2 s.
constexpr double least_split_seconds = 1;
constexpr double usual_search_share = 0.05;
constexpr double longest_usual_search = 2;
/// Enough parts for symmetry to spare most of its share, and for a few workers to have some each. Closed 8x8 takes as
/// long with 6 as with 20, but more memory.
constexpr std::size_t usual_parts = 12;

SizedPart sized(const Forecaster& forecaster, const Order& order, const Halves& halves, const Part& part) {
    const double share = unspared_share(halves, part);
    if (share == 0) return {part};
    const auto [seconds, diagram_bytes, state_bytes] = forecaster.of(order, part, share);
    return {part, stored_figure((diagram_bytes + state_bytes) / bytes_per_part_state), stored_figure(seconds * 1e6)};
}

/// Splits the largest part until each fits the memory, and then the longest until they can be dealt evenly.
GraphPlan with_parts(const Graph& graph, const Forecaster& forecaster, const Order& order, const SplitOptions& options,
                     Run& run) {
    // A plan stays small. Whoever needs finer parts makes them from these, with no forecast.
    constexpr std::size_t most_forecast = 4096;
    constexpr std::size_t bytes_per_part = 128;
    // Of a shard's share. The last splits repeat the most: with 0.7, 24 shards of closed 9x10 are predicted to take a
    // quarter longer than with 1.
    constexpr double longest_part = 0.9;
    const Halves halves(graph, order, 2);
    std::vector<SizedPart> parts{sized(forecaster, order, halves, {})};
    auto work = static_cast<double>(parts.front().work);
    const auto split_above = [&](std::uint64_t SizedPart::*measure, const std::function<double()>& limit) {
        // The digits break ties, which each library's heap would otherwise do in its own way.
        const auto size = [&](const SizedPart& one) {
            return std::pair(one.part.size() < halves.width() ? one.*measure : 0, std::string_view(one.part));
        };
        std::ranges::make_heap(parts, {}, size);
        while (parts.size() < std::max(options.least_parts, most_forecast) &&
               static_cast<double>(size(parts.front()).first) > limit()) {
            run.check_preparation(parts.size() * bytes_per_part);
            std::ranges::pop_heap(parts, {}, size);
            const SizedPart parent = std::move(parts.back());
            parts.pop_back();
            work -= static_cast<double>(parent.work);
            for (const Part& child : children_of(parent.part)) {
                const unsigned fraction = child.back() == '1' ? 2 : 4;
                parts.push_back(parts.size() < most_forecast
                                    ? sized(forecaster, order, halves, child)
                                    : SizedPart{child, parent.states / fraction + 1, parent.work / fraction + 1});
                work += static_cast<double>(parts.back().work);
                std::ranges::push_heap(parts, {}, size);
            }
        }
    };
    const double fitting = static_cast<double>(options.part_bytes) / bytes_per_part_state;
    split_above(&SizedPart::states, [&] { return fitting; });
    split_above(&SizedPart::work,
                [&] { return longest_part * work / static_cast<double>(std::max(options.least_parts, usual_parts)); });
    std::ranges::sort(parts, {}, &SizedPart::part);
    const std::uint64_t largest = std::ranges::max(parts, {}, &SizedPart::states).states;
    return {order, std::move(parts), stored_figure(std::min(static_cast<double>(largest), fitting))};
}

/// Which vertex is which digit decides how much the parts repeat: on closed 10x10, by a third. So this spends about so
/// many seconds on trying later vertices as earlier digits.
void improve_digits(const Graph& graph, const Forecaster& forecaster, GraphPlan& split, const SplitOptions& options,
                    double seconds, Run& run) {
    constexpr double seconds_per_part = 4e-4;  // measured on closed 10x10
    constexpr std::size_t most_used_digits = 12;
    const std::size_t digits = split.order.cut.size() - graph.joints().size();
    for (Random random(0); seconds > 0 && digits > 1;) {
        Order order = split.order;
        const std::size_t to = random.below(std::min(most_used_digits, digits - 1));
        const auto from = order.cut.rbegin() + to + 1 + random.below(digits - to - 1);
        std::rotate(order.cut.rbegin() + to, from, from + 1);
        GraphPlan tried = with_parts(graph, forecaster, order, options, run);
        seconds -= seconds_per_part * static_cast<double>(tried.parts.size());
        if (tried.seconds() < split.seconds()) split = std::move(tried);
    }
}

void sort_best_first(std::vector<Order>& cuts) {
    std::ranges::stable_sort(cuts, {}, [](const Order& cut) { return std::pair(cut.too_wide(), cut.states); });
}

/// Of orders that are sorted so, leaves at most `most`, which are not much worse than the best. By trial.
void keep_good(std::vector<Order>& orders, std::size_t most) {
    const double worst = 1.3 * orders.front().states;
    std::erase_if(orders, [&](const Order& order) { return order.too_wide() || order.states > worst; });
    orders.resize(std::min(orders.size(), most));
}

/// Orders for the cuts in which one square of the given cut has gone to a side, and its image under a symmetry too. The
/// search finds the best cut again and again, and the next that it comes upon may cost many times as much as these.
std::vector<Order> nearby_orders(const Graph& graph, const Order& order, const Run& run) {
    const SizeModel model(graph, 0);
    std::vector<Permutation> group;
    for (const CutSymmetry& symmetry : order.symmetries) group.push_back(symmetry.image);
    std::set<Vertex> first;
    for (const Stage& stage : order.sides[0]) {
        if (stage.retires) first.insert(stage.vertex);
    }

    std::vector<Order> orders;
    for (const Vertex square : order.cut) {
        for (const auto& [image, swaps_sides] : order.symmetries) {
            run.throw_if_stopping();
            if (graph.is_joint(square) || image[square] < square) continue;
            std::set<Vertex> changed = first;
            changed.insert(square);
            if (swaps_sides) {
                for (const EdgeId edge : graph.edges_at[image[square]])
                    changed.erase(graph.across(edge, image[square]));
            } else {
                changed.insert(image[square]);
            }
            const Cut cut = cut_around(graph, model, {changed.begin(), changed.end()}, group);
            if (cut.vertices.size() <= max_width) orders.push_back(order_around(graph, model, cut, 1));
        }
    }
    return orders;
}

/// The best cuts may all be one, so for another variant there are more: those near the best, and those of searches that
/// are shorter, or that ignore symmetry.
std::vector<Order> candidate_cuts(const Graph& graph, Run& run, double effort, const SplitOptions& options) {
    std::vector<Order> cuts = rough_orders(graph, run, effort, options.with_symmetry);
    if (options.variant == 0) return cuts;
    std::ranges::move(nearby_orders(graph, cuts.front(), run), std::back_inserter(cuts));
    std::ranges::move(rough_orders(graph, run, 0, options.with_symmetry), std::back_inserter(cuts));
    std::ranges::move(rough_orders(graph, run, 1, false), std::back_inserter(cuts));
    return cuts;
}

/// Leaves only the cuts that have other vertices than that of variant 0, and than its images, if there are any.
void avoid_first_variant(const Graph& graph, Run& run, SplitOptions options, std::vector<Order>& cuts) {
    options.variant = 0;
    const std::optional<GraphPlan> first = choose_split(graph, run, options);
    if (!first) return;
    const std::vector<Permutation> group = automorphisms(graph, [&run] { run.throw_if_stopping(); });
    const auto is_other = [&](const Order& cut) {
        return !cut.too_wide() && std::ranges::none_of(group, [&](const Permutation& image) {
            return std::ranges::is_permutation(composed(first->order.cut, image), cut.cut);
        });
    };
    if (std::ranges::none_of(cuts, is_other))
        return run.notice("There is no other good cut, so this variant has only another order.");
    std::erase_if(cuts, std::not_fn(is_other));
}

/// For each cut, `each` orders that settle some splitters early. Annealing seldom finds the way there from an order in
/// one piece, and may end a thousand times too high. A wider beam is as often worse for parts as better, so each has
/// its own.
std::vector<Order> with_early_splitters(const Graph& graph, const std::vector<Order>& cuts, std::size_t each,
                                        Run& run) {
    constexpr std::size_t splitters = 6;
    std::vector<Order> early(each * cuts.size());
    run.for_each(early.size(), [&](std::size_t at) {
        early[at] = settling_early(graph, cuts[at / each], splitters, run, 1 + 3 * (at % each));
        early[at].peak_states = cuts[at / each].peak_states;
        early[at].twin.reset();
    });
    return early;
}

/// Annealing often ends far from the best schedule. So there are rounds of short runs, and the better half of each
/// round goes on, twice. Returns the last round's orders, best first.
std::vector<Order> best_schedules(const Graph& graph, const std::vector<Order>& cuts, double part_states,
                                  std::uint64_t moves, std::uint64_t seed, Run& run) {
    constexpr std::uint64_t moves_per_square = 100;
    constexpr std::uint64_t most_rounds = 16;
    const std::uint64_t runs = std::max<std::uint64_t>(moves / (moves_per_square * graph.size()), cuts.size());
    const std::uint64_t rounds = std::min(runs / cuts.size(), most_rounds);
    std::vector<Order> starts = cuts;
    std::vector<Order> orders(runs / rounds);
    for (std::uint64_t round = 0; round < rounds; ++round) {
        run.for_each(orders.size(), [&](std::size_t at) {
            orders[at] = scheduled(graph, starts[at % starts.size()], part_states, moves / (rounds * orders.size()),
                                   seed + round * orders.size() + at, run);
        });
        sort_best_first(orders);
        starts.assign(orders.begin(), orders.begin() + (std::ssize(orders) + 1) / 2);
    }
    return orders;
}

}  // namespace

GraphPlan whole_plan(const Graph& graph, Run& run, std::uint32_t variant) {
    if (variant != 0) return unsplit(choose_order(graph, run, variant));
    // The search's model takes the diagonal of the wazir's 16x16 for a little better than the middle row, where it
    // costs twice as much. The forecast knows better, but for a small count it would take longer than it saves.
    constexpr double least_forecast_states = 1e6;
    std::vector<Order> orders = good_orders(graph, run);
    if (orders.size() == 1 || orders.front().states < least_forecast_states) return unsplit(std::move(orders.front()));
    const Forecaster forecaster(graph);
    std::vector<double> seconds(orders.size());
    run.for_each(orders.size(), [&](std::size_t at) { seconds[at] = forecaster.of(orders[at]).seconds; });
    return unsplit(std::move(orders[std::ranges::min_element(seconds) - seconds.begin()]));
}

bool is_worth_splitting(const Graph& graph, Run& run) {
    // These only save the look at an order: a graph with fewer edges is small, and one with more vertices is a strip or
    // hopeless. So is a count of 300 years. A random graph of 115 edges was measured to take 3 s.
    const std::size_t least_edges = graph.is_laid_out ? 128 : 96;
    constexpr std::size_t most_vertices = 512;
    constexpr double most_seconds = 1e10;
    if (graph.edges.size() < least_edges || graph.size() > most_vertices) return false;
    const Order order = rough_orders(graph, run, 0).front();
    const double seconds = Forecaster(graph).of(order).seconds;
    return !order.too_wide() && !order.is_strip() && seconds > least_split_seconds && seconds < most_seconds;
}

bool splits_cheaply(const Graph& graph, const Order& order, const Part& part) {
    // Pieces were measured to take three times as long in 0.6 of the memory. These limits are well on the better side.
    constexpr double most_memory = 0.8;
    constexpr double most_time = 1.5;
    const Forecaster forecaster(graph);
    const Halves halves(graph, order, 2);
    double states = 0;
    double work = 0;
    for (const Part& child : children_of(part)) {
        const SizedPart size = sized(forecaster, order, halves, child);
        states = std::max(states, static_cast<double>(size.states));
        work += static_cast<double>(size.work);
    }
    const SizedPart whole = sized(forecaster, order, halves, part);
    return states <= most_memory * static_cast<double>(whole.states) &&
           work <= most_time * static_cast<double>(whole.work);
}

std::optional<GraphPlan> choose_split(const Graph& graph, Run& run, const SplitOptions& options) {
    // The limits here were chosen by trial.
    // No order makes many more than these free of repeats, and one that tries has larger frontiers.
    constexpr std::size_t most_cheap_parts = 24;
    constexpr std::size_t least_cheap_parts = 8;
    constexpr std::size_t most_cuts = 8;
    constexpr std::size_t most_finalists = 5;
    constexpr double second_annealing_share = 0.01;

    const Order straight = rough_orders(graph, run, 0, options.with_symmetry).front();
    if (straight.is_strip()) return std::nullopt;
    const Forecaster forecaster(graph);
    const double seconds =
        options.seconds.value_or(std::min(forecaster.of(straight).seconds * usual_search_share, longest_usual_search));
    const auto find_cuts = [&](const Graph& of) {
        return candidate_cuts(of, run, std::min(seconds / seconds_per_cut_effort, most_cut_effort), options);
    };
    std::vector<Order> cuts = find_cuts(graph);
    if (cuts.front().too_wide() || cuts.front().is_strip()) return std::nullopt;
    const Forecast whole = forecaster.of(cuts.front());
    if (options.with_symmetry && options.may_share_ends)
        std::ranges::move(orders_with_shared_ends(graph, find_cuts, [&run] { run.throw_if_stopping(); }),
                          std::back_inserter(cuts));
    // A long search may leave only crooked cuts, and a straight one often splits better.
    if (std::ranges::none_of(cuts,
                             [&](const Order& cut) { return std::ranges::is_permutation(cut.cut, straight.cut); }))
        cuts.push_back(straight);
    sort_best_first(cuts);
    if (options.variant > 0) avoid_first_variant(graph, run, options, cuts);
    keep_good(cuts, most_cuts);
    const auto early =
        with_early_splitters(graph, cuts, static_cast<std::size_t>(std::min(seconds / longest_usual_search, 2.0)), run);
    std::ranges::copy(early, std::back_inserter(cuts));

    const auto part_bytes = static_cast<double>(options.part_bytes);
    const auto for_workers = static_cast<double>(std::clamp(options.least_parts, least_cheap_parts, most_cheap_parts));
    const double parts =
        std::max(for_workers, whole.state_bytes / part_bytes) * static_cast<double>(cuts.front().symmetries.size());
    // A longer annealing only finds the errors of its model. What time is left goes to the digits.
    const double annealing = std::min(seconds, longest_usual_search);
    const auto moves = static_cast<std::uint64_t>(annealing / seconds_per_schedule_move);
    const auto annealed_for = [&](double so_many_parts) {
        std::vector<Order> orders = best_schedules(graph, cuts, cuts.front().peak_states / so_many_parts, moves,
                                                   scramble(options.variant), run);
        keep_good(orders, most_finalists);
        return orders;
    };
    // Orders that the search's model cannot tell apart differ by half in their forecasts.
    std::vector<GraphPlan> splits;
    const auto consider = [&](const std::vector<Order>& orders) {
        splits.resize(splits.size() + orders.size());
        run.for_each(orders.size(), [&](std::size_t at) {
            splits.rbegin()[at] = with_parts(graph, forecaster, orders.rbegin()[at], options, run);
        });
        std::ranges::stable_sort(splits, {}, &GraphPlan::seconds);
        splits.resize(std::min(splits.size(), most_finalists));
    };
    consider(annealed_for(parts));
    consider(early);
    if (splits.empty()) return std::nullopt;
    // Some boards do better with orders that are made for smaller parts: closed 9x10 by a quarter.
    if (annealing < second_annealing_share * splits.front().seconds()) consider(annealed_for(2 * parts));
    run.for_each(splits.size(), [&](std::size_t at) {
        improve_digits(graph, forecaster, splits[at], options, (seconds - annealing) / most_finalists, run);
    });
    GraphPlan& split = *std::ranges::min_element(splits, {}, &GraphPlan::seconds);
    // A board that is nearly a strip shows it only now. One piece is better then, if a few passes make it fit.
    constexpr double most_repeats = 4;
    constexpr double few_passes = 4;
    const bool is_better_whole = options.least_parts <= 1 && whole.seconds > least_split_seconds &&
                                 split.seconds() > most_repeats * whole.seconds &&
                                 whole.diagram_bytes + whole.state_bytes / few_passes <= part_bytes;
    return is_better_whole ? std::nullopt : std::optional(std::move(split));
}

}  // namespace ktour::frontier
