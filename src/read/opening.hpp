#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "read/reading.hpp"

namespace ktour::reading {

/// How many lines the layout is judged by, and so the most lines of numbers that may stand above a tour.
constexpr std::size_t opening_lines = 4;

/// What the first lines of entries show, which rules out most readings without a trial.
struct Opening {
    /// The reading must take each line by itself.
    Opening(std::string_view text, const Reading& reading);

    struct Line {
        std::uint64_t number;
        std::size_t width;
        std::int64_t first;  ///< The values at its two ends.
        std::int64_t last;
    };

    /// Whether this end of the lines counts up or down, from the line `from` on.
    bool counts_lines(std::int64_t Line::*end, std::size_t from) const;

    std::vector<Line> lines;
    /// The first line counts 0, 1, 2... or 1, 2, 3..., perhaps after a corner.
    bool counts_columns = false;
};

}  // namespace ktour::reading
