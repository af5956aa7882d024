// What a written tour says about its board, and how much it looks like a tour at all.
#pragma once

#include <cstdint>

#include "read/reading.hpp"
#include "read/text_scanner.hpp"

namespace ktour::reading {

struct Shape {
    std::uint64_t rows = 0;
    std::uint64_t cols = 0;
    std::vector<Square> holes = {};
    /// Whether the tour is over, so that no further line could change the shape.
    bool is_settled = false;
};

/// The rectangle from the first row and column to the furthest square of the first tour in `written`, or its grid with
/// the holes that are drawn. No rows if the reading does not fit. Indices give no shape.
Shape shape_of(const WrittenTour& written, const Reading& reading);

/// The share of the board that the tour fills with entries that are all different, between 0 and 1.
double coverage(const WrittenTour& written, const Reading& reading, const Board& board);

}  // namespace ktour::reading
