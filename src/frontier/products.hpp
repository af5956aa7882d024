// Sums the products of the counts over all pairs of states that form one cycle. Following the paths of every pair would
// take longer than the sweeps. The test by signatures is linear, so tables answer it, and add up the counts, for 64
// pairs at a time.
#pragma once

#include <vector>

#include "frontier/operand.hpp"
#include "ktour/number.hpp"

namespace ktour::frontier {

/// Some states by their signatures, end to end, and their counts.
struct Signed {
    std::size_t size = 0;
    std::span<const std::uint64_t> signatures;
    const Digits& counts;
};

/// One worker's sum.
class Products {
public:
    /// For counts whose products have this many digits.
    Products(const Context& context, unsigned places) : context_(context), products_(places) {}

    /// Adds `weight` times the products of the pairs that fit. It is quicker if `rows` is the longer.
    void add(const Signed& rows, const Signed& columns, unsigned ends, unsigned weight);

    Count total() const;

private:
    const Context& context_;
    Table<std::uint64_t> fits_;
    Digits sums_;
    /// By the place of the digit. Each pair of states adds less than 2^67 a digit, so no run lasts to overflow them.
    std::vector<SignedWide> products_;
};

}  // namespace ktour::frontier
