#pragma once

#include <string>

#include "benchmark/bench.hpp"

namespace ktour::benchmarking {

/// The machine, and a table for each workload. A report with more rows only adds to this text.
std::string report_tables(const Report& report);
/// The tables, and then the one rate of each workload.
std::string report_text(const Report& report);

std::string report_json(const Report& report);
std::string report_csv(const Report& report);
/// Speed-up against threads, on logarithmic axes.
std::string report_svg(const Report& report);

}  // namespace ktour::benchmarking
