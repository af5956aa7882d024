#include "frontier/tally.hpp"

#include <array>
#include <bit>
#include <cstdlib>
#include <limits>
#include <type_traits>

namespace ktour::frontier {
namespace {

using Word = std::uint64_t;

/// All ones if the number whose top word this is is negative.
Word sign_of(Word top) { return 0 - (top >> 63); }

/// Adds `weight` times a count to a sum that has at least as many words.
void add_multiple(std::span<Word> sum, std::span<const Word> count, int weight) {
    SignedWide carry = 0;
    for (std::size_t at = 0; at < sum.size(); ++at) {
        carry += SignedWide{at < count.size() ? count[at] : sign_of(count.back())} * weight + sum[at];
        sum[at] = static_cast<Word>(carry);
        carry >>= 64;
    }
}

/// By how many bits a step can raise the largest count. A choice takes at most `max_ends` pairings to any one.
unsigned growth_bits(const Step& step) {
    unsigned factor = 0;
    for (const Choice& choice : step.choices) factor += std::abs(choice.weight) * Splice<Wide>::max_ends;
    return std::bit_width(factor);
}

/// What a worker keeps from one task to the next.
struct alignas(64) Scratch {
    /// The states of the pattern at hand, and zeros after them.
    Table<Word> states;
    /// A hash table of their numbers, counted from `first_number`. Lower numbers are left over from earlier patterns,
    /// and stand for empty places, so that the table need not be cleared.
    Table<std::uint32_t> numbers;
    std::uint32_t first_number = 1;
    /// The bits of all counts, of negative ones inverted.
    std::vector<Word> magnitudes;
};

/// The states of a predecessor, and the choice that leads from it.
struct Link {
    const Choice* choice;
    Pattern pattern;
    States states;
};

/// Collects the states of one pattern. If `short_counts`, all counts have one word.
template <class Pairing, bool short_counts>
class Collector {
public:
    /// Gets ready for at most `most` distinct pairings.
    Collector(Budget& budget, Scratch& scratch, unsigned from_count_words, unsigned to_count_words, std::size_t most)
        : from_count_words_(from_count_words), to_count_words_(to_count_words) {
        // A sparse table, because it is the collisions that cost: everything else goes without a branch.
        // Only a small one can be very sparse and still stay in the cache.
        const unsigned sparseness_bits = most < 1024 ? 4 : 2;
        constexpr std::size_t most_numbers = std::numeric_limits<std::uint32_t>::max() / 2;
        if (most >= most_numbers) throw OutOfRoom();
        const unsigned bits = std::bit_width(most) + sparseness_bits;
        scratch.states.make_room(budget, (most + 1) * to_words());
        scratch.numbers.make_room(budget, std::size_t{1} << bits);
        if (scratch.first_number > most_numbers) {
            std::ranges::fill(scratch.numbers, 0);
            scratch.first_number = 1;
        }
        states_ = scratch.states.data();
        numbers_ = scratch.numbers.data();
        first_number_ = scratch.first_number;
        shift_ = 64 - bits;
    }

    /// Adds what a choice makes of some states. `completes` says that it closes the tour.
    void add(const Link& link, bool completes) {
        const auto never = [](auto) { return false; };
        const unsigned ends = loose_ends(link.pattern);
        if (needs_wide(ends) != std::is_same_v<Pairing, Wide>) return add_repacked(link, ends);
        using Kind = typename Splice<Pairing>::Kind;
        const Splice<Pairing> splice(*link.choice, link.pattern);
        const auto closes = [=](Pairing pairing) { return splice.closes(pairing); };
        switch (splice.kind()) {
            case Kind::keep: return add_each<Pairing>(link, never, [](Pairing same) { return same; });
            case Kind::open: return add_each<Pairing>(link, never, [=](Pairing old) { return splice.open(old); });
            case Kind::extend: return add_each<Pairing>(link, never, [=](Pairing old) { return splice.extend(old); });
            case Kind::join:
                if (completes) return add_each<Pairing>(link, never, [](Pairing) { return Pairing{0}; });
                return add_each<Pairing>(link, closes, [=](Pairing old) { return splice.join(old); });
        }
    }

    /// Moves the states to a shelf, and leaves the scratch ready for the next pattern.
    States finish(Scratch& scratch, Arena& arena, unsigned worker) const {
        const std::span<Word> states(states_, size_ * to_words());
        for (unsigned word = pairing_words<Pairing>; word < to_words(); ++word) {
            Word bits = 0;
            for (std::size_t at = 0; at < states.size(); at += to_words()) {
                bits |= states[at + word] ^ sign_of(states[at + to_words() - 1]);
            }
            scratch.magnitudes[word - pairing_words<Pairing>] |= bits;
        }
        const States kept = arena.keep(worker, states);
        std::ranges::fill(states, 0);
        scratch.first_number += size_;
        return kept;
    }

private:
    std::size_t to_words() const { return pairing_words<Pairing> + (short_counts ? 1 : to_count_words_); }

    /// For the choices that lead across the limit of one word.
    void add_repacked(const Link& link, unsigned ends) {
        const Splice<Wide> splice(*link.choice, link.pattern);
        if constexpr (std::is_same_v<Pairing, Wide>) {
            const auto open = [=](Word old) { return splice.open(repacked<Wide>(old, ends)); };
            add_each<Word>(
                link, [](Word) { return false; }, open);
        } else {
            const auto join = [=](Wide old) { return repacked<Word>(splice.join(old), ends - 2); };
            add_each<Wide>(
                link, [=](Wide old) { return splice.closes(old); }, join);
        }
    }

    template <class Old, class Drops, class Change>
    void add_each(const Link& link, const Drops drops, const Change change) {
        Collector local = *this;  // stores to the tables cannot alias a copy, so it stays in registers
        const int weight = link.choice->weight;
        const std::size_t stride = pairing_words<Old> + (short_counts ? 1 : from_count_words_);
        const Word* const end = link.states.data() + link.states.size();
        for (const Word* state = link.states.data(); state != end; state += stride) {
            const auto pairing = pairing_at<Old>(state);
            if (drops(pairing)) continue;
            Word* sum = local.find_or_add(change(pairing)) + pairing_words<Pairing>;
            if constexpr (short_counts) {
                *sum += state[pairing_words<Old>] * weight;
            } else {
                add_multiple({sum, to_count_words_}, {state + pairing_words<Old>, from_count_words_}, weight);
            }
        }
        size_ = local.size_;
    }

    [[gnu::always_inline]] Word* find_or_add(Pairing pairing) {
        for (Word place = hash_of(pairing);; place += Word{1} << shift_) {
            std::uint32_t& entry = numbers_[place >> shift_];
            const std::uint32_t number = std::min(entry - first_number_, size_);
            Word* state = states_ + number * to_words();
            // The state after the last is zero, so one test covers both a new pairing and a known one.
            const auto found = pairing_at<Pairing>(state);
            if (std::min(found, found ^ pairing) != 0) [[unlikely]] {
                continue;
            }
            std::memcpy(state, &pairing, sizeof pairing);
            entry = first_number_ + number;
            size_ += number == size_ ? 1 : 0;
            return state;
        }
    }

    std::size_t from_count_words_;
    std::size_t to_count_words_;
    Word* states_;
    std::uint32_t* numbers_;
    std::uint32_t first_number_;
    std::uint32_t size_ = 0;
    unsigned shift_;
};

/// One step of the count.
struct Advance {
    /// Fills in the states of some patterns of the next layer.
    template <bool short_counts>
    void pull(Patterns targets, States* results, Scratch& scratch, unsigned worker) const {
        std::vector<Cursor> cursors(step.choices.size(), Cursor(before));
        std::vector<Link> links;
        for (const Pattern target : targets) {
            links.clear();
            for (std::size_t at = 0; at < cursors.size(); ++at) {
                const Choice& choice = step.choices[at];
                const Pattern source = target - choice.change;
                const auto index = choice.after(target) ? cursors[at].find(source) : std::nullopt;
                if (index) links.push_back({&choice, source, from.states[*index]});
            }
            *results++ = needs_wide(loose_ends(target)) ? collect<Wide, short_counts>(target, links, scratch, worker)
                                                        : collect<Word, short_counts>(target, links, scratch, worker);
        }
    }

    template <class Pairing, bool short_counts>
    States collect(Pattern target, std::span<const Link> links, Scratch& scratch, unsigned worker) const {
        std::size_t words = 0;
        for (const Link& link : links) words += link.states.size();
        const auto most = std::min<std::uint64_t>(words / (1 + from.count_words), all_pairings(loose_ends(target)));
        Collector<Pairing, short_counts> collector(budget, scratch, from.count_words, to.count_words, most);
        for (const Link& link : links) collector.add(link, target == step.finished);
        return collector.finish(scratch, to.arena, worker);
    }

    Budget& budget;
    const Step& step;
    Patterns before;
    const Tally& from;
    Tally& to;
};

}  // namespace

Tally Tally::start(const Context& context, Patterns layer) {
    Tally tally{.states = {context.budget, layer.size()}, .arena = {context.budget, 1}};
    if (!layer.empty() && layer.front() == 0) tally.states.front() = tally.arena.keep(0, std::array<Word, 2>{0, 1});
    return tally;
}

Tally advance(const Context& context, const Step& step, Patterns before, const Tally& tally, Patterns after) {
    constexpr std::size_t least_words_per_task = 8192;
    const std::size_t work = tally.arena.words() + after.size();
    const std::size_t tasks = std::clamp<std::size_t>(after.size(), 1, context.tasks_for(work, least_words_per_task));
    const unsigned workers = tasks == 1 ? 1 : context.run.threads();
    const unsigned count_words = std::max((tally.count_bits + growth_bits(step)) / 64 + 1, tally.count_words);
    Tally next{.count_words = count_words,
               .states = {context.budget, after.size(), Fill::anything},
               .arena = {context.budget, workers}};

    const auto pull = count_words == 1 ? &Advance::pull<true> : &Advance::pull<false>;
    const Advance job{context.budget, step, before, tally, next};
    std::vector<Scratch> scratches(workers);
    context.for_each(tasks, [&](std::size_t task, unsigned worker) {
        const Patterns targets = piece_of(after, task, tasks);
        scratches[worker].magnitudes.resize(count_words);
        (job.*pull)(targets, next.states.data() + (targets.data() - after.data()), scratches[worker], worker);
    });
    for (const Scratch& scratch : scratches) {
        for (unsigned word = 0; word < scratch.magnitudes.size(); ++word) {
            const unsigned bits = std::bit_width(scratch.magnitudes[word]);
            if (bits > 0) next.count_bits = std::max(next.count_bits, 64 * word + bits);
        }
    }
    return next;
}

Tally advance_through(const Context& context, std::span<const Step> steps, std::span<const Layer> layers, Tally tally) {
    for (std::size_t at = 0; at < steps.size(); ++at)
        tally = advance(context, steps[at], layers[at], tally, layers[at + 1]);
    return tally;
}

}  // namespace ktour::frontier
