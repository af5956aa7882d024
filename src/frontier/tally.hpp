// The pairing count: for each pattern of a layer, the pairings that occur, and in how many ways each does.
//
// One big hash table of all the states would miss the cache at every step, and need locks. Here each pattern of the
// next layer pulls from its few predecessors into a small table of its own.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>

#include "frontier/diagram.hpp"
#include "frontier/pairing.hpp"

namespace ktour::frontier {

/// The states of one pattern, end to end. A state is a pairing and then its count, in two's complement, least
/// significant word first. The pairing is Wide only if the pattern has too many loose ends for one word.
using States = std::span<const std::uint64_t>;

template <class Pairing>
constexpr unsigned pairing_words = sizeof(Pairing) / sizeof(std::uint64_t);

constexpr bool needs_wide(unsigned ends) { return ends > Splice<std::uint64_t>::max_ends; }

constexpr std::size_t state_words(unsigned ends, std::size_t count_words) {
    return (needs_wide(ends) ? pairing_words<Wide> : 1) + count_words;
}

template <class Pairing>
Pairing pairing_at(const std::uint64_t* state) {
    Pairing pairing;
    std::memcpy(&pairing, state, sizeof pairing);
    return pairing;
}

struct Tally {
    /// Before a sweep's first step: one way to reach pattern 0, if it is in the layer, and none for the others.
    static Tally start(const Context& context, Patterns layer);

    /// This grows from layer to layer as the counts do, so that small counts do not pay for large ones.
    unsigned count_words = 1;
    /// Every count lies within plus and minus 2 to this power.
    unsigned count_bits = 1;
    /// By the pattern's index in its layer.
    Table<States> states;
    Arena arena;
};

/// The tally of the layer `after` a step, given that of the layer `before` it.
Tally advance(const Context& context, const Step& step, Patterns before, const Tally& tally, Patterns after);

/// The tally of the last of some layers, given that of the first.
Tally advance_through(const Context& context, std::span<const Step> steps, std::span<const Layer> layers, Tally tally);

}  // namespace ktour::frontier
