// The tally of a layer: for each of its patterns, the pairings that occur, and in how many ways each is reached. A
// pairing with its count is a state. This file takes a tally through a step.
//
// The obvious way is to push every state into one big hash table for the next layer. That would miss the cache at every
// state, and need locks. Here each pattern of the next layer pulls instead: it finds its few predecessors, and adds up
// their states in a small array by rank. That array stays in the cache, and no two threads ever write to the same
// pattern.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "frontier/kernel/collector.hpp"

namespace ktour::frontier {

struct LayerTally {
    /// Before a sweep's first step: one way to reach pattern 0, if it is in the layer, and none for the others.
    static LayerTally start(const Context& context, Patterns layer);

    unsigned bits() const {
        unsigned most = 1;
        for (const States& some : states) most = std::max(most, some.bits());
        return most;
    }

    /// By the pattern's index in its layer.
    Table<States> states;
    /// Owns the memory of the states.
    Arena arena;
};

/// The tally of the layer `after` a step, given that of the layer `before` it.
LayerTally advance(const Context& context, const SweepStep& step, Patterns before, const LayerTally& tally,
                   Patterns after);

/// The tally of the last of some layers, given that of the first.
LayerTally advance_through(const Context& context, std::span<const SweepStep> steps, std::span<const Layer> layers,
                           LayerTally tally);

/// Calls `use(own, task)` for each task, in parallel. `own` is the worker's own tables, which `make(worker)` puts in a
/// std::unique_ptr at its first task. Returns those that were made, so that their results can be added up.
template <class Make, class Use>
auto for_each_with(const Context& context, std::size_t tasks, const Make& make, const Use& use) {
    std::vector<decltype(make(0))> made(context.workers(tasks));
    context.for_each(tasks, [&](std::size_t task, unsigned worker) {
        if (!made[worker]) made[worker] = make(worker);
        use(*made[worker], task);
    });
    std::erase(made, nullptr);
    return made;
}

/// Into how many tasks to cut the layer after a step. The work is guessed from the states before it. The least size of
/// a task is a matter of judgement: some tens of microseconds, against the cost of starting one.
inline std::size_t tasks_of_step(const Context& context, Patterns before, const LayerTally& tally, Patterns after) {
    constexpr std::size_t least_words_per_task = 8192;
    std::size_t words = tally.arena.words();
    // A piece of a front has no memory of its own, and most of its states take about two bytes.
    for (const States& states : tally.states.first(words == 0 ? before.size() : 0)) words += states.size() / 4;
    const std::size_t work =
        words * std::min<std::size_t>(after.size(), before.size()) / (before.size() + 1) + after.size();
    return std::clamp<std::size_t>(after.size(), 1, context.tasks_for(work, least_words_per_task));
}

/// Finds the links that lead to each pattern after a step, by following each choice backward and looking the result up
/// in the layer before. It takes a batch of patterns at a time, choice by choice, so that each look-up starts where the
/// last one ended. Whether a choice leads to a pattern is as good as random, so the loops keep or drop it without a
/// branch.
class LinkFinder {
public:
    LinkFinder(const Context& context, const SweepStep& step, Patterns before, const LayerTally& from,
               std::size_t most_targets)
        : loops_(*context.tuning.loops),
          step_(step),
          before_(before),
          from_(from),
          places_(step.choices.size()),
          links_(std::min(batch, most_targets) * step.choices.size()) {}

    /// Calls `use` with the index, the number of loose ends and the links of each pattern in one of so many pieces of
    /// the layer `after`. Within a batch, those with equally many ends come together, so that loops can be predicted.
    template <class Use>
    void for_each(Patterns after, std::size_t piece, std::size_t pieces, const Use& use) {
        std::ranges::fill(places_, 0);
        const Patterns targets = piece_of(after, piece, pieces);
        for (std::size_t first = 0; first < targets.size(); first += batch) {
            loops_.find_links(*this, targets.subspan(first, std::min(batch, targets.size() - first)));
            for (unsigned paths = 0; paths < by_paths_.size(); ++paths) {
                for (Word own = std::exchange(by_paths_[paths], 0); own != 0; own &= own - 1) {
                    const std::size_t at = std::countr_zero(own);
                    use(&targets[first + at] - after.data(), 2 * paths,
                        std::span(links_).subspan(at * step_.choices.size(), sizes_[at]));
                }
            }
        }
    }

    /// For a batch of rising patterns, beyond those of the call before.
    [[gnu::always_inline]] void find(Patterns targets) {
        std::array<std::size_t, batch> places;
        std::array<std::size_t, batch> linked;
        for (std::size_t at = 0; at < targets.size(); ++at) {
            by_paths_[loose_ends(targets[at]) / 2] |= Word{1} << at;
            sizes_[at] = 0;
        }
        const Patterns before = before_;
        const std::size_t choices = step_.choices.size();
        for (std::size_t index = 0; index < choices; ++index) {
            const EdgeChoice choice = step_.choices[index];
            // Which patterns pass is as good as random, so they are marked first, in a loop that has no branch.
            Word passing = 0;
            for (std::size_t at = 0; at < targets.size(); ++at) passing |= Word{choice.after(targets[at])} << at;
            std::size_t found = 0;
            std::size_t place = places_[index];
            for (; passing != 0; passing &= passing - 1) {
                const Pattern source = targets[linked[found] = std::countr_zero(passing)] - choice.change;
                place = first_not_below(before, place, source);
                if (place == before.size()) break;
                __builtin_prefetch(&from_.states[place]);
                places[found] = place;
                found += before[place] == source ? 1 : 0;
            }
            places_[index] = place;
            for (std::size_t link = 0; link < found; ++link) {
                const std::size_t at = linked[link];
                StepLink& made = links_[at * choices + sizes_[at]++];
                made.states = from_.states[places[link]];
                from_.states[places[link]].prefetch();
                made.weight = choice.weight;
                made.choice = static_cast<std::uint32_t>(index);
                made.source = places[link];
                made.splice = Splice::of(choice, before[places[link]]);
                // The path that finishes the tour may close its cycle, and leaves the only pairing as it is.
                if (targets[at] == step_.finished) made.splice = {};
            }
        }
    }

private:
    static constexpr std::size_t batch = 64;

    const Loops& loops_;
    const SweepStep& step_;
    Patterns before_;
    const LayerTally& from_;
    /// For each choice, where its last source was in the layer.
    std::vector<std::size_t> places_;
    std::vector<StepLink> links_;
    std::array<std::uint32_t, batch> sizes_{};
    /// A bit for each pattern of the batch, by its number of paths.
    std::array<Word, slot_count / 2> by_paths_{};
};

}  // namespace ktour::frontier
