// Measures a machine with fixed work, whose answers are checked. See docs/benchmarking.md.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ktour/count.hpp"

namespace ktour {

enum class BenchPreset { quick, standard, long_run };

/// One report, in each of its formats.
struct BenchResult {
    std::string text = {};
    std::string json = {};
    std::string csv = {};
    std::string svg = {};
};

struct BenchOptions {
    /// Used without a `duration` or a `burn_in`.
    BenchPreset preset = BenchPreset::quick;
    /// The engine whose workload is timed. `automatic` means all the workloads.
    Engine workload = Engine::automatic;
    /// Each of these thread counts. By default the cores that this process may use; with a `duration`, also one.
    std::vector<unsigned> threads = {};
    /// Timed runs at each thread count. 0 means 3 for a preset, and else as many as suit the time.
    unsigned repeats = 0;
    /// Gets the result's `text` piece by piece, each as soon as it is known.
    std::function<void(std::string_view piece)> on_text = {};
    /// Its `threads` are not used. For a preset, the first notice says how long the sweep should take.
    RunOptions run = {};

    /// Size the run to take about so long on this machine.
    std::optional<Seconds> duration = {};
    /// Keep all threads at work for so long, and log the rate of each interval: to `on_text`, or else as notices.
    std::optional<Seconds> burn_in = {};
    /// Time only the workload that lists, encodes and compresses. The presets do not have it.
    bool only_output = false;
    /// Names the result. At most 200 bytes.
    std::string label = {};
    /// Before bench() throws, this gets the runs that were finished, if there are any, marked incomplete.
    std::function<void(const BenchResult&)> on_incomplete = {};
};

/// Throws Error, of the kind `answer_is_no`, at the first wrong answer.
BenchResult bench(const BenchOptions& options = {});

/// Sets saved JSON results against the first of them, and runs nothing. Throws Error, of the kind `bad_input`, if a
/// file is damaged or if they cannot be compared.
BenchResult compare_benchmarks(const std::vector<std::string>& paths, const RunOptions& options = {});

}  // namespace ktour
