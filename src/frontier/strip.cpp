#include "frontier/strip.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>

namespace ktour::frontier {
namespace {

/// The shortest piece of the strip in which the first column's neighbours have all their moves. Its columns are the
/// graph's rows, so that vertices are numbered column by column. It always has a joint, which a cycle does not use.
Graph piece_of_strip(const Strip& strip) {
    const Board board(2 * strip.reach() + 1, strip.height, strip.piece);
    std::vector<Place> places;
    std::vector<Edge> edges;
    for (Square square = 0; square < board.size(); ++square) {
        places.push_back({board.row(square), board.col(square)});
        for (const Square to : board.moves(square)) {
            if (to > square) edges.push_back({square, to});
        }
        if (!strip.is_cycle) edges.push_back({square, board.size()});
    }
    return {std::move(places), 1, std::move(edges)};
}

std::vector<Vertex> run_of(Vertex first, std::size_t count) {
    std::vector<Vertex> vertices(count);
    std::iota(vertices.begin(), vertices.end(), first);
    return vertices;
}

/// Decides the last column, and all the edges within the columns before it, which are the cut.
std::vector<SweepStep> steps_of_tail(const Graph& graph, const Strip& strip) {
    std::vector<Vertex> cut = run_of(strip.reach() * strip.height, strip.reach() * strip.height);
    cut.insert(cut.begin(), graph.squares());
    CutSide side{.squares = run_of(graph.squares() - strip.height, strip.height)};
    const auto is_in_cut = [&](Vertex vertex) { return std::ranges::find(cut, vertex) != cut.end(); };
    for (EdgeId edge = 0; edge < graph.edges.size(); ++edge) {
        if (is_in_cut(graph.edges[edge].a) && is_in_cut(graph.edges[edge].b)) side.inner_edges.push_back(edge);
    }
    return sweep_steps(graph, cut, peel(graph, SizeModel(graph, 0), cut, side, 1).value());
}

/// Sweeps the first column from one edge to the other. The joint is in slot 0, and the squares follow.
std::vector<SweepStep> column_steps(const Graph& graph, const Strip& strip) {
    std::vector<VertexSlot> slots(graph.size());
    std::iota(slots.begin(), slots.begin() + (strip.reach() + 1) * strip.height, 1);
    std::vector<Stage> stages;
    for (Vertex vertex = 0; vertex < strip.height; ++vertex) {
        Stage& stage = stages.emplace_back(Stage{vertex, graph.edges_at[vertex]});
        std::erase_if(stage.edges, [&](EdgeId edge) { return graph.across(edge, vertex) < vertex; });
    }
    return steps_in_slots(graph, slots, stages);
}

}  // namespace

std::uint32_t Strip::reach() const {
    int most = 1;
    for (const Leap leap : piece.leaps()) most = std::max(most, std::abs(leap.cols));
    return static_cast<std::uint32_t>(most);
}

bool Strip::is_narrow() const { return (std::uint64_t{reach()} + 1) * height + 1 <= max_width; }

StripCounter::StripCounter(const Context& context, const Strip& strip, std::uint32_t longest)
    : context_(context), strip_(strip) {
    const Graph graph = piece_of_strip(strip);
    steps_ = column_steps(graph, strip);

    // The patterns between columns grow until a column brings no new one.
    Layer reached(context.budget, std::array<Pattern, 1>{0});
    std::vector<PackedLayer> reachable;
    for (std::size_t length = strip.shortest(), known = 0; length <= longest && known < reached.size(); ++length) {
        known = reached.size();
        reachable.clear();
        reachable = reachable_layers(context, steps_, reached);
        reached = united(reached, shifted(unpacked(context, reachable.back()), true));
    }

    const std::vector<SweepStep> tail_steps = steps_of_tail(graph, strip);
    const auto tail_reachable = reachable_layers(context, tail_steps, std::array<Pattern, 1>{0});
    const Layer ends = unpacked(context, tail_reachable.back());
    const auto is_dead = [&](Pattern pattern) { return !std::ranges::binary_search(reached, partner(pattern)); };
    tail_layer_ = {context.budget, Patterns(ends.begin(), std::remove_if(ends.begin(), ends.end(), is_dead))};
    const auto tail_layers = unpacked(context, live_layers(context, tail_steps, tail_reachable, tail_layer_));
    find_live_layers(reachable);

    meetings_ = {context.budget, tail_layer_.size()};
    Cursor cursor(layers_.front());
    for (std::size_t at = 0; at < meetings_.size(); ++at) {
        const std::size_t second = meetings_.size() - 1 - at;
        meetings_[at] = {cursor.find(partner(tail_layer_[second])).value(), second};
    }
    tally_ = LayerTally::start(context, layers_.front());
    tail_ = advance_through(context, tail_steps, tail_layers, LayerTally::start(context, tail_layers.front()));
}

void StripCounter::find_live_layers(std::span<const PackedLayer> reachable) {
    Layer live(context_.budget, tail_layer_);
    std::ranges::reverse(live);
    for (Pattern& pattern : live) pattern = partner(pattern);
    for (std::size_t known = 0; layers_.empty() || known < live.size();) {
        known = live.size();
        layers_.clear();
        layers_ = unpacked(context_, live_layers(context_, steps_, reachable, shifted(live, false)));
        live = united(live, layers_.front());
    }
    layers_.front() = std::move(live);
}

Count StripCounter::count(std::uint32_t length) {
    for (; swept_columns_ + strip_.reach() + 1 < length; ++swept_columns_) {
        tally_ = advance_through(context_, steps_, layers_, std::move(tally_));
    }
    return join(context_, tally_, tail_, tail_layer_, same_slots, meetings_) * (strip_.is_cycle ? 1 : 2);
}

Layer StripCounter::shifted(Patterns layer, bool forward) const {
    constexpr Pattern joint = in_slot(0, 3);
    const unsigned bits = 2 * strip_.height;
    Layer result(context_.budget, layer);
    for (Pattern& pattern : result) {
        pattern = (pattern & joint) | (forward ? (pattern & ~joint) >> bits : (pattern & ~joint) << bits);
    }
    return result;
}

Layer StripCounter::united(Patterns one, Patterns other) const {
    const Layer all(context_.budget, one.size() + other.size());
    return {context_.budget, Patterns(all.begin(), std::ranges::set_union(one, other, all.begin()).out)};
}

}  // namespace ktour::frontier
