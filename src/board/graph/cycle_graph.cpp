#include "board/graph/cycle_graph.hpp"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/boyer_myrvold_planar_test.hpp>
#include <numeric>
#include <utility>

namespace ktour {
namespace {

/// Closes the paths into cycles. With two joints, one meets each possible start and the other each possible end. A
/// single joint gives the engine smaller states, but forgets which end is which. So it is used only where that does not
/// matter: where the starts and the ends are the same squares, or where there is just one start, or one end.
Graph with_joints(const Problem& problem, const PossibleEnds& ends) {
    std::vector<Place> places;
    for (const Square square : problem.squares)
        places.push_back(problem.cols == 0 ? Place{0, square} : Place{square / problem.cols, square % problem.cols});
    std::vector<Edge> edges = problem.edges;
    if (problem.is_cycle) return {std::move(places), 0, std::move(edges)};

    const Vertex joint = problem.size();
    const bool reversible = ends.starts == ends.ends;
    if (problem.size() == 1 || !(reversible || ends.starts.size() == 1 || ends.ends.size() == 1)) {
        for (const Vertex start : ends.starts) edges.push_back({start, joint});
        for (const Vertex end : ends.ends) edges.push_back({end, joint + 1});
        edges.push_back({joint, joint + 1, 1, true});
        return {std::move(places), 2, std::move(edges)};
    }
    const bool knows_start = ends.starts.size() == 1;
    const Vertex known = reversible ? joint : (knows_start ? ends.starts : ends.ends).front();
    if (!reversible) edges.push_back({known, joint, 1, true});
    for (const Vertex end : knows_start ? ends.ends : ends.starts) {
        if (end != known) edges.push_back({end, joint});
    }
    Graph graph(std::move(places), 1, std::move(edges));
    graph.directions = reversible ? 2 : 1;
    return graph;
}

/// A vertex with only two edges needs both, and one with two required edges can use no other. An edge that is ruled
/// out gets the weight 0. Returns false at a contradiction.
bool propagate(Graph& graph) {
    for (std::vector<Vertex> pending = identity(graph.size()); !pending.empty();) {
        const Vertex vertex = pending.back();
        pending.pop_back();
        unsigned usable = 0;
        unsigned required = 0;
        for (const EdgeId id : graph.edges_at[vertex]) {
            const Edge& edge = graph.edges[id];
            if (edge.required && edge.weight == 0) return false;
            usable += edge.weight != 0 ? 1 : 0;
            required += edge.required ? 1 : 0;
        }
        if (usable < 2 || required > 2) return false;
        if (usable > 2 && required < 2) continue;
        for (const EdgeId id : graph.edges_at[vertex]) {
            Edge& edge = graph.edges[id];
            if (edge.required || edge.weight == 0) continue;
            edge.required = usable == 2;
            if (!edge.required) edge.weight = 0;
            pending.push_back(graph.across(id, vertex));
        }
    }
    return true;
}

bool preserves_edges(const Graph& graph, const Permutation& image) {
    return std::ranges::all_of(graph.edges, [&](const Edge& edge) {
        const auto id = graph.edge_between(image[edge.a], image[edge.b]);
        return id && graph.edges[*id].weight == edge.weight && graph.edges[*id].required == edge.required;
    });
}

/// The symmetries of the shape that a graph's places make, as maps of its vertices. The joints stay.
std::vector<Permutation> symmetries_of_places(const Graph& graph) {
    const Place last = std::ranges::max(graph.places, {}, [](Place place) { return place[1]; });
    Board shape(graph.places.back()[0] + 1, last[1] + 1);
    std::vector<Vertex> vertex_on(shape.frame_size());
    for (Square square = 0, vertex = 0; square < shape.frame_size(); ++square) {
        vertex_on[square] = vertex;
        if (vertex < graph.squares() && graph.places[vertex] == Place{shape.row(square), shape.col(square)}) {
            ++vertex;
        } else {
            shape.remove(square);
        }
    }
    std::vector<Permutation> group;
    for (const Permutation& of_squares : shape_group(shape).members) {
        Permutation& image = group.emplace_back(identity(graph.size()));
        for (const Square square : shape.squares()) image[vertex_on[square]] = vertex_on[of_squares[square]];
    }
    return group;
}

}  // namespace

Graph::Graph(std::vector<Place> square_places, std::uint32_t joints, std::vector<Edge> all_edges)
    : places(std::move(square_places)), edges(std::move(all_edges)), edges_at(places.size() + joints) {
    for (EdgeId id = 0; id < edges.size(); ++id) {
        edges_at[edges[id].a].push_back(id);
        edges_at[edges[id].b].push_back(id);
    }
}

std::vector<Vertex> Graph::joints() const {
    std::vector<Vertex> vertices(size() - squares());
    std::iota(vertices.begin(), vertices.end(), squares());
    return vertices;
}

std::optional<EdgeId> Graph::edge_between(Vertex a, Vertex b) const {
    if (a > b) std::swap(a, b);  // a joint has a long list, and comes last
    for (const EdgeId id : edges_at[a]) {
        if (across(id, a) == b) return id;
    }
    return std::nullopt;
}

std::optional<Graph> cycle_graph(const Problem& problem) {
    const auto ends = possible_ends(problem);
    if (!ends) return std::nullopt;
    Graph whole = with_joints(problem, *ends);
    if (!propagate(whole)) return std::nullopt;
    std::erase_if(whole.edges, [](const Edge& edge) { return edge.weight == 0; });
    Graph graph(whole.places, whole.size() - whole.squares(), std::move(whole.edges));
    graph.directions = whole.directions;
    graph.is_laid_out = problem.cols != 0;
    return graph;
}

std::vector<Permutation> automorphisms(const Graph& graph, const Interrupt& interrupt) {
    if (!graph.is_laid_out) {
        const std::size_t most = most_saving_entries / graph.size();
        return automorphism_group(graph.size(), graph.edges, graph.squares(), most, interrupt).members;
    }
    std::vector<Permutation> group = symmetries_of_places(graph);
    std::erase_if(group, [&](const Permutation& image) { return !preserves_edges(graph, image); });
    return group;
}

bool is_planar(const Graph& graph, std::span<const Edge> edges) {
    boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS> moves(graph.squares());
    for (const Edge& edge : edges) {
        if (!graph.is_joint(edge.b)) boost::add_edge(edge.a, edge.b, moves);
    }
    return boost::boyer_myrvold_planarity_test(moves);
}

}  // namespace ktour
