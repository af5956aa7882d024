// Plans: how a large count is made and divided, as a file. CountOptions::plan names one to count by.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "ktour/count.hpp"

namespace ktour {

struct PlanOptions {
    Breakdown by = Breakdown::none;
    /// At least so many, if the board can be split.
    std::uint32_t parts = 1;
    /// About how long to search and to probe. By default a small share of the count's time.
    std::optional<Seconds> effort = {};
    /// Each takes another cut where there is a good one, and another order, for an independent check.
    std::uint32_t variant = 0;
    bool overwrite = false;
    /// Its `memory` is that of one part.
    RunOptions run = {};
};

/// Predictions, from probes of the plan's own parts.
struct PlanResult {
    std::uint64_t parts = 0;
    /// How many of them were counted for these figures. With none, a model gave them.
    std::uint64_t probes = 0;
    double memory_bytes = 0;
    /// Nothing if sampling met no tour, although there may be some.
    std::optional<double> tours = {};
    Seconds core_seconds{};
    Seconds core_seconds_low{};
    Seconds core_seconds_high{};
};

/// Searches for a good way to split a count by the frontier engine, probes it, and writes it to `path`.
PlanResult make_plan(const Question& question, const std::string& path, const PlanOptions& options = {});

/// What a plan, or a record, is about.
struct PlannedCount {
    Question question;
    Breakdown by = Breakdown::none;
};

PlannedCount read_plan(const std::string& path);

}  // namespace ktour
