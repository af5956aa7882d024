// The presets time whole counts, which all the threads share, at each of several thread counts.
#pragma once

#include <string>
#include <vector>

#include "benchmark/session.hpp"

namespace ktour::benchmarking {

/// Changes, to a number that no workloads have had, whenever a preset's counts do.
constexpr unsigned presets_version = 1;

/// A question with its published answer.
struct KnownCount {
    Question question;
    Count answer;
};

struct CountWorkload {
    Engine engine;
    KnownCount timed;
    /// How many times one run makes the count.
    unsigned rounds;
    /// A short count that warms the machine up, and about how many times as much work a run is.
    KnownCount warm_up;
    double relative_cost;
};

struct Preset {
    std::string name;
    std::vector<CountWorkload> workloads;
    /// How long units are timed afterwards, for the scores.
    Seconds scoring_time;
};

Preset preset_of(BenchPreset preset);

/// Fills the report's rows. Throws Error at the first wrong count.
void time_counts(const Preset& preset, Session& session);

}  // namespace ktour::benchmarking
