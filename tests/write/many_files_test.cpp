#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <limits>
#include <nlohmann/json.hpp>

#include "count/choice.hpp"
#include "count/count.hpp"
#include "ktour/list.hpp"
#include "list/listing.hpp"
#include "read/tour_reader.hpp"
#include "support/questions.hpp"
#include "support/written_files.hpp"
#include "system/random.hpp"
#include "write/manifest.hpp"

namespace ktour {
namespace {

using Tours = std::vector<testing::Tour>;

struct TourList final : TourSink {
    void append(TourBatch batch) override {
        for (std::size_t index = 0; index < batch.size(); ++index) batch.get(index, tours.emplace_back());
    }
    void work() override {}

    Tours tours;
};

Tours stretch_of(const Tours& tours, std::size_t first, std::size_t count) {
    first = std::min(first, tours.size());
    return {tours.data() + first, tours.data() + std::min(first + count, tours.size())};
}

/// Skips at random, and takes a random stretch of what is left, and then all of it.
void expect_found_by_number(const Question& question, const Tours& all, Random& random) {
    SCOPED_TRACE(testing::as_arguments(question));
    ktour::Run run({.threads = 1 + static_cast<unsigned>(random.below(3))});
    listing::Listing listing(Rules(question), run);
    listing::TourIndex index = listing.index();
    const std::size_t skip = random.below(all.size() + 1);
    const auto count_sum = [&](const counting::CountSum& sum, double) {
        return counting::total_by(*counting::fresh_method(sum, {}, {}, run), sum, run);
    };
    const std::size_t beyond = skip == all.size() ? 3 : 0;
    const std::uint64_t counted = index.skip_subtrees(skip + beyond, count_sum, random.below(2 * skip + 1));
    ASSERT_EQ(counted + index.skip(skip + beyond - counted), skip);
    ASSERT_EQ(index.survey(1), skip < all.size() ? 1U : 0U);
    if (skip == all.size()) return;

    const std::size_t left = all.size() - skip;
    const std::size_t first = random.below(left);
    const std::size_t size = 1 + random.below(left - first);
    ASSERT_EQ(index.survey(first + size, 1 + random.below(50)), first + size);
    TourList stretch;
    index.deliver(0, first, size, stretch);
    ASSERT_TRUE(stretch.tours == stretch_of(all, skip + first, size));
    ASSERT_EQ(index.survey(std::numeric_limits<std::uint64_t>::max()), left);

    TourList rest;
    listing.begin(rest, {}, search::stored_form(index.prefixes()));
    while (!listing.advance(Seconds::max())) {
    }
    ASSERT_TRUE(rest.tours == stretch_of(all, skip, left));
}

TEST(TourIndex, AgreesWithThePlainEnumerator) {
    Random random(0);
    for (std::uint64_t seed = 20'000; seed < 20'500; ++seed) {
        const Question question = testing::random_question(seed);
        expect_found_by_number(question, testing::oracle_tours(question), random);
    }
}

TEST(TourIndex, AgreesWithTheListingWhereCountsAreGivenUp) {
    Random random(0);
    for (const Question& question :
         std::vector<Question>{{{5, 6}},
                               {{6, 6}, TourKind::closed, Equivalence::up_to_symmetry},
                               {.board = {6, 6}, .equivalence = Equivalence::undirected, .start = 7, .end = 15},
                               {.board = {5, 7}, .start = 0, .steps = {{19, 16}}},
                               {.board = {3, 5, Piece::parse("king")}, .kind = TourKind::not_closed, .start = 1}}) {
        ktour::Run run;
        TourList all;
        listing::Listing(Rules(question), run).deliver_all(all);
        ASSERT_GT(all.tours.size(), 100U) << testing::as_arguments(question);
        for (int trial = 0; trial < 3; ++trial) expect_found_by_number(question, all.tours, random);
    }
}

Tours read_all(const std::string& path, reading::ReadSettings settings = {}) {
    reading::TourReader reader({path}, std::move(settings));
    Tours tours;
    for (TourBatch batch; reader.next(batch);) {
        for (std::size_t at = 0; at < batch.size(); ++at) batch.get(at, tours.emplace_back());
    }
    return tours;
}

TEST(ManyFiles, HoldThePlainEnumeratorsToursAndReadAsOne) {
    const testing::OutputFolder folder;
    Random random(0);
    for (std::uint64_t seed = 21'000; seed < 21'080; ++seed) {
        const Question question = testing::random_question(seed);
        SCOPED_TRACE(testing::as_arguments(question));
        const Tours all = testing::oracle_tours(question);
        const std::string name = folder.path(std::to_string(seed));
        const char* ending = std::array{".txt", ".tours", ".npy.gz", ".csv.zst", ".jsonl"}[seed % 5];
        const Output output{.path = name + "/{part}" + ending, .tours_per_file = 1 + all.size() / 4 + random.below(2)};
        EXPECT_EQ(list(question, output, {.run = {.threads = 1 + static_cast<unsigned>(seed % 3)}}).tours, all.size());
        ASSERT_EQ(read_all(name), all);
        if (all.empty()) continue;
        const std::size_t skip = random.below(all.size());
        const std::size_t limit = random.below(all.size() + 1);
        ASSERT_EQ(read_all(name, {.skip = skip, .limit = limit}), stretch_of(all, skip, limit));
    }
}

TEST(FolderManifest, TheGoldenOneIsReadAndWrittenAgain) {
    const std::string text = testing::golden_file("folder-manifest-1.json");
    const writing::Manifest manifest = writing::parse_manifest(text, "m");
    EXPECT_EQ(manifest.origin.seed, 1U);
    EXPECT_EQ(manifest.tours, 10U);
    EXPECT_EQ(manifest.tours_per_file, 4U);
    EXPECT_EQ(manifest.files.front().name, "train-00000.csv");
    EXPECT_EQ(manifest.files.back().split, "test");
    EXPECT_EQ(nlohmann::json::parse(writing::manifest_text(manifest)), nlohmann::json::parse(text));
}

TEST(FolderManifest, DamageToTheListOfFilesIsRefused) {
    const std::string text = testing::golden_file("folder-manifest-1.json");
    const writing::Manifest sound = writing::parse_manifest(text, "m");
    const auto expect_refused = [](const std::string& damaged, const std::string& words) {
        EXPECT_NE(testing::failure_of([&] { writing::parse_manifest(damaged, "m"); }).find(words), std::string::npos)
            << words;
    };
    const auto changed = [&](const auto& change) {
        writing::Manifest manifest = sound;
        change(manifest.files);
        return writing::manifest_text(manifest);
    };
    using Files = std::vector<writing::ListedFile>;
    expect_refused(changed([](Files& files) { files.pop_back(); }), "damaged");
    expect_refused(changed([](Files& files) { std::swap(files[0], files[1]); }), "damaged");
    expect_refused(changed([](Files& files) { files[0].sha256[0] = 'x'; }), "damaged");
    expect_refused(changed([](Files& files) { --files[0].tours; }), "damaged");
    expect_refused(changed([](Files& files) { ++files[0].bytes; }), "damaged");
    expect_refused(changed([](Files& files) { files[1].name = files[0].name; }), "twice");
    expect_refused(changed([](Files& files) { files[0].name = "../t.csv"; }), "no name of a file");
    expect_refused(std::string(text).replace(text.find(": 1,"), 4, ": 3,"), "later ktour");
    for (std::size_t size = 0; size + 1 < text.size(); size += 7) expect_refused(text.substr(0, size), "not a ktour");
}

}  // namespace
}  // namespace ktour
