// Times units in rounds, each of which has one run of every workload at every thread count. So a slow minute falls on
// all the rows alike, and shows in their uncertainty.
#pragma once

#include <vector>

#include "benchmark/session.hpp"
#include "benchmark/units.hpp"

namespace ktour::benchmarking {

/// Fills the report's rows and scores, for the session's duration or burn-in. Throws Error at the first wrong answer.
void time_units(const std::vector<UnitWorkload>& workloads, Session& session);

/// Gives a preset's report its scores, from about so much more time.
void add_scores(const std::vector<UnitWorkload>& workloads, Seconds duration, Session& session);

}  // namespace ktour::benchmarking
