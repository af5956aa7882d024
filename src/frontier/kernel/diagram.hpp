// The degree diagram: the patterns that a sweep passes through, as one sorted array, a layer, after each step. It
// ignores which loose ends are joined, so it is far smaller than the states. It is therefore built first, and pruned of
// the patterns that lead nowhere, before any state is paid for.
//
// No links between the layers are stored. A choice adds a constant to a pattern, so it keeps sorted patterns sorted.
// The next layer is thus a merge of a few shifted copies of this one, and the links can be found again by walking along
// both.
#pragma once

#include "frontier/kernel/layer.hpp"

namespace ktour::frontier {

/// The patterns that a step leads to from those of `before`, if they pass `bounds`.
PackedLayer successors(const Context& context, const SweepStep& step, Clusters before, PatternTest bounds = {});

/// The same, if they are among `after`.
PackedLayer successors_among(const Context& context, const SweepStep& step, Clusters before, Clusters after);

/// The patterns of a layer that pass `bounds`.
PackedLayer those_within(const Context& context, Clusters layer, PatternTest bounds);

/// The patterns among `before` from which the step leads to one of `after`.
PackedLayer predecessors(const Context& context, const SweepStep& step, Clusters after, Clusters before);

/// The layers that a sweep reaches from `first`: that one, and one after each step.
std::vector<PackedLayer> reachable_layers(const Context& context, std::span<const SweepStep> steps, Patterns first);

/// Of those layers, only the patterns that lead to `last`, which must lie within the last layer.
std::vector<PackedLayer> live_layers(const Context& context, std::span<const SweepStep> steps,
                                     std::span<const PackedLayer> reachable, Patterns last);

}  // namespace ktour::frontier
