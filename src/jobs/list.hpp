#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/tour_batch.hpp"
#include "board/rules.hpp"
#include "run/run.hpp"

namespace ktour {

/// The first tours that list() would write, in memory.
TourBatch first_tours(const Rules& rules, std::uint64_t limit, Run& run);

/// The lowest tour, or nothing if there is none.
std::optional<std::vector<Square>> first_tour(const Rules& rules, Run& run);

}  // namespace ktour
