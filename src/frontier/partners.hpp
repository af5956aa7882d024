// For each state of one side, the sum of the counts of the other side's states that make a single cycle with it: its
// partners. Where a good share of all pairings occur, that is found for all of them at once, in arrays by rank.
//
// The pairings whose last end has a given mate all have that path, so it can be laid on the other side instead. That
// leaves the same task with two ends fewer, for each mate; and so on down. Every round reads each sum once for each
// end, in an order that depends on nothing but their number, so four mates of the first round go side by side.
#pragma once

#include "frontier/operand.hpp"

namespace ktour::frontier {

enum class JoinMethod { pairs, arrays, cases };

/// The quickest way to join so many states.
JoinMethod join_method(std::size_t shorter, std::size_t longer, unsigned ends);

class Partners {
public:
    static constexpr unsigned max_array_ends = 14;
    using MateSums [[gnu::vector_size(32)]] = std::int64_t;

    explicit Partners(const Context& context) : context_(context) {}

    /// These set `sums` for each of `ranks`, from one digit of `other`'s counts.
    void by_arrays(std::span<const Rank> ranks, const Operand& other, unsigned place, unsigned ends,
                   std::int64_t* sums);
    void by_pairs(std::span<const Rank> ranks, const Operand& other, unsigned place, unsigned ends, std::int64_t* sums);

private:
    template <class Pairing>
    void test_pairs(std::span<const Rank> ranks, const Operand& other, unsigned place, unsigned ends,
                    std::int64_t* sums);

    const Context& context_;
    Table<std::int64_t> arrays_;
    Table<std::array<std::uint8_t, max_width>> mates_;
};

}  // namespace ktour::frontier
