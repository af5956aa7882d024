#include "frontier/join.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>

#include "frontier/products.hpp"
#include "frontier/signature.hpp"

namespace ktour::frontier {
namespace {

/// With fewer states on its shorter side, testing all pairs of a meeting is quicker than dividing it into cases.
constexpr std::size_t least_divided = 1000;

/// The cases of a meeting that one task takes: every `stride`-th mate of the last end, from `first` on.
struct Mates {
    unsigned first = 0;
    unsigned stride = 1;
};

/// A function that takes the pattern's pairings to those of its image under `to_first`.
template <class Pairing>
auto renumbering(Pattern pattern, const SlotMap& to_first) {
    const Pattern image = moved_pattern(pattern, to_first);
    std::array<std::uint8_t, Splice<Pairing>::max_ends> numbers{};
    unsigned ends = 0;
    for (Slot slot = 0; (pattern >> (2 * slot)) != 0; ++slot) {
        if (degree_at(pattern, slot) == 1) numbers[ends++] = loose_ends_below(image, to_first[slot]);
    }
    return [=](Pairing pairing) {
        Pairing result = 0;
        for (unsigned end = 0; end < ends; ++end) {
            result |= Splice<Pairing>::in_field(numbers[end], numbers[Splice<Pairing>::mate(pairing, end)]);
        }
        return result;
    };
}

/// Joins the meetings whose pairings have this type.
template <class Pairing>
class MeetingJoiner {
public:
    MeetingJoiner(const Context& context, Products& products, std::size_t signatures)
        : context_(context), products_(products), signer_(context.budget, signatures) {}

    /// The two sides of the meeting, or of the case in hand, that has so many ends.
    std::array<Operand<Pairing>, 2>& sides(unsigned ends) { return levels_[ends / 2]; }

    /// Joins sides(ends).
    void add(unsigned ends, unsigned weight, Mates mates = {}) {
        const auto& [one, other] = sides(ends);
        const Operand<Pairing>& longer = one.size() < other.size() ? other : one;
        const Operand<Pairing>& shorter = one.size() < other.size() ? one : other;
        if (shorter.size() < least_divided && mates.stride == 1) {
            return products_.add(sign(longer, ends, signatures_[0]), sign(shorter, ends, signatures_[1]), ends, weight);
        }
        auto& [merged, selected] = sides(ends - 2);
        for (unsigned mate = mates.first; mate < ends - 1; mate += mates.stride) {
            context_.run.throw_if_stopping();
            const Splice<Pairing> path(mate, ends - 1);
            selected.select(context_.budget, shorter, path);
            if (selected.size() == 0) continue;
            merged.merge(context_.budget, longer, path, ends - 2);
            add(ends - 2, weight);
        }
    }

private:
    Signed sign(const Operand<Pairing>& side, unsigned ends, Table<std::uint64_t>& signatures) {
        const std::size_t words = signature_words(ends);
        signatures.make_room(context_.budget, side.size() * words);
        std::uint64_t* signature = signatures.data();
        for (const Pairing pairing : side.pairings())
            signer_.sign(pairing, ends, std::exchange(signature, signature + words));
        return {side.size(), signatures, side.counts()};
    }

    const Context& context_;
    Products& products_;
    Signer<Pairing> signer_;
    std::array<Table<std::uint64_t>, 2> signatures_;
    std::array<std::array<Operand<Pairing>, 2>, Splice<Pairing>::max_ends / 2 + 1> levels_;
};

/// One worker's tables, and its share of the total.
class Joiner {
public:
    Joiner(const Context& context, const Tally& first, const Tally& second)
        : budget_(context.budget),
          first_(first),
          second_(second),
          products_(context, digits_of(first) + digits_of(second) - 1),
          narrow_(context, products_, first.arena.words() + second.arena.words()),
          wide_(context, products_, (first.arena.words() + second.arena.words()) / 1024) {}

    void add(const Meeting& meeting, Pattern second_pattern, const SlotMap& to_first, Mates mates) {
        const States first = first_.states[meeting.first];
        const States second = second_.states[meeting.second];
        if (first.empty() || second.empty()) return;
        const unsigned ends = loose_ends(second_pattern);
        const auto add_with = [&]<class Pairing>(MeetingJoiner<Pairing>& joiner) {
            auto& [one, other] = joiner.sides(ends);
            one.load(budget_, first_, first, std::identity());
            if (to_first == same_slots) {
                other.load(budget_, second_, second, std::identity());
            } else {
                other.load(budget_, second_, second, renumbering<Pairing>(second_pattern, to_first));
            }
            joiner.add(ends, meeting.weight, mates);
        };
        return needs_wide(ends) ? add_with(wide_) : add_with(narrow_);
    }

    Count total() const { return products_.total(); }

private:
    Budget& budget_;
    const Tally& first_;
    const Tally& second_;
    Products products_;
    MeetingJoiner<std::uint64_t> narrow_;
    MeetingJoiner<Wide> wide_;
};

/// A run of meetings, or some cases of a single one that would hold up the other workers.
struct JoinTask {
    std::span<const Meeting> meetings;
    Mates mates;
};

/// Tasks of about equal work. Meetings differ in it by millions to one.
std::vector<JoinTask> join_tasks(const Context& context, const Tally& first, const Tally& second, Patterns second_layer,
                                 std::span<const Meeting> meetings) {
    // Work is counted in words read. A meeting that is divided is read about once for each end.
    constexpr std::size_t least_work = 1 << 13;
    const Table<std::size_t> works(context.budget, meetings.size(), Fill::anything);
    context.for_each_index(meetings.size(), [&](std::size_t at) {
        const std::size_t one = first.states[meetings[at].first].size();
        const std::size_t other = second.states[meetings[at].second].size();
        const unsigned ends = loose_ends(second_layer[meetings[at].second]);
        const std::size_t readings = std::min<std::size_t>(std::min(one, other) / least_divided, ends);
        works[at] = (one + other) * (1 + readings);
    });
    const std::size_t total = std::accumulate(works.begin(), works.end(), std::size_t{1});
    const std::size_t wanted = std::max(total / (Context::tasks_per_thread * context.run.threads()), least_work);
    std::vector<JoinTask> tasks;
    for (std::size_t begin = 0, end = 0; begin < meetings.size(); begin = end) {
        std::size_t work = works[end++];
        while (end < meetings.size() && work + works[end] <= wanted) work += works[end++];
        // Each slice loads both sides again, so they are kept longer than other tasks.
        const unsigned ends = loose_ends(second_layer[meetings[begin].second]);
        const auto slices =
            static_cast<unsigned>(std::min<std::size_t>(work / (4 * wanted) + 1, ends < 4 ? 1 : ends - 1));
        for (unsigned slice = 0; slice < slices; ++slice)
            tasks.push_back({meetings.subspan(begin, end - begin), {slice, slices}});
    }
    return tasks;
}

}  // namespace

Count join(const Context& context, const Tally& first, const Tally& second, Patterns second_layer,
           const SlotMap& to_first, std::span<const Meeting> meetings) {
    const std::vector<JoinTask> tasks = join_tasks(context, first, second, second_layer, meetings);
    std::vector<std::unique_ptr<Joiner>> joiners(context.run.threads());
    context.for_each(tasks.size(), [&](std::size_t at, unsigned worker) {
        auto& joiner = joiners[worker];
        if (!joiner) joiner = std::make_unique<Joiner>(context, first, second);
        for (const Meeting& meeting : tasks[at].meetings) {
            joiner->add(meeting, second_layer[meeting.second], to_first, tasks[at].mates);
        }
    });
    Count total;
    for (const auto& joiner : joiners) {
        if (joiner) total += joiner->total();
    }
    return total;
}

}  // namespace ktour::frontier
