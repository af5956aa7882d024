#include "ktour/find.hpp"

#include <stdexcept>

#include "base/fail.hpp"
#include "base/words.hpp"
#include "board/check.hpp"
#include "board/notation.hpp"
#include "board/proofs.hpp"
#include "board/symmetry.hpp"
#include "draw/picture.hpp"
#include "files/output_file.hpp"
#include "plan/choice.hpp"
#include "plan/listing.hpp"
#include "solve/backtrack.hpp"
#include "solve/construction.hpp"
#include "solve/portfolio.hpp"
#include "stream/tour_writer.hpp"

namespace ktour {
namespace {

/// What the heuristics get before the exact engines are asked: about a second.
constexpr std::uint64_t heuristic_steps = 10'000'000;
/// A count that is predicted to take longer is not worth the wait, since most hard questions do have a tour.
constexpr Seconds longest_count{60};
/// On more squares, even predicting a count takes long.
constexpr std::uint32_t most_counted_squares = 10'000;

/// Measured peaks, rounded up. Each symmetry keeps an image of the board.
std::uint64_t bytes_to_find(const Rules& rules, FindMethod method) {
    const bool is_light = method == FindMethod::automatic && solve::is_constructible(rules);
    const std::uint64_t a_square = (is_light ? 24 : 80) + (rules.equivalence == Equivalence::directed ? 0 : 64);
    return a_square * rules.board.frame_size();
}

/// Whether a count is quick and gives 0. The frontier engine can show that where any search would be slow to.
bool counts_zero(const Rules& rules, Run& run) {
    Question question = rules.question();
    question.equivalence = Equivalence::directed;
    const plan::CountPlan plan = plan::plan_count(question, Breakdown::none, run);
    const auto frontier = plan::other_method(plan, Engine::search, longest_count.count(), run, {});
    if (!frontier) return false;
    std::vector<Count> total{plan.constants.front()};
    for (frontier->begin({}, {}); !frontier->done(); run.throw_if_stopping()) frontier->advance(Seconds::max(), total);
    return total.front() == 0;
}

solve::Finding settle(const Rules& rules, const FindOptions& options, Run& run) {
    solve::Effort effort([&] { run.throw_if_stopping(); });
    if (options.method == FindMethod::backtrack) return solve::backtrack(rules, effort, options.trace);

    const auto name = [&](Square square) { return square_text(rules.board, square, options.notation); };
    if (auto proof = disprove(rules, name, {.interrupt = [&] { run.throw_if_stopping(); }}))
        return {.proof = std::move(proof)};
    if (solve::is_constructible(rules)) return {.tour = solve::construct(rules, effort)};
    if (rules.board.size() <= most_counted_squares) {
        if (auto finding = solve::try_in_turns(rules, effort, heuristic_steps); finding.is_known()) return finding;
        if (counts_zero(rules, run)) return {.proof = "an exact count of the tours gives 0"};
    }
    if (rules.board.size() > search::max_squares) return solve::try_in_turns(rules, effort);
    const TourBatch lowest = plan::first_tours(rules, 1, run);
    if (lowest.empty()) return {.proof = "an exhaustive search found none"};
    solve::Finding finding;
    lowest.get(0, finding.tour.emplace());
    return finding;
}

FindResult find_within(const Rules& rules, const FindOptions& options, Run& run) {
    solve::Finding finding = settle(rules, options, run);
    if (!finding.tour) return {.reason = finding.proof.value()};
    FindResult result{.tour = std::move(*finding.tour)};
    if (rules.is_free_cycle() || rules.equivalence != Equivalence::directed) {
        result.tour = lowest_member(rules, class_symmetries(rules), result.tour);
    }
    if (!Checker(rules).is_valid(result.tour)) throw std::logic_error("find made a tour that breaks the rules");
    return result;
}

Rules findable_rules(const Question& question, const FindOptions& options, const Run& run) {
    const Board& board = question.board;
    if (board.frame_size() > max_find_size) {
        refuse("a {}x{} board is too large; find takes at most {} squares", board.rows(), board.cols(),
               with_commas(std::to_string(max_find_size)));
    }
    if (options.trace && options.method != FindMethod::backtrack) {
        refuse("only backtracking has steps to trace; add `method=backtrack`");
    }
    Rules rules(question);
    if (const std::uint64_t bytes = bytes_to_find(rules, options.method); bytes > run.memory()) {
        refuse("finding a tour of this board takes about {}, but the limit is {}; raise `memory`",
               describe_bytes(static_cast<double>(bytes)), describe_bytes(static_cast<double>(run.memory())));
    }
    return rules;
}

}  // namespace

FindResult find(const Question& question, const FindOptions& options) {
    Run run(options.run);
    return find_within(findable_rules(question, options, run), options, run);
}

FindResult find_to_output(const Question& question, const Output& output, const FindOptions& options) {
    Run run(options.run);
    const Rules rules = findable_rules(question, options, run);
    TourWriter writer(run, {.question = question, .output = output, .origin = {.command = "find"}, .total = 1});
    FindResult result = find_within(rules, options, run);
    if (!result.exists()) return result;
    TourBatch batch(question.board);
    batch.push_back(result.tour);
    writer.append(std::move(batch));
    writer.finish();
    return result;
}

FindResult find_to_picture(const Question& question, const Output& output, const PictureStyle& style,
                           const FindOptions& options) {
    const Interrupt interrupt = [deadline = Deadline(options.run)] { deadline.check(); };
    OutputFile file(output.path, output.overwrite, OutputFile::Staging::temporary, interrupt);
    FindResult result = find(question, options);
    if (!result.exists()) return result;
    const CaptionedTour drawn{result.tour};
    put_picture(question.board, {&drawn, 1}, style, [&](std::string_view piece) {
        interrupt();
        file.write(piece);
    });
    file.commit();
    return result;
}

}  // namespace ktour
