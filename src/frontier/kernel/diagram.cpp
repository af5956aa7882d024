// A layer may have millions of patterns, so it is merged in parallel. A small sample of the result tells where to cut
// it into ranges of about equal size. Each task then makes one range, from the stretch of the old layer that each
// choice takes there.
#include "frontier/kernel/diagram.hpp"

#include <cstring>
#include <iterator>
#include <utility>

#include "frontier/kernel/loops.hpp"

namespace ktour::frontier {
namespace {

/// 16 KiB of patterns, chosen by judgement so that a task's buffers stay in the cache.
constexpr std::size_t patterns_per_task = 2048;

/// A choice, followed forward or backward: patterns that pass `test` get `change` added.
struct Shift {
    PatternTest test;
    Pattern change;
    /// The sum is kept only if it passes this.
    PatternTest bounds;

    /// The first pattern of `layer` whose sum with `change` is at least `bound`. A pattern that fails the test may have
    /// a negative sum. No pattern uses its top bit, so comparing the sums as signed numbers keeps them in order.
    const Pattern* first_reaching(Patterns layer, Pattern bound) const {
        return std::partition_point(layer.data(), layer.data() + layer.size(), [&](Pattern pattern) {
            return static_cast<std::int64_t>(pattern + change) < static_cast<std::int64_t>(bound);
        });
    }

    bool rules_out(Patterns some) const {
        return test.rules_out(some.front(), some.back()) ||
               bounds.rules_out(some.front() + change, some.back() + change);
    }
};

/// Above every pattern.
constexpr Pattern pattern_limit = in_slot(slot_count - 1, 1);

/// std::set_union, a pattern at a time, without the branch that it would mispredict half the time.
struct Union {
    bool is_open() const { return one != one_end && other != other_end; }
    void step() {
        // A compiler turns comparisons into branches here, but not the sign of a difference.
        const auto excess = static_cast<std::int64_t>(*one - *other);
        *out++ = *other + (excess & excess >> 63);
        one -= (excess - 1) >> 63;
        other -= ~excess >> 63;
    }
    Pattern* finish() {
        while (is_open()) step();
        return std::copy(other, other_end, std::copy(one, one_end, out));
    }

    const Pattern *one, *one_end, *other, *other_end;
    Pattern* out;
};

/// Each step of a union waits for the one before. So the lower and the upper half are united side by side.
Pattern* unite(const Pattern* one, const Pattern* other, const Pattern* end, Pattern* out) {
    if (one == other) return std::copy(other, end, out);
    const Pattern* const one_middle = one + (other - one) / 2;
    const Pattern* const other_middle = std::lower_bound(other, end, *one_middle);
    Pattern* const middle = out + (one_middle - one) + (other_middle - other);
    Union lower{one, one_middle, other, other_middle, out};
    Union upper{one_middle, other, other_middle, end, middle};
    for (; lower.is_open() && upper.is_open(); upper.step()) lower.step();
    out = lower.finish();
    const std::size_t size = upper.finish() - middle;
    return static_cast<Pattern*>(std::memmove(out, middle, size * sizeof(Pattern))) + size;
}

/// Merges the sorted runs of `patterns` that end at `ends`, two at a time, and drops repeats.
void unite_runs(std::vector<Pattern>& patterns, std::vector<std::size_t> ends) {
    std::vector<Pattern> merged;
    while (ends.size() > 1) {
        merged.resize(patterns.size());
        const Pattern* in = patterns.data();
        Pattern* out = merged.data();
        for (std::size_t run = 0; run < ends.size(); run += 2) {
            const Pattern* middle = patterns.data() + ends[run];
            const Pattern* end = patterns.data() + ends[std::min(run + 1, ends.size() - 1)];
            out = unite(in, middle, end, out);
            in = end;
            ends[run / 2] = out - merged.data();
        }
        ends.resize((ends.size() + 1) / 2);
        merged.resize(ends.back());
        patterns.swap(merged);
    }
}

/// Every 509th pattern of a layer is in its sample, so a range of eight samples has about 4,000 patterns. The stride is
/// a prime so that it cannot fall in step with the patterns' own regularities.
constexpr std::size_t sample_stride = 509;

/// Patterns that cut a layer into even ranges, from 0 to `pattern_limit`, given a sorted sample of it.
std::vector<Pattern> range_bounds(const std::vector<Pattern>& sample) {
    constexpr std::size_t samples_per_range = 8;
    std::vector<Pattern> bounds{0};
    for (std::size_t at = samples_per_range; at < sample.size(); at += samples_per_range) bounds.push_back(sample[at]);
    bounds.push_back(pattern_limit);
    return bounds;
}

std::vector<Pattern> sample_of(Patterns layer) {
    std::vector<Pattern> sample;
    for (std::size_t at = sample_stride; at < layer.size(); at += sample_stride) sample.push_back(layer[at]);
    return sample;
}

/// Sets `found` to the images of `layer` from `low` up to `high`.
void images_between(const Loops& loops, std::span<const Shift> shifts, Patterns layer, Pattern low, Pattern high,
                    std::vector<Pattern>& found) {
    std::vector<std::size_t> ends;
    for (const Shift shift : shifts) {
        Patterns sources(shift.first_reaching(layer, low), shift.first_reaching(layer, high));
        const std::size_t before = found.size();
        // Long stretches may have no image at all. No sample shows them, so one task would be left to read them all.
        for (Patterns batch; !sources.empty(); sources = sources.subspan(batch.size())) {
            batch = sources;
            while (batch.size() > patterns_per_task && !shift.rules_out(batch)) batch = batch.first(batch.size() / 2);
            if (shift.rules_out(batch)) continue;
            const std::size_t size = found.size();
            found.resize(size + batch.size() + loop_slack);
            found.resize(size + loops.images(batch, shift.test, shift.change, shift.bounds, &found[size]));
        }
        if (found.size() > before) ends.push_back(found.size());
    }
    unite_runs(found, std::move(ends));
}

/// All images of `layer`, or only those `within` some patterns.
Layer images(const Context& context, std::span<const Shift> shifts, Patterns layer, std::optional<Patterns> within) {
    std::vector<Pattern> sample;
    images_between(*context.tuning.loops, shifts, sample_of(layer), 0, pattern_limit, sample);
    const std::vector<Pattern> bounds = range_bounds(sample);
    return gather_patterns(context, bounds.size() - 1, [&](std::size_t range, std::vector<Pattern>& found) {
        images_between(*context.tuning.loops, shifts, layer, bounds[range], bounds[range + 1], found);
        if (!within) return;
        Cursor cursor(*within);
        std::size_t size = 0;
        for (const Pattern pattern : found) {
            found[size] = pattern;
            size += cursor.find(pattern) ? 1 : 0;
        }
        found.resize(size);
    });
}

std::vector<Shift> forward_shifts(const SweepStep& step, PatternTest bounds) {
    std::vector<Shift> shifts;
    for (const EdgeChoice& choice : step.choices) shifts.push_back({choice.before, choice.change, bounds});
    return shifts;
}

}  // namespace

std::size_t gallop(Patterns layer, std::size_t from, Pattern pattern) {
    std::size_t stride = 16;
    for (; from + stride < layer.size() && layer[from + stride] < pattern; stride *= 2) from += stride;
    for (std::size_t size = std::min(stride, layer.size() - from); size > 0; size /= 2) {
        from += layer[from + size / 2] < pattern ? size - size / 2 : 0;
    }
    return from;
}

Layer successors(const Context& context, const SweepStep& step, Patterns before, PatternTest bounds) {
    return images(context, forward_shifts(step, bounds), before, std::nullopt);
}

Layer successors_among(const Context& context, const SweepStep& step, Patterns before, Patterns after) {
    return images(context, forward_shifts(step, {}), before, after);
}

Layer those_within(const Context& context, Patterns layer, PatternTest bounds) {
    return images(context, std::array{Shift{.bounds = bounds}}, layer, std::nullopt);
}

Layer predecessors(const Context& context, const SweepStep& step, Patterns after, Patterns before) {
    std::vector<Shift> shifts;
    for (const EdgeChoice& choice : step.choices) shifts.push_back({choice.after, 0 - choice.change});
    return images(context, shifts, after, before);
}

std::vector<Layer> reachable_layers(const Context& context, std::span<const SweepStep> steps, Patterns first) {
    std::vector<Layer> layers;
    layers.emplace_back(context.budget, first);
    for (const SweepStep& step : steps) layers.push_back(successors(context, step, layers.back()));
    return layers;
}

std::vector<Layer> live_layers(const Context& context, std::span<const SweepStep> steps,
                               std::span<const Layer> reachable, Patterns last) {
    std::vector<Layer> layers(steps.size() + 1);
    layers.back() = Layer(context.budget, last);
    for (std::size_t at = steps.size(); at-- > 0;) {
        layers[at] = predecessors(context, steps[at], layers[at + 1], reachable[at]);
    }
    return layers;
}

Layer gather_patterns(const Context& context, std::size_t tasks,
                      const std::function<void(std::size_t, std::vector<Pattern>&)>& make) {
    Arena arena(context.budget, context.workers(tasks));
    std::vector<Patterns> pieces(tasks);
    context.for_each(tasks, [&](std::size_t task, unsigned worker) {
        std::vector<Pattern> patterns;
        make(task, patterns);
        pieces[task] = arena.keep(worker, patterns);
    });
    std::vector<std::size_t> starts{0};
    for (const Patterns piece : pieces) starts.push_back(starts.back() + piece.size());
    Layer layer(context.budget, starts.back(), Fill::anything);
    context.for_each(tasks,
                     [&](std::size_t task, unsigned) { std::ranges::copy(pieces[task], layer.data() + starts[task]); });
    return layer;
}

Layer sorted_layer(const Context& context, Table<Pattern> patterns) {
    // Sorted pieces, and then one task for each range of patterns, which merges what the pieces have in that range.
    const std::size_t pieces = std::clamp<std::size_t>(patterns.size() / (2 * patterns_per_task), 1, 256);
    context.for_each(pieces,
                     [&](std::size_t piece, unsigned) { std::ranges::sort(piece_of(patterns, piece, pieces)); });
    const Shift stay{};
    std::vector<Pattern> sample = sample_of(patterns);
    std::ranges::sort(sample);
    const std::vector<Pattern> bounds = range_bounds(sample);
    return gather_patterns(context, bounds.size() - 1, [&](std::size_t range, std::vector<Pattern>& found) {
        std::vector<std::size_t> ends;
        for (std::size_t piece = 0; piece < pieces; ++piece) {
            const Patterns run = piece_of(patterns, piece, pieces);
            std::unique_copy(stay.first_reaching(run, bounds[range]), stay.first_reaching(run, bounds[range + 1]),
                             std::back_inserter(found));
            ends.push_back(found.size());
        }
        unite_runs(found, std::move(ends));
    });
}

}  // namespace ktour::frontier
