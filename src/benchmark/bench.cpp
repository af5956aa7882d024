#include "benchmark/bench.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>

#include "base/fail.hpp"
#include "base/words.hpp"
#include "formats/question_json.hpp"
#include "formats/record.hpp"
#include "run/threads.hpp"
#include "search/kernel.hpp"

namespace ktour::benchmarking {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::array preset_names = {"quick", "standard", "long"};

struct Timing {
    double wall = 0;
    double processor = 0;
    std::uint64_t nodes = 0;
};

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::string compiler_name() {
#ifdef __clang__
    return fmt::format("Clang {}.{}.{}", __clang_major__, __clang_minor__, __clang_patchlevel__);
#else
    return "GCC " __VERSION__;
#endif
}

class Sweep {
public:
    explicit Sweep(const BenchOptions& options)
        : options_(options),
          report_{preset_names[static_cast<std::size_t>(options.preset)], describe_machine(),
                  std::string(search::instruction_set_name(search::best_instruction_set())), compiler_name(),
                  options.repeats},
          threads_(options.threads) {
        if (threads_.empty()) threads_ = {report_.machine.usable_threads};
        if (std::ranges::min(threads_) == 0) refuse("a benchmark needs at least one thread");
        for (unsigned& threads : threads_)
            threads = threads_to_run({.threads = threads, .on_notice = options.run.on_notice});
        std::ranges::sort(threads_);
        threads_.erase(std::unique(threads_.begin(), threads_.end()), threads_.end());
        if (options.repeats == 0) refuse("a benchmark needs at least one repeat");
    }

    Report run(const std::vector<Workload>& workloads, const OnRow& on_row) {
        // On one thread, so that neither waiting nor a machine's size colours what the work costs.
        std::vector<double> costs;
        for (const Workload& workload : workloads) {
            costs.push_back(checked_count(workload.engine, workload.warm_up, 1).processor);
            for (const unsigned threads : threads_) {
                expected_ += (1 + options_.repeats * workload.relative_cost) * costs.back() / cores_for(threads);
            }
        }
        if (options_.run.on_notice) {
            options_.run.on_notice(fmt::format("This should take about {}.", describe_seconds(expected_)));
        }
        for (std::size_t index = 0; index < workloads.size(); ++index) {
            report_.series.push_back({workloads[index]});
            for (const unsigned threads : threads_) {
                add_row(report_.series.back(), threads, costs[index] / cores_for(threads));
                on_row(report_);
            }
        }
        return report_;
    }

private:
    unsigned cores_for(unsigned threads) const { return std::min(threads, report_.machine.usable_threads); }

    /// `expected` is the count's part of the whole sweep's expected seconds.
    Timing checked_count(Engine engine, const KnownCount& known, unsigned threads, double expected = 0) {
        CountOptions counting{.engine = engine, .memo = engine != Engine::search, .run = options_.run};
        RunOptions& run = counting.run;
        run.threads = threads;
        run.no_limits = true;
        run.on_notice = {};
        if (run.time_limit) *run.time_limit -= Clock::now() - began_;
        if (run.on_progress) {
            run.on_progress = [&](const Progress& progress) {
                const double done = done_ + expected * progress.fraction.value_or(0);
                options_.run.on_progress({Clock::now() - began_, expected_ > 0 ? done / expected_ : 0});
            };
        }
        const std::clock_t processor_before = std::clock();
        const Clock::time_point before = Clock::now();
        const CountResult result = count_within_limit(known.question, counting);
        const Timing timing{Seconds(Clock::now() - before).count(),
                            static_cast<double>(std::clock() - processor_before) / CLOCKS_PER_SEC, result.nodes};
        if (result.count != known.answer) {
            throw Error(
                Error::Kind::answer_is_no,
                fmt::format("the {} engine counted {} {} on {} threads, but there are {}; suspect the machine's "
                            "memory, its clock rate or the compiler",
                            engine_name(engine), result.count.to_string(), describe_tours(known.question), threads,
                            known.answer.to_string()));
        }
        done_ += expected;
        return timing;
    }

    /// A count's own message would state only what was left of the limit.
    CountResult count_within_limit(const Question& question, const CountOptions& counting) const {
        try {
            return count(question, counting);
        } catch (const Error& error) {
            if (error.kind() != Error::Kind::time_limit) throw;
            throw Error(error.kind(),
                        fmt::format("the time limit of {:g} s ran out before the benchmark was done; raise "
                                    "`time_limit`, or choose a shorter `preset`",
                                    options_.run.time_limit->count()));
        }
    }

    void add_row(Series& series, unsigned threads, double warm_up_seconds) {
        const Workload& workload = series.workload;
        checked_count(workload.engine, workload.warm_up, threads, warm_up_seconds);
        const double round_seconds = warm_up_seconds * workload.relative_cost / workload.rounds;
        Row row{threads};
        std::vector<double> idle_shares;
        for (unsigned repeat = 0; repeat < options_.repeats; ++repeat) {
            Timing run;
            for (unsigned round = 0; round < workload.rounds; ++round) {
                const Timing timing = checked_count(workload.engine, workload.timed, threads, round_seconds);
                run = {run.wall + timing.wall, run.processor + timing.processor, run.nodes + timing.nodes};
            }
            row.runs.push_back(run.wall);
            row.nodes = run.nodes;
            idle_shares.push_back(std::max(1 - run.processor / (run.wall * threads), 0.0));
        }
        const auto [shortest, longest] = std::ranges::minmax(row.runs);
        row.seconds = median(row.runs);
        row.spread = (longest - shortest) / row.seconds;
        row.rate = workload.timed.answer.to_double() * workload.rounds / row.seconds;
        row.idle = median(idle_shares);
        const Row& base = series.rows.empty() ? row : series.rows.front();
        row.speed_up = base.seconds / row.seconds;
        row.efficiency = row.speed_up * base.threads / threads;
        series.rows.push_back(std::move(row));
    }

    const BenchOptions& options_;
    const Clock::time_point began_ = Clock::now();
    Report report_;
    std::vector<unsigned> threads_;
    double expected_ = 0;  // the seconds of the whole sweep, and how many of them are behind us
    double done_ = 0;
};

KnownCount closed_tours(std::uint32_t rows, std::uint32_t cols, std::uint64_t answer) {
    return {{Board(rows, cols), TourKind::closed, Equivalence::undirected}, answer};
}

}  // namespace

std::vector<Workload> preset_workloads(BenchPreset preset) {
    // The answers are from OEIS A175855, A175881, A193054, A001230 and A193055. The relative costs only serve to
    // predict.
    const KnownCount closed_5x10 = closed_tours(5, 10, 13'311'268);
    const KnownCount closed_6x7 = closed_tours(6, 7, 1'067'638);
    const KnownCount closed_6x8 = closed_tours(6, 8, 55'488'142);
    const KnownCount closed_7x8 = closed_tours(7, 8, 34'524'432'316);
    const KnownCount closed_8x8 = closed_tours(8, 8, 13'267'364'410'532);
    const KnownCount closed_8x9 = closed_tours(8, 9, 7'112'881'119'092'574);
    const auto both = [&](const KnownCount& searched, double search_cost, const KnownCount& swept, unsigned rounds,
                          double sweep_cost) {
        return std::vector<Workload>{{Engine::search, searched, 1, closed_6x7, search_cost},
                                     {Engine::frontier, swept, rounds, closed_7x8, rounds * sweep_cost}};
    };
    switch (preset) {
        case BenchPreset::quick: return both(closed_5x10, 15, closed_7x8, 2, 1);
        case BenchPreset::standard: return both(closed_6x8, 110, closed_8x8, 1, 18);
        default: return both(closed_7x8, 70'000, closed_8x9, 96, 105);
    }
}

const Row& Series::best() const { return *std::ranges::max_element(rows, {}, &Row::rate); }

Report sweep(const std::vector<Workload>& workloads, const BenchOptions& options, const OnRow& on_row) {
    return Sweep(options).run(workloads, on_row);
}

}  // namespace ktour::benchmarking
