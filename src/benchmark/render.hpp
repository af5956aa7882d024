#pragma once

#include <string>

#include "benchmark/report.hpp"
#include "ktour/bench.hpp"

namespace ktour::benchmarking {

/// The report, which has at least one run, in each format.
BenchResult render(const Report& report);

/// The beginning of its text that no later run will change, given that a preset's last row is whole.
std::string settled_text(const Report& report);

/// A line of a burn-in's log, without its end.
std::string log_line(const Interval& interval);

std::string report_svg(const Report& report);

}  // namespace ktour::benchmarking
