// A large count is split into parts, so that it fits in memory, can be saved, and can be shared among machines. Parts
// repeat each other's work unless the order is made for them. So this searches for a cut, for an order that suits
// parts, and for parts of about even size. A plan stores the result, so all of it is free to change.
#pragma once

#include <cstdint>
#include <optional>

#include "frontier/order/part.hpp"
#include "system/run/run.hpp"

namespace ktour::frontier {

/// Plans give a part's memory in units of so many bytes, and call them states. With less, a part is swept in pieces.
constexpr double bytes_per_part_state = 12;

struct SplitOptions {
    /// Each takes another cut where there is a good one, and another order.
    std::uint32_t variant = 0;
    bool with_symmetry = true;
    std::size_t least_parts = 1;
    std::uint64_t part_bytes = std::uint64_t{4} << 30;
    /// Core time for the search, as a measure of its work. By default it is a twentieth of the count's, up to 2 s.
    std::optional<double> seconds = {};
    bool may_share_ends = true;
};

/// For a graph that is counted whole.
GraphPlan whole_plan(const Graph& graph, Run& run, std::uint32_t variant);

/// Whether a graph is neither a small job nor a hopeless one, nor a strip, whose parts would each repeat nearly all of
/// the work. This takes a moment only.
bool is_worth_splitting(const Graph& graph, Run& run);

/// Whether a part's children are predicted to need much less memory than it does, and little more time.
bool splits_cheaply(const Graph& graph, const Order& order, const Part& part);

/// Nothing if the graph is better counted whole, or is too wide. The result depends on the graph and the options alone.
std::optional<GraphPlan> choose_split(const Graph& graph, Run& run, const SplitOptions& options);

}  // namespace ktour::frontier
