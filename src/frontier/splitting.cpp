#include "frontier/splitting.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>

#include "base/random.hpp"
#include "frontier/meetings.hpp"
#include "order/schedule.hpp"

namespace ktour::frontier {
namespace {

/// Measured, for each state that the model predicts.
constexpr double seconds_per_state = 8e-9;
/// For each unit of the effort that goes into cuts, which takes a third of this.
constexpr double seconds_per_cut_effort = 0.2;
constexpr double most_cut_effort = 32;
constexpr double seconds_per_schedule_move = 8e-6;
constexpr double usual_search_share = 0.01;
constexpr double longest_usual_search = 2;

/// What share of the states each part has, judged from a front of each side that is still small. A vertex that is
/// settled there has its degree; the edges that another has left are taken as if by chance.
class PartSizes {
public:
    PartSizes(const Graph& graph, const Order& order, Run& run) : halves_(graph, order, 2) {
        constexpr double states_per_sampled_state = 4000;
        constexpr double largest_front = 1 << 16;
        constexpr std::size_t most_samples = 1024;

        Budget budget(std::numeric_limits<std::uint64_t>::max());
        Scratch scratch(budget, run.threads());
        const Context context{run, budget, scratch};
        const double enough = std::min(order.states / states_per_sampled_state, largest_front);
        for (const unsigned side : {0U, 1U}) {
            auto front = first_fronts(context, 1).front();
            while (front->steps < halves_.steps(side).size() &&
                   static_cast<double>(front->tally.arena.words()) <= enough) {
                front = std::make_shared<const Front>(next_front(context, halves_, side, *front, Part()));
            }
            steps_[side] = front->steps;
            // Patterns are taken at even intervals of their states.
            const std::size_t words = front->tally.arena.words();
            for (std::size_t at = 0, seen = 0; at < front->layer.size(); ++at) {
                seen += front->tally.states[at].size();
                while (samples_[side].size() * words < seen * most_samples) samples_[side].push_back(front->layer[at]);
            }
        }
    }

    /// A part with, for each side and sample, the chance that the sample ends in it.
    struct Node {
        Part part;
        std::array<std::vector<float>, 2> chances;
        double share = 1;
    };

    /// Made again whenever it is needed, since a node is large.
    Node node_of(const Part& part) const {
        if (!part.empty()) return child(node_of(part.substr(0, part.size() - 1)), part);
        return {{}, {std::vector<float>(samples_[0].size(), 1), std::vector<float>(samples_[1].size(), 1)}};
    }

    Node child(const Node& parent, Part part) const {
        Node node{std::move(part), parent.chances, 0};
        if (halves_.is_void(node.part)) return node;
        const std::size_t digit = parent.part.size();
        for (const unsigned side : {0U, 1U}) {
            const auto [decided, undecided] = halves_.edges_of(side, steps_[side], digit);
            const auto [none, others] = halves_.edges_of(1 - side, 0, digit);
            const int wanted = side == 0 ? node.part.back() - '0' : '2' - node.part.back();
            const std::array<double, 3> by_degree{chance(0, undecided, others, wanted),
                                                  chance(1, undecided, others, wanted),
                                                  chance(2, undecided, others, wanted)};
            for (std::size_t at = 0; at < samples_[side].size(); ++at) {
                const unsigned degree = decided == 0 ? 0 : degree_at(samples_[side][at], halves_.slot_of(digit));
                node.chances[side][at] *= static_cast<float>(by_degree[degree]);
                node.share += node.chances[side][at] / static_cast<double>(2 * samples_[side].size());
            }
        }
        return node;
    }

private:
    /// That a vertex of this degree gets to the wanted one by the edges that it has left on a side, if it must get the
    /// rest from the other side.
    static double chance(int degree, int left, int others, int wanted) {
        // A loose end brings pairings with it, and an edge costs freedom at its other end.
        constexpr std::array<double, 3> states_by_degree = {1, 1.3, 0.35};
        const auto ways = [&](int last) {
            const std::array<double, 3> to_gain{1, 1.0 * left, left * (left - 1) / 2.0};
            const std::array<double, 3> spread{1, 0.5, 0.25};
            return last < degree || last + others < 2
                       ? 0
                       : states_by_degree[last] *
                             std::min(to_gain[last - degree], 1 + spread[last - degree] * (to_gain[last - degree] - 1));
        };
        const double all = ways(0) + ways(1) + ways(2);
        return all > 0 ? ways(wanted) / all : 0;
    }

    Halves halves_;
    std::array<std::size_t, 2> steps_{};
    std::array<std::vector<Pattern>, 2> samples_;
};

/// Splits the largest part until there are enough, and each is small enough.
std::vector<SizedPart> sized_parts(const Graph& graph, const Order& order, Run& run, double part_states,
                                   std::size_t least_parts) {
    // A plan stays small. Whoever needs finer parts makes them from these.
    const std::size_t most_parts = std::max<std::size_t>(least_parts, 4096);
    const PartSizes sizes(graph, order, run);
    constexpr std::size_t bytes_per_part = 128;
    std::multimap<double, Part, std::greater<>> open{{1, ""}};
    std::vector<SizedPart> parts;
    const auto keep = [&](double share, const Part& part) {
        parts.push_back({part, static_cast<std::uint64_t>(std::ceil(share * order.peak_states))});
    };
    while (!open.empty()) {
        const std::size_t count = open.size() + parts.size();
        if (count >= most_parts || (count >= least_parts && open.begin()->first * order.peak_states <= part_states))
            break;
        run.check_preparation(count * bytes_per_part);
        const PartSizes::Node largest = sizes.node_of(open.extract(open.begin()).mapped());
        if (largest.part.size() == order.cut.size()) {
            keep(largest.share, largest.part);
            continue;
        }
        for (const Part& part : children_of(largest.part)) open.emplace(sizes.child(largest, part).share, part);
    }
    for (const auto& [share, part] : open) keep(share, part);
    std::ranges::sort(parts, {}, &SizedPart::part);
    return parts;
}

/// Leaves only the cuts that have other vertices than that of variant 0, and than its images, if there are any.
void avoid_first_variant(const Graph& graph, Run& run, SplitOptions options, std::vector<Order>& cuts) {
    options.variant = 0;
    const std::optional<Split> first = choose_split(graph, run, options);
    if (!first) return;
    const std::vector<Permutation> group = automorphisms(graph);
    const auto is_other = [&](const Order& cut) {
        return !cut.too_wide() && std::ranges::none_of(group, [&](const Permutation& image) {
            return std::ranges::is_permutation(composed(first->order.cut, image), cut.cut);
        });
    };
    // The best cuts may all be one, so there are more from searches that are shorter, or that ignore symmetry.
    std::vector<Order> others = cuts;
    std::ranges::move(rough_orders(graph, run, 0, options.with_symmetry), std::back_inserter(others));
    std::ranges::move(rough_orders(graph, run, 1, false), std::back_inserter(others));
    std::erase_if(others, std::not_fn(is_other));
    std::ranges::stable_sort(others, {}, &Order::states);
    if (others.empty()) return run.notice("There is no other good cut, so this variant has only another order.");
    cuts = std::move(others);
}

}  // namespace

double predicted_seconds(const Order& order) { return order.states * seconds_per_state; }

bool is_worth_splitting(const Graph& graph, Run& run) {
    constexpr std::size_t least_edges = 128;
    constexpr std::size_t most_vertices = 512;
    constexpr double least_seconds = 1;
    constexpr double most_seconds = 1e10;
    if (graph.edges.size() < least_edges || graph.size() > most_vertices) return false;
    Order order = rough_orders(graph, run, 0).front();
    // Straight cuts may be several times worse than the best.
    if (const double seconds = predicted_seconds(order); seconds > least_seconds && seconds < 2 * least_seconds)
        order = rough_orders(graph, run, 1).front();
    return !order.too_wide() && !order.is_strip() && predicted_seconds(order) > least_seconds &&
           predicted_seconds(order) < most_seconds;
}

std::optional<Split> choose_split(const Graph& graph, Run& run, const SplitOptions& options) {
    // Enough parts for symmetry to spare most of its share, and for a few workers to have some each.
    constexpr double usual_parts = 8;
    // No order makes many more than these free of repeats, and one that tries has larger frontiers.
    constexpr double most_cheap_parts = 24;
    constexpr double much_worse = 1.3;
    constexpr std::uint64_t moves_per_square = 2000;

    const Order first_look = rough_orders(graph, run, 0, options.with_symmetry).front();
    if (first_look.is_strip()) return std::nullopt;
    const double seconds =
        options.seconds.value_or(std::min(predicted_seconds(first_look) * usual_search_share, longest_usual_search));
    std::vector<Order> cuts =
        rough_orders(graph, run, std::min(seconds / seconds_per_cut_effort, most_cut_effort), options.with_symmetry);
    if (cuts.front().too_wide() || cuts.front().is_strip()) return std::nullopt;
    if (options.variant > 0) avoid_first_variant(graph, run, options, cuts);
    std::erase_if(cuts, [worst = much_worse * cuts.front().states](const Order& cut) {
        return cut.too_wide() || cut.states > worst;
    });

    const auto states_of_parts = [&](const Order& order) {
        const double parts = std::clamp(static_cast<double>(options.least_parts), usual_parts, most_cheap_parts) *
                             static_cast<double>(order.symmetries.size());
        return std::max(
            std::min(order.peak_states / parts, static_cast<double>(options.part_bytes) / bytes_per_part_state), 1.0);
    };
    const auto moves = static_cast<std::uint64_t>(seconds / seconds_per_schedule_move);
    std::vector<Order> orders(std::max<std::size_t>(moves / (moves_per_square * graph.size()), cuts.size()));
    run.for_each(orders.size(), [&](std::size_t at) {
        const Order& cut = cuts[at % cuts.size()];
        orders[at] =
            scheduled(graph, cut, states_of_parts(cut), moves / orders.size(), scramble(options.variant) + at, run);
    });
    Split split{std::move(*std::ranges::min_element(orders, {}, &Order::states))};
    if (split.order.too_wide()) return std::nullopt;
    split.part_states = static_cast<std::uint64_t>(states_of_parts(split.order));
    split.parts = sized_parts(graph, split.order, run, static_cast<double>(split.part_states), options.least_parts);
    return split;
}

}  // namespace ktour::frontier
