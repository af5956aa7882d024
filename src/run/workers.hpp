#pragma once

#include "run/run.hpp"

namespace ktour {

/// How many of a run's threads should work on ordered output at once. Each works ahead with buffers of its own, so far
/// more than there are cores would only take the time and the cache from the one that all are waiting for.
unsigned ordered_workers(const Run& run);

}  // namespace ktour
