#pragma once

#include "ktour/count.hpp"
#include "run/run.hpp"

namespace ktour {

/// count() and estimate_count() as a step of another job, under its threads, clock and limits. `options.run` is not
/// read.
CountResult count(const Question& question, const CountOptions& options, Run& run);
Estimate estimate_count(const Question& question, const CountOptions& options, Run& run);

/// About how many tours there are, by sampling; nothing if that could not tell.
std::optional<double> estimate_tours(const Question& question, Run& run);

}  // namespace ktour
