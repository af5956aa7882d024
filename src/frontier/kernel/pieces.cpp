#include "frontier/kernel/pieces.hpp"

#include <algorithm>
#include <optional>

namespace ktour::frontier {
namespace {

using Sink = PieceSweep::Sink;

/// The patterns of a layer for which `states_of(index)` gives any states.
template <class StatesOf>
SharedFront front_of(const Context& context, std::size_t steps, Patterns layer, std::vector<SharedFront> owners,
                     const StatesOf& states_of) {
    std::size_t size = 0;
    for (std::size_t at = 0; at < layer.size(); ++at) size += states_of(at).empty() ? 0 : 1;
    Front front{
        steps, {context.budget, size, Fill::anything}, {{context.budget, size, Fill::anything}}, std::move(owners)};
    for (std::size_t at = 0, next = 0; next < size; ++at) {
        front.layer[next] = layer[at];
        front.tally.states[next] = states_of(at);
        next += front.tally.states[next].empty() ? 0 : 1;
    }
    return std::make_shared<const Front>(std::move(front));
}

/// Adds up the pieces of one layer, and passes their sum on whenever it takes too much of the memory.
class Gatherer {
public:
    Gatherer(const Context& context, Clusters layer, Sink sink)
        : context_(context), layer_(unpacked(context, layer)), sink_(std::move(sink)) {}

    void add(SharedFront piece) {
        if (states_.empty()) states_ = {context_.budget, layer_.size()};
        Cursor cursor(layer_);
        for (std::size_t at = 0; at < piece->layer.size(); ++at) {
            const std::size_t index = cursor.find(piece->layer[at]).value();
            const States& states = piece->tally.states[at];
            if (states_[index].empty()) {
                states_[index] = states;
            } else {
                repeats_.append(context_.budget) = {.states = states, .source = index};
            }
        }
        bytes_ += piece->bytes();
        steps_ = piece->steps;
        pieces_.push_back(std::move(piece));
        // Adding up needs room for a copy, and is not worth repeating for a sum that has grown little smaller.
        // Otherwise the sink is left a third of the memory to work in.
        const bool must_add = !repeats_.values().empty() && bytes_ > context_.budget.free() / 2;
        if (must_add) add_repeats();
        if (bytes_ > (must_add ? context_.budget.free() / 3 : context_.budget.free() * 2)) flush();
    }

    void flush() {
        if (pieces_.empty()) return;
        if (!repeats_.values().empty()) add_repeats();
        SharedFront sum =
            front_of(context_, steps_, layer_, std::exchange(pieces_, {}), [&](std::size_t at) { return states_[at]; });
        states_ = {};
        bytes_ = 0;
        sink_(std::move(sum));
    }

private:
    /// Leaves all the states in one piece, which has only their memory.
    void add_repeats() {
        const std::span<StepLink> repeats = repeats_.values();
        std::ranges::sort(repeats, {}, &StepLink::source);
        const std::size_t tasks = context_.tasks_for(layer_.size(), 1);
        Front sum{.tally = {.arena = {context_.budget, context_.workers(tasks)}}};
        const auto make = [&](unsigned worker) {
            return std::make_unique<Adder>(Adder{Collector(context_), {context_.tuning, sum.tally.arena, worker}});
        };
        for_each_with(context_, tasks, make, [&](Adder& adder, std::size_t task) {
            for (States& states : piece_of(states_, task, tasks)) {
                const std::size_t index = &states - states_.data();
                adder.links.assign(std::ranges::lower_bound(repeats, index, {}, &StepLink::source),
                                   std::ranges::upper_bound(repeats, index, {}, &StepLink::source));
                adder.links.push_back({states});
                const unsigned ends = loose_ends(layer_[index]);
                for (StepLink& link : adder.links) link.splice.ends = ends;
                states = adder.collector.collect(adder.links, ends, adder.writer);
            }
        });
        repeats_ = {};
        bytes_ = sum.tally.arena.words() * sizeof(Word);
        pieces_.assign(1, std::make_shared<const Front>(std::move(sum)));
    }

    struct Adder {
        Collector collector;
        TileWriter writer;
        std::vector<StepLink> links = {};
    };

    const Context& context_;
    Layer layer_;
    Sink sink_;
    std::vector<SharedFront> pieces_;
    std::size_t steps_ = 0;
    std::uint64_t bytes_ = 0;
    /// By pattern: the first states that have come for it, and any further ones.
    Table<States> states_;
    GrowingTable<StepLink> repeats_;
};

/// A slot in which a front's patterns differ, and for how many steps none of its vertex's edges is decided.
struct IdleSlot {
    VertexSlot slot = 0;
    std::size_t steps = 0;
};

/// Of equally idle slots this takes the highest, which is also the first that the other side is done with.
std::optional<IdleSlot> idlest_slot(Patterns layer, std::span<const SweepStep> steps) {
    Pattern differences = 0;
    for (const Pattern pattern : layer) differences |= pattern ^ layer.front();
    std::optional<IdleSlot> best;
    for (VertexSlot slot = 0; slot < slot_count; ++slot) {
        if (degree_at(differences, slot) == 0) continue;
        const auto touches = [slot](const SweepStep& step) {
            return std::ranges::any_of(step.choices, [slot](const EdgeChoice& choice) {
                return choice.edge_count > 0 && (choice.ends[0] == slot || choice.ends[1] == slot);
            });
        };
        const std::size_t idle = std::ranges::find_if(steps, touches) - steps.begin();
        if (!best || idle >= best->steps) best = {slot, idle};
    }
    return best;
}

/// What is left of a sweep, or of its stretch up to a gatherer.
struct Leg {
    /// The live patterns after each step. A front that is whole has them all, and uses them up.
    std::span<PackedLayer> ahead;
    const Sink& sink;
    /// Whether the sink adds up the pieces.
    bool is_gathered;
    bool is_whole = false;
    /// Within how many cuts it lies whose pieces repeat each other's work.
    unsigned repeating_cuts = 0;
};

class PieceSweeper {
public:
    explicit PieceSweeper(const PieceSweep& sweep) : sweep_(sweep) {}

    void run(SharedFront front, Leg leg) const {
        for (bool has_failed = false; !front->layer.empty();) {
            if (leg.ahead.empty()) return leg.sink(std::move(front));
            const std::uint64_t bytes = front->bytes();
            const bool is_cramped = has_failed || bytes > context_.budget.free() / context_.tuning.room_per_piece;
            const bool is_large = bytes > context_.tuning.piece_bytes * context_.run.threads();
            const bool may_repeat = is_cramped && leg.repeating_cuts < sweep_.repeating_cuts;
            if ((is_cramped || is_large) && split(front, leg, may_repeat)) return;
            if (has_failed) throw OutOfRoom();
            try {
                const SweepStep& step = sweep_.steps[front->steps];
                PackedLayer own =
                    leg.is_whole ? PackedLayer()
                                 : successors_among(context_, step, packed(context_, front->layer), leg.ahead.front());
                PackedLayer& live = leg.is_whole ? leg.ahead.front() : own;
                Layer layer = unpacked(context_, live);
                LayerTally tally = advance(context_, step, front->layer, front->tally, layer);
                front = std::make_shared<const Front>(Front{front->steps + 1, std::move(layer), std::move(tally)});
                leg.ahead = leg.ahead.subspan(1);
                sweep_.on_step(std::exchange(live, {}));
            } catch (const OutOfRoom&) {
                has_failed = true;
            }
        }
    }

private:
    /// Sweeps a front's pieces to the end of the leg, and returns true. Returns false if it cannot be cut, or if that
    /// would repeat work and may not.
    bool split(SharedFront& front, Leg leg, bool may_repeat) const {
        const std::size_t steps = leg.ahead.size();
        const std::optional<IdleSlot> idle = idlest_slot(front->layer, sweep_.steps.subspan(front->steps, steps));
        const std::size_t idle_steps = idle ? idle->steps : 0;
        if (idle_steps < steps && !may_repeat) return false;
        if (!idle && front->tally.states.front().tiles().size() < 2) return false;

        const std::size_t apart =
            idle_steps < steps ? steps_until_fit(*front, leg.ahead, idle_steps, context_.budget.free() / 4) : steps + 1;
        const unsigned cuts = leg.repeating_cuts + (idle_steps < steps ? 1 : 0);
        if (apart > steps || (apart == steps && leg.is_gathered)) {
            run_pieces(std::move(front), idle, {leg.ahead, leg.sink, leg.is_gathered, false, cuts});
            return true;
        }
        Gatherer gatherer(context_, leg.ahead[apart - 1], [&](SharedFront sum) {
            run(std::move(sum), {leg.ahead.subspan(apart), leg.sink, leg.is_gathered, false, leg.repeating_cuts});
        });
        const Sink add = [&](SharedFront piece) { gatherer.add(std::move(piece)); };
        run_pieces(std::move(front), idle, {leg.ahead.first(apart), add, true, false, cuts});
        gatherer.flush();
        return true;
    }

    /// After how many steps, and at least after `least`, the front would fit in so many bytes even if it had every
    /// pairing. More than there are if it never would.
    std::size_t steps_until_fit(const Front& front, std::span<const PackedLayer> ahead, std::size_t least,
                                std::uint64_t room) const {
        const std::uint64_t most_ranks = room / bytes_for(std::max(front.tally.bits(), most_short_bits));
        PackedLayer layer = packed(context_, front.layer);
        for (std::size_t at = 0; at < ahead.size(); ++at) {
            layer = successors_among(context_, sweep_.steps[front.steps + at], layer, ahead[at]);
            Wide ranks = 0;
            for (const Pattern pattern : unpacked(context_, layer)) ranks += rank_limit(loose_ends(pattern));
            if (at + 1 >= least && ranks <= most_ranks) return at + 1;
        }
        return ahead.size() + 1;
    }

    /// The pieces are those of each degree in the slot. A front without one has a single pattern, whose tiles are
    /// halved.
    void run_pieces(SharedFront front, std::optional<IdleSlot> idle, const Leg& leg) const {
        std::vector<SharedFront> pieces;
        for (unsigned piece = 0; piece < (idle ? 3 : 2); ++piece) {
            pieces.push_back(front_of(context_, front->steps, front->layer, {front}, [&](std::size_t at) {
                const States& states = front->tally.states[at];
                if (!idle) return States(piece_of(states.tiles(), piece, 2));
                return degree_at(front->layer[at], idle->slot) == piece ? states : States();
            }));
        }
        // The front is freed once its last piece has taken a step, so the largest goes last.
        front = nullptr;
        std::ranges::sort(pieces, {}, &Front::bytes);
        for (SharedFront& piece : pieces) run(std::move(piece), leg);
    }

    const PieceSweep& sweep_;
    const Context& context_ = sweep_.context;
};

}  // namespace

std::uint64_t Front::bytes() const {
    std::uint64_t total = layer.size() * (sizeof(Pattern) + sizeof(States));
    if (owners.empty()) return total + tally.arena.words() * sizeof(Word);
    for (const States& states : tally.states) {
        for (const Tile& tile : states.tiles())
            total += tile.size * (bytes_for(tile.bits) + (tile.is_dense ? 0 : sizeof(std::uint16_t)));
    }
    return total;
}

void PieceSweep::run(const SharedFront& front, std::span<PackedLayer> layers, const Sink& sink,
                     bool is_gathered) const {
    // Most of the front's patterns may lead nowhere.
    Layer first = unpacked(context, layers.front());
    SharedFront live = front_of(context, front->steps, first, {front}, [&](std::size_t at) {
        return front->tally.states[Cursor(front->layer).find(first[at]).value()];
    });
    first = {};
    PieceSweeper(*this).run(std::move(live), {layers.subspan(1), sink, is_gathered, true});
}

void PieceSweep::gather(const SharedFront& front, std::span<PackedLayer> layers,
                        const std::function<void(SharedFront, bool)>& sink) const {
    bool is_last = false;
    Gatherer gatherer(context, layers.back(), [&](SharedFront sum) { sink(std::move(sum), is_last); });
    run(
        front, layers, [&](SharedFront piece) { gatherer.add(std::move(piece)); }, true);
    is_last = true;
    for (PackedLayer& layer : layers) layer = {};
    gatherer.flush();
}

}  // namespace ktour::frontier
