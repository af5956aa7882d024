#include "benchmark/comparison.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "benchmark/result_file.hpp"
#include "support/written_files.hpp"

namespace ktour::benchmarking::comparison_test {

using ktour::testing::failure_of;
using ::testing::Contains;
using ::testing::HasSubstr;

Report golden() { return read_result(KTOUR_TEST_DIR "/golden/benchmark-1.json", {}); }
Report of_release_1() { return read_result(KTOUR_TEST_DIR "/golden/benchmark-release-1.json", {}); }

Comparison against_golden(const std::function<void(Report&)>& change) {
    Report other = golden();
    change(other);
    return compare({{"a.json", golden()}, {"b.json", other}});
}

TEST(ResultFile, TheGoldenOneIsReadWhole) {
    EXPECT_EQ(nlohmann::json::parse(result_to_text(golden())),
              nlohmann::json::parse(testing::golden_file("benchmark-1.json")));
}

TEST(ResultFile, AnyFieldThatIsDamagedIsRefused) {
    const std::set<std::string> only_written = {"/ktour", "/noisy", "/busy", "/warnings", "/preset", "/machine/smt"};
    const auto whole = nlohmann::json::parse(testing::golden_file("benchmark-1.json"));
    const auto fields = whole.flatten();
    for (const auto& field : fields.items()) {
        if (only_written.contains(field.key()) || field.key().starts_with("/warnings/")) continue;
        auto damaged = whole;
        damaged[nlohmann::json::json_pointer(field.key())] = -1;
        EXPECT_THAT(failure_of([&] { result_from_text(damaged.dump(), "x"); }), HasSubstr("damaged")) << field.key();
    }
}

TEST(Comparison, GivesRatiosWithTheirUncertainty) {
    Report first = golden();
    Report second = golden();
    first.score = {1000, 0.03};
    second.score = {2000, 0.04};
    first.single_thread_score = {1000, 0.03};
    second.single_thread_score = {960, 0.04};
    for (Row& row : second.series.back().rows) row.rate /= 4;
    const BenchResult result = render(compare({{"a.json", first}, {"b.json", second}}));
    EXPECT_THAT(result.text, HasSubstr("2,000  2.000 ± 0.100  faster\n"));
    EXPECT_THAT(result.text, HasSubstr("960  0.960 ± 0.048  within the noise\n"));
    EXPECT_THAT(result.csv, HasSubstr(",2000,2.0000,0.0500\n"));
    EXPECT_EQ(nlohmann::json::parse(result.json)["results"][1]["ratios"]["output"]["ratio"], 0.25);
}

TEST(Comparison, RefusesDifferentWork) {
    const auto refusal = [](const std::function<void(Report&)>& change) {
        return failure_of([&] { against_golden(change); });
    };
    EXPECT_THAT(refusal([](Report& r) { r.workloads_version = 3; }), HasSubstr("against 'units of version 3'"));
    EXPECT_THAT(refusal([](Report& r) { r.program.version = "9"; }), HasSubstr("against 'ktour 9'"));
    EXPECT_THAT(refusal([](Report& r) { r.series.pop_back(); }), HasSubstr("against 'search, frontier'"));
    EXPECT_THAT(refusal([](Report& r) { r.series[0].subject.rounds = 2; }), HasSubstr("differ in their counts"));
    EXPECT_THAT(refusal([](Report& r) { r.program.is_optimised ^= true; }), HasSubstr("differ in their builds"));
    EXPECT_THAT(refusal([](Report& r) { r.stopped_by = "a signal"; }), HasSubstr("incomplete, since a signal"));
    EXPECT_THAT(refusal([](Report& r) { r.memory_limit = 1; }), HasSubstr("too little memory"));
    EXPECT_THAT(refusal([](Report& r) { r = of_release_1(); }), HasSubstr("against 'preset quick of version 1'"));
}

TEST(Comparison, NotesWhatElseDiffers) {
    const Comparison comparison = against_golden([](Report& report) {
        report.duration *= 10;
        report.pin = Pinning::numa;
        report.other_load = 0.5;
    });
    EXPECT_THAT(comparison.notes, Contains("#2: Its pinning is 'numa', and that of #1 is 'none'."));
    EXPECT_THAT(comparison.notes, Contains(HasSubstr("#2: The machine is busy")));
}

TEST(Comparison, TakesRelease1sResultsOnlyAmongThemselves) {
    const Comparison comparison = compare({{"a.json", of_release_1()}, {"b.json", of_release_1()}});
    ASSERT_EQ(comparison.figures.size(), 2);
    EXPECT_EQ(comparison.figures[1].name, "frontier");
    EXPECT_EQ(comparison.figures[1].ratio(1).value, 1);
    Report today = of_release_1();
    today.format_version = result_format_version;
    EXPECT_THAT(failure_of([&] {
                    compare({{"a.json", of_release_1()}, {"b.json", today}});
                }),
                HasSubstr("release 1, with its older frontier engine"));
}

}  // namespace ktour::benchmarking::comparison_test
