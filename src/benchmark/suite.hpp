#pragma once

#include <vector>

#include "benchmark/presets.hpp"
#include "benchmark/units.hpp"

namespace ktour::benchmarking {

/// All that a benchmark may time. Tests make their own, with smaller work or wrong answers.
struct Suite {
    Preset preset;
    std::vector<UnitWorkload> units;
};

/// The workloads that the options choose. Throws Error if there are none.
Suite suite_for(const BenchOptions& options);

/// As bench(), with this suite whatever the options choose.
BenchResult run_suite(const Suite& suite, const BenchOptions& options);

}  // namespace ktour::benchmarking
