#include <benchmark/benchmark.h>

#include <chrono>

#include "ktour/sample.hpp"

namespace {

using ktour::TourKind;

/// A million tours of 8x8, set-up included. The counters tell the set-up from the rate after it.
void sample_a_million(benchmark::State& state, TourKind kind) {
    using Clock = std::chrono::steady_clock;
    constexpr std::uint64_t tours = 1'000'000;
    for ([[maybe_unused]] const auto iteration : state) {
        const auto begun = Clock::now();
        std::optional<Clock::time_point> first;
        const auto visit = [&](std::span<const ktour::Square> tour, std::size_t) {
            if (!first) first = Clock::now();
            benchmark::DoNotOptimize(tour.data());
        };
        ktour::sample({ktour::Board(8, 8), kind}, tours, visit, {.seed = 1});
        state.counters["set_up_seconds"] = ktour::Seconds(*first - begun).count();
        state.counters["tours_a_second"] = tours / ktour::Seconds(Clock::now() - *first).count();
    }
}
BENCHMARK_CAPTURE(sample_a_million, closed, TourKind::closed)->Unit(benchmark::kSecond)->Iterations(1)->UseRealTime();
BENCHMARK_CAPTURE(sample_a_million, all, TourKind::any)->Unit(benchmark::kSecond)->Iterations(1)->UseRealTime();

/// By the walk, at its default length and with its pilot.
void walk(benchmark::State& state, TourKind kind) {
    const auto side = static_cast<std::uint64_t>(state.range(0));
    const auto visit = [](std::span<const ktour::Square> tour, std::size_t) { benchmark::DoNotOptimize(tour.data()); };
    for ([[maybe_unused]] const auto iteration : state) {
        const ktour::SampleResult result = ktour::sample({ktour::Board(side, side), kind}, state.range(1), visit,
                                                         {.seed = 1, .method = ktour::SampleMethod::walk});
        state.counters["steps"] = static_cast<double>(result.steps.value());
    }
}
void sides_and_tours(benchmark::internal::Benchmark* run) {
    run->Args({12, 50'000})->Args({30, 1000})->Args({100, 20})->Unit(benchmark::kSecond)->Iterations(1)->UseRealTime();
}
BENCHMARK_CAPTURE(walk, all, TourKind::any)->Apply(sides_and_tours);
BENCHMARK_CAPTURE(walk, closed, TourKind::closed)->Apply(sides_and_tours);

}  // namespace
