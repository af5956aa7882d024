#include "benchmark/bench.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>

#include "benchmark/report.hpp"
#include "support/written_files.hpp"

namespace ktour::benchmarking::bench_test {

using ktour::testing::failure_of;
using ::testing::HasSubstr;
using ::testing::StartsWith;

Workload small_workload(Engine engine, std::uint64_t answer = 37'568) {
    return {engine, {{Board(5, 6)}, answer}, 2, {{Board(5, 5)}, 1728}, 40};
}

TEST(Bench, DoesTheSameWorkAtEveryThreadCount) {
    std::vector<std::string> events;
    const BenchOptions options{.threads = {64, 2, 2, 4},
                               .run = {.on_notice = [&](const std::string& notice) { events.push_back(notice); }}};
    const Report report = sweep({small_workload(Engine::search), small_workload(Engine::frontier)}, options,
                                [&](const Report& so_far) { events.push_back(report_tables(so_far)); });
    ASSERT_EQ(events.size(), 7);
    EXPECT_THAT(events[0], HasSubstr("should take"));
    for (std::size_t row = 1; row < events.size(); ++row) EXPECT_THAT(report_text(report), StartsWith(events[row]));

    const std::vector<Row>& rows = report.series[0].rows;
    EXPECT_GT(rows[0].nodes, 0);
    for (Row row : rows) {
        std::ranges::sort(row.runs);
        EXPECT_EQ(row.nodes, rows[0].nodes);
        EXPECT_DOUBLE_EQ(row.seconds, row.runs[1]);
        EXPECT_DOUBLE_EQ(row.spread, (row.runs[2] - row.runs[0]) / row.seconds);
        EXPECT_DOUBLE_EQ(row.rate, 2 * 37'568 / row.seconds);
        EXPECT_DOUBLE_EQ(row.efficiency, (rows[0].seconds * 2) / (row.seconds * row.threads));
    }
}

TEST(Bench, FailsOnAWrongCount) {
    EXPECT_THAT(failure_of([] { sweep({small_workload(Engine::search, 37'569)}, {}, [](const Report&) {}); },
                           Error::Kind::answer_is_no),
                HasSubstr("counted 37568"));
}

TEST(Bench, ReadsTheTopologyOfAServer) {
    // Two sockets of two cores, each with two threads, and the second thread of the last core offline.
    std::map<std::string, std::string> files = {{"/proc/cpuinfo", "model\t: 1\nmodel name\t: Big <One> & Co\n"},
                                                {"/sys/devices/system/cpu/online", "0-3,4-5,6\n"},
                                                {"/sys/devices/system/node/online", "0-3\n"}};
    for (unsigned cpu = 0; cpu < 8; ++cpu) {
        const std::string topology = fmt::format("/sys/devices/system/cpu/cpu{}/topology/", cpu);
        files[topology + "physical_package_id"] = std::to_string(cpu % 4 / 2);
        files[topology + "thread_siblings_list"] = fmt::format("{},{}", cpu % 4, cpu % 4 + 4);
    }
    const Machine machine = describe_machine({.cores = 5,
                                              .read_file = [&](const std::string& path) { return files[path]; },
                                              .read_variable = [](const std::string&) { return std::string(); }});
    const Report report{"quick", machine, "portable",
                        "GCC",   1,       {{small_workload(Engine::search), {{.threads = 1, .speed_up = 1}}}}};
    EXPECT_THAT(report_text(report), HasSubstr("2 sockets, 4 NUMA nodes, 4 cores, 7 threads (SMT on), 5 usable"));
    EXPECT_THAT(report_svg(report), HasSubstr("Big &lt;One> &amp; Co"));
}

}  // namespace ktour::benchmarking::bench_test
