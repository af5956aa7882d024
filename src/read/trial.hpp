// Tries one reading on the beginning of an input.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "ktour/board.hpp"
#include "read/reading.hpp"

namespace ktour::reading {

/// The beginning of a text, in whole lines.
struct Sample {
    std::string_view text;
    bool is_whole = false;
};

struct Trial {
    /// Reads the first tours of the sample. Only the board and its piece matter: a constraint does not make a reading
    /// more or less likely.
    Trial(Sample sample, const Reading& tried, Board on);

    bool is_perfect() const { return tours > 0 && valid == tours; }
    /// The higher, the likelier the reading. Any valid tour adds more than any invalid one.
    double score() const { return merit / static_cast<double>(tours); }

    Reading reading;
    Board board;
    std::uint64_t tours = 0;
    std::uint64_t valid = 0;
    double merit = 0;
    /// Of the tours as they were read, to tell whether two readings differ.
    std::uint64_t digest = 0;
    bool has_zero = false;

    // Of the first tour.
    double first_coverage = 0;
    std::uint32_t first_legal_steps = 0;
    std::size_t first_rows = 0;
    std::size_t first_width = 0;
    /// The sample ends before the first tour does.
    bool is_cut_off = false;
};

}  // namespace ktour::reading
