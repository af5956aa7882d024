#include "count/one_tour/existence.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "board/graph/group.hpp"
#include "board/notation.hpp"
#include "count/choice.hpp"
#include "count/one_tour/unfolder.hpp"
#include "count/terms/paths.hpp"
#include "search/solve/puzzle_solver.hpp"
#include "system/fail.hpp"
#include "system/run/resources.hpp"

namespace ktour::counting {
namespace {

using search::Finding;
using search::Solver;

/// A symmetry reverses a path, and turns a cycle by some periods. So a step number may be given in the first half or
/// period instead, where the decider meets it soonest. This gives the pins for each way to turn that leaves no clash.
std::vector<std::vector<Pin>> earliest_pins(const Rules& rules, const Problem& graph, const std::vector<Pin>& pins) {
    if (rules.symmetric_images.empty()) return {pins};
    const Permutation image = on_vertices(graph, rules.symmetric_images.front());
    const std::uint32_t size = graph.size();
    std::uint32_t order = 1;
    for (Vertex vertex = image[0]; vertex != 0; vertex = image[vertex]) ++order;
    // One that keeps a square or a move may reverse a cycle, about any step.
    const auto is_axis = [&](Edge edge) {
        return image[edge.a] == edge.a || image[edge.a] == edge.b || image[edge.b] == edge.b;
    };
    if (rules.closed() && order <= 2 && std::ranges::any_of(graph.edges, is_axis)) return {pins};
    if (!rules.closed()) order = 2;

    std::vector<std::vector<Pin>> ways;
    for (std::uint32_t periods = 1; periods < order; ++periods) {
        std::vector<Pin> all = pins;
        for (std::size_t at = 0; all.size() < order * pins.size(); ++at) {
            const auto [position, vertex] = all[at];
            all.push_back(
                {rules.closed() ? (position + size / order * periods) % size : size - 1 - position, image[vertex]});
        }
        if (!sort_pins(all)) continue;
        std::erase_if(all, [&](Pin pin) { return pin.position * order >= size; });
        ways.push_back(std::move(all));
    }
    return ways;
}

/// Problems that have a tour exactly if the rules do, except that a tour which must not close may.
std::vector<Problem> cases_of(const Rules& rules) {
    std::vector<Problem> cases;
    const auto add = [&](std::optional<Problem> problem) {
        if (problem) require_symmetries(rules, cases.emplace_back(std::move(*problem)));
    };
    const auto graph = move_graph(rules);
    if (!graph) return cases;
    std::vector<Pin> pins = pins_of(rules, *graph);
    if (rules.is_free_cycle()) {
        add(graph);
    } else if (rules.closed()) {
        // A cycle may be read from any of its pins.
        const Pin first = pins.front();
        for (Pin& pin : pins) pin.position -= first.position;
        const auto neighbours = adjacency(*graph);
        for (const std::vector<Pin>& early : earliest_pins(rules, *graph, pins)) {
            for (const Vertex second : neighbours[first.vertex])
                add(cycles_read_from(*graph, first.vertex, second, early));
        }
    } else if (const auto early = earliest_pins(rules, *graph, pins); !early.empty()) {
        auto paths = with_pins(as_paths(*graph), early.front());
        if (!paths) return cases;
        for (const Square square : rules.kind == TourKind::not_closed ? graph->squares : std::vector<Square>()) {
            const Vertex vertex = vertex_at(*graph, square);
            if (rules.first() && rules.board.is_move(square, *rules.first())) paths->may_end[vertex] = false;
            if (rules.last() && rules.board.is_move(square, *rules.last())) paths->may_start[vertex] = false;
            // The ends of a symmetric path are each other's images.
            for (const Permutation& image : rules.symmetric_images) {
                if (rules.board.is_move(square, image[square]))
                    paths->may_start[vertex] = paths->may_end[vertex] = false;
            }
        }
        add(std::move(paths));
    }
    return cases;
}

/// One question's methods. Each call makes a method's solver, or an empty one if the method does not suit.
struct Methods {
    bool is_symmetric() const { return !rules.symmetric_images.empty(); }
    /// On more squares, the graphs of the exact methods would take many times the memory of the heuristics.
    bool is_small() const { return rules.board.size() <= search::max_decided_squares; }

    Solver construction() {
        if (seed || !search::is_constructible(rules)) return {};
        return [this](std::uint64_t) { return Finding{.tour = search::construction(rules, effort)}; };
    }

    Solver puzzle_solver() {
        if (!search::PuzzleSolver::suits(rules, spare_memory(run.memory(), run.threads()) / 2)) return {};
        return [solver = std::shared_ptr(search::PuzzleSolver::for_rules(rules, effort, seed))](std::uint64_t steps) {
            return solver->find_within(steps);
        };
    }

    Solver heuristics() { return is_symmetric() ? Solver() : search::heuristics(rules, effort, seed); }

    Solver folded_heuristics() {
        return is_symmetric() ? counting::folded_heuristics(rules, effort, random) : Solver();
    }

    Solver decider() {
        if (!is_small()) return {};
        return [this](std::uint64_t steps) { return ask_decider(rules, steps, effort, run); };
    }

    Solver bottleneck() { return is_small() ? search::bottleneck(rules, name, effort) : Solver(); }

    /// The frontier engine takes wider boards than the decider, and tells whether their count is 0.
    Solver count() {
        // On more squares, even planning a count takes seconds.
        constexpr std::uint32_t most_counted_squares = 10'000;
        if (rules.board.size() > most_counted_squares) return {};
        return [this](std::uint64_t microseconds) {
            Question question = rules.question();
            question.equivalence = Equivalence::directed;
            question.where.clear();
            std::optional<Count> tours;
            const std::string refusal = refusal_of([&] {
                const CountSum sum = count_sum(question, Breakdown::none, run);
                tours = sweep_within(sum, static_cast<double>(microseconds) / 1e6, run);
            });
            if (tours == 0) return Finding{.proof = std::string(search::proof_by_count)};
            return Finding{.gives_up = tours || !refusal.empty()};
        };
    }

    const Rules& rules;
    search::Seed seed;
    Run& run;
    SquareNamer name;
    search::Effort effort{[this] { run.throw_if_stopping(); }};
    Random random{seed.value_or(0)};
};

struct MethodBudget {
    Solver (Methods::*make)();
    /// The steps of its first turn, for each square.
    std::uint64_t first_steps;
    /// What a step takes, roughly.
    std::uint64_t nanoseconds;
    /// A method with twice the share gets twice the time.
    std::uint64_t share;
    /// Its first turn comes when the others have had so many nanoseconds for each share.
    std::uint64_t wait = 0;
    /// If not, it gives only proofs.
    bool finds_tours = true;
};

/// In the order of their first turns. The figures are judgements, tried on a batch of prefixes of 8x8, half of which
/// have no tour, and on the hard questions of tests/program/test_stalls.py. They change no answer, only its time and
/// which tour comes first. A first turn is about what a method needs where all goes well: two walks of the heuristics,
/// or some descents of the decider. The methods that wait are costly to begin, and seldom needed.
constexpr std::array<MethodBudget, 7> method_table{{
    {&Methods::puzzle_solver, 10'000, 10, 12},
    {&Methods::heuristics, 6, 100, 1},
    {&Methods::construction, 1, 1, 1},
    {&Methods::folded_heuristics, 1000, 100, 1},
    {&Methods::decider, 400, 30, 2},
    {&Methods::bottleneck, 4, 400, 4, 1'000'000, false},
    {&Methods::count, 1000, 1000, 1, 200'000'000, false},
}};

/// What comes before the turns unless the decision is hurried. The heuristics get a head start, which keeps the tours
/// of releases 1 and 2: as many steps as a large board can need even when all goes well, and for a seed as many as
/// then.
Finding first_choices(Methods& methods) {
    const std::uint64_t size = methods.rules.board.size();
    const std::uint64_t head_start = std::max<std::uint64_t>(methods.seed ? 10'000'000 : 300'000, 1000 * size);
    // A bottleneck is a better reason than "a search found none" on a board that is small enough to look at, so there
    // it is sought first. On a larger one it only saves the head start, so it comes after a few walks.
    const bool is_tiny = size <= 100;
    if (const Solver solver = methods.construction()) return solver(1);
    const Solver heuristics = methods.heuristics();
    Finding found = heuristics && !is_tiny ? heuristics(30 * size) : Finding{};
    if (!found.is_known() && methods.is_small()) found = methods.bottleneck()(is_tiny ? 1 : 16 * size);
    return found.is_known() || !heuristics ? found : heuristics(head_start);
}

/// Always gives the next turn to the method that has had the least time for its share.
Finding take_turns(Methods& methods, std::uint64_t nanoseconds) {
    struct Player {
        const MethodBudget* budget;
        std::uint64_t clock = budget->wait;
        std::uint64_t steps = 0;
        Solver solver = {};
    };
    // Once no method that finds tours is left, the others get this long for a proof.
    constexpr std::uint64_t last_chance = 2'000'000'000;
    std::vector<Player> players;
    players.reserve(std::size(method_table));
    for (const MethodBudget& budget : method_table) players.push_back({&budget});
    for (std::uint64_t spent = 0; spent < nanoseconds && !players.empty();) {
        const auto next = std::ranges::min_element(players, {}, &Player::clock);
        const MethodBudget& budget = *next->budget;
        if (!next->solver) next->solver = (methods.*budget.make)();
        next->steps = std::min(std::max(2 * next->steps, budget.first_steps * methods.rules.board.size()),
                               (nanoseconds - spent) / budget.nanoseconds + 1);
        Finding finding = next->solver ? next->solver(next->steps) : Finding{.gives_up = true};
        if (finding.is_known()) return finding;
        next->clock += next->steps * budget.nanoseconds / budget.share;
        if (next->solver) spent += next->steps * budget.nanoseconds;
        if (finding.gives_up) players.erase(next);
        if (std::ranges::none_of(players, &MethodBudget::finds_tours, &Player::budget))
            nanoseconds = std::min(nanoseconds, last_chance);
    }
    return {};
}

}  // namespace

std::uint64_t decider_memory(const Run& run) {
    // By judgement: some hundreds of thousands of states.
    constexpr std::uint64_t ample = 32 << 20;
    return std::min(ample, spare_memory(run.memory(), run.threads()) / 4);
}

Finding ask_decider(const Rules& rules, std::uint64_t steps, search::Effort& effort, const Run& run) {
    const std::uint64_t deadline = effort.steps() + steps;
    const std::vector<Problem> cases = cases_of(rules);
    bool is_impossible = true;
    for (std::size_t at = 0; at < cases.size(); ++at) {
        const std::uint64_t share = (deadline - std::min(deadline, effort.steps())) / (cases.size() - at);
        const Finding decision = search::decider(cases[at], decider_memory(run), effort)({}, share);
        is_impossible &= decision.proof.has_value();
        if (!decision.tour) continue;
        search::Tour tour = composed(*decision.tour, cases[at].squares);
        if (rules.closed() && !rules.pins.empty())
            std::rotate(tour.begin(), tour.end() - (rules.pins.front().step - 1), tour.end());
        if (rules.kind != TourKind::not_closed || !rules.board.is_move(tour.back(), tour.front()))
            return {.tour = std::move(tour)};
    }
    return is_impossible ? search::searched_in_vain() : Finding{};
}

Finding decide(const Rules& rules, const DecisionOptions& options, Run& run) {
    Methods methods{rules, options.seed, run,
                    [&](Square square) { return square_text(rules.board, square, options.notation, options.base); }};
    if (auto proof = disprove(rules, methods.name, {.interrupt = [&] { run.throw_if_stopping(); }}))
        return {.proof = std::move(proof)};
    // The methods take a tour's two ends for different squares.
    if (rules.board.size() == 1) return {.tour = rules.board.squares()};
    if (Finding finding = options.is_hurried ? Finding{} : first_choices(methods); finding.is_known()) return finding;
    return take_turns(methods, options.nanoseconds);
}

}  // namespace ktour::counting
