#include "benchmark/bench.hpp"

#include "base/words.hpp"
#include "benchmark/report.hpp"
#include "board/notation.hpp"
#include "cli/console.hpp"
#include "cli/shared_options.hpp"
#include "files/output_file.hpp"

namespace ktour::cli {
namespace {

enum class ReportForm { text, json, csv, svg };

std::string report_as(ReportForm form, const benchmarking::Report& report) {
    switch (form) {
        case ReportForm::json: return report_json(report);
        case ReportForm::csv: return report_csv(report);
        case ReportForm::svg: return report_svg(report);
        default: return report_text(report);
    }
}

ReportForm report_form_of(const std::string& path) {
    const std::string name = lower_case(path);
    if (name.ends_with(".svg")) return ReportForm::svg;
    if (name.ends_with(".csv")) return ReportForm::csv;
    if (name.ends_with(".json")) return ReportForm::json;
    if (name.ends_with(".txt") || is_direct_output(path)) return ReportForm::text;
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

benchmarking::Options read_bench_options(const Arguments& arguments, Console& console) {
    constexpr unsigned most_repeats = 1000;
    benchmarking::Options options{.run = console.wiring()};
    options.preset = arguments.choice<benchmarking::Preset>("preset").value_or(options.preset);
    options.repeats = static_cast<unsigned>(arguments.number("repeats", 1, most_repeats).value_or(options.repeats));
    if (const auto place = arguments.choice<std::size_t>("workload")) {
        options.workloads = {preset_workloads(options.preset)[*place]};
    }
    if (const auto list = arguments.text("threads")) {
        options.threads = Arguments::parsed("threads", *list, parse_thread_counts);
    }
    if (const auto size = arguments.text("memory"))
        options.run.memory = Arguments::parsed("memory", *size, parse_bytes);
    if (const auto limit = arguments.text("time-limit")) {
        options.run.time_limit = Arguments::parsed("time-limit", *limit, parse_duration);
    }
    return options;
}

int run_bench(const Arguments& arguments) {
    Console console(arguments);
    benchmarking::Options options = read_bench_options(arguments, console);
    const std::string path = arguments.text("output").value_or("-");
    const auto chosen = arguments.choice<ReportForm>("format");
    ReportForm printed = arguments.has("json") ? ReportForm::json : ReportForm::text;
    ReportForm saved = printed;
    std::optional<OutputFile> file;  // opened first, so that a bad name does not waste a sweep
    if (path == "-") {
        arguments.exclude("json", "format");
        printed = chosen.value_or(printed);
    } else {
        saved = chosen ? *chosen : report_form_of(path);
        file.emplace(path, arguments.has("force"));
    }

    std::size_t shown = 0;
    const auto show = [&](const std::string& text) {
        console.clear_bar();
        print(std::string_view(text).substr(std::exchange(shown, text.size())));
    };
    if (printed == ReportForm::text) options.on_row = [&](const auto& report) { show(report_tables(report)); };
    const benchmarking::Report report = bench(options);
    if (file) {
        file->write(report_as(saved, report));
        file->commit();
    }
    show(report_as(printed, report));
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
