#include "frontier/splitting.hpp"

#include <gtest/gtest.h>

#include "support/problems.hpp"

namespace ktour::frontier {
namespace {

using testing::rectangle;

TEST(Splitting, DoesNotDependOnTheThreadsAndVariantsDiffer) {
    const Graph graph = cycle_graph(rectangle(8, 8, TourKind::closed)).value();
    const auto fingerprint = [&](unsigned threads, std::uint32_t variant) {
        ktour::Run run({.threads = threads});
        const GraphPlan split = choose_split(graph, run, {.variant = variant, .least_parts = 16}).value();
        return std::pair(split.order.cut, split.parts);
    };
    EXPECT_EQ(fingerprint(1, 0), fingerprint(3, 0));
    EXPECT_NE(fingerprint(2, 0).first, fingerprint(2, 1).first);
}

TEST(Splitting, LeavesSmallJobsStripsAndHopelessJobsAlone) {
    ktour::Run run;
    const auto is_split = [&](std::uint32_t rows, std::uint32_t cols) {
        return is_worth_splitting(cycle_graph(rectangle(rows, cols, TourKind::closed)).value(), run);
    };
    EXPECT_TRUE(is_split(8, 8));
    EXPECT_TRUE(is_split(10, 10));
    EXPECT_FALSE(is_split(6, 8));
    EXPECT_FALSE(is_split(7, 60));
    EXPECT_FALSE(is_split(20, 20));
}

TEST(Splitting, ACountFarBeyondTheMemoryGetsAnOrderThatSuitsItsParts) {
    const Graph graph = cycle_graph(rectangle(10, 10, TourKind::closed)).value();
    ktour::Run run;
    const GraphPlan split = choose_split(graph, run, {}).value();
    // A schedule that has not found its splitters comes to several weeks.
    constexpr double days = 24 * 3600;
    EXPECT_LT(split.seconds(), 5 * days);
    EXPECT_TRUE(splits_cheaply(graph, split.order, "1"));
    EXPECT_FALSE(splits_cheaply(graph, split.order, Part(split.order.cut.size() - 1, '1')));
}

}  // namespace
}  // namespace ktour::frontier
