// Keeps every copy of a tour in one split, so that a model is never tested on a mirror image of what it learnt from.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "board/symmetry.hpp"
#include "ktour/sample.hpp"

namespace ktour::sampling {

/// Deals tours out to splits. Where a tour goes depends only on it, the board, and the names and shares.
class SplitRule {
public:
    /// Throws Error unless the names are distinct words and the shares add up to 1. No splits are one for everything.
    SplitRule(const Board& board, std::span<const Split> splits);

    std::size_t size() const { return ranges_.size(); }
    /// A place among the splits as they were given.
    std::size_t split_of(std::span<const Square> tour) const;

private:
    struct Range {
        std::uint64_t end = 0;  ///< In billionths.
        std::size_t split = 0;
    };

    const Board& board_;
    std::vector<Symmetry> group_;
    std::vector<Range> ranges_;  // by name, so that the order in which the splits are given does not matter
};

/// As `train=0.9,test=0.1`.
std::string splits_text(std::span<const Split> splits);

}  // namespace ktour::sampling
