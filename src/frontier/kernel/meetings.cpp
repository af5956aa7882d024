#include "frontier/kernel/meetings.hpp"

#include <algorithm>
#include <array>

#include "frontier/kernel/join.hpp"
#include "system/fail.hpp"

namespace ktour::frontier {

Fronts first_fronts(const Context& context, std::size_t sweeps) {
    const std::array<Pattern, 1> empty{0};
    return Fronts(sweeps,
                  std::make_shared<const Front>(Front{0, {context.budget, empty}, LayerTally::start(context, empty)}));
}

Front next_front(const Context& context, const Halves& halves, unsigned side, const Front& front, const Part& part) {
    const SweepStep& step = halves.steps(side)[front.steps];
    const PatternTest bounds = halves.bounds(side, front.steps + 1, part);
    Layer layer = unpacked(context, successors(context, step, packed(context, front.layer), bounds));
    LayerTally tally = advance(context, step, front.layer, front.tally, layer);
    return {front.steps + 1, std::move(layer), std::move(tally)};
}

Meetings::Meetings(const Context& context, const Halves& halves, const Part& part, const Fronts& fronts)
    : halves_(halves) {
    if (fronts.size() == 1) {
        to_first_ = halves.twin().value();
        to_second_ = inverse(to_first_);
    }
    for (unsigned side = 0; side < fronts.size(); ++side) {
        auto& [first_step, layers] = diagrams_.emplace_back(Diagram{fronts[side]->steps});
        layers.push_back(
            those_within(context, packed(context, fronts[side]->layer), halves.bounds(side, first_step, part)));
        for (std::size_t step = first_step; step < halves.steps(side).size(); ++step) {
            layers.push_back(
                successors(context, halves.steps(side)[step], layers.back(), halves.bounds(side, step + 1, part)));
        }
    }
    const Layer first = unpacked(context, diagrams_.front().reachable.back());
    const Layer other = fronts.size() == 1 ? Layer() : unpacked(context, diagrams_.back().reachable.back());
    const Patterns second = fronts.size() == 1 ? first : other;
    const std::size_t tasks = context.tasks_for(first.size(), Context::least_indices_per_task);
    patterns_ = gathered<Pattern>(context, tasks, [&](std::size_t task, std::vector<Pattern>& found) {
        // A higher pattern has a lower complement, and a cursor needs rising ones, so this goes backward. A reflected
        // complement is in no order at all, and needs a new cursor each time.
        const Patterns piece = piece_of(first, task, tasks);
        Cursor cursor(second);
        for (std::size_t at = piece.size(); at-- > 0;) {
            if (halves.class_size(piece[at]) == 0) continue;
            if (fronts.size() == 1) cursor = Cursor(second);
            if (cursor.find(partner(piece[at]))) found.push_back(piece[at]);
        }
        std::ranges::reverse(found);
    });
}

void Meetings::keep_only(const Context& context, std::span<const Part> parts) {
    // A part's digits are the highest slots, so its patterns lie side by side.
    std::vector<Patterns> runs;
    std::size_t size = 0;
    for (const Part& part : parts) {
        const auto [lowest, beyond] = halves_.patterns_of(part);
        runs.emplace_back(std::ranges::lower_bound(patterns_, lowest), std::ranges::lower_bound(patterns_, beyond));
        size += runs.back().size();
    }
    if (size == patterns_.size()) return;
    Layer kept(context.budget, size, Fill::anything);
    auto next = kept.begin();
    for (const Patterns run : runs) next = std::ranges::copy(run, next).out;
    patterns_ = std::move(kept);
}

Pattern Meetings::partner(Pattern pattern) const {
    const Pattern rest = complement(pattern, halves_.width());
    return diagrams_.size() == 1 ? moved_pattern(rest, to_second_) : rest;
}

std::vector<Layer> Meetings::last_layers(const Context& context, Patterns patterns) const {
    const bool twins = diagrams_.size() == 1;
    Table<Pattern> wanted(context.budget, patterns.size() * (twins ? 2 : 1), Fill::anything);
    context.for_each_index(patterns.size(), [&](std::size_t at) {
        wanted[patterns.size() - 1 - at] = partner(patterns[at]);
        if (twins) wanted[patterns.size() + at] = patterns[at];
    });
    std::vector<Layer> layers;
    if (!twins) layers.emplace_back(context.budget, patterns);
    if (twins) std::ranges::sort(wanted);
    layers.push_back(std::move(wanted));
    return layers;
}

std::vector<PackedLayer> Meetings::layers_ahead(const Context& context, unsigned side, const Front& front,
                                                Patterns last) const {
    const auto& [first_step, reachable] = diagrams_[side];
    const std::span<const SweepStep> steps = halves_.steps(side);
    if (front.steps > steps.size()) refuse_foreign_work();
    // A front that comes from a checkpoint must have exactly the live patterns of its step, or it belongs to other
    // work.
    const bool is_checked = front.steps > first_step;
    const std::size_t from = is_checked ? front.steps : front.steps + 1;
    if (from > steps.size()) return {};
    auto live =
        frontier::live_layers(context, steps.subspan(from), std::span(reachable).subspan(from - first_step), last);
    if (!is_checked) return live;
    if (!std::ranges::equal(unpacked(context, live.front()), front.layer)) refuse_foreign_work();
    live.erase(live.begin());
    return live;
}

std::vector<std::vector<PackedLayer>> Meetings::live_layers(const Context& context) const {
    const std::vector<Layer> last = last_layers(context, patterns_);
    std::vector<std::vector<PackedLayer>> sides;
    for (unsigned side = 0; side < diagrams_.size(); ++side) {
        const auto& [first_step, reachable] = diagrams_[side];
        sides.push_back(frontier::live_layers(context, halves_.steps(side).subspan(first_step), reachable, last[side]));
    }
    return sides;
}

Count Meetings::count(const Context& context, Patterns patterns, Fronts& fronts,
                      const std::function<void(double)>& on_step) const {
    if (fronts.size() != diagrams_.size()) refuse_foreign_work();
    const std::vector<Layer> last = last_layers(context, patterns);
    std::vector<std::vector<PackedLayer>> ahead;
    for (unsigned side = 0; side < fronts.size(); ++side)
        ahead.push_back(layers_ahead(context, side, *fronts[side], last[side]));

    // Progress is measured in clusters. As a rough guess, the join takes as long as three of the last steps.
    constexpr std::size_t steps_per_join = 3;
    std::size_t done = 0;
    std::size_t total = 1 + (ahead.back().empty() ? 0 : steps_per_join * ahead.back().back().size());
    for (const auto& layers : ahead) {
        for (const PackedLayer& layer : layers) total += layer.size();
    }

    for (unsigned side = 0; side < fronts.size(); ++side) {
        auto& front = fronts[side];
        for (PackedLayer& live : ahead[side]) {
            done += live.size();
            Layer layer = unpacked(context, std::exchange(live, {}));
            LayerTally tally = advance(context, halves_.steps(side)[front->steps], front->layer, front->tally, layer);
            front = std::make_shared<const Front>(Front{front->steps + 1, std::move(layer), std::move(tally)});
            on_step(static_cast<double>(done) / static_cast<double>(total));
        }
    }

    return joined(context, patterns, *fronts.front(), *fronts.back());
}

Count Meetings::count_in_pieces(const Context& context, const Fronts& fronts,
                                const std::function<void(double)>& on_step) && {
    // Memory may be short, so the live patterns take the place of the reachable ones. Progress is measured in them.
    std::vector<Layer> last = last_layers(context, patterns_);
    double done = 0;
    double total = 1;
    for (const unsigned side : {0U, 1U}) {
        auto& [first_step, layers] = diagrams_[side];
        layers.back() = packed(context, std::exchange(last[side], {}));
        for (std::size_t at = layers.size() - 1; at-- > 0;) {
            total += static_cast<double>(layers[at + 1].size());
            layers[at] = predecessors(context, halves_.steps(side)[first_step + at], layers[at + 1], layers[at]);
        }
    }
    const auto on_layer = [&](Clusters layer) {
        on_step(std::min((done += static_cast<double>(layer.size())) / total, 1.0));
    };

    // The second side may go further, by trial: its repeats multiply no other sweep, and to give up there wastes more.
    const unsigned cuts = context.tuning.repeating_cuts;
    Count sum;
    const auto meet = [&](const SharedFront& first, bool is_last) {
        auto& [first_step, layers] = diagrams_[1];
        std::vector<PackedLayer> live = is_last && first->layer.size() == patterns_.size()
                                            ? std::move(layers)
                                            : frontier::live_layers(context, halves_.steps(1).subspan(first_step),
                                                                    layers, last_layers(context, first->layer).back());
        PieceSweep{context, halves_.steps(1), 4 * cuts, on_layer}.run(
            fronts[1], live, [&](const SharedFront& second) { sum += joined(context, patterns_, *first, *second); });
    };
    PieceSweep{context, halves_.steps(0), cuts, on_layer}.gather(fronts[0], diagrams_[0].reachable, meet);
    return sum;
}

Count Meetings::joined(const Context& context, Patterns patterns, const Front& first, const Front& second) const {
    const Table<Meeting> pairs(context.budget, second.layer.size(), Fill::anything);
    context.for_each_index(pairs.size(), [&](std::size_t at) {
        const Pattern seen = diagrams_.size() == 1 ? moved_pattern(second.layer[at], to_first_) : second.layer[at];
        const Pattern pattern = complement(seen, halves_.width());
        const unsigned weight = halves_.class_size(pattern);
        const auto index =
            weight > 0 && Cursor(patterns).find(pattern) ? Cursor(first.layer).find(pattern) : std::nullopt;
        pairs[at] = {index.value_or(0), at, index ? weight : 0};
    });
    const auto end = std::remove_if(pairs.begin(), pairs.end(), [](const Meeting& pair) { return pair.weight == 0; });
    return join(context, first.tally, second.tally, second.layer, to_first_, {pairs.begin(), end});
}

}  // namespace ktour::frontier
