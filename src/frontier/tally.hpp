// The pairing count: for each pattern of a layer, the pairings that occur, and in how many ways each does.
//
// One big hash table of all the states would miss the cache at every step, and need locks. Here each pattern of the
// next layer pulls from its few predecessors into a small table of its own.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>

#include "frontier/diagram.hpp"
#include "frontier/ranks.hpp"

namespace ktour::frontier {

/// The states of one pattern, end to end.
using States = std::span<const Word>;

/// All ones if the number whose top word this is is negative.
constexpr Word sign_of(Word top) { return 0 - (top >> 63); }

constexpr unsigned max_packed_ends = 16;
constexpr unsigned packed_rank_bits = std::bit_width(all_pairings(max_packed_ends));
constexpr unsigned max_packed_count_bits = 63 - packed_rank_bits;

constexpr Rank packed_rank(Word state) { return state & ((Word{1} << packed_rank_bits) - 1); }
constexpr std::int64_t packed_count(Word state) { return static_cast<std::int64_t>(state) >> packed_rank_bits; }

/// A state is a rank and then its count, in two's complement, least significant word first. The sweeps are bound by
/// the bytes that they move, so where both fit they are packed into one word.
struct Layout {
    std::size_t stride() const { return is_packed ? 1 : 1 + count_words; }
    Rank rank(const Word* state) const { return is_packed ? packed_rank(*state) : *state; }
    Word count(const Word* state, unsigned word) const { return is_packed ? packed_count(*state) : state[1 + word]; }

    void put(Word* state, Rank rank, const Word* count) const {
        if (!is_packed) std::memmove(state + 1, count, count_words * sizeof(Word));
        *state = is_packed ? *count << packed_rank_bits | rank : rank;
    }

    unsigned count_words = 1;
    bool is_packed = false;
};

struct Tally {
    /// Before a sweep's first step: one way to reach pattern 0, if it is in the layer, and none for the others.
    static Tally start(const Context& context, Patterns layer);

    Layout layout(unsigned ends) const { return {count_words, is_packed && ends <= max_packed_ends}; }

    /// This grows from layer to layer as the counts do, so that small counts do not pay for large ones.
    unsigned count_words = 1;
    /// Every count lies within plus and minus 2 to this power.
    unsigned count_bits = 1;
    bool is_packed = true;
    /// By the pattern's index in its layer.
    Table<States> states;
    Arena arena;
};

/// The tally of the layer `after` a step, given that of the layer `before` it.
Tally advance(const Context& context, const Step& step, Patterns before, const Tally& tally, Patterns after);

/// The tally of the last of some layers, given that of the first.
Tally advance_through(const Context& context, std::span<const Step> steps, std::span<const Layer> layers, Tally tally);

}  // namespace ktour::frontier
