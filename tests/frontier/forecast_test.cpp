#include "frontier/forecast.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "board/graph/problem.hpp"
#include "frontier/kernel/meetings.hpp"
#include "frontier/splitting.hpp"
#include "support/problems.hpp"

namespace ktour::frontier {
namespace {

/// The logarithms to base 2 of forecast over counted, for the patterns and for the states of all the layers.
std::array<double, 2> errors_of(const Graph& graph, const Order& order, const Part& part, ktour::Run& run) {
    const std::size_t sweeps = order.twin && part.empty() ? 1 : 2;
    const Halves halves(graph, order, 2);
    Workspace space(run, graph.size());
    const Meetings meetings(space.context, halves, part, first_fronts(space.context, sweeps));
    std::vector<std::vector<Layer>> sides;
    for (const auto& side : meetings.live_layers(space.context)) sides.push_back(unpacked(space.context, side));
    LayerForecast real;
    LayerForecast said;
    for (unsigned side = 0; side < sweeps; ++side) {
        const auto layers = Forecaster(graph).layers(order, side, part, unspared_share(halves, part));
        LayerTally tally = LayerTally::start(space.context, sides[side].front());
        for (std::size_t step = 0; step < layers.size(); ++step) {
            tally = advance(space.context, halves.steps(side)[step], sides[side][step], tally, sides[side][step + 1]);
            real.patterns += static_cast<double>(tally.states.size());
            for (const States& states : tally.states) real.states += static_cast<double>(states.size());
            said.patterns += layers[step].patterns;
            said.states += layers[step].states;
        }
    }
    return {std::log2(said.patterns / real.patterns), std::log2(said.states / real.states)};
}

// None of these is among the jobs to which the forecast was fitted.
TEST(Forecast, IsNearTheCountedLayersOfWholeCounts) {
    ktour::Run run({.threads = 1});
    for (const Question& question : {Question{{6, 12}, TourKind::closed},
                                     {{6, 7}},
                                     {{8, 12, Piece::parse("king")}, TourKind::closed},
                                     {{11, 12, Piece::parse("wazir")}},
                                     {Board::box(3, 4, 8, Piece::parse("wazir")), TourKind::closed}}) {
        const Graph graph = cycle_graph(move_graph(Rules(question)).value()).value();
        const auto [patterns, states] = errors_of(graph, rough_orders(graph, run, 0).front(), {}, run);
        EXPECT_NEAR(patterns, 0, 1) << graph.size();
        EXPECT_NEAR(states, 0, 1.5) << graph.size();
    }
}

TEST(Forecast, IsNearTheCountedLayersOfParts) {
    ktour::Run run({.threads = 1});
    const Graph graph = cycle_graph(testing::rectangle(7, 8, TourKind::closed)).value();
    const GraphPlan split = choose_split(graph, run, {.least_parts = 8}).value();
    std::size_t compared = 0;
    for (const SizedPart& part : split.parts) {
        if (static_cast<double>(part.work) < split.work_of({}) / 20) continue;
        // Where symmetry spares most of a part, the forecast is known to be off by a factor of up to 4.
        const bool is_mostly_spared = unspared_share(Halves(graph, split.order, 2), part.part) < 1.0 / 3;
        EXPECT_NEAR(errors_of(graph, split.order, part.part, run)[0], 0, is_mostly_spared ? 2 : 1.5) << part.part;
        ++compared;
    }
    EXPECT_GT(compared, 3U);
}

TEST(Forecast, SparesNothingWithoutSymmetryThoughSomeDegreesCannotOccur) {
    ktour::Run run({.threads = 1});
    const Graph graph = cycle_graph(testing::rectangle(6, 8, TourKind::closed)).value();
    const Halves halves(graph, rough_orders(graph, run, 0, false).front(), 2);
    std::size_t impossible = 0;
    for (Part part; part.size() < halves.width(); part += '1') {
        for (const Part& child : children_of(part)) {
            EXPECT_EQ(unspared_share(halves, child), halves.has_edges_for(child) ? 1 : 0) << child;
            impossible += halves.has_edges_for(child) ? 0 : 1;
        }
    }
    EXPECT_GT(impossible, 0U);
}

TEST(Forecast, ChoosesTheCutWithFewerStatesWhereTheModelOfTheSearchErrs) {
    ktour::Run run({.threads = 1});
    const Graph graph =
        cycle_graph(move_graph(Rules({Board(14, 14, Piece::parse("wazir")), TourKind::closed})).value()).value();
    const auto peak_bytes = [&](const Order& order) {
        const std::size_t sweeps = order.twin ? 1 : 2;
        const Halves halves(graph, order, sweeps);
        Workspace space(run, graph.size());
        Fronts fronts = first_fronts(space.context, sweeps);
        const Meetings meetings(space.context, halves, {}, fronts);
        meetings.count(space.context, meetings.patterns(), fronts, [](double) {});
        return space.budget.peak();
    };
    EXPECT_LT(peak_bytes(whole_plan(graph, run, 0).order), peak_bytes(choose_order(graph, run)));
}

TEST(Forecast, KnowsThatADenseGraphIsLargeThoughItsCutIsNarrow) {
    std::vector<Place> places;
    std::vector<Edge> edges;
    for (Vertex vertex = 0; vertex < 24; ++vertex) {
        places.push_back({0, vertex});
        for (Vertex lower = 0; lower < vertex; ++lower) edges.push_back({lower, vertex});
    }
    Graph graph(places, 0, edges);
    graph.is_laid_out = false;
    ktour::Run run({.threads = 1});
    EXPECT_GT(Forecaster(graph).of(rough_orders(graph, run, 0, false).front()).state_bytes, 1e9);
}

}  // namespace
}  // namespace ktour::frontier
