// The frontier engine counts only cycles. A path becomes a cycle through an extra vertex, a joint, that is
// adjacent to each square where the path may end.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "board/graph/group.hpp"
#include "board/graph/problem.hpp"

namespace ktour {

/// A row and a column.
using Place = std::array<std::uint32_t, 2>;

/// An index into Graph::edges.
using EdgeId = std::uint32_t;

/// The problem's answer is `directions` times the weighted number of this graph's Hamiltonian cycles.
struct Graph {
    /// The vertices are the squares, at these places, and then `joints` more.
    Graph(std::vector<Place> places, std::uint32_t joints, std::vector<Edge> edges);

    std::uint32_t size() const { return static_cast<std::uint32_t>(edges_at.size()); }
    std::uint32_t squares() const { return static_cast<std::uint32_t>(places.size()); }
    std::vector<Vertex> joints() const;
    bool is_joint(Vertex vertex) const { return vertex >= squares(); }
    /// Whether the edge stands for an end of a path rather than for a move.
    bool is_end(EdgeId edge) const { return is_joint(edges[edge].b); }
    Vertex across(EdgeId edge, Vertex from) const { return edges[edge].a ^ edges[edge].b ^ from; }
    std::optional<EdgeId> edge_between(Vertex a, Vertex b) const;
    /// Where an automorphism takes an edge.
    EdgeId image_of(EdgeId edge, const Permutation& image) const {
        return edge_between(image[edges[edge].a], image[edges[edge].b]).value();
    }

    std::vector<Place> places;
    /// Each with a < b.
    std::vector<Edge> edges;
    std::vector<std::vector<EdgeId>> edges_at;
    /// 2 if each path may be walked both ways. Otherwise a path runs from the first of two joints to the second, or,
    /// with one joint, in the only direction that the problem admits.
    unsigned directions = 1;
    /// Whether the places are rows and columns that a piece moves between. If not, they only number the squares.
    bool is_laid_out = true;
};

/// The problem's graph, in which squares keep their numbers. Edges that every cycle needs are marked as required, and
/// those that this rules out are gone. Nothing if that shows that there is no cycle.
std::optional<Graph> cycle_graph(const Problem& problem);

/// The rotations and reflections that map the graph to itself, weights and all. The identity is first. If it is not
/// laid out: its automorphisms, or a subgroup if they are many.
std::vector<Permutation> automorphisms(const Graph& graph, const Interrupt& interrupt = {});

/// Whether some of a graph's edges can be drawn without crossings. Those of the joints are left out.
bool is_planar(const Graph& graph, std::span<const Edge> edges);

}  // namespace ktour
