#pragma once

#include <cstdint>

#include "ktour/input.hpp"

namespace ktour::reading {

/// Where one tour ends and the next begins.
enum class Grouping {
    line,
    paragraph,  ///< At an empty line or a title; a grid also ends after its last row.
    count,      ///< When the tour is complete, whatever lies between its lines.
};

/// One way to take a text for tours. A whole input is read in a single way.
struct Reading {
    Form form = Form::squares;
    Grouping grouping = Grouping::line;
    /// What the numbers count from.
    std::int32_t base = 0;
    /// Each line begins, or ends, with a number that only counts the lines.
    bool left_labels = false;
    bool right_labels = false;
    /// A grid has a row of numbers that only count the columns.
    bool column_labels = false;
    /// No line is a title: each is a tour, whatever it holds.
    bool every_line = false;
    /// Lines in another form are left out, because they say the same again.
    bool skips_other_forms = false;
    /// The lines at the top of the input that are left out, whatever they hold.
    std::uint32_t header_lines = 0;
    /// A tour has gone by, so a few bare numbers are no longer a size or a date above the tours.
    bool is_past_first_tour = false;
};

}  // namespace ktour::reading
