// Fixed counts, checked and timed at each of several thread counts.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "benchmark/machine.hpp"
#include "ktour/bench.hpp"

namespace ktour::benchmarking {

/// Rises whenever a preset's workloads change.
constexpr unsigned workloads_version = 1;

/// A question with its published answer.
struct KnownCount {
    Question question;
    Count answer;
};

struct Workload {
    Engine engine;
    KnownCount timed;
    /// How many times one run makes the count.
    unsigned rounds;
    /// A short count that warms the machine up, and about how many times as much work a run is.
    KnownCount warm_up;
    double relative_cost;
};

/// The search's workload, then the frontier's.
std::vector<Workload> preset_workloads(BenchPreset preset);

/// One workload at one thread count.
struct Row {
    unsigned threads = 0;
    /// The wall time of each run.
    std::vector<double> runs = {};
    /// Their median, and the longest less the shortest as a share of that.
    double seconds = 0;
    double spread = 0;
    /// In tours a second.
    double rate = 0;
    /// Against the workload's first row.
    double speed_up = 0;
    double efficiency = 0;
    /// The share of the threads' time in which they used no processor.
    double idle = 0;
    /// Of the search's tree, in one run.
    std::uint64_t nodes = 0;
};

struct Series {
    /// The row with the highest rate.
    const Row& best() const;

    Workload workload;
    /// By rising number of threads.
    std::vector<Row> rows = {};
};

struct Report {
    std::string preset;
    Machine machine;
    std::string kernel;
    std::string compiler;
    unsigned repeats = 0;
    std::vector<Series> series = {};
};

/// Sees the report so far, after each row.
using OnRow = std::function<void(const Report&)>;

/// Times these workloads, whatever `options.workload` says. Throws as bench() does.
Report sweep(const std::vector<Workload>& workloads, const BenchOptions& options, const OnRow& on_row);

}  // namespace ktour::benchmarking
