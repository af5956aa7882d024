// The frontier's kernel counts the cycles of a graph without visiting them, given an order of its vertices.
// docs/reference/frontier.md explains the method on a small board, and has a list of terms. To read the code, go in
// this order:
//
//   sweep.hpp     a pattern holds the degrees of the frontier's vertices, and a step decides some edges
//   diagram.hpp   the patterns that occur after each step; layer.hpp stores them
//   pairing.hpp   which loose ends are joined; ranks.hpp numbers the ways
//   states.hpp    how the counts of a pattern's pairings are stored
//   tally.hpp     takes them through a step; collector.hpp and loops.hpp are its hot loops
//   pieces.hpp    a sweep whose layers do not fit in memory
//   join.hpp      two sweeps meet at the cut
//   meetings.hpp  runs all that for the two sides that halves.hpp describes
//   edge_uses.hpp goes back from the cut, with completions.hpp, to count the cycles through each edge
//
// This file turns the order's stages into arithmetic, so that the loops need not look at the graph. Each vertex of the
// frontier has a slot of two bits in one word, the pattern. To take an edge between the vertices in slots 0 and 2 is
// then to test that neither has two edges yet, and to add binary 01 00 01.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "frontier/order/peel.hpp"

namespace ktour::frontier {

/// Two bits a slot: how many of its vertex's edges are taken so far. A slot without a vertex holds 0.
using Pattern = std::uint64_t;
using VertexSlot = std::uint8_t;
constexpr VertexSlot slot_count = 32;

constexpr Pattern in_slot(VertexSlot slot, Pattern degree) { return degree << (2 * slot); }
constexpr unsigned degree_at(Pattern pattern, VertexSlot slot) { return (pattern >> (2 * slot)) & 3; }

/// The number of vertices of degree 1. They are the loose ends of the paths that have been laid.
constexpr unsigned loose_ends(Pattern pattern) { return std::popcount(pattern & 0x5555555555555555); }
constexpr unsigned loose_ends_below(Pattern pattern, VertexSlot slot) {
    return loose_ends(pattern & (in_slot(slot, 1) - 1));
}

/// The pattern that the other side must bring to a cut of `width` slots: 2 less our degree, in each.
constexpr Pattern complement(Pattern pattern, std::size_t width) {
    return (0xaaaaaaaaaaaaaaaa & (in_slot(static_cast<VertexSlot>(width), 1) - 1)) - pattern;
}

/// A renumbering of the slots, as by a mirror: the vertex in slot i goes to slot map[i].
using SlotMap = std::array<VertexSlot, slot_count>;

constexpr SlotMap same_slots = [] {
    SlotMap map{};
    for (VertexSlot slot = 0; slot < slot_count; ++slot) map[slot] = slot;
    return map;
}();

constexpr SlotMap inverse(const SlotMap& map) {
    SlotMap sources{};
    for (VertexSlot slot = 0; slot < slot_count; ++slot) sources[map[slot]] = slot;
    return sources;
}

constexpr Pattern moved_pattern(Pattern pattern, const SlotMap& map) {
    Pattern image = 0;
    for (VertexSlot slot = 0; pattern != 0; ++slot, pattern >>= 2) image |= in_slot(map[slot], pattern & 3);
    return image;
}

/// Bounds on the degrees of some slots, all tested at once in a few instructions and without a branch.
class PatternTest {
public:
    void require(VertexSlot slot, int least, int most);

    bool operator()(Pattern pattern) const { return misses(pattern) == 0; }

    /// Whether every pattern from `low` to `high` fails, in the top slots that they all share.
    bool rules_out(Pattern low, Pattern high) const {
        return (std::bit_width(misses(low)) + 1) / 2 > (std::bit_width(low ^ high) + 1) / 2;
    }

    /// Has a bit in each slot whose bound is not met.
    Pattern misses(Pattern pattern) const {
        return ((pattern & mask_) ^ wanted_) | (nonzero_ & ~(pattern | pattern >> 1));
    }

private:
    /// The bits of `mask_` must be as in `wanted_`, which says "exactly d" or "at most 1". `nonzero_` marks the slots
    /// with "at least 1".
    Pattern mask_ = 0;
    Pattern wanted_ = 0;
    Pattern nonzero_ = 0;
};

/// One way to decide a stage: it takes none, one or two of its edges, and leaves out the others. It leads from each
/// pattern that passes `before` to that pattern plus `change`. Exactly those sums pass `after`, so a choice can also be
/// followed backward.
struct EdgeChoice {
    PatternTest before;
    PatternTest after;
    Pattern change = 0;
    int weight = 1;
    std::uint8_t edge_count = 0;
    std::array<EdgeId, 2> edges{};
    /// The edges make a path between these two slots, the lower first.
    std::array<VertexSlot, 2> ends{};
};

/// A stage as the loops see it.
struct SweepStep {
    std::vector<EdgeChoice> choices;
    /// The pattern after this step in which the whole graph has degree 2, if there is one. A choice may close a cycle
    /// only if it leads there.
    std::optional<Pattern> finished;
};

/// A step for each stage. The sweep begins with pattern 0, and ends with `cut[i]` in slot i.
std::vector<SweepStep> sweep_steps(const Graph& graph, const std::vector<Vertex>& cut,
                                   const std::vector<Stage>& stages);

/// The two halves of that, for callers who need to know each vertex's slot, or to choose it.
std::vector<VertexSlot> assign_slots(const Graph& graph, const std::vector<Vertex>& cut,
                                     const std::vector<Stage>& stages);
std::vector<SweepStep> steps_in_slots(const Graph& graph, const std::vector<VertexSlot>& slots,
                                      const std::vector<Stage>& stages);

}  // namespace ktour::frontier
