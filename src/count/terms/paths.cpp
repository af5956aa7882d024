#include "count/terms/paths.hpp"

#include <algorithm>
#include <utility>

namespace ktour::counting {
namespace {

void keep_only(std::vector<bool>& vertices, Vertex vertex) {
    const bool was_in = vertices[vertex];
    vertices.assign(vertices.size(), false);
    vertices[vertex] = was_in;
}

std::optional<Problem> if_it_has_ends(Problem problem) {
    const auto is_empty = [](const std::vector<bool>& vertices) {
        return std::ranges::none_of(vertices, std::identity{});
    };
    if (is_empty(problem.may_start) || is_empty(problem.may_end)) return std::nullopt;
    return problem;
}

}  // namespace

bool sort_pins(std::vector<Pin>& pins) {
    std::ranges::sort(pins, {}, [](Pin pin) { return std::pair(pin.vertex, pin.position); });
    pins.erase(std::unique(pins.begin(), pins.end()), pins.end());
    if (std::ranges::adjacent_find(pins, {}, &Pin::vertex) != pins.end()) return false;
    std::ranges::sort(pins, {}, &Pin::position);
    return std::ranges::adjacent_find(pins, {}, &Pin::position) == pins.end();
}

std::vector<Pin> pins_of(const Rules& rules, const Problem& problem) {
    std::vector<Pin> pins;
    for (const StepNumber pin : rules.pins) pins.push_back({pin.step - 1, vertex_at(problem, pin.square)});
    return pins;
}

Problem as_paths(Problem graph) {
    graph.is_cycle = false;
    graph.may_start = graph.may_end = std::vector<bool>(graph.size(), true);
    return graph;
}

std::optional<Problem> with_pins(Problem problem, std::vector<Pin> pins) {
    pins.insert(pins.end(), problem.pins.begin(), problem.pins.end());
    if (!sort_pins(pins)) return std::nullopt;

    problem.pins.clear();
    const std::size_t last = problem.size() - 1;
    for (std::size_t at = 0; at < pins.size(); ++at) {
        const auto [position, vertex] = pins[at];
        if (position == 0) keep_only(problem.may_start, vertex);
        if (position != 0) problem.may_start[vertex] = false;
        if (position == last) keep_only(problem.may_end, vertex);
        if (position != last) problem.may_end[vertex] = false;

        if (at > 0 && pins[at - 1].position + 1 == position) {
            Edge* edge = find_edge(problem, pins[at - 1].vertex, vertex);
            if (edge == nullptr) return std::nullopt;
            edge->required = true;
        }
        const bool chained_to_an_end = position == at || last - position == pins.size() - 1 - at;
        if (!chained_to_an_end) problem.pins.push_back(pins[at]);
    }
    return if_it_has_ends(std::move(problem));
}

std::optional<Problem> cycles_read_from(Problem graph, Vertex first, Vertex second, std::vector<Pin> pins) {
    if (graph.size() < 3) return std::nullopt;
    Problem problem = as_paths(std::move(graph));
    const auto may_close = [&](const Edge& edge) {
        return (edge.a == first && edge.b != second) || (edge.b == first && edge.a != second);
    };
    const auto other_end = [&](const Edge& edge) { return edge.a == first ? edge.b : edge.a; };

    problem.may_end.assign(problem.size(), false);
    for (const Edge& edge : problem.edges) {
        if (may_close(edge)) problem.may_end[other_end(edge)] = true;
    }
    for (const Edge& edge : problem.edges) {
        if (may_close(edge) && edge.required) keep_only(problem.may_end, other_end(edge));
    }
    std::erase_if(problem.edges, may_close);
    pins.insert(pins.end(), {{0, first}, {1, second}});
    return with_pins(std::move(problem), std::move(pins));
}

std::optional<Problem> starting_on(Problem problem, Vertex start) {
    keep_only(problem.may_start, start);
    return if_it_has_ends(std::move(problem));
}

void exclude_closing_ends(const Board& board, Problem& problem, Vertex start) {
    for (const Square square : board.moves(problem.squares[start])) problem.may_end[vertex_at(problem, square)] = false;
}

void require_symmetries(const Rules& rules, Problem& paths) {
    for (const std::vector<Square>& image : rules.symmetric_images)
        paths.symmetries.push_back(on_vertices(paths, image));
    paths.closes = rules.closed() && !paths.symmetries.empty();
}

Permutation on_vertices(const Problem& problem, const std::vector<Square>& image) {
    Permutation result;
    for (const Square square : problem.squares) result.push_back(vertex_at(problem, image[square]));
    return result;
}

Problem reversed(Problem problem) {
    std::swap(problem.may_start, problem.may_end);
    std::reverse(problem.pins.begin(), problem.pins.end());
    for (Pin& pin : problem.pins) pin.position = problem.size() - 1 - pin.position;
    if (problem.weigh) {
        problem.weigh = [forward = problem.weigh](std::span<const Vertex> path) {
            return forward(std::vector<Vertex>(path.rbegin(), path.rend()));
        };
    }
    return problem;
}

}  // namespace ktour::counting
