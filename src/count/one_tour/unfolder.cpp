#include "count/one_tour/unfolder.hpp"

#include <algorithm>
#include <string>

#include "board/check.hpp"
#include "board/graph/group.hpp"
#include "count/terms/paths.hpp"
#include "count/terms/sum.hpp"
#include "search/solve/links.hpp"

namespace ktour::counting {
namespace {

/// The tours of a problem's graph that meet its pins, whatever their ends.
Question question_of_graph(const Problem& problem) {
    std::vector<std::string> names;
    for (const Square square : problem.squares) names.push_back(std::to_string(square));
    std::vector<std::array<Square, 2>> edges;
    std::vector<Move> required;
    for (const Edge& edge : problem.edges) {
        edges.push_back({edge.a, edge.b});
        if (edge.required) required.push_back({edge.a, edge.b});
    }
    Question question{Board::graph(std::move(names), edges), problem.is_cycle ? TourKind::closed : TourKind::any};
    question.required = std::move(required);
    for (const auto [position, vertex] : problem.pins) question.steps.push_back({position + 1, vertex});
    return question;
}

/// One of the vertices at which a path may end; or nothing if most will do.
std::optional<Square> random_end(const std::vector<bool>& may_end, Random& random) {
    std::vector<Square> ends;
    for (Square vertex = 0; vertex < may_end.size(); ++vertex) {
        if (may_end[vertex]) ends.push_back(vertex);
    }
    if (ends.empty() || 2 * ends.size() > may_end.size()) return std::nullopt;
    return ends[random.below(ends.size())];
}

}  // namespace

Unfolder::Unfolder(Rules rules)
    : rules_(std::move(rules)), group_(generated_group(rules_.board.frame_size(), rules_.symmetric_images).members) {}

std::vector<Move> Unfolder::lifts(Square from, Square to) const {
    std::vector<Move> moves;
    for (const Permutation& image : group_) {
        const Move move{from, image[to]};
        const auto has_image_in = [&](const std::vector<Move>& list) {
            return std::ranges::any_of(group_, [&](const Permutation& map) {
                return std::ranges::binary_search(list, normalised({map[move.from], map[move.to]}));
            });
        };
        if (!rules_.board.is_move(move.from, move.to) || has_image_in(rules_.forbidden)) continue;
        if (has_image_in(rules_.required)) return {move};
        moves.push_back(move);
    }
    return moves;
}

std::optional<std::vector<Square>> Unfolder::unfolded(std::span<const Square> orbits, bool is_cycle,
                                                      Random& random) const {
    search::Links links(rules_.board.frame_size());
    // Whatever goes wrong here leaves a square without its moves, which the checker sees.
    const auto join = [&](Square from, Square to) {
        const std::vector<Move> moves = lifts(from, to);
        if (moves.empty()) return;
        const Move move = moves[random.below(moves.size())];
        for (const Permutation& image : group_) {
            const Square one = image[move.from];
            const Square other = image[move.to];
            if (links.degree(one) < 2 && links.degree(other) < 2 && !links.has(one, other)) links.link(one, other);
        }
    };
    for (std::size_t at = 1; at < orbits.size(); ++at) join(orbits[at - 1], orbits[at]);
    join(orbits.back(), is_cycle ? orbits.front() : orbits.back());
    if (!is_cycle && rules_.closed()) join(orbits.front(), orbits.front());

    std::vector<Square> tour = links.walk(orbits.front());
    if (tour.size() < rules_.board.size() || !meet_pins(rules_, tour) || !Checker(rules_).is_valid(tour))
        return std::nullopt;
    return tour;
}

search::Solver folded_heuristics(const Rules& rules, search::Effort& effort, Random& random) {
    const Unfolder unfolder(rules);
    Rules foldable = rules;
    if (!can_fold(rules)) foldable.pins.clear();
    std::vector<std::pair<Problem, Question>> folds;
    for (auto& [problem, factor] : symmetric_tours(foldable, {}).summands) {
        // A cycle goes round its folded cycle several times. Whether a pin is met in the right round is left to chance.
        for (const auto [step, square] : problem.is_cycle ? rules.pins : std::vector<StepNumber>()) {
            for (const Permutation& image : unfolder.group()) {
                if (std::ranges::binary_search(problem.squares, image[square]))
                    problem.pins.push_back({(step - 1) % problem.size(), vertex_at(problem, image[square])});
            }
        }
        if (factor > 0 && sort_pins(problem.pins)) folds.emplace_back(problem, question_of_graph(problem));
    }
    if (folds.empty()) return {};
    return [folds = std::move(folds), unfolder, &effort, &random](std::uint64_t steps) {
        // By judgement: a turn tries at least this many folds and ends, and at most its square.
        constexpr std::uint64_t tries = 8;
        search::Finding finding;
        for (const std::uint64_t deadline = effort.steps() + steps; !finding.tour && effort.steps() < deadline;) {
            const auto& [problem, any_ends] = folds[random.below(folds.size())];
            effort.step(std::max<std::uint64_t>(problem.edges.size(), steps / (tries * tries)));
            Question question = any_ends;
            question.start = random_end(problem.may_start, random);
            question.end = random_end(problem.may_end, random);
            if (question.start && question.start == question.end) continue;
            const Rules folded(question);
            if (disprove(folded)) continue;
            if (const auto found = search::try_in_turns(folded, effort, steps / tries, random.next()).tour)
                finding.tour = unfolder.unfolded(composed(*found, problem.squares), problem.is_cycle, random);
        }
        return finding;
    };
}

}  // namespace ktour::counting
