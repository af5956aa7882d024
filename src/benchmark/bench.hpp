// `ktour bench`: fixed counts, checked and timed at each of several thread counts. See docs/benchmarking.md.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "benchmark/machine.hpp"
#include "ktour/count.hpp"

namespace ktour::benchmarking {

/// Rises whenever a preset's workloads change.
constexpr unsigned workloads_version = 1;

enum class Preset { quick, standard, long_run };
constexpr std::array<std::string_view, 3> preset_names = {"quick", "standard", "long"};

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
std::vector<Workload> preset_workloads(Preset preset);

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

struct Options {
    Preset preset = Preset::quick;
    /// By default the preset's.
    std::vector<Workload> workloads = {};
    /// By default only the cores that this process may use.
    std::vector<unsigned> threads = {};
    unsigned repeats = 3;
    /// Sees the report so far, after each row.
    std::function<void(const Report&)> on_row = {};
    /// Its `threads` are not used. The first notice says how long the sweep should take.
    RunOptions run = {};
};

/// Throws Error, of the kind `answer_is_no`, if any count is wrong.
Report bench(const Options& options);

}  // namespace ktour::benchmarking
