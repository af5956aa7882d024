#include "frontier/order/model.hpp"

#include <cmath>
#include <cstdlib>

#include "board/graph/cycle_graph.hpp"
#include "system/random.hpp"

namespace ktour::frontier {
namespace {

/// Which kind of piece the graph is like. The majority of its moves decides, because a board that is folded in half has
/// a few long moves along its seam, whatever the piece.
Fit::Growth growth_of(const Graph& graph, const Fit& fit) {
    if (!graph.is_laid_out) return is_planar(graph, graph.edges) ? fit.wazir : fit.leaper;
    std::size_t moves = 0;
    std::size_t short_moves = 0;
    std::size_t diagonal_moves = 0;
    for (const Edge& edge : graph.edges) {
        if (graph.is_joint(edge.b)) continue;
        const auto distance = [&](unsigned axis) {
            return std::abs(std::int64_t{graph.places[edge.a][axis]} - graph.places[edge.b][axis]);
        };
        ++moves;
        if (distance(0) > 1 || distance(1) > 1) continue;
        ++short_moves;
        if (distance(0) == distance(1)) ++diagonal_moves;
    }
    if (2 * short_moves <= moves) return fit.leaper;
    return 4 * diagonal_moves > short_moves ? fit.king : fit.wazir;
}

}  // namespace

SizeModel::SizeModel(const Graph& graph, std::uint32_t variant, const Fit& fit)
    : fit_(fit), squares_(graph.squares()), growth_(growth_of(graph, fit)) {
    // An eighth of a doubling: enough to break ties in another way, and too little to lead to a bad order.
    constexpr std::uint64_t most_noise = 32;
    Random random(variant);
    for (Vertex vertex = 0; vertex < graph.squares(); ++vertex) {
        Traits& traits = squares_[vertex];
        for (const EdgeId edge : graph.edges_at[vertex]) {
            if (load_of(graph, edge) == 1) ++traits.optional_moves;
            if (graph.edges[edge].required) ++traits.required;
        }
        if (variant != 0) traits.noise = static_cast<std::uint8_t>(random.below(most_noise));
    }
    for (Vertex joint = graph.squares(); joint < graph.size(); ++joint) {
        free_ends_ += 2;
        for (const EdgeId edge : graph.edges_at[joint]) free_ends_ -= graph.edges[edge].required ? 1 : 0;
    }
    // Two ends that have the same colour add about as much as one does.
    const bool has_few_ends = graph.directions == 2 && 3 * graph.edges_at.back().size() < 2 * graph.squares();
    if (has_few_ends) free_ends_ = std::min(free_ends_, 1);
}

Extent SizeModel::share(Vertex vertex, Load load) const {
    if (load == 0 || vertex >= squares_.size()) return {};
    const Traits traits = squares_[vertex];
    const int decided = load % minor_load;
    const auto pick = [&](const Fit::Shares& shares) {
        if (decided == 0) return traits.required > 0 ? shares.only_required : shares.only_end;
        if (traits.required > 0) return shares.half_free;
        return shares.by_moves[std::min(decided, 3) - 1][std::min(traits.optional_moves - decided, 2)];
    };
    return {.room = pick(fit_.room_shares) + traits.noise, .covers = pick(fit_.cover_shares), .width = 1};
}

Extent SizeModel::retired_share(Vertex square) const {
    const Traits traits = squares_[square];
    const int spare_moves = std::clamp(traits.optional_moves - 2, 0, traits.required == 0 ? 4 : 1);
    return {.covers = fit_.cover_per_square + fit_.cover_per_spare_move * spare_moves, .retired = 1};
}

double SizeModel::states(const Extent& extent) const {
    // Far beyond the widths that were measured, pairings multiply no faster than this.
    constexpr std::int64_t widest_fit = 32;
    const std::int64_t width = extent.width;
    const std::int64_t room = std::int64_t{extent.room} * growth_.scale / 256 + growth_.base +
                              fit_.room_per_end * free_ends_ * std::min(width, widest_fit) / 8 +
                              growth_.crossings * width * std::min(width, widest_fit) / 64;
    const std::int64_t covers = extent.covers + fit_.cover_base + fit_.cover_per_end * free_ends_;
    // The lesser of the two, with the corner rounded to a hyperbola. Square roots are exact on every machine.
    const std::int64_t half_gap = (room - covers) / 2;
    const auto below_mean =
        std::sqrt(static_cast<double>(half_gap * half_gap + std::int64_t{fit_.rounding} * fit_.rounding));
    const auto fitted = static_cast<LogSize>((room + covers) / 2 - static_cast<std::int64_t>(below_mean));
    // Most of the measured frontiers were small, and the fit falls short of the few that had many millions of states.
    constexpr LogSize well_measured = 22 * 256;
    const LogSize shortfall = std::clamp(fitted - well_measured, 0, well_measured) / 6;
    return power_of_two(fitted + shortfall + extent.repeats);
}

}  // namespace ktour::frontier
