// Whether a sample is what a uniform one would be.
#pragma once

#include <cmath>
#include <map>
#include <vector>

#include "board/check.hpp"
#include "board/symmetry.hpp"
#include "ktour/sample.hpp"
#include "support/oracle.hpp"

namespace ktour::testing {

using Sampled = std::vector<Tour>;

inline Sampled sampled(const Question& question, std::uint64_t size, SampleOptions options = {.seed = 1}) {
    if (options.run.threads == 0) options.run.threads = 1;
    Sampled tours;
    sample(
        question, size,
        [&](std::span<const Square> tour, std::size_t) { tours.emplace_back(tour.begin(), tour.end()); }, options);
    return tours;
}

/// The chi-square test of equal counts. It allows five standard deviations of Wilson and Hilferty's normal
/// approximation on either side, so counts that are too even fail as well.
template <class Key>
bool seem_equal(const std::map<Key, double>& counts) {
    if (counts.size() == 1) return true;
    double mean = 0;
    for (const auto& entry : counts) mean += entry.second / static_cast<double>(counts.size());
    double statistic = 0;
    for (const auto& entry : counts) statistic += std::pow(entry.second - mean, 2) / mean;
    const auto freedom = static_cast<double>(counts.size() - 1);
    const double variance = 2 / (9 * freedom);
    return std::abs(std::cbrt(statistic / freedom) - (1 - variance)) < 5 * std::sqrt(variance);
}

inline bool seems_uniform(const Question& question, const Sampled& all, const Sampled& drawn) {
    const Rules rules(question);
    const std::vector<Symmetry> group = class_symmetries(rules);
    Checker checker(rules);
    std::map<Tour, double> counts;
    for (const Tour& tour : all) counts[tour] = 0;
    for (const Tour& tour : drawn) {
        if (!checker.is_valid(tour)) return false;
        ++counts.at(lowest_member(rules, group, tour));
    }
    return seem_equal(counts);
}

inline Error error_of_sampling(const Question& question, std::uint64_t size, const SampleOptions& options = {}) {
    try {
        sampled(question, size, options);
    } catch (const Error& error) {
        return error;
    }
    return {Error::Kind::system, "no error"};
}

}  // namespace ktour::testing
