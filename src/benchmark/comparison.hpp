// Several results, each set against the first.
#pragma once

#include <string>
#include <vector>

#include "benchmark/report.hpp"
#include "ktour/bench.hpp"

namespace ktour::benchmarking {

struct NamedReport {
    std::string path;
    Report report;
};

/// A score, or a workload's best rate, in each of the results.
struct Compared {
    /// Its `uncertainty` is a share of the ratio, as any Measure's is of its value.
    Measure ratio(std::size_t result) const;

    /// As JSON has it: `score`, `single_thread_score` or a workload's.
    std::string name;
    bool is_rate = false;
    std::vector<Measure> measures = {};
};

struct Comparison {
    std::vector<NamedReport> results;
    std::vector<Compared> figures = {};
    /// What else differs between the results, or weakens one of them.
    std::vector<std::string> notes = {};
};

/// Throws Error, with the reason, unless a ratio of these results would say something about their machines.
Comparison compare(std::vector<NamedReport> results);

BenchResult render(const Comparison& comparison);

}  // namespace ktour::benchmarking
