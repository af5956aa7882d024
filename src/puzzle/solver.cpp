#include "puzzle/solver.hpp"

#include <functional>
#include <utility>
#include <vector>

#include "board/check.hpp"
#include "board/move_graph.hpp"
#include "puzzle/marks.hpp"

namespace ktour::puzzle {
namespace {

template <std::size_t Words>
class SizedSolver final : public Solver {
public:
    SizedSolver(const Rules& rules, Interrupt interrupt)
        : rules_(rules),
          interrupt_(std::move(interrupt)),
          graph_(move_graph(rules).value()),
          checker_(rules),
          levels_(graph_.size() + 1, Marks<Words>(graph_)),
          tour_(graph_.size()) {}

    bool has_other_tour(std::span<const StepNumber> clues, StepNumber dropped, std::span<const Square> known) override {
        begin(clues);
        levels_[0].rule_out(dropped.step - 1, vertex_at(graph_, dropped.square));
        return search(0, known);
    }

    std::uint64_t dead_ends(std::span<const StepNumber> clues) override {
        begin(clues);
        search(0, {});
        return dead_ends_;
    }

private:
    using Set = search::Bitboard<Words>;

    void begin(std::span<const StepNumber> clues) {
        levels_[0] = Marks<Words>(graph_);
        for (const auto& numbers : {clues, std::span(rules_.pins)}) {
            for (const StepNumber clue : numbers) levels_[0].place(clue.step - 1, vertex_at(graph_, clue.square));
        }
        dead_ends_ = 0;
    }

    /// The first of the open steps that have the fewest squares; or the size, if none is open.
    static unsigned step_to_guess(const Marks<Words>& marks) {
        unsigned best = marks.size();
        unsigned fewest = marks.size() + 1;
        for (unsigned step = 0; step < marks.size() && fewest > 2; ++step) {
            const unsigned squares = marks.squares_at(step).count();
            if (squares > 1 && squares < fewest) std::tie(best, fewest) = std::pair(step, squares);
        }
        return best;
    }

    /// The marks know moves and steps. The checker has the last word on whatever else the rules ask.
    bool is_tour(const Marks<Words>& marks) {
        for (unsigned step = 0; step < marks.size(); ++step)
            tour_[step] = graph_.squares[marks.squares_at(step).lowest()];
        return checker_.is_valid(tour_);
    }

    /// With a `known` tour it stops at the first that it finds, and says so. Without, it tries everything.
    bool search(std::size_t level, std::span<const Square> known) {
        interrupt_();
        Marks<Words>& marks = levels_[level];
        const bool is_alive = marks.settle();
        const unsigned step = is_alive ? step_to_guess(marks) : marks.size();
        if (step == marks.size()) {
            if (is_alive && is_tour(marks)) return !known.empty();
            ++dead_ends_;
            return false;
        }
        const Set liked = known.empty() ? Set{} : Set::of(vertex_at(graph_, known[step]));
        for (Set rest = marks.squares_at(step); rest.any();) {
            const Vertex vertex = ((rest & liked).any() ? liked : rest).lowest();
            rest -= Set::of(vertex);
            levels_[level + 1] = marks;
            levels_[level + 1].place(step, vertex);
            if (search(level + 1, known)) return true;
        }
        return false;
    }

    const Rules& rules_;
    Interrupt interrupt_;
    Problem graph_;
    Checker checker_;
    std::vector<Marks<Words>> levels_;  // one for each guess that is in force
    std::vector<Square> tour_;
    std::uint64_t dead_ends_ = 0;
};

}  // namespace

std::unique_ptr<Solver> Solver::for_rules(const Rules& rules, Interrupt interrupt) {
    const std::uint32_t size = rules.board.size();
    if (size <= search::Bitboard<1>::capacity) return std::make_unique<SizedSolver<1>>(rules, std::move(interrupt));
    if (size <= search::Bitboard<2>::capacity) return std::make_unique<SizedSolver<2>>(rules, std::move(interrupt));
    return std::make_unique<SizedSolver<4>>(rules, std::move(interrupt));
}

std::uint64_t Solver::bytes(std::uint32_t squares) { return (squares + 1) * sizeof(Marks<4>); }

}  // namespace ktour::puzzle
