#include "benchmark/report.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numbers>

namespace ktour::benchmarking {
namespace {

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

std::optional<double> uncertainty_of(std::span<const double> figures) {
    constexpr double upper_end_of_95_percent = 0.975;
    if (figures.size() < 2) return std::nullopt;
    // In logarithms, a time and its rate are equally uncertain.
    const auto count = static_cast<double>(figures.size());
    double mean = 0;
    for (const double figure : figures) mean += std::log(figure) / count;
    double variance = 0;
    for (const double figure : figures) variance += std::pow(std::log(figure) - mean, 2) / (count - 1);
    return quantile(boost::math::students_t(count - 1), upper_end_of_95_percent) * std::sqrt(variance / count);
}

const Row& Series::best() const { return *std::ranges::max_element(rows, {}, &Row::rate); }

void add_run(std::vector<Series>& all, const Subject& subject, unsigned threads, const Timing& timing) {
    const auto known = std::ranges::find_if(all, [&](const Series& each) { return each.subject.name == subject.name; });
    Series& series = known != all.end() ? *known : all.emplace_back(Series{subject});
    const auto begun = std::ranges::find(series.rows, threads, &Row::threads);
    Row& row = begun != series.rows.end() ? *begun : series.rows.emplace_back(Row{threads});

    row.runs.push_back(timing.seconds);
    const auto [shortest, longest] = std::ranges::minmax(row.runs);
    row.seconds = median(row.runs);
    row.spread = (longest - shortest) / row.seconds;
    row.rate = subject.rate_of(row.seconds);
    row.idle += (timing.idle - row.idle) / static_cast<double>(row.runs.size());
    row.nodes = timing.nodes;
    row.units += timing.units;
    for (Row& each : series.rows) {
        each.speed_up = series.rows.front().seconds / each.seconds;
        each.efficiency = each.speed_up * series.rows.front().threads / each.threads;
    }
}

bool Report::is_noisy() const {
    // The uncertainties of two results add up as the sides of a square do to its diagonal.
    constexpr double most_uncertainty = 0.05 / std::numbers::sqrt2;
    const auto is_uncertain = [&](const std::optional<Measure>& measure) {
        return measure && measure->uncertainty.value_or(1) > most_uncertainty;
    };
    return is_uncertain(score) || is_uncertain(single_thread_score);
}

bool Report::is_busy() const {
    // Linux counts processor time in ticks, of which a shorter run has too few.
    constexpr double least_seconds = 0.5;
    constexpr double most_load = 0.1;
    return seconds >= least_seconds && other_load > most_load;
}

unsigned Report::most_threads() const {
    unsigned most = 0;
    for (const Series& each : series) most = std::max(most, each.rows.back().threads);
    return most;
}

}  // namespace ktour::benchmarking
