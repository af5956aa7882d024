// The two forms of a layer's patterns. States are found by a pattern's index, so a layer that has them is a plain
// array. But most layers of the degree diagram never get any, and their patterns come in clusters that differ only in
// the lowest slots. Those layers are packed, with one entry for each cluster, which a step moves on as a whole.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "frontier/context.hpp"
#include "frontier/kernel/pairing.hpp"

namespace ktour::frontier {

/// Patterns in rising order. Those of a layer are distinct.
using Patterns = std::span<const Pattern>;
using Layer = Table<Pattern>;

/// The long way of first_not_below(): doubles its stride until it overshoots, and then bisects.
std::size_t gallop(Patterns layer, std::size_t from, Pattern pattern);

/// As std::lower_bound from `from` on, for a pattern that is probably near. Within eight places it takes no branch;
/// beyond that, a time that grows with the logarithm of the distance.
inline std::size_t first_not_below(Patterns layer, std::size_t from, Pattern pattern) {
    constexpr std::size_t near = 8;
    if (from + near > layer.size() || layer[from + near - 1] < pattern) return gallop(layer, from, pattern);
    std::size_t below = 0;
    for (std::size_t at = 0; at < near - 1; ++at) below += layer[from + at] < pattern ? 1 : 0;
    return from + below;
}

/// Looks up a rising series of patterns in a layer, each from where the last one was.
class Cursor {
public:
    explicit Cursor(Patterns layer) : layer_(layer) {}

    /// The index of `pattern`, which must be no lower than the one before.
    std::optional<std::size_t> find(Pattern pattern) {
        at_ = first_not_below(layer_, at_, pattern);
        return at_ < layer_.size() && layer_[at_] == pattern ? std::optional(at_) : std::nullopt;
    }

private:
    Patterns layer_;
    std::size_t at_ = 0;
};

/// Some patterns that are equal but for their lowest four slots. The degrees of those, read as a number in base 3, name
/// a bit. Above these bits lies the stem, which is the rest of the pattern.
using Cluster = Wide;
constexpr VertexSlot low_slots = 4;
constexpr unsigned cluster_members = 81;
constexpr Cluster all_members = (Cluster{1} << cluster_members) - 1;
/// Within a step, a vertex that retires and one that comes may each have a slot beyond the frontier's.
static_assert(cluster_members + 2 * (max_width + 2 - low_slots) <= 128);

constexpr Pattern stem_of(Cluster cluster) { return static_cast<Pattern>(cluster >> cluster_members) << 2 * low_slots; }
constexpr Cluster empty_cluster(Pattern pattern) { return Cluster{pattern >> 2 * low_slots} << cluster_members; }
constexpr unsigned member_of(Pattern pattern) {
    return degree_at(pattern, 0) + 3 * degree_at(pattern, 1) + 9 * degree_at(pattern, 2) + 27 * degree_at(pattern, 3);
}

/// The lowest pattern of a cluster that has any.
inline Pattern first_pattern(Cluster cluster) {
    static constexpr auto low_degrees = [] {
        std::array<std::uint8_t, cluster_members> table{};
        for (unsigned at = 0; at < table.size(); ++at)
            table[at] = at % 3 | at / 3 % 3 << 2 | at / 9 % 3 << 4 | at / 27 << 6;
        return table;
    }();
    // The upper word's zeros count only if the lower word is all zeros.
    const unsigned below = std::countr_zero(static_cast<Pattern>(cluster));
    return stem_of(cluster) | low_degrees[below + below / 64 * std::countr_zero(static_cast<Pattern>(cluster >> 64))];
}

/// None is empty, and their stems rise.
using Clusters = std::span<const Cluster>;
using PackedLayer = Table<Cluster>;

/// The patterns must not fall, but may repeat.
PackedLayer packed(const Context& context, Patterns patterns);
Layer unpacked(const Context& context, Clusters clusters);
std::vector<Layer> unpacked(const Context& context, std::span<const PackedLayer> layers);

/// The values that `make` gives for each of `tasks`, end to end. It is called in parallel, with an empty vector.
template <class Value>
Table<Value> gathered(const Context& context, std::size_t tasks,
                      const std::function<void(std::size_t task, std::vector<Value>& values)>& make) {
    Arena arena(context.budget, context.workers(tasks));
    std::vector<std::span<const std::byte>> pieces(tasks);
    context.for_each(tasks, [&](std::size_t task, unsigned worker) {
        std::vector<Value> values;
        make(task, values);
        pieces[task] = arena.keep(worker, std::as_bytes(std::span(values)));
    });
    std::vector<std::size_t> starts{0};
    for (const auto piece : pieces) starts.push_back(starts.back() + piece.size());
    Table<Value> all(context.budget, starts.back() / sizeof(Value), Fill::anything);
    context.for_each(tasks, [&](std::size_t task, unsigned) {
        std::ranges::copy(pieces[task], std::as_writable_bytes(all).data() + starts[task]);
    });
    return all;
}

}  // namespace ktour::frontier
