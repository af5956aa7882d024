#include "count/one_tour/existence.hpp"

#include <gtest/gtest.h>

#include "board/check.hpp"
#include "support/oracle.hpp"
#include "support/questions.hpp"
#include "system/fail.hpp"
#include "system/random.hpp"

namespace ktour::counting {
namespace {

/// Every other one gets clues from a tour of its board, of which one is often wrong, so that it may have no tour.
Question question_to_decide(std::uint64_t seed) {
    Question question =
        std::array{testing::random_question, testing::random_graph_question, testing::random_symmetric_question}.at(
            seed % 3)(seed);
    const std::vector<testing::Tour> tours = testing::oracle_tours({question.board});
    if (seed % 2 == 0 || tours.empty() || question.board.size() < 8) return question;
    Random random(seed);
    testing::Tour tour = tours[random.below(tours.size())];
    std::swap(tour[3], tour[3 + 2 * random.below(2)]);
    return {.board = question.board, .kind = question.kind, .steps = {{2, tour[1]}, {4, tour[3]}, {7, tour[6]}}};
}

TEST(Existence, AgreesWithTheOracleHurriedOrNot) {
    ktour::Run run({.threads = 1});
    int without_tour = 0;
    for (std::uint64_t seed = 0; seed < 600; ++seed) {
        const Question question = question_to_decide(seed);
        SCOPED_TRACE(testing::as_arguments(question));
        const Rules rules(question);
        const bool exists = !testing::oracle_tours(question).empty();
        without_tour += !exists;
        for (const bool is_hurried : {false, true}) {
            const search::Finding finding = decide(rules, {.is_hurried = is_hurried}, run);
            ASSERT_EQ(finding.proof.has_value(), !exists);
            ASSERT_EQ(finding.tour && check_tour(rules, *finding.tour).valid(), exists);
        }
    }
    EXPECT_GT(without_tour, 100);
    EXPECT_LT(without_tour, 500);
}

TEST(Existence, TheDeciderAloneKnowsWhichTwoStepNumbersASymmetricTourCanHave) {
    ktour::Run run({.threads = 1});
    search::Effort effort([] {});
    Random random(1);
    const Piece king = Piece::parse("king");
    const Piece wazir = Piece::parse("wazir");
    std::array<int, 2> answers{};
    for (const Question& any : std::vector<Question>{{Board(3, 3, king)},
                                                     {Board(3, 4, king)},
                                                     {Board(5, 5, wazir)},
                                                     {Board(3, 3, king), TourKind::closed},
                                                     {Board(3, 4, king), TourKind::closed},
                                                     {Board(4, 5, wazir), TourKind::closed},
                                                     {Board(6, 6, wazir), TourKind::closed}}) {
        for (int symmetric = 0; symmetric < 6; ++symmetric) {
            Question question = any;
            question.symmetric = {static_cast<Symmetric>(symmetric)};
            if (question.board.size() > 25 && question.symmetric.front() != Symmetric::quarter_turn) continue;
            if (!refusal_of([&] { const Rules well_formed(question); }).empty()) continue;
            const std::vector<testing::Tour> tours = testing::oracle_tours(question);
            for (int trial = 0; trial < 40 && !tours.empty(); ++trial) {
                const std::vector<Square>& tour = tours[random.below(tours.size())];
                const auto early = static_cast<std::uint32_t>(random.below(tour.size() - 1));
                const auto late = static_cast<std::uint32_t>(early + 1 + random.below(tour.size() - 1 - early));
                const Square square = tour[trial % 2 == 0 ? late : early + 1 + random.below(tour.size() - 1 - early)];
                question.steps = {{early + 1, tour[early]}, {late + 1, square}};
                SCOPED_TRACE(testing::as_arguments(question) + " symmetric " + std::to_string(symmetric));
                const Rules rules(question);
                const bool exists = std::ranges::any_of(tours, [&](auto other) { return meet_pins(rules, other); });
                const search::Finding finding = ask_decider(rules, 100'000'000, effort, run);
                ASSERT_EQ(finding.proof.has_value(), !exists);
                ASSERT_EQ(finding.tour && check_tour(rules, *finding.tour).valid(), exists);
                ++answers.at(exists);
            }
        }
    }
    EXPECT_GT(std::ranges::min(answers), 50);
}

TEST(Existence, RunningOutOfStepsProvesNothing) {
    ktour::Run run({.threads = 1});
    const Rules rules({Board(11, 11, Piece::parse("zebra"))});
    EXPECT_FALSE(decide(rules, {.is_hurried = true, .nanoseconds = 1000}, run).is_known());
    EXPECT_TRUE(decide(rules, {.is_hurried = true}, run).proof);
}

}  // namespace
}  // namespace ktour::counting
