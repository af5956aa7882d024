#include "batch/ending.hpp"

#include <algorithm>
#include <vector>

namespace ktour::batch {

Problem ending_of(const Problem& problem) {
    const auto is_plain = [](const Edge& edge) { return edge.weight == 1; };
    if (!has_one_start(problem) || !problem.pins.empty() || problem.weigh || !problem.symmetries.empty() ||
        !std::ranges::all_of(problem.edges, is_plain))
        return problem;

    // A vertex's required moves, less the one by which the path has come: how many, and the sum of their other ends.
    std::vector<unsigned> moves(problem.size());
    std::vector<Vertex> onward(problem.size());
    for (const Edge& edge : problem.edges) {
        if (!edge.required) continue;
        ++moves[edge.a];
        ++moves[edge.b];
        onward[edge.a] += edge.b;
        onward[edge.b] += edge.a;
    }
    std::vector<bool> is_passed(problem.size());
    auto head = static_cast<Vertex>(std::find(problem.may_start.begin(), problem.may_start.end(), true) -
                                    problem.may_start.begin());
    for (Vertex left = problem.size(); moves[head] == 1 && left > 2; --left) {
        is_passed[head] = true;
        const Vertex next = onward[head];
        --moves[next];
        onward[next] -= head;
        head = next;
    }

    Problem ending{.cols = problem.cols};
    std::vector<Vertex> renumbered(problem.size());
    for (Vertex vertex = 0; vertex < problem.size(); ++vertex) {
        if (is_passed[vertex]) continue;
        renumbered[vertex] = ending.size();
        ending.squares.push_back(problem.squares[vertex]);
        ending.may_start.push_back(vertex == head);
        ending.may_end.push_back(problem.may_end[vertex]);
    }
    for (const Edge& edge : problem.edges) {
        if (is_passed[edge.a] || is_passed[edge.b]) continue;
        ending.edges.push_back({renumbered[edge.a], renumbered[edge.b], edge.weight, edge.required});
    }
    return ending;
}

bool has_one_start(const Problem& problem) {
    return !problem.is_cycle && std::count(problem.may_start.begin(), problem.may_start.end(), true) == 1;
}

}  // namespace ktour::batch
