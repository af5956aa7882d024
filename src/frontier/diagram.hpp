// The degree diagram: the patterns that a sweep passes through. It ignores which loose ends are joined, so it is small,
// and its paths are the ways to cover the graph with cycles.
//
// No links are stored. A choice adds a constant to a pattern, so it keeps sorted patterns sorted, and the links between
// two layers can be found again by walking along both.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "frontier/context.hpp"
#include "frontier/sweep.hpp"

namespace ktour::frontier {

/// Distinct patterns in rising order.
using Patterns = std::span<const Pattern>;
using Layer = Table<Pattern>;

/// Finds rising patterns in a layer, in a time that grows with the logarithm of the distance from one to the next.
class Cursor {
public:
    explicit Cursor(Patterns layer) : layer_(layer) {}

    /// The index of `pattern`, which must be no lower than the one before.
    std::optional<std::size_t> find(Pattern pattern) {
        constexpr std::size_t near = 4;
        if (at_ + near <= layer_.size() && layer_[at_ + near - 1] >= pattern) {
            at_ += (layer_[at_] < pattern) + (layer_[at_ + 1] < pattern) + (layer_[at_ + 2] < pattern);
        } else {
            gallop(pattern);
            if (at_ == layer_.size()) return std::nullopt;
        }
        return layer_[at_] == pattern ? std::optional(at_) : std::nullopt;
    }

private:
    void gallop(Pattern pattern);

    Patterns layer_;
    std::size_t at_ = 0;
};

/// The patterns that a step leads to from those of `before`.
Layer successors(const Context& context, const Step& step, Patterns before);

/// The patterns among `before` from which the step leads to one of `after`.
Layer predecessors(const Context& context, const Step& step, Patterns after, Patterns before);

/// The layers that a sweep reaches from `first`: that one, and one after each step.
std::vector<Layer> reachable_layers(const Context& context, std::span<const Step> steps, Patterns first);

/// Of those layers, only the patterns that lead to `last`, which must be part of the last layer.
std::vector<Layer> live_layers(const Context& context, std::span<const Step> steps, std::span<const Layer> reachable,
                               Patterns last);

/// The patterns that `make` gives for each of `tasks`, end to end. It is called in parallel, with an empty vector.
Layer gather_patterns(const Context& context, std::size_t tasks,
                      const std::function<void(std::size_t task, std::vector<Pattern>& patterns)>& make);

/// The distinct ones of some patterns in any order.
Layer sorted_layer(const Context& context, Table<Pattern> patterns);

}  // namespace ktour::frontier
