#include "board/rules.hpp"

#include <gtest/gtest.h>

#include "board/symmetry.hpp"
#include "ktour/error.hpp"
#include "support/questions.hpp"

namespace ktour {
namespace {

std::string complaint_about(const Question& question) {
    try {
        const Rules rules(question);
    } catch (const Error& error) {
        return error.what();
    }
    return "";
}

TEST(Rules, NameThePlaceOfAMalformedQuestion) {
    Board holed(5, 5);
    holed.remove(12);
    const std::vector<std::pair<Question, std::string>> cases = {
        {{.board = holed, .start = 12}, "the start is c3, which is a hole"},
        {{.board = holed, .end = 25}, "the end is index 25"},
        {{.board = holed, .prefix = {0, 7, 8}}, "move 2 of the prefix is c4-d4"},
        {{.board = holed, .prefix = {0, 7, 0}}, "a5 is given two steps, 1 and 3"},
        {{.board = holed, .start = 1, .prefix = {0}}, "step 1 is given two squares"},
        {{.board = holed, .start = 0, .end = 0}, "use `kind=closed`"},
        {{.board = holed, .steps = {{25, 0}}}, "from 1 to 24"},
        {{.board = holed, .required = {{0, 1}}}, "a required move is a5-b5"},
        {{.board = holed, .forbidden = {{1, 12}}}, "a forbidden move is c3, which is a hole"},
    };
    for (const auto& [question, words] : cases) {
        EXPECT_NE(complaint_about(question).find(words), std::string::npos) << complaint_about(question);
    }
}

TEST(Rules, GiveOneSpellingToEachConstraint) {
    const Question plain{.board = {5, 5}, .start = 0, .end = 24, .required = {{2, 9}}};
    EXPECT_EQ(
        Rules({.board = {5, 5}, .prefix = {0}, .steps = {{25, 24}, {1, 0}}, .required = {{9, 2}, {2, 9}}}).question(),
        plain);
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        const Rules rules(testing::random_question(seed));
        EXPECT_EQ(Rules(rules.question()).pins, rules.pins);
        EXPECT_EQ(Rules(rules.question()).question(), rules.question());
    }
}

TEST(Rules, OneEndOfACycleOnlyTurnsIt) {
    const auto closed = [](std::optional<Square> start, std::optional<Square> end) {
        return Rules({.board = {6, 6}, .kind = TourKind::closed, .start = start, .end = end});
    };
    EXPECT_TRUE(closed(14, {}).is_free_cycle());
    EXPECT_TRUE(closed({}, 14).entry_is_last);
    EXPECT_EQ(closed(14, 14).question(), closed(14, {}).question());
    EXPECT_FALSE(closed(14, 1).is_free_cycle());
    EXPECT_EQ(symmetries(closed(14, {})).size(), 16U);
}

TEST(Symmetries, PreserveTheShapeAndTheConstraints) {
    EXPECT_EQ(symmetries(Rules({.board = {5, 6}})).size(), 8U);
    EXPECT_EQ(symmetries(Rules({.board = {1, 4}})).size(), 4U);
    EXPECT_EQ(symmetries(Rules({.board = {5, 5}, .start = 0})).size(), 2U);
    EXPECT_EQ(symmetries(Rules({.board = {5, 5}, .start = 0, .end = 24})).size(), 4U);
    Board framed(5, 6);
    for (std::uint32_t row = 0; row < 5; ++row) framed.remove(framed.at(row, 5));
    EXPECT_EQ(symmetries(Rules({framed})).size(), 16U);
}

}  // namespace
}  // namespace ktour
