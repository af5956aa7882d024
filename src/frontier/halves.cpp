#include "frontier/halves.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "frontier/join.hpp"

namespace ktour::frontier {
namespace {

SlotMap slot_map(const std::vector<Vertex>& cut, const Permutation& image) {
    SlotMap map = same_slots;
    for (std::size_t slot = 0; slot < cut.size(); ++slot) {
        map[slot] = static_cast<Slot>(std::ranges::find(cut, image[cut[slot]]) - cut.begin());
    }
    return map;
}

std::size_t index_in(Patterns layer, Pattern pattern) {
    return std::ranges::lower_bound(layer, pattern) - layer.begin();
}

}  // namespace

Halves::Halves(const Context& context, const Graph& graph, const Order& order) : width_(order.cut.size()) {
    for (const CutSymmetry& symmetry : order.symmetries) {
        symmetries_.push_back({slot_map(order.cut, symmetry.image), symmetry.swaps_sides});
    }
    if (order.twin) to_first_ = slot_map(order.cut, *order.twin);
    for (Slot slot = 0; slot < slot_count; ++slot) to_second_[to_first_[slot]] = slot;

    sweeps_.resize(order.twin ? 1 : 2);
    for (std::size_t side = 0; side < sweeps_.size(); ++side) {
        sweeps_[side].steps = sweep_steps(graph, order.cut, order.sides[side]);
        sweeps_[side].reachable = reachable_layers(context, sweeps_[side].steps, std::array<Pattern, 1>{0});
    }
    const Patterns first = sweeps_.front().reachable.back();
    const Patterns second = sweeps_.back().reachable.back();
    const std::size_t tasks = context.tasks_for(first.size(), Context::least_indices_per_task);
    meetings_ = gather_patterns(context, tasks, [&](std::size_t task, std::vector<Pattern>& found) {
        for (const Pattern pattern : piece_of(first, task, tasks)) {
            if (class_size(pattern) > 0 && std::ranges::binary_search(second, partner(pattern))) {
                found.push_back(pattern);
            }
        }
    });
}

unsigned Halves::class_size(Pattern pattern) const {
    unsigned fixing = 1;
    for (const SlotSymmetry& symmetry : std::span(symmetries_).subspan(1)) {
        const Pattern image = moved_pattern(symmetry.swaps_sides ? complement(pattern, width_) : pattern, symmetry.map);
        if (image < pattern) return 0;
        if (image == pattern) ++fixing;
    }
    return static_cast<unsigned>(symmetries_.size()) / fixing;
}

std::vector<Layer> Halves::last_layers(const Context& context, Patterns meetings) const {
    const bool twins = sweeps_.size() == 1;
    Table<Pattern> wanted(context.budget, meetings.size() * (twins ? 2 : 1));
    context.for_each_index(meetings.size(), [&](std::size_t at) {
        wanted[at] = partner(meetings[at]);
        if (twins) wanted[meetings.size() + at] = meetings[at];
    });
    std::vector<Layer> layers;
    if (!twins) layers.emplace_back(context.budget, meetings);
    layers.push_back(sorted_layer(context, std::move(wanted)));
    return layers;
}

std::vector<std::vector<Layer>> Halves::layers_ahead(const Context& context, Patterns meetings,
                                                     std::vector<Front>& fronts) const {
    const bool goes_on = !fronts.empty();
    if (goes_on && fronts.size() != sweeps_.size()) refuse_foreign_work();
    const std::vector<Layer> last = last_layers(context, meetings);
    std::vector<std::vector<Layer>> live;
    std::vector<Front> starts;
    for (std::size_t side = 0; side < sweeps_.size(); ++side) {
        const auto& [steps, reachable] = sweeps_[side];
        const std::size_t done = goes_on ? fronts[side].steps : 0;
        if (done > steps.size()) refuse_foreign_work();
        live.push_back(
            live_layers(context, std::span(steps).subspan(done), std::span(reachable).subspan(done), last[side]));
        const Patterns first = live.back().front();
        if (goes_on && !std::ranges::equal(first, fronts[side].layer)) refuse_foreign_work();
        if (!goes_on) starts.push_back({0, {context.budget, first}, Tally::start(context, first)});
        live.back().erase(live.back().begin());
    }
    if (!goes_on) fronts = std::move(starts);
    return live;
}

Count Halves::count(const Context& context, Patterns meetings, std::vector<Front>& fronts,
                    const std::function<void(double)>& on_step) const {
    std::vector<std::vector<Layer>> ahead = layers_ahead(context, meetings, fronts);

    // Progress is measured in patterns. The join takes about as long as a few of the last steps.
    constexpr std::size_t steps_per_join = 3;
    std::size_t done = 0;
    std::size_t total = 1 + steps_per_join * meetings.size() * (sweeps_.size() == 1 ? 2 : 1);
    for (const auto& layers : ahead) {
        for (const Layer& layer : layers) total += layer.size();
    }

    for (std::size_t side = 0; side < sweeps_.size(); ++side) {
        Front& front = fronts[side];
        for (Layer& layer : ahead[side]) {
            Tally tally = advance(context, sweeps_[side].steps[front.steps], front.layer, front.tally, layer);
            front = {front.steps + 1, std::move(layer), std::move(tally)};
            done += front.layer.size();
            on_step(static_cast<double>(done) / static_cast<double>(total));
        }
    }

    const Front& first = fronts.front();
    const Front& second = fronts.back();
    Table<Meeting> pairs(context.budget, meetings.size());
    context.for_each_index(meetings.size(), [&](std::size_t at) {
        const Pattern pattern = meetings[at];
        pairs[at] = {index_in(first.layer, pattern), index_in(second.layer, partner(pattern)), class_size(pattern)};
    });
    return join(context, first.tally, second.tally, second.layer, to_first_, pairs);
}

}  // namespace ktour::frontier
