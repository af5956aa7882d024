#include "plan/count_plan.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/words.hpp"
#include "frontier/context.hpp"
#include "plan/classes.hpp"
#include "plan/directed.hpp"
#include "plan/paths.hpp"
#include "plan/proof_limits.hpp"
#include "plan/symmetric.hpp"
#include "search/kernel.hpp"

namespace ktour::plan {
namespace {

/// A path problem, in the direction that is cheaper: the one whose pins end sooner, or else that has fewer starts.
Problem oriented(Problem problem) {
    const auto members = [](const std::vector<bool>& vertices) {
        return std::count(vertices.begin(), vertices.end(), true);
    };
    const bool backward = problem.pins.empty()
                              ? members(problem.may_end) < members(problem.may_start)
                              : problem.pins.front().position + problem.pins.back().position >= problem.size();
    return backward ? reversed(std::move(problem)) : problem;
}

/// The start and the squares that are pinned after it without a gap.
std::vector<Square> opening(const Rules& rules) {
    const Question plain = rules.question();
    return plain.start ? std::vector<Square>{*plain.start} : plain.prefix;
}

class Planner {
public:
    Planner(const Question& question, const Run& run, Shortcuts shortcuts)
        : question_(question), rules_(question), run_(run), shortcuts_(shortcuts), plan_{rules_.question()} {}

    CountPlan plan(Breakdown by) {
        plan_.by = by;
        const Board& board = rules_.board;
        const bool by_square = by == Breakdown::start || by == Breakdown::end;
        if (by_square && board.size() > max_table_squares) {
            refuse(
                "a table by start or end takes up to {} squares, and this board has {}; count single squares with "
                "`start` or `end`",
                max_table_squares, board.size());
        }
        if (by_square) plan_.keys = board.squares();
        if (by == Breakdown::next) plan_.keys = next_squares();
        if (by == Breakdown::symmetry) plan_.keys = {1, 2, 4, 8, 16};
        plan_.constants.resize(1 + plan_.keys.size());
        if (is_disproved(rules_)) return plan_;

        if (board.size() > max_counted_squares) {
            refuse("counting takes up to {} squares, and this board has {}; `find()` gives one tour of a larger board",
                   with_commas(std::to_string(max_counted_squares)), with_commas(std::to_string(board.size())));
        }
        if (board.size() > search::max_squares) frontier::check_room(run_, board.size());
        if (shortcuts_ == Shortcuts::use) {
            std::vector<Symmetry> of_shape = symmetries(Rules({board}));
            std::erase_if(of_shape, [](const Symmetry& symmetry) { return symmetry.reverses; });
            plan_.terms = Terms(std::move(of_shape));
        }

        // The entries of a table by start or end add up to the total, except for cycles, which have every start.
        const bool entries_add_up = by_square && !rules_.closed();
        if (!entries_add_up) add_classes(by == Breakdown::symmetry);
        if (by == Breakdown::start) add_entries(1, entries_add_up);
        if (by == Breakdown::end) add_entries(board.size(), entries_add_up);
        if (by == Breakdown::next) add_entries(static_cast<std::uint32_t>(opening(rules_).size()) + 1, false);
        return std::move(plan_);
    }

private:
    bool is_disproved(const Rules& rules) const {
        return shortcuts_ == Shortcuts::use &&
               disprove(rules, {}, proof_limits(rules.board, max_counted_squares, run_));
    }

    std::vector<Square> next_squares() const {
        const std::vector<Square> visited = opening(rules_);
        if (visited.empty()) refuse("`by=next` needs a square to move from; add `start` or `prefix`");
        std::vector<Square> squares;
        for (const Square square : rules_.board.moves(visited.back())) {
            if (std::ranges::find(visited, square) == visited.end()) squares.push_back(square);
        }
        return squares;
    }

    void add(Sum sum, const Factors& factors) {
        for (const auto& [column, factor] : factors) plan_.constants[column] += factor * sum.constant;
        for (Sum::Summand& summand : sum.summands) {
            Factors scaled = factors;
            for (auto& [column, factor] : scaled) factor *= summand.factor;
            run_.check_preparation(plan_.terms.all().size() * summand.problem.edges.size() * sizeof(Edge));
            plan_.terms.add(oriented(std::move(summand.problem)), scaled);
        }
    }

    void add_classes(bool with_orders) {
        const std::vector<Symmetry> group = class_symmetries(rules_);
        plan_.divisor = std::ssize(group);
        for (const SubgroupWeights& subgroup : subgroup_weights(group)) {
            Factors factors{{0, subgroup.in_total}};
            for (const auto& [order, weight] : subgroup.in_order) {
                if (with_orders) factors[1 + (std::ranges::find(plan_.keys, order) - plan_.keys.begin())] = weight;
            }
            std::erase_if(factors, [](const auto& entry) { return entry.second == 0; });
            if (!factors.empty()) add(symmetric_tours(rules_, subgroup.members), factors);
        }
    }

    /// Gives each key's column the count with that square at `step`.
    void add_entries(std::uint32_t step, bool into_total) {
        for (Column column = 1; column <= plan_.keys.size(); ++column) {
            Question narrowed = question_;
            narrowed.steps.push_back({step, plan_.keys[column - 1]});
            std::optional<Rules> rules;
            try {
                rules.emplace(narrowed);
            } catch (const Error&) {
                continue;  // the step or the square is taken, so this entry has no tour
            }
            Factors factors{{column, 1}};
            if (into_total) factors[0] = 1;
            if (!is_disproved(*rules)) add(directed_tours(*rules), factors);
        }
    }

    const Question& question_;
    Rules rules_;
    const Run& run_;
    Shortcuts shortcuts_;
    CountPlan plan_;
};

}  // namespace

Question question_for_table(Question question, Breakdown by) {
    if (by == Breakdown::symmetry) {
        question.equivalence = Equivalence::up_to_symmetry;
    } else if (by != Breakdown::none && question.equivalence != Equivalence::directed) {
        refuse(
            "a table by start, end or next counts directed tours; leave out `equivalence=undirected` and "
            "`equivalence=up_to_symmetry`, or use `by=symmetry`");
    }
    return question;
}

CountPlan plan_count(const Question& question, Breakdown by, const Run& run, Shortcuts shortcuts) {
    const Question asked = question_for_table(question, by);
    return Planner(asked, run, shortcuts).plan(by);
}

}  // namespace ktour::plan
