// Counts a family of boards that differ in the length of one side.
#include <algorithm>
#include <optional>
#include <utility>

#include "base/fail.hpp"
#include "frontier/strip.hpp"
#include "jobs/count.hpp"

namespace ktour {
namespace {

/// A question that asks for nothing but a whole rectangle's tours, apart from the rectangle's length.
struct PlainStrip {
    static std::optional<PlainStrip> of(const Question& question, std::uint32_t length) {
        const Board& board = question.board;
        const Question plain{Board(board.rows(), board.cols(), board.piece()), question.kind, question.equivalence};
        if (question != plain || question.equivalence == Equivalence::up_to_symmetry) return std::nullopt;
        if (board.rows() != length && board.cols() != length) return std::nullopt;
        return PlainStrip{board.size() / length, board.piece(), question.kind, question.equivalence};
    }

    friend bool operator==(const PlainStrip&, const PlainStrip&) = default;

    std::uint32_t height = 0;
    Piece piece;
    TourKind kind = TourKind::any;
    Equivalence equivalence = Equivalence::directed;
};

/// While a board is short, each term costs several times the one before, so there is little to share. And the sweep has
/// neither halves nor symmetry, so it costs as much as a few last terms.
bool pays_to_sweep(const PlainStrip& plain, std::uint32_t first, std::uint32_t last) {
    constexpr std::uint32_t least_terms = 5;
    const frontier::Strip strip{plain.height, plain.piece};
    return strip.is_narrow() && first >= std::max(strip.shortest(), strip.height + strip.reach()) &&
           last - first >= least_terms - 1;
}

/// The sweeps that the terms of one plain strip share.
class StripSweeps {
public:
    StripSweeps(const PlainStrip& plain, std::uint32_t last, Run& run)
        : plain_(plain), budget_(frontier::Budget::room(run, 0)) {
        const frontier::Workshop shop{run, budget_};
        if (plain.kind != TourKind::closed) paths_.emplace(shop, frontier::Strip{plain.height, plain.piece}, last);
        if (plain.kind != TourKind::any) cycles_.emplace(shop, frontier::Strip{plain.height, plain.piece, true}, last);
    }

    Count count(std::uint32_t length) {
        Count directed = paths_ ? paths_->count(length) : cycles_->count(length) * 2;
        // A cycle closes two paths for each of its squares.
        if (paths_ && cycles_) directed = directed - cycles_->count(length) * 2 * plain_.height * length;
        return plain_.equivalence == Equivalence::undirected ? directed / 2 : directed;
    }

private:
    PlainStrip plain_;
    frontier::Budget budget_;
    std::optional<frontier::StripCounter> paths_;
    std::optional<frontier::StripCounter> cycles_;
};

}  // namespace

void count_range(const QuestionOfLength& question_of, std::uint32_t first, std::uint32_t last,
                 const CountOptions& options, const OnTerm& on_term) {
    if (options.checkpoint)
        refuse("`checkpoint` does not go with a range of boards; start the range again where it stopped");
    Run run(options.run);
    bool may_sweep = options.engine != Engine::search && options.memo && options.by == Breakdown::none &&
                     !options.check && !options.prefix_depth;
    std::optional<PlainStrip> swept;
    std::optional<StripSweeps> sweeps;
    const auto term = [&](std::uint32_t length) -> CountResult {
        const Question question = question_of(length);
        const auto plain = may_sweep ? PlainStrip::of(question, length) : std::nullopt;
        const Seconds began = run.elapsed();
        try {
            if (plain != std::exchange(swept, plain)) sweeps.reset();
            if (plain && !sweeps && pays_to_sweep(*plain, length, last)) sweeps.emplace(*plain, last, run);
            if (sweeps) {
                const Count answer = sweeps->count(length);
                run.set_progress(static_cast<double>(length) / last);
                return {.count = answer,
                        .engine = Engine::frontier,
                        .threads = run.threads(),
                        .seconds = run.elapsed() - began};
            }
        } catch (const frontier::OutOfRoom&) {
            sweeps.reset();
            may_sweep = false;
            run.notice("One sweep for all the lengths does not fit in memory, so each is counted by itself.");
        }
        return count(question, options, run);
    };
    for (std::uint64_t length = first; length <= last; ++length) {
        on_term(static_cast<std::uint32_t>(length), term(static_cast<std::uint32_t>(length)));
    }
}

}  // namespace ktour
