#include "frontier/engine.hpp"

#include <gmock/gmock.h>

#include <cstring>

#include "ktour/error.hpp"
#include "support/problems.hpp"
#include "system/random.hpp"

namespace ktour::testing {
namespace {

using Bytes = std::vector<std::byte>;

/// Gives back what it was made with, and keeps every save.
class MemoryStash final : public Stash {
public:
    MemoryStash(Bytes found, bool is_due) : found_(std::move(found)), is_due_(is_due) {}

    bool is_due() const override { return is_due_; }
    void save(const std::function<void(const Put&)>& write) override {
        Bytes& saved = saves.emplace_back();
        write([&](std::span<const std::byte> bytes) { saved.insert(saved.end(), bytes.begin(), bytes.end()); });
    }
    std::uint64_t left() const override { return found_.size() - taken_; }
    void take(std::span<std::byte> space) override {
        ASSERT_LE(space.size(), left());
        std::copy_n(found_.data() + taken_, space.size(), space.data());
        taken_ += space.size();
    }

    std::vector<Bytes> saves;

private:
    Bytes found_;
    bool is_due_;
    std::size_t taken_ = 0;
};

std::vector<Bytes> saves_of(const Problem& problem, const Counting& how = {}) {
    MemoryStash stash({}, true);
    EXPECT_EQ(frontier_count(problem, how, &stash), frontier_count(problem));
    return std::move(stash.saves);
}

Count resumed(const Problem& problem, Bytes save, const Counting& how = {}) {
    MemoryStash stash(std::move(save), false);
    return frontier_count(problem, how, &stash);
}

TEST(Snapshot, EveryStepCanBeResumed) {
    std::vector<Problem> problems{rectangle(3, 50), rectangle(5, 12, TourKind::closed)};
    for (std::uint64_t seed = 0; seed < 150; ++seed) problems.push_back(random_problem(seed));
    std::size_t resumptions = 0;
    for (std::uint32_t at = 0; at < problems.size(); ++at) {
        const Count expected = frontier_count(problems[at]);
        for (const Bytes& save : saves_of(problems[at], {.variant = at % 2})) {
            ASSERT_EQ(resumed(problems[at], save, {.variant = at % 2, .threads = 2}), expected) << at;
            ++resumptions;
        }
    }
    EXPECT_GT(resumptions, 500U);
}

TEST(Snapshot, NegativeCountsOfEveryLengthKeepTheirSign) {
    // Each step adds a bit or two, up to 700, so the counts end at every place within a stored word and a digit.
    Problem problem = rectangle(2, 700, TourKind::closed, "wazir");
    for (Edge& edge : problem.edges) edge.weight = edge.b == edge.a + 1 ? -2 : 1;
    problem.edges.front().weight = 2;
    const Graph graph = cycle_graph(problem).value();
    ktour::Run run({.threads = 1});
    const frontier::GraphPlan split = frontier::unsplit(frontier::choose_order(graph, run));
    MemoryStash all({}, true);
    const Count expected = frontier::count_whole(graph, split, run, {}, &all);
    std::size_t tried = 0;
    for (const Bytes& save : all.saves) {
        // A sum of "0" takes one byte, and the first front's bits are the seventh number.
        std::uint64_t bits = 0;
        std::memcpy(&bits, &save.at(6 * sizeof bits + 1), sizeof bits);
        if ((bits + 1) % 320 > 2 || bits < 64 || ++tried > 12) continue;
        MemoryStash stash(save, false);
        EXPECT_EQ(frontier::count_whole(graph, split, run, {}, &stash), expected) << bits;
    }
    EXPECT_GE(tried, 3U);
}

TEST(Snapshot, AResumedCountTakesOnlyTheStepsThatAreLeft) {
    const Problem problem = rectangle(4, 30);
    const std::vector<Bytes> saves = saves_of(problem);
    MemoryStash stash(saves.at(saves.size() - 6), true);
    frontier_count(problem, {}, &stash);
    EXPECT_EQ(stash.saves, std::vector(saves.end() - 5, saves.end()));
}

TEST(Snapshot, KeepsFinishedPassesAndNeverDropsOneThatHadMoreMemory) {
    const Problem problem = rectangle(6, 7);
    const Count expected = frontier_count(problem);
    const Counting tight{.memory = frontier::overhead(1, problem.size() + 1) + (2 << 20)};
    const std::vector<Bytes> whole = saves_of(problem);
    const std::vector<Bytes> in_passes = saves_of(problem, tight);
    ASSERT_GT(in_passes.size(), 2 * whole.size());
    for (std::size_t at = 0; at < in_passes.size(); at += 29) {
        EXPECT_EQ(resumed(problem, in_passes[at], at % 2 == 0 ? tight : Counting{}), expected) << at;
    }
    EXPECT_THAT([&] { resumed(problem, whole.front(), tight); },
                ::testing::ThrowsMessage<Error>(::testing::HasSubstr("raise `memory`")));
}

TEST(Snapshot, RefusesTheSweepOfAnotherProblem) {
    const std::vector<Bytes> saves = saves_of(rectangle(3, 20));
    for (const Problem& other : {rectangle(4, 20), rectangle(3, 6), rectangle(3, 20, TourKind::closed)}) {
        EXPECT_THAT([&] { resumed(other, saves.back()); },
                    ::testing::ThrowsMessage<Error>(::testing::HasSubstr("no part of this question")));
    }
}

// A file's checksum catches all of these. Under the sanitizers this shows that they would do no harm without it.
TEST(Snapshot, AlteredBytesCannotLeadOutsideTheTables) {
    const Problem problem = rectangle(3, 10);
    const std::vector<Bytes> saves = saves_of(problem);
    Random random(1);
    unsigned refused = 0;
    for (unsigned turn = 0; turn < 600; ++turn) {
        Bytes bytes = saves[random.below(saves.size())];
        const std::size_t at = random.below(turn % 2 == 0 ? bytes.size() : 80);
        bytes[at] ^= std::byte{1} << random.below(8);
        if (turn % 10 == 0) bytes.resize(at + 1);
        try {
            resumed(problem, bytes);
        } catch (const Error&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 300U);
}

}  // namespace
}  // namespace ktour::testing
