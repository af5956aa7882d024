#include "ktour/plan.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "count/method.hpp"
#include "count/planning.hpp"
#include "records/checkpoint.hpp"
#include "records/plan.hpp"
#include "records/sealed_json.hpp"
#include "support/oracle.hpp"
#include "support/questions.hpp"
#include "support/written_files.hpp"
#include "system/random.hpp"

namespace ktour {
namespace {

constexpr Seconds brief{0.002};

CountResult in_shards(const Question& question, const CountOptions& options, std::uint32_t shards) {
    std::vector<records::Record> records;
    std::vector<records::TermPart> covered;
    for (std::uint32_t index = 0; index < shards; ++index) {
        const records::Record& record =
            records.emplace_back(records::record_from_text(count_shard(question, {index, shards}, options), "shard"));
        for (const records::TermPart& piece : records::stored_parts(*record.job.plan, record.covers))
            covered.push_back(piece);
    }
    EXPECT_FALSE(records::tiling_fault(*records.front().job.plan, covered));
    return records::add_records(records);
}

TEST(Plans, AgreeWithTheOracleOnRandomQuestions) {
    const testing::OutputFolder folder;
    const std::string path = folder.path("job.plan");
    unsigned split = 0;
    for (std::uint64_t seed = 3000; seed < 3200; ++seed) {
        const Question question = testing::random_question(seed);
        SCOPED_TRACE(testing::as_arguments(question));
        Random random(seed);
        const bool is_directed = question.equivalence == Equivalence::directed;
        const Breakdown by = is_directed && seed % 8 == 0 ? Breakdown::end : Breakdown::none;
        if (counting::frontier_obstacle(counting::count_sum(question, by, ktour::Run()))) continue;
        const auto parts = static_cast<std::uint32_t>(1 + random.below(30));
        split +=
            make_plan(question, path, {by, parts, brief, static_cast<std::uint32_t>(random.below(3)), true}).parts > 2
                ? 1
                : 0;

        const CountOptions options{
            .by = by, .run = {.threads = 1 + static_cast<unsigned>(random.below(3))}, .plan = path};
        const CountResult whole = count(question, options);
        ASSERT_EQ(whole.count, testing::oracle_tours(question).size());
        ASSERT_EQ(whole.by, count(question, {.engine = Engine::search, .by = by}).by);
        const CountResult merged = in_shards(question, options, static_cast<std::uint32_t>(1 + random.below(7)));
        ASSERT_EQ(merged.count, whole.count);
        ASSERT_EQ(merged.by, whole.by);
    }
    EXPECT_GT(split, 50U);
}

TEST(Plans, GiveAnyNumberOfShardsEvenWork) {
    const testing::OutputFolder folder;
    make_plan({.board = {8, 8}}, folder.path("job.plan"), {.parts = 200, .effort = brief});
    const auto plan = records::read_job(folder.path("job.plan")).plan;
    for (const std::uint32_t shards : {1, 2, 16, 150}) {
        std::vector<records::TermPart> covered;
        for (std::uint32_t index = 0; index < shards; ++index) {
            const std::vector<records::TermPart> parts = plan->parts_of({index, shards});
            // Parts are dealt whole, so shards that have only a few each are less even.
            EXPECT_NEAR(plan->seconds_of(parts) * shards / plan->seconds(), 1, shards < 100 ? 0.15 : 0.3)
                << index << "/" << shards;
            covered.insert(covered.end(), parts.begin(), parts.end());
        }
        EXPECT_FALSE(records::tiling_fault(*plan, covered));
    }
}

// The checksum catches all of these. This shows that the reader would, too: an order that it lets pass is a right one.
TEST(Plans, AnAlteredOrderIsRefusedOrGivesTheSameCount) {
    const testing::OutputFolder folder;
    const Question question{{5, 6}, TourKind::closed};
    make_plan(question, folder.path("good.plan"), {.parts = 6, .effort = brief});
    const nlohmann::json good = records::plan_to_json(*records::read_job(folder.path("good.plan")).plan, 0, 1);
    std::vector<nlohmann::json::json_pointer> places;
    const nlohmann::json flat = good.flatten();
    for (const auto& [place, value] : flat.items()) {
        if (place.find("/split/") != std::string::npos) places.emplace_back(place);
    }
    Random random(1);
    unsigned refused = 0;
    for (unsigned turn = 0; turn < 400; ++turn) {
        nlohmann::json altered = good;
        const auto& place = places[random.below(places.size())];
        nlohmann::json& list = altered[place.parent_pointer()];
        if (turn % 3 == 0 && list.is_array()) {
            list.erase(list.size() - 1);
        } else if (turn % 3 == 1) {
            std::swap(altered[place], altered[places[random.below(places.size())]]);
        } else {
            altered[place] = random.below(40);
        }
        std::ofstream(folder.path("bad.plan")) << records::sealed(altered, "plan", 2);
        try {
            ASSERT_EQ(count(question, {.run = {.threads = 1}, .plan = folder.path("bad.plan")}).count, 16)
                << place;  // OEIS A175855
        } catch (const Error& error) {
            ASSERT_THAT(error.what(), ::testing::HasSubstr("is damaged"));
            ++refused;
        }
    }
    EXPECT_GT(refused, 300U);
    EXPECT_LT(refused, 400U);
}

TEST(Probe, OneEmptyPartDoesNotSpeakForThoseThatAreTooLongToFinish) {
    ktour::Run run({.threads = 1, .memory = 1 << 30});
    const counting::CountSum sum = counting::count_sum({{9, 10}, TourKind::closed}, Breakdown::none, run);
    counting::Cost cost;
    records::Plan plan = counting::plan_sum(sum, run, {{.seconds = 0.05}}, cost);
    // The first probe goes to the middle of the work, so a part that symmetry spares is said to lie there.
    frontier::GraphPlan& split = plan.terms.at(0).split.value();
    const double all = split.work_of({});
    frontier::SizedPart* spared = nullptr;
    double imbalance = all;
    for (double before = 0; frontier::SizedPart & part : split.parts) {
        if (part.work == 0 && std::abs(all - 2 * before) <= imbalance) {
            imbalance = std::abs(all - 2 * before);
            spared = &part;
        }
        before += static_cast<double>(part.work);
    }
    ASSERT_NE(spared, nullptr);
    spared->work = frontier::stored_figure(imbalance + all / 10);
    const double predicted = plan.seconds();
    EXPECT_GE(counting::probe(plan, run, counting::probe_time(plan, run) / 25).probes, 1U);
    EXPECT_GT(plan.seconds(), predicted / 10);
}

}  // namespace
}  // namespace ktour
