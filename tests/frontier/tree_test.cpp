#include "frontier/tree.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "frontier/context.hpp"
#include "frontier/order/cut.hpp"
#include "frontier/order/order.hpp"
#include "frontier/order/shared_ends.hpp"
#include "frontier/splitting.hpp"
#include "ktour/error.hpp"
#include "support/oracle.hpp"
#include "support/problems.hpp"
#include "system/random.hpp"

namespace ktour::frontier {
namespace {

using testing::rectangle;

Count tree_count(const Graph& graph, const GraphPlan& split, const RunOptions& options, double most_states,
                 const Tuning& tuning = {}) {
    Run run(options);
    std::set<Part> pending{""};
    Count total;
    Tree(graph, split, run, tuning).count(pending, {[&](const Count& answer) { total += answer; }}, most_states);
    EXPECT_TRUE(pending.empty());
    return total;
}

/// A split on an order's cut, whose whole has 1,000 states.
GraphPlan rescheduled(const Graph& graph, const Order& order, Random& random) {
    const Order start = settling_early(graph, order, random.below(4), Run());
    return {scheduled(graph, start, 1, random.below(200), random.next(), Run()), {{"", 1000}}, 1000};
}

/// One around a random cut with a random group of symmetries.
GraphPlan random_split(const Graph& graph, Random& random) {
    const SizeModel model(graph, 0);
    const auto groups = possible_cut_symmetries(graph, automorphisms(graph));
    const Cut cut = anneal_cut(graph, model, groups[random.below(groups.size())], random.next(), random.below(2) * 50);
    return rescheduled(graph, order_around(graph, model, cut, 1), random);
}

TEST(Tree, AgreesWithTheOracleAtAnyDepthOnRandomGraphs) {
    unsigned symmetric = 0;
    for (std::uint64_t seed = 0; seed < 1200; ++seed) {
        const Problem problem = testing::random_problem(seed);
        const auto graph = cycle_graph(problem);
        if (!graph) continue;
        Random random(seed);
        const GraphPlan split = random_split(*graph, random);
        ASSERT_EQ(order_fault(*graph, split.order), std::nullopt) << "seed " << seed;
        const double most_states = std::array{1000.0, 300.0, 40.0, 4.0}[random.below(4)];
        const RunOptions options{.threads = 1 + static_cast<unsigned>(random.below(3)), .memory = 1 << 30};
        ASSERT_EQ(tree_count(*graph, split, options, most_states, testing::random_tuning(seed)),
                  testing::oracle_answer(problem))
            << "seed " << seed;
        symmetric += split.order.symmetries.size() > 1 ? 1 : 0;
    }
    EXPECT_GT(symmetric, 100U);
}

TEST(Tree, SharedEndsChangeNoPartsWholenessAndNoAnswer) {
    unsigned orders = 0;
    const auto check = [&](const Problem& problem, std::uint64_t seed) {
        const auto graph = cycle_graph(problem);
        if (!graph) return;
        Random random(seed);
        const auto find = [&](const Graph& rest) {
            const SizeModel model(rest, 0);
            std::vector<Order> found;
            for (const auto& group : possible_cut_symmetries(rest, automorphisms(rest)))
                found.push_back(order_around(rest, model, anneal_cut(rest, model, group, random.next(), 50), 1));
            return found;
        };
        for (const Order& rough : orders_with_shared_ends(*graph, find)) {
            const GraphPlan split = rescheduled(*graph, rough, random);
            ASSERT_EQ(order_fault(*graph, split.order), std::nullopt) << "seed " << seed;
            ASSERT_FALSE(shared_ends(split.order).empty());
            // A part's sum that was not whole would lose its remainder.
            const double most_states = std::array{1000.0, 40.0, 4.0, 1e-9}[random.below(graph->size() < 20 ? 4 : 3)];
            ASSERT_EQ(tree_count(*graph, split, {.memory = 1 << 30}, most_states), testing::oracle_answer(problem))
                << "seed " << seed;
            ++orders;
        }
    };
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
        Problem problem = testing::random_problem(seed);
        problem.is_cycle = false;
        problem.may_start = problem.may_end = std::vector<bool>(problem.size(), true);
        check(problem, seed);
    }
    check(rectangle(5, 5), 0);
    EXPECT_GT(orders, 20U);
}

TEST(Tree, NoVariantMemoryOrThreadCountChangesAnAnswer) {
    const Graph graph = cycle_graph(rectangle(6, 8, TourKind::closed)).value();
    ktour::Run planning;
    for (std::uint32_t variant = 0; variant < 3; ++variant) {
        const GraphPlan split = choose_split(graph, planning, {variant, variant != 1, 1 + 20 * variant}).value();
        EXPECT_GE(split.parts.size(), 1 + 20 * variant);
        const auto whole_bytes = static_cast<std::uint64_t>(split.states_of({}) * bytes_per_part_state);
        for (const unsigned threads : {1U, 2U, 4U}) {
            const RunOptions options{
                .threads = threads,
                .memory = overhead(threads, graph.size()) + threads * (whole_bytes / 8 + 4'000'000)};
            EXPECT_EQ(tree_count(graph, split, options, static_cast<double>(split.part_states)),
                      55'488'142);  // OEIS A175881
        }
    }
}

TEST(Tree, SplitsAPartThatDoesNotFitAlthoughItWasMeantTo) {
    const Graph graph = cycle_graph(rectangle(6, 7)).value();
    ktour::Run planning;
    GraphPlan split = choose_split(graph, planning, {}).value();
    split.parts = {{"", 1000}};
    const auto with_room = [&](std::uint64_t bytes) {
        return tree_count(graph, split, {.threads = 2, .memory = overhead(2, graph.size()) + bytes}, 1000);
    };
    EXPECT_EQ(with_room(8 << 20), 779'938'932);  // OEIS A306283
    EXPECT_THAT([&] { with_room(2'000); }, ::testing::ThrowsMessage<Error>(::testing::HasSubstr("raise `memory`")));
}

TEST(Tree, CountsByAPlanWhoseDigitsALongSearchHasMoved) {
    const Graph graph = cycle_graph(rectangle(6, 7, TourKind::closed)).value();
    ktour::Run planning;
    const GraphPlan split = choose_split(graph, planning, {.least_parts = 24, .seconds = 3}).value();
    EXPECT_EQ(tree_count(graph, split, {}, static_cast<double>(split.part_states)),
              testing::frontier_count(rectangle(6, 7, TourKind::closed)));
}

TEST(Tree, CutsASinglePatternByItsTiles) {
    // A wazir must cross the middle of the board in each of sixteen rows, so all its states there have one pattern.
    Problem problem = rectangle(16, 10, TourKind::closed, "wazir");
    for (Edge& edge : problem.edges) edge.required = edge.b == edge.a + 1 && edge.a % 10 >= 3 && edge.a % 10 < 6;
    const Graph graph = cycle_graph(problem).value();
    const SizeModel model(graph, 0);
    const Cut across =
        cut_around(graph, model, level_halves(graph, levels_along(graph, 1)).back(), {automorphisms(graph).front()});
    ASSERT_EQ(across.vertices.size(), 16U);
    const GraphPlan split{order_around(graph, model, across, 1), {{"", 1000}}, 1000};
    const Count expected = testing::frontier_count(problem);
    EXPECT_GT(expected, 0);
    const Tuning in_pieces{.room_per_piece = 1 << 18, .repeating_cuts = 100};
    EXPECT_EQ(tree_count(graph, split, {.threads = 1, .memory = 1 << 30}, 1000, in_pieces), expected);
}

TEST(Tree, GivesAPartAllOfTheMemoryBeforeSplittingIt) {
    const Graph graph = cycle_graph(rectangle(6, 7)).value();
    ktour::Run roomy({.threads = 2});
    GraphPlan split = choose_split(graph, roomy, {}).value();
    split.parts = {{"", 1000}};
    const auto answers_by = [](Tree& tree) {
        std::set<Part> pending{""};
        std::vector<Count> answers;
        tree.count(pending, {[&](const Count& answer) { answers.push_back(answer); }}, 1000);
        return answers;
    };
    Tree measured(graph, split, roomy);
    const std::vector<Count> whole = answers_by(measured);
    ASSERT_EQ(whole, std::vector<Count>{779'938'932});  // OEIS A306283

    // Too little for each of two nodes side by side.
    ktour::Run tight({.threads = 2, .memory = overhead(2, graph.size()) + measured.peak_bytes() * 5 / 2});
    Tree tree(graph, split, tight);
    EXPECT_EQ(answers_by(tree), whole);
}

TEST(Tree, WhatIsPendingAfterAStopMakesUpTheRest) {
    const Graph graph = cycle_graph(rectangle(6, 7, TourKind::closed)).value();
    ktour::Run planning;
    const GraphPlan split = choose_split(graph, planning, {.least_parts = 40}).value();
    std::set<Part> pending{""};
    Count total;
    unsigned stops = 0;
    while (!pending.empty()) {
        std::atomic<bool> cancel = false;
        ktour::Run run({.threads = 1 + stops % 3, .cancel = &cancel});
        const auto add_and_stop = [&, left = 8](const Count& cycles) mutable {
            total += cycles;
            cancel = --left <= 0;
            while (cancel && !run.stopping()) std::this_thread::yield();
        };
        try {
            Tree(graph, split, run).count(pending, {add_and_stop}, static_cast<double>(split.part_states));
        } catch (const Error&) {
            ++stops;
        }
    }
    EXPECT_GT(stops, 1U);
    EXPECT_EQ(total, 1'067'638);  // OEIS A175881
}

}  // namespace
}  // namespace ktour::frontier
