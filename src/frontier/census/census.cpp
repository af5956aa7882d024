// The scored states of all the meetings would take some 100 GB on 8x8, so they are made for some thousands of meetings
// at a time: a pass. Passes begin short, and grow until their states fill the room that is set aside for them. A search
// for the best tour tightens its condition after each pass, so that the later ones drop nearly all their states.
#include "frontier/census/census.hpp"

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "board/graph/group.hpp"
#include "frontier/census/scored_join.hpp"
#include "frontier/kernel/meetings.hpp"
#include "system/fail.hpp"

namespace ktour::frontier {
namespace {

constexpr PackedScores no_tour = UINT64_MAX;

/// The squares of a cycle in order, beginning after its joints if it has any.
std::vector<Vertex> cycle_of(const Graph& graph, std::span<const EdgeId> edges) {
    std::vector<Vertex> both_neighbours(graph.size());
    Vertex at = graph.size() - 1;
    Vertex before = 0;
    for (const EdgeId id : edges) {
        const Edge& edge = graph.edges[id];
        both_neighbours[edge.a] ^= edge.b;
        both_neighbours[edge.b] ^= edge.a;
        if (edge.b == at) before = edge.a;
    }
    std::vector<Vertex> cycle;
    for (; cycle.size() < graph.squares(); before = std::exchange(at, both_neighbours[at] ^ before)) {
        if (!graph.is_joint(at)) cycle.push_back(at);
    }
    return cycle;
}

/// A number times 2^32 for each `digit`.
Count shifted_by_digits(Wide number, std::size_t digit) {
    std::vector<Word> limbs(digit / 2);
    limbs.insert(limbs.end(), {static_cast<Word>(number), static_cast<Word>(number >> 64)});
    return Count::from_limbs(limbs) * (Word{1} << (digit % 2 * 32));
}

}  // namespace

struct Census::Pass {
    Patterns meetings;
    /// For each of them, the field of its best tour with `flip_` applied, or `no_tour`.
    std::vector<PackedScores> best = std::vector(meetings.size(), no_tour);
    /// For each worker, the cycles by the aim's field and the place of their digit.
    std::vector<std::unordered_map<PackedScores, Wide>> cycles = {};
    std::uint64_t most_leased = 0;
};

Census::Census(const Graph& graph, const Order& order, const Rules& rules, Aim aim, std::optional<std::size_t> score,
               Run& run)
    : conditions(rules.where),
      graph_(graph),
      steps_(graph, order, rules),
      aim_(aim),
      score_(score),
      space_(run, graph.size()) {
    if (halves_.times_counted() != 1) refuse_foreign_work();
    try {
        layers_ = Meetings(space_.context, halves_, {}, first_fronts(space_.context, 2)).live_layers(space_.context);
        meetings_ = unpacked(space_.context, layers_[0].back());
        for (const auto& side : layers_) {
            for (const Clusters layer : side)
                is_wide_ |= std::ranges::any_of(unpacked(space_.context, layer), needs_wide, loose_ends);
        }
    } catch (const OutOfRoom&) {
        refuse_for_memory(run);
    }
}

/// Sweeps both sides to the pass's meetings, and joins them. With `visit`, it shows their tours in place of counting.
template <class Pairing>
void Census::take(Pass& pass, const ScoreLimits& limits, const OnTour& visit) const {
    const Context& context = space_.context;
    const bool counts = aim_ == Aim::count;
    // Where a score has a limit on its best side, the best of some states may be too good, so all must be kept.
    const bool ranks = !counts && score_ &&
                       (flip_ == 0 ? conditions[*score_].least == INT64_MIN : conditions[*score_].most == INT64_MAX);
    const CensusTask task{steps_, limits, counts && !visit ? steps_.next_digit : 0, ranks ? field_.mask : 0, flip_};
    const auto sweep = [&](unsigned side, Patterns last) {
        auto layers = unpacked(context, live_layers(context, halves_.steps(side), layers_[side], last));
        return ScoredSweep<Pairing>(context, task, side, std::move(layers), visit != nullptr);
    };
    std::vector<Pattern> complements(pass.meetings.rbegin(), pass.meetings.rend());
    for (Pattern& pattern : complements) pattern = complement(pattern, halves_.width());
    const ScoredSweep<Pairing> first = sweep(0, pass.meetings);
    const ScoredSweep<Pairing> second = sweep(1, complements);
    pass.most_leased = std::max(first.most_leased, second.most_leased);

    pass.cycles.resize(context.run.threads());
    std::vector<std::unique_ptr<ScoredJoin<Pairing>>> joins(context.run.threads());
    context.for_each(pass.meetings.size(), [&](std::size_t at, unsigned worker) {
        auto& join = joins[worker];
        if (!join) join = std::make_unique<ScoredJoin<Pairing>>(context, task);
        const Pattern meeting = pass.meetings[at];
        const Pattern other = complement(meeting, halves_.width());
        const unsigned copies = halves_.class_size(meeting) * graph_.directions;
        join->on_cycles = [&](PackedScores scores, Wide cycles) {
            pass.best[at] = std::min(pass.best[at], (scores ^ flip_) & field_.mask);
            if (counts) pass.cycles[worker][scores & (field_.mask | (0 - steps_.next_digit))] += cycles * copies;
            context.run.check_preparation(pass.cycles[worker].size() * pass.cycles.size() * bytes_per_value);
        };
        const auto show_tours = [&](const ScoredState<Pairing>& one, const ScoredState<Pairing>& two) {
            return first.walk_back(meeting, one, {}, [&](const std::vector<EdgeId>& half) {
                return second.walk_back(other, two, half,
                                        [&](const auto& all) { return visit(cycle_of(graph_, all)); });
            });
        };
        if (visit) join->on_pair = show_tours;
        join->join(first.states_of(meeting), second.states_of(other), loose_ends(meeting));
    });
}

/// Takes one pass after another, each under the conditions that are `wanted` by then, until `finish` returns false.
void Census::in_passes(Patterns meetings, const std::vector<Where>& wanted, const OnTour& visit,
                       const std::function<bool(const Pass&)>& finish) const {
    // A longer pass shares more of its early steps among its meetings, but needs more fresh pages. The size is a
    // judgement. Meetings differ, so that a pass may take twice what was meant; hence half of the memory at most.
    constexpr std::uint64_t ample_bytes = 768 << 20;
    const std::uint64_t leased = space_.budget.leased();
    const std::uint64_t room = std::min(ample_bytes, space_.budget.free() / 2);
    // On a strip a pass is as long as will fit.
    const bool is_strip = is_long(graph_, steps_.order);
    for (std::size_t length = is_strip ? meetings.size() : 1; !meetings.empty();) {
        const std::optional<ScoreLimits> limits = steps_.limits(wanted);
        if (!limits) return;
        Pass pass{meetings.first(length = std::min(length, meetings.size()))};
        try {
            is_wide_ ? take<Wide>(pass, *limits, visit) : take<Word>(pass, *limits, visit);
        } catch (const OutOfRoom&) {
            if ((length /= 2) == 0) refuse_for_memory(space_.context.run);
            continue;
        }
        if (!finish(pass)) return;
        meetings = meetings.subspan(length);
        // The next pass is to fill the room, but grows eightfold at most, since its meetings may be larger.
        const std::uint64_t used = std::max(pass.most_leased - leased, room / 8 + 1);
        if (!is_strip) length = std::max<std::size_t>(length * room / used, 1);
    }
}

ValueCounts Census::survey(const std::vector<Part>& parts, const OnPass& on_pass, const OnTour& visit) {
    const Patterns all = meetings_;
    std::vector<Pattern> own;
    for (const Part& part : parts) {
        const auto [lowest, beyond] = halves_.patterns_of(part);
        own.insert(own.end(), std::ranges::lower_bound(all, lowest), std::ranges::lower_bound(all, beyond));
    }
    ValueCounts found;
    // Where the tours to show are, and what they must meet.
    std::vector<Pattern> meetings;
    std::vector<Where> wanted = conditions;
    bool goes_on = true;
    in_passes(own, conditions, nullptr, [&](const Pass& pass) {
        for (const auto& of_worker : pass.cycles) {
            for (const auto& [scores, cycles] : of_worker)
                found[field_.value(scores)] += shifted_by_digits(cycles, scores / steps_.next_digit);
        }
        for (std::size_t at = 0; at < pass.best.size() && aim_ == Aim::count && visit; ++at) {
            if (pass.best[at] != no_tour) meetings.push_back(pass.meetings[at]);
        }
        // The first of the best meetings is the same however the passes are cut, so the best tour is too.
        if (const auto best = std::ranges::min_element(pass.best); aim_ != Aim::count && *best != no_tour) {
            const std::int64_t value = field_.value(*best ^ flip_);
            found = {{value, 0}};
            meetings = {pass.meetings[best - pass.best.begin()]};
            if (!score_) return false;
            wanted[*score_].least = wanted[*score_].most = value;
            aim_ == Aim::least ? conditions[*score_].most = value - 1 : conditions[*score_].least = value + 1;
        }
        const auto done = static_cast<double>(&pass.meetings.back() + 1 - own.data());
        return goes_on = on_pass(found, done / static_cast<double>(own.size()));
    });

    // A meeting stands for its mirror images too.
    std::mutex mutex;
    const auto show = [&](const std::vector<Vertex>& cycle) {
        const std::scoped_lock lock(mutex);
        for (const CutSymmetry& mirror : steps_.order.symmetries)
            goes_on = goes_on && visit(composed(cycle, mirror.image));
        return goes_on;
    };
    if (visit && goes_on) in_passes(meetings, wanted, show, [&](const Pass&) { return goes_on; });
    return found;
}

}  // namespace ktour::frontier
