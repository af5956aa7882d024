// The phrases that tables, plots and comparisons share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "benchmark/report.hpp"

namespace ktour::benchmarking {

/// A label, or any text from a file, with all that could drive a terminal or break a line written as \xNN.
std::string printable(std::string_view text);
/// The same as a cell of CSV, which no spreadsheet takes for a formula.
std::string csv_cell(std::string_view text);

/// `1 thread`, `2 threads`, or `? threads` for 0.
std::string amount_of(unsigned count, std::string_view noun);
/// `2,041`.
std::string score_text(double score);
/// `4.28 million`.
std::string rate_text(double rate);
/// ` ± 1.2%`, or nothing.
std::string uncertainty_text(const Measure& measure);

/// The label, or else the CPU.
std::string title_of(const Report& report);
std::string describe_topology(const Machine& machine);
std::string describe_build(const Program& program);
/// `preset quick`, `20.0 s of units`.
std::string describe_mode(const Report& report);
/// `CPUs 0-1, pinned to cores`.
std::string describe_cpus(const Report& report);
/// `search, frontier`.
std::string workload_names(const Report& report);

std::string memory_warning(const Report& report);
std::string load_warning(const Report& report);
/// A sentence for each reason not to trust a report.
std::vector<std::string> warnings_of(const Report& report);

}  // namespace ktour::benchmarking
