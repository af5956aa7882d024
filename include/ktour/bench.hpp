// Measures a machine with fixed counts, whose answers are checked. See docs/benchmarking.md.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "ktour/count.hpp"

namespace ktour {

enum class BenchPreset { quick, standard, long_run };

struct BenchOptions {
    BenchPreset preset = BenchPreset::quick;
    /// The engine whose workload is timed. `automatic` means both.
    Engine workload = Engine::automatic;
    /// Each of these thread counts. By default only the cores that this process may use.
    std::vector<unsigned> threads = {};
    unsigned repeats = 3;
    /// Gets the result's `text` piece by piece, each row as soon as it is measured.
    std::function<void(std::string_view piece)> on_text = {};
    /// Its `threads` are not used. The first notice says how long the sweep should take.
    RunOptions run = {};
};

/// One report, in each of its formats.
struct BenchResult {
    std::string text = {};
    std::string json = {};
    std::string csv = {};
    std::string svg = {};
};

/// Throws Error, of the kind `answer_is_no`, if any count is wrong.
BenchResult bench(const BenchOptions& options = {});

}  // namespace ktour
