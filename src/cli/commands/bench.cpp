#include "ktour/bench.hpp"

#include <array>

#include "base/words.hpp"
#include "cli/console.hpp"
#include "cli/shared_options.hpp"
#include "files/output_file.hpp"

namespace ktour::cli {
namespace {

/// In the order of --format's choices.
enum ReportForm { as_text, as_json, as_csv, as_svg };
constexpr std::array report_endings = {".txt", ".json", ".csv", ".svg"};
constexpr std::array report_texts = {&BenchResult::text, &BenchResult::json, &BenchResult::csv, &BenchResult::svg};

ReportForm report_form_of(const std::string& path) {
    for (const ReportForm form : {as_text, as_json, as_csv, as_svg}) {
        if (lower_case(path).ends_with(report_endings[form])) return form;
    }
    if (is_direct_output(path)) return as_text;
    refuse("the name {} gives no format; end it in .svg, .csv, .json or .txt, or give --format", quote(path));
}

std::vector<unsigned> parse_thread_counts(const std::string& list) {
    std::vector<unsigned> counts;
    for (const std::string_view word : split(list, ",")) {
        const auto count = parse_digits(trim(word));
        if (!count || *count < 1 || *count > RunOptions::max_threads) {
            refuse("{} is not a list of numbers from 1 to {}; write it as 1,2,4", quote(list), RunOptions::max_threads);
        }
        counts.push_back(static_cast<unsigned>(*count));
    }
    return counts;
}

int run_bench(const Arguments& arguments) {
    constexpr unsigned most_repeats = 1000;
    Console console(arguments);
    BenchOptions options{.run = console.run_without_threads(arguments)};
    options.preset = arguments.choice<BenchPreset>("preset").value_or(options.preset);
    options.workload = arguments.choice<Engine>("workload", 1).value_or(options.workload);
    options.repeats = static_cast<unsigned>(arguments.number("repeats", 1, most_repeats).value_or(options.repeats));
    if (const auto list = arguments.text("threads")) {
        options.threads = Arguments::parsed("threads", *list, parse_thread_counts);
    }

    const std::string path = arguments.text("output").value_or("-");
    const auto chosen = arguments.choice<ReportForm>("format");
    ReportForm printed = arguments.has("json") ? as_json : as_text;
    ReportForm saved = printed;
    std::optional<OutputFile> file;  // opened first, so that a bad name does not waste a sweep
    if (path == "-") {
        arguments.exclude("json", "format");
        printed = chosen.value_or(printed);
    } else {
        saved = chosen ? *chosen : report_form_of(path);
        file.emplace(path, arguments.has("force"), OutputFile::Staging::temporary, throw_if_stopped);
    }

    const auto show = [&](std::string_view text) {
        console.clear_bar();
        print(text);
    };
    if (printed == as_text) options.on_text = show;
    const BenchResult result = bench(options);
    if (file) {
        file->write(result.*report_texts[saved]);
        file->commit();
    }
    if (printed != as_text) show(result.*report_texts[printed]);
    return 0;
}

}  // namespace

Command bench_command() {
    const std::vector<Option> sweep = {
        {"preset", "quick|standard|long", "Seconds on a laptop (the default), minutes, or enough for 128 cores."},
        {"workload", "search|frontier", "Only the compute-bound one, or only the memory-bound one."},
        {"threads", "N,N,...", "Each of these thread counts. The default is the cores that this process may use.", 't'},
        {"repeats", "N", "Timed runs at each thread count. The default is 3."}};
    const std::vector<Option> output = {
        {"output", "FILE", "Also save the results. The name gives the format: .svg, .csv, .json or .txt.", 'o'},
        {"format", "text|json|csv|svg", "The format of that file, or without one, of standard output."}};
    return {"bench",
            "",
            "Measure a machine",
            "Times fixed counts, whose answers are checked and whose work is the same at every thread count, and ends "
            "with one rate for each. A wrong count is exit code 1.",
            {{"The sweep", sweep},
             {"Output", shared(output, {"json", "force"})},
             {"Running", shared({"memory", "time-limit", "quiet", "progress", "no-progress"})}},
            {{"bench", "Both workloads on all cores, in seconds."},
             {"bench --preset standard --threads 1,2,4,8 -o scaling.svg", "How they scale, with a plot."}},
            run_bench};
}

}  // namespace ktour::cli
