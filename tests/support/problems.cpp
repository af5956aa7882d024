#include "support/problems.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "board/graph/problem.hpp"
#include "system/random.hpp"

namespace ktour::testing {

Problem rectangle(std::uint32_t rows, std::uint32_t cols, TourKind kind, const char* piece) {
    return move_graph(Rules(Question{Board(rows, cols, Piece::parse(piece)), kind})).value();
}

Problem random_problem(std::uint64_t seed) {
    Random random(seed);
    const auto rows = static_cast<std::uint32_t>(1 + random.below(3));
    const auto cols = static_cast<std::uint32_t>(1 + random.below(rows == 1 ? 8 : 12 / rows));
    const std::uint32_t size = rows * cols;
    Problem problem{.is_cycle = random.below(3) == 0, .cols = cols};
    for (Square square = 0; square < size; ++square) problem.squares.push_back(square);

    // The graph is made symmetric under some of the two mirrors and the half turn.
    const std::uint64_t group = std::array{0b0001, 0b0011, 0b0101, 0b1001, 0b1111}[random.below(5)];
    const auto image = [&](Vertex vertex, unsigned flips) {
        const std::uint32_t row = vertex / cols;
        const std::uint32_t col = vertex % cols;
        if ((group >> flips & 1) == 0) return vertex;
        return ((flips & 1) != 0 ? rows - 1 - row : row) * cols + ((flips & 2) != 0 ? cols - 1 - col : col);
    };
    const bool is_weighted = random.below(3) == 0;
    std::map<std::pair<Vertex, Vertex>, Edge> edges;
    const std::size_t wanted = std::min<std::size_t>(size + random.below(2 * size), 24);
    for (unsigned tries = 0; tries < 200 && edges.size() < wanted; ++tries) {
        const auto a = static_cast<Vertex>(random.below(size));
        const auto b = static_cast<Vertex>(random.below(size));
        const int weight = is_weighted ? static_cast<int>(random.below(9)) - 4 : 1;
        const bool required = random.below(25) == 0;
        auto grown = edges;
        for (unsigned flips = 0; flips < 4 && a != b; ++flips) {
            const Vertex low = std::min(image(a, flips), image(b, flips));
            const Vertex high = std::max(image(a, flips), image(b, flips));
            grown[{low, high}] = {low, high, weight, required};
        }
        std::vector<unsigned> degrees(size);
        for (const auto& [ends, edge] : grown) ++degrees[edge.a], ++degrees[edge.b];
        if (std::ranges::max(degrees) <= 8) edges = grown;
    }
    for (const auto& [ends, edge] : edges) problem.edges.push_back(edge);
    if (problem.is_cycle) return problem;

    const auto some_vertices = [&] {
        const std::uint64_t kind = random.below(4);
        std::vector<bool> chosen(size, kind < 2);
        for (std::uint32_t pick = 0; pick < (kind == 2 ? 1 : size / 2); ++pick) chosen[random.below(size)] = true;
        return chosen;
    };
    problem.may_start = some_vertices();
    problem.may_end = random.below(3) == 0 ? problem.may_start : some_vertices();
    return problem;
}

frontier::Tuning random_tuning(std::uint64_t seed) {
    Random random(seed);
    const auto any = [&](const auto& values) -> auto& { return values[random.below(values.size())]; };
    return {.loops = &any(frontier::Loops::available()),
            .least_bits = any(std::array{0U, 0U, 0U, 9U, 17U, 33U, 41U, 130U}),
            .dense_percent = any(std::array{0UL, 150UL, 1'000'000UL}),
            .sparsest_scan = any(std::array{0UL, 1UL, 8UL, 1'000'000UL}),
            .piece_bytes = any(std::array{0UL, 2000UL, 1UL << 30}),
            .room_per_piece = any(std::array{10UL, 1UL << 18, 1UL << 40}),
            .repeating_cuts = any(std::array{1U, 2U, 100U})};
}

Count frontier_count(const Problem& problem, const Counting& how, Stash* stash) {
    Run run({.threads = how.threads, .memory = how.memory});
    const auto graph = cycle_graph(problem);
    if (!graph) return 0;
    return frontier::count_whole(*graph, frontier::unsplit(frontier::choose_order(*graph, run, how.variant)), run, {},
                                 stash, how.tuning);
}

}  // namespace ktour::testing
