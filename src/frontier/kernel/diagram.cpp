// A layer may have millions of clusters, so it is merged in parallel. A small sample of the result tells where to cut
// it into ranges of about equal size. Each task then makes one range, from the stretch of the old layer that each
// choice takes there.
#include "frontier/kernel/diagram.hpp"

#include <cstring>
#include <utility>

namespace ktour::frontier {
namespace {

/// 16 KiB of clusters, chosen by judgement so that a task's buffers stay in the cache.
constexpr std::size_t clusters_per_batch = 1024;

/// The members of any cluster whose lowest slots pass a test.
Cluster passing_members(PatternTest test) {
    Cluster members = 1;
    for (unsigned slot = 0, stride = 1; slot < low_slots; ++slot, stride *= 3) {
        const Cluster lower = std::exchange(members, 0);
        for (unsigned degree = 0; degree <= 2; ++degree)
            members |= degree_at(test.misses(in_slot(slot, degree)), slot) == 0 ? lower << degree * stride : 0;
    }
    return members;
}

/// To the left, or to the right if `bits` is negative.
Cluster rotated(Cluster members, int bits) { return members << (bits & 127) | members >> (-bits & 127); }

/// A choice, followed forward or backward: patterns that pass `test` get `change` added, and the sum is kept if it
/// passes `bounds`. No slot of such a sum carries into the next, so a cluster's members all move by as many bits.
class Shift {
public:
    /// Some pattern must pass `test`.
    Shift(PatternTest test, Pattern change, PatternTest bounds)
        : test_(test), bounds_(bounds), kept_(passing_members(test)) {
        const Pattern example = first_pattern(kept_);
        turn_ = static_cast<int>(member_of(example + change) - member_of(example));
        change_ = (example + change) >> 2 * low_slots << 2 * low_slots;
        kept_ &= rotated(passing_members(bounds), -turn_);
    }

    /// The first cluster whose image has at least this stem. A stem that fails the test may have a negative sum. No
    /// pattern uses its top bit, so comparing the sums as signed numbers keeps them in order.
    const Cluster* first_reaching(Clusters layer, Pattern stem) const {
        const Cluster* first = layer.data();
        for (std::size_t size = layer.size(); size > 0; size /= 2)
            first += (size - size / 2) & static_cast<std::int64_t>(stem_of(first[size / 2]) + change_ - stem) >> 63;
        return first;
    }

    bool rules_out(Clusters some) const {
        const Pattern low = stem_of(some.front());
        const Pattern high = stem_of(some.back()) + in_slot(low_slots, 1) - 1;
        return test_.rules_out(low, high) || bounds_.rules_out(low + change_, high + change_);
    }

    /// Writes the images, and returns their end. Which clusters have one is as good as random, so it takes no branch.
    Cluster* images(Clusters some, Cluster* __restrict out) const {
        for (const Cluster cluster : some) {
            const Pattern stem = stem_of(cluster);
            const Pattern misses = test_.misses(stem) | bounds_.misses(stem + change_);
            *out = rotated(cluster & kept_, turn_) | empty_cluster(stem + change_);
            out += ((cluster & kept_) != 0) & (misses < in_slot(low_slots, 1));
        }
        return out;
    }

private:
    PatternTest test_;
    PatternTest bounds_;
    /// The members whose lowest slots pass both tests.
    Cluster kept_;
    /// What it adds to a stem, and by how many bits it rotates the members.
    Pattern change_;
    int turn_;
};

/// Above every stem.
constexpr Pattern stem_limit = in_slot(slot_count - 1, 1);

/// All ones if the first stem is no higher than the second. A compiler would turn a comparison into a branch.
std::int64_t is_not_above(Cluster one, Cluster other) {
    return static_cast<std::int64_t>(stem_of(one) - stem_of(other) - 1) >> 63;
}

/// std::set_union, a cluster at a time, without the branch that it would mispredict half the time.
struct Union {
    bool is_open() const { return one != one_end && other != other_end; }
    void step() {
        const std::int64_t takes_one = is_not_above(*one, *other);
        const std::int64_t takes_other = is_not_above(*other, *one);
        *out++ = (*one & SignedWide{takes_one}) | (*other & SignedWide{takes_other});
        one -= takes_one;
        other -= takes_other;
    }
    Cluster* finish() {
        while (is_open()) step();
        return std::copy(other, other_end, std::copy(one, one_end, out));
    }

    const Cluster *one, *one_end, *other, *other_end;
    Cluster* out;
};

/// Each step of a union waits for the one before. So the lower and the upper half are united side by side.
Cluster* unite(const Cluster* one, const Cluster* other, const Cluster* end, Cluster* out) {
    if (one == other) return std::copy(other, end, out);
    const Cluster* const one_middle = one + (other - one) / 2;
    const Cluster* const other_middle = std::lower_bound(other, end, *one_middle & ~all_members);
    Cluster* const middle = out + (one_middle - one) + (other_middle - other);
    Union lower{one, one_middle, other, other_middle, out};
    Union upper{one_middle, other, other_middle, end, middle};
    for (; lower.is_open() && upper.is_open(); upper.step()) lower.step();
    out = lower.finish();
    const std::size_t size = upper.finish() - middle;
    return static_cast<Cluster*>(std::memmove(out, middle, size * sizeof(Cluster))) + size;
}

/// Merges the sorted runs of `clusters` that end at `ends`, two at a time.
void unite_runs(std::vector<Cluster>& clusters, std::vector<std::size_t> ends) {
    std::vector<Cluster> merged;
    while (ends.size() > 1) {
        merged.resize(clusters.size());
        const Cluster* in = clusters.data();
        Cluster* out = merged.data();
        for (std::size_t run = 0; run < ends.size(); run += 2) {
            const Cluster* middle = clusters.data() + ends[run];
            const Cluster* end = clusters.data() + ends[std::min(run + 1, ends.size() - 1)];
            out = unite(in, middle, end, out);
            in = end;
            ends[run / 2] = out - merged.data();
        }
        ends.resize((ends.size() + 1) / 2);
        merged.resize(ends.back());
        clusters.swap(merged);
    }
}

/// Leaves only the patterns that are also in `layer`.
void intersect(std::vector<Cluster>& clusters, Clusters layer) {
    Cluster* out = clusters.data();
    constexpr std::ptrdiff_t far = 64;
    auto other = layer.begin();
    for (auto one = clusters.begin(); one != clusters.end() && other != layer.end();) {
        if (layer.end() - other > far && other[far] < *one)
            other = std::lower_bound(other, layer.end() - 1, *one & ~all_members);
        const std::int64_t takes_one = is_not_above(*one, *other);
        const std::int64_t takes_other = is_not_above(*other, *one);
        // `out` may be `one`, which must stay as it is until it is taken.
        const Cluster both = *out = *one & (*other | SignedWide{~takes_one});
        out -= takes_one & takes_other & -std::int64_t{(both & all_members) != 0};
        one -= takes_one;
        other -= takes_other;
    }
    clusters.resize(out - clusters.data());
}

/// Sets `found` to the images of `layer` with stems from `low` up to `high`.
void images_between(std::span<const Shift> shifts, Clusters layer, Pattern low, Pattern high,
                    std::vector<Cluster>& found) {
    std::vector<std::size_t> ends;
    for (const Shift& shift : shifts) {
        Clusters sources(shift.first_reaching(layer, low), shift.first_reaching(layer, high));
        const std::size_t before = found.size();
        // Long stretches may have no image at all. No sample shows them, so one task would be left to read them all.
        for (Clusters batch; !sources.empty(); sources = sources.subspan(batch.size())) {
            batch = sources;
            while (batch.size() > clusters_per_batch && !shift.rules_out(batch)) batch = batch.first(batch.size() / 2);
            if (shift.rules_out(batch)) continue;
            const std::size_t size = found.size();
            found.resize(size + batch.size());
            found.resize(shift.images(batch, &found[size]) - found.data());
        }
        if (found.size() > before) ends.push_back(found.size());
    }
    unite_runs(found, std::move(ends));
}

/// All images of `layer`, or only those `within` some patterns.
PackedLayer images(const Context& context, std::span<const Shift> shifts, Clusters layer,
                   std::optional<Clusters> within) {
    // A range has about 2,000 clusters. The stride is a prime so that it cannot fall in step with the patterns' own
    // regularities.
    constexpr std::size_t sample_stride = 251;
    constexpr std::size_t samples_per_range = 8;
    std::vector<Cluster> sources;
    for (std::size_t at = sample_stride; at < layer.size(); at += sample_stride) sources.push_back(layer[at]);
    std::vector<Cluster> sample;
    images_between(shifts, sources, 0, stem_limit, sample);
    std::vector<Pattern> bounds{0};
    for (std::size_t at = samples_per_range; at < sample.size(); at += samples_per_range)
        bounds.push_back(stem_of(sample[at]));
    bounds.push_back(stem_limit);
    return gathered<Cluster>(context, bounds.size() - 1, [&](std::size_t range, std::vector<Cluster>& found) {
        images_between(shifts, layer, bounds[range], bounds[range + 1], found);
        if (within) intersect(found, *within);
    });
}

std::vector<Shift> forward_shifts(const SweepStep& step, PatternTest bounds) {
    std::vector<Shift> shifts;
    for (const EdgeChoice& choice : step.choices) shifts.emplace_back(choice.before, choice.change, bounds);
    return shifts;
}

}  // namespace

PackedLayer successors(const Context& context, const SweepStep& step, Clusters before, PatternTest bounds) {
    return images(context, forward_shifts(step, bounds), before, std::nullopt);
}

PackedLayer successors_among(const Context& context, const SweepStep& step, Clusters before, Clusters after) {
    return images(context, forward_shifts(step, {}), before, after);
}

PackedLayer those_within(const Context& context, Clusters layer, PatternTest bounds) {
    return images(context, std::array{Shift({}, 0, bounds)}, layer, std::nullopt);
}

PackedLayer predecessors(const Context& context, const SweepStep& step, Clusters after, Clusters before) {
    std::vector<Shift> shifts;
    for (const EdgeChoice& choice : step.choices) shifts.emplace_back(choice.after, 0 - choice.change, PatternTest{});
    return images(context, shifts, after, before);
}

std::vector<PackedLayer> reachable_layers(const Context& context, std::span<const SweepStep> steps, Patterns first) {
    std::vector<PackedLayer> layers;
    layers.push_back(packed(context, first));
    for (const SweepStep& step : steps) layers.push_back(successors(context, step, layers.back()));
    return layers;
}

std::vector<PackedLayer> live_layers(const Context& context, std::span<const SweepStep> steps,
                                     std::span<const PackedLayer> reachable, Patterns last) {
    std::vector<PackedLayer> layers(steps.size() + 1);
    layers.back() = packed(context, last);
    for (std::size_t at = steps.size(); at-- > 0;) {
        layers[at] = predecessors(context, steps[at], layers[at + 1], reachable[at]);
    }
    return layers;
}

}  // namespace ktour::frontier
