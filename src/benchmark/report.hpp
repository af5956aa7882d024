// What a benchmark found, as data. result_file.hpp stores it, and render.hpp shows it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "benchmark/machine.hpp"
#include "ktour/number.hpp"
#include "ktour/question.hpp"

namespace ktour::benchmarking {

// The words for these choices in a result, in the order of their enumerators.
enum class Mode { preset, duration, burn_in };
constexpr std::array<std::string_view, 3> mode_words = {"preset", "duration", "burn-in"};
constexpr std::array<std::string_view, 3> pinning_words = {"none", "cores", "numa"};

/// A measured figure. Its true value lies within the share `uncertainty` of it, with 95% confidence; one run tells
/// none.
struct Measure {
    double value = 0;
    std::optional<double> uncertainty = {};
};

/// That of the mean of some positive figures.
std::optional<double> uncertainty_of(std::span<const double> figures);

/// What one workload does in a run's time: `rounds` times, it counts or lists `tours` tours of the question.
struct Subject {
    double rate_of(double seconds) const { return tours.to_double() * rounds / seconds; }

    std::string name;
    Question question;
    Count tours;
    unsigned rounds = 1;
};

/// One run.
struct Timing {
    /// For units, the time from one to the next on all the threads together.
    double seconds = 0;
    /// The share of the threads' time in which they used no processor.
    double idle = 0;
    /// Of the search's tree, in those seconds.
    std::uint64_t nodes = 0;
    std::uint64_t units = 0;
};

/// One workload at one thread count.
struct Row {
    Measure measure() const { return {rate, uncertainty_of(runs)}; }

    unsigned threads = 0;
    /// The seconds of each run.
    std::vector<double> runs = {};
    /// Their median, and the longest less the shortest as a share of that.
    double seconds = 0;
    double spread = 0;
    /// In tours a second.
    double rate = 0;
    /// Against the workload's first row.
    double speed_up = 0;
    double efficiency = 0;
    /// The mean of the runs', a run's own, and their sum.
    double idle = 0;
    std::uint64_t nodes = 0;
    std::uint64_t units = 0;
};

struct Series {
    /// The row with the highest rate.
    const Row& best() const;

    Subject subject;
    /// By rising number of threads. There is at least one, and each has a run.
    std::vector<Row> rows = {};
};

/// Adds a run to its workload's row, and works out all that follows from it. Each workload's first runs must come by
/// rising number of threads.
void add_run(std::vector<Series>& all, const Subject& subject, unsigned threads, const Timing& timing);

/// A run of a burn-in.
struct Interval {
    /// Since the beginning.
    double ended = 0;
    std::string workload;
    double rate = 0;
};

struct Report {
    /// Whether two such runs could not be trusted to agree within 5%.
    bool is_noisy() const;
    bool is_busy() const;
    bool is_short_of_memory() const { return memory_needed > memory_limit; }
    bool is_complete() const { return stopped_by.empty(); }
    /// The most threads in any row.
    unsigned most_threads() const;

    /// Of the file. 0 is release 1's, which has only the preset, the program, the machine and the series.
    unsigned format_version = 0;
    std::string label = {};
    std::string date = {};
    Machine machine = {};
    Program program = {};

    Mode mode = Mode::preset;
    std::string preset = {};
    /// What was asked for, in the other modes.
    double duration = 0;
    unsigned workloads_version = 0;
    Pinning pin = Pinning::none;
    /// The CPUs of each worker, at the most threads.
    std::vector<std::string> places = {};
    std::uint64_t memory_limit = 0;
    std::uint64_t memory_needed = 0;

    unsigned repeats = 0;
    std::vector<Series> series = {};
    std::vector<Interval> intervals = {};
    std::optional<Measure> score = {};
    std::optional<Measure> single_thread_score = {};
    double seconds = 0;
    /// The share of its CPUs that other programs took.
    double other_load = 0;
    /// Why it ended early, if it did.
    std::string stopped_by = {};
};

}  // namespace ktour::benchmarking
