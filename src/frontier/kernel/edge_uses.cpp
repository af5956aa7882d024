#include "frontier/kernel/edge_uses.hpp"

#include <map>
#include <stdexcept>

#include "frontier/kernel/completions.hpp"
#include "frontier/kernel/meetings.hpp"
#include "frontier/tree.hpp"

namespace ktour::frontier {
namespace {

/// The sweep back needs one side's tallies in reverse order, and all of them may not fit. So as many as there is room
/// for are kept on the way forward, and each of the others is made again from the nearest one before it.
class SideTallies {
public:
    SideTallies(const Context& context, std::span<const SweepStep> steps, std::vector<Layer> layers, std::uint64_t room,
                std::function<void(std::size_t patterns)> on_step)
        : context_(context), steps_(steps), layers_(std::move(layers)), room_(room), on_step_(std::move(on_step)) {
        kept_.emplace(0, LayerTally::start(context, layers_.front()));
    }

    Swept at_cut() { return after(steps_.size()); }

    /// Adds to `by_edge`, and returns the completions of the empty state, which are all the cycles.
    Count sweep_back(StateCompletions completions, std::vector<Count>& by_edge) {
        for (std::size_t step = steps_.size(); step-- > 0;) {
            const LayerTally later = std::move(kept_.extract(step + 1).mapped());
            Retreat back = retreat(context_, steps_[step], after(step), {layers_[step + 1], later}, completions);
            completions = std::move(back.completions);
            for (std::size_t at = 0; at < back.by_choice.size(); ++at) {
                const EdgeChoice& choice = steps_[step].choices[at];
                for (const EdgeId edge : std::span(choice.edges).first(choice.edge_count)) {
                    by_edge.resize(std::max<std::size_t>(by_edge.size(), edge + 1));
                    by_edge[edge] += back.by_choice[at];
                }
            }
            on_step_(layers_.back().size());
            layers_.pop_back();
        }
        return Count::from_limbs(completions.of(0));
    }

private:
    /// The tally after so many steps. It must not be earlier than the last one that is kept.
    Swept after(std::size_t steps) {
        for (std::size_t step = kept_.rbegin()->first; step < steps; ++step) {
            make_room();
            kept_.emplace(step + 1, advance(context_, steps_[step], layers_[step], kept_.at(step), layers_[step + 1]));
            if (step == furthest_) on_step_(layers_[++furthest_].size());
        }
        return {layers_[steps], kept_.at(steps)};
    }

    /// While the memory is short, drops the tally whose neighbours are closest together, so that the rest stay evenly
    /// spread.
    void make_room() {
        while (context_.budget.leased() > room_ && kept_.size() > 2) {
            const auto gap = [](auto kept) { return std::next(kept)->first - std::prev(kept)->first; };
            auto dropped = std::next(kept_.begin());
            for (auto kept = dropped; std::next(kept) != kept_.end(); ++kept) {
                if (gap(kept) < gap(dropped)) dropped = kept;
            }
            kept_.erase(dropped);
        }
    }

    const Context& context_;
    std::span<const SweepStep> steps_;
    std::vector<Layer> layers_;
    std::uint64_t room_;
    std::function<void(std::size_t)> on_step_;
    /// By the number of steps before them.
    std::map<std::size_t, LayerTally> kept_;
    std::size_t furthest_ = 0;
};

unsigned words_of(Count number) {
    const Count word = Count::from_limbs(std::array<Word, 2>{0, 1});
    unsigned words = 1;
    for (; number >= word; ++words) number = number / word;
    return words;
}

}  // namespace

EdgeUses edge_uses_in(const Context& context, const Halves& halves, const Part& part,
                      const std::function<void(double)>& on_progress) {
    std::vector<std::vector<Layer>> layers;
    for (const auto& side : Meetings(context, halves, part, first_fronts(context, 2)).live_layers(context))
        layers.push_back(unpacked(context, side));
    if (layers.front().back().empty()) return {};

    // A higher pattern has a lower complement, so the first side's n-th pattern meets the second's n-th from the end.
    const Patterns patterns = layers.front().back();
    const Table<Meeting> meetings(context.budget, patterns.size(), Fill::anything);
    context.for_each_index(patterns.size(), [&](std::size_t at) {
        meetings[at] = {at, patterns.size() - 1 - at, halves.class_size(patterns[at])};
    });

    double done = 0;
    double all = 1;
    for (const std::vector<Layer>& side : layers) {
        for (const Layer& layer : side) all += 2.0 * static_cast<double>(layer.size());
    }
    const auto on_step = [&](std::size_t size) { on_progress((done += static_cast<double>(size)) / all); };
    // Each side may keep tallies in a quarter of the free memory. The steps in hand and the completions need the other
    // half.
    const std::uint64_t quarter = context.budget.free() / 4;
    SideTallies first(context, halves.steps(0), std::move(layers[0]), context.budget.leased() + quarter, on_step);
    SideTallies second(context, halves.steps(1), std::move(layers[1]), context.budget.leased() + 2 * quarter, on_step);
    const Swept one = first.at_cut();
    const Swept other = second.at_cut();
    EdgeUses uses{join(context, one.tally, other.tally, other.layer, same_slots, meetings)};
    if (uses.cycles == 0) return {};

    const unsigned words = words_of(uses.cycles);
    StateCompletions of_first = completions_at_cut(context, one, other, meetings, words);
    for (Meeting& meeting : meetings) std::swap(meeting.first, meeting.second);
    // Each sweep back must arrive at all the cycles, which checks it against the join.
    if (second.sweep_back(completions_at_cut(context, other, one, meetings, words), uses.by_edge) != uses.cycles ||
        first.sweep_back(std::move(of_first), uses.by_edge) != uses.cycles) {
        throw std::logic_error("the sweeps forward and back disagree");
    }
    return uses;
}

EdgeUses edge_uses(const Graph& graph, const GraphPlan& split, Run& run,
                   const std::function<void(double)>& on_progress) {
    EdgeUses uses{0, std::vector<Count>(graph.edges.size())};
    const auto add_images = [&](const EdgeUses& more) {
        uses.cycles += more.cycles;
        for (const CutSymmetry& symmetry : split.order.symmetries) {
            for (EdgeId edge = 0; edge < more.by_edge.size(); ++edge)
                uses.by_edge[graph.image_of(edge, symmetry.image)] += more.by_edge[edge];
        }
    };
    std::set<Part> pending{Part()};
    Tree(graph, split, run)
        .count(pending, {.on_progress = on_progress, .on_uses = add_images}, static_cast<double>(split.part_states));
    for (Count& cycles : uses.by_edge) cycles = cycles / split.order.symmetries.size();
    return uses;
}

}  // namespace ktour::frontier
