#pragma once

#include <string>

#include "ktour/count.hpp"
#include "ktour/output.hpp"

namespace ktour {

enum class TableFormat {
    text,  ///< A grid of the board for starts or ends, else a line for each entry.
    csv,   ///< A header, and a row for each entry.
    svg,   ///< A heat map.
};

/// The table that count() gave for this question and breakdown. Throws Error if it has no such form.
std::string format_table(const Question& question, Breakdown by, const CountResult& result,
                         TableFormat format = TableFormat::text, Notation notation = Notation::chess);

}  // namespace ktour
