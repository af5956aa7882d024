// The entries of a table by next.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "board/rules.hpp"

namespace ktour::plan {

/// The step after the start and the squares that are pinned behind it without a gap.
std::uint32_t next_step(const Rules& rules);

/// The unvisited squares that are one move from the last of those. Throws Error if there is no start.
std::vector<Square> next_squares(const Rules& rules);

/// The rules with one more step number; nothing if its step or its square is taken, so that no tour is left.
std::optional<Rules> with_step(Question question, StepNumber number);

}  // namespace ktour::plan
