#include "frontier/kernel/layer.hpp"

namespace ktour::frontier {

std::size_t gallop(Patterns layer, std::size_t from, Pattern pattern) {
    std::size_t stride = 16;
    for (; from + stride < layer.size() && layer[from + stride] < pattern; stride *= 2) from += stride;
    for (std::size_t size = std::min(stride, layer.size() - from); size > 0; size /= 2) {
        from += layer[from + size / 2] < pattern ? size - size / 2 : 0;
    }
    return from;
}

PackedLayer packed(const Context& context, Patterns patterns) {
    const std::size_t tasks = context.tasks_for(patterns.size(), 8 * Context::least_indices_per_task);
    // A task begins with the cluster that its share of the patterns begins in.
    const auto start_of = [&](std::size_t task) {
        const std::size_t at = patterns.size() * task / tasks;
        return at == patterns.size() ? patterns.end()
                                     : std::ranges::lower_bound(patterns, stem_of(empty_cluster(patterns[at])));
    };
    return gathered<Cluster>(context, tasks, [&](std::size_t task, std::vector<Cluster>& clusters) {
        for (const Pattern pattern : Patterns(start_of(task), start_of(task + 1))) {
            const Cluster empty = empty_cluster(pattern);
            if (clusters.empty() || clusters.back() < empty) clusters.push_back(empty);
            clusters.back() |= Cluster{1} << member_of(pattern);
        }
    });
}

Layer unpacked(const Context& context, Clusters clusters) {
    const std::size_t tasks = context.tasks_for(clusters.size(), 2 * Context::least_indices_per_task);
    return gathered<Pattern>(context, tasks, [&](std::size_t task, std::vector<Pattern>& patterns) {
        for (Cluster left : piece_of(clusters, task, tasks)) {
            for (; (left & all_members) != 0; left &= left - 1) patterns.push_back(first_pattern(left));
        }
    });
}

std::vector<Layer> unpacked(const Context& context, std::span<const PackedLayer> layers) {
    std::vector<Layer> plain;
    for (const PackedLayer& layer : layers) plain.push_back(unpacked(context, layer));
    return plain;
}

}  // namespace ktour::frontier
