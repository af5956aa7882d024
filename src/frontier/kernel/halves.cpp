#include "frontier/kernel/halves.hpp"

#include <algorithm>

#include "frontier/order/shared_ends.hpp"

namespace ktour::frontier {
namespace {

SlotMap slot_map(const std::vector<Vertex>& cut, const Permutation& image) {
    SlotMap map = same_slots;
    for (std::size_t slot = 0; slot < cut.size(); ++slot) {
        map[slot] = static_cast<VertexSlot>(std::ranges::find(cut, image[cut[slot]]) - cut.begin());
    }
    return map;
}

}  // namespace

Halves::Halves(const Graph& graph, const Order& order, std::size_t sweeps) : width_(order.cut.size()) {
    for (const CutSymmetry& symmetry : order.symmetries) {
        symmetries_.push_back({inverse(slot_map(order.cut, symmetry.image)), symmetry.swaps_sides});
    }
    if (order.twin) twin_ = slot_map(order.cut, *order.twin);
    std::optional<Graph> copied;
    if (const std::vector<EdgeId> shared = shared_ends(order); !shared.empty()) {
        copied = with_copies(graph, shared);
        times_counted_ = counts_with_shared_ends;
    }
    for (unsigned side = 0; side < sweeps; ++side) {
        const std::vector<Stage>& stages = order.sides[side];
        sides_[side] = {sweep_steps(copied ? *copied : graph, order.cut, stages),
                        std::vector<std::vector<std::size_t>>(width_)};
        for (std::size_t step = 0; step < stages.size(); ++step) {
            for (const EdgeId edge : stages[step].edges) {
                for (const Vertex end : {graph.edges[edge].a, graph.edges[edge].b}) {
                    const std::size_t slot = std::ranges::find(order.cut, end) - order.cut.begin();
                    if (slot < width_) sides_[side].decided_at[slot].push_back(step);
                }
            }
        }
    }
}

std::size_t Halves::settled(unsigned side, std::size_t digit) const {
    const auto& decided_at = sides_[side].decided_at[slot_of(digit)];
    return decided_at.empty() ? 0 : decided_at.back() + 1;
}

PatternTest Halves::bounds(unsigned side, std::size_t steps, const Part& part) const {
    PatternTest test;
    for (std::size_t digit = 0; digit < part.size(); ++digit) {
        const auto& decided_at = sides_[side].decided_at[slot_of(digit)];
        const auto undecided = static_cast<int>(decided_at.end() - std::ranges::lower_bound(decided_at, steps));
        // Until a vertex has an edge, its slot may be another's.
        if (undecided == std::ssize(decided_at) && steps < sides_[side].steps.size()) continue;
        const int degree = side == 0 ? part[digit] - '0' : '2' - part[digit];
        test.require(slot_of(digit), std::max(degree - undecided, 0), degree);
    }
    return test;
}

std::pair<Pattern, Pattern> Halves::patterns_of(const Part& part) const {
    Pattern lowest = 0;
    for (std::size_t digit = 0; digit < part.size(); ++digit) lowest += in_slot(slot_of(digit), part[digit] - '0');
    return {lowest, lowest + in_slot(static_cast<VertexSlot>(width_ - part.size()), 1)};
}

int Halves::compare_image(const SlotSymmetry& symmetry, Pattern pattern, std::size_t lowest) const {
    const Pattern source = symmetry.swaps_sides ? complement(pattern, width_) : pattern;
    for (std::size_t slot = width_; slot-- > lowest && symmetry.sources[slot] >= lowest;) {
        const auto image = static_cast<int>(degree_at(source, symmetry.sources[slot]));
        if (const int excess = image - static_cast<int>(degree_at(pattern, static_cast<VertexSlot>(slot))))
            return excess;
    }
    return 0;
}

unsigned Halves::class_size(Pattern pattern) const {
    unsigned fixing = 1;
    for (const SlotSymmetry& symmetry : std::span(symmetries_).subspan(1)) {
        const int excess = compare_image(symmetry, pattern, 0);
        if (excess < 0) return 0;
        if (excess == 0) ++fixing;
    }
    return static_cast<unsigned>(symmetries_.size()) / fixing;
}

bool Halves::has_edges_for(const Part& part) const {
    for (std::size_t digit = 0; digit < part.size(); ++digit) {
        const auto degree = static_cast<std::size_t>(part[digit] - '0');
        const VertexSlot slot = slot_of(digit);
        if (degree > sides_[0].decided_at[slot].size() || 2 - degree > sides_[1].decided_at[slot].size()) return false;
    }
    return true;
}

bool Halves::is_void(const Part& part) const {
    const Pattern pattern = patterns_of(part).first;
    const auto is_lower = [&](const SlotSymmetry& symmetry) {
        return compare_image(symmetry, pattern, width_ - part.size()) < 0;
    };
    return !has_edges_for(part) || std::ranges::any_of(symmetries_, is_lower);
}

}  // namespace ktour::frontier
