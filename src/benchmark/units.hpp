// A whole count cannot be made to fit a given time, and how well it divides depends on the number of cores. So these
// workloads are endless series of one small unit, which each thread works through alone, in memory of its own. The
// units call the engines directly, with an order that no planning chooses.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "benchmark/report.hpp"

namespace ktour::benchmarking {

/// Rises whenever a unit's work or its reference pace changes. The presets are version 1.
constexpr unsigned units_version = 2;

struct Outcome {
    /// A count, or a checksum.
    std::string answer;
    /// The nodes of a search, or the steps of a sweep.
    std::uint64_t work = 0;
};

/// Does one unit each time that it is called, and keeps its memory for the next. It often asks `is_over`,
/// and gives nothing if that says so; it is then called no more.
using Worker = std::function<std::optional<Outcome>(const std::function<bool()>& is_over)>;

struct UnitWorkload {
    Subject subject;
    std::string answer;
    /// The units a second that score 1000.
    double reference_pace = 1;
    /// The most memory that a worker takes.
    std::uint64_t worker_bytes = 1;
    /// Its share of the time, against the other workloads'.
    double weight = 1;
    /// Each thread calls this for itself.
    std::function<Worker()> make_worker = {};
};

UnitWorkload search_units();
UnitWorkload frontier_units();
UnitWorkload output_units();

}  // namespace ktour::benchmarking
