#include "benchmark/report.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "base/fail.hpp"
#include "base/words.hpp"
#include "draw/plot.hpp"
#include "formats/question_json.hpp"
#include "formats/record.hpp"

namespace ktour::benchmarking {
namespace {

std::string amount_of(unsigned count, std::string_view noun) {
    return fmt::format("{} {}{}", count > 0 ? std::to_string(count) : "?", noun, count == 1 ? "" : "s");
}

bool has_smt(const Machine& machine) { return machine.cores > 0 && machine.hardware_threads > machine.cores; }

std::string series_table(const Series& series) {
    const Workload& workload = series.workload;
    std::string text = fmt::format(
        "\n{}: the {} {}{}\n", engine_name(workload.engine), with_commas(workload.timed.answer.to_string()),
        describe_tours(workload.timed.question), workload.rounds > 1 ? fmt::format(", {} times", workload.rounds) : "");
    text += "threads    seconds   spread    tours/s  speed-up  efficiency    idle\n";
    for (const Row& row : series.rows) {
        text += fmt::format("{:7} {:10.3f} {:7.1f}% {:10.3e} {:9.2f} {:10.1f}% {:6.1f}%\n", row.threads, row.seconds,
                            100 * row.spread, row.rate, row.speed_up, 100 * row.efficiency, 100 * row.idle);
    }
    return text;
}

nlohmann::ordered_json series_json(const Series& series) {
    const Workload& workload = series.workload;
    nlohmann::ordered_json json = {{"name", engine_name(workload.engine)},
                                   {"question", question_to_json(workload.timed.question)},
                                   {"count", workload.timed.answer.to_string()},
                                   {"rounds", workload.rounds},
                                   {"rate", series.best().rate}};
    for (const Row& row : series.rows) {
        json["results"].push_back({{"threads", row.threads},
                                   {"seconds", row.seconds},
                                   {"spread", row.spread},
                                   {"rate", row.rate},
                                   {"speedup", row.speed_up},
                                   {"efficiency", row.efficiency},
                                   {"idle", row.idle},
                                   {"runs", row.runs}});
        if (workload.engine == Engine::search) json["results"].back()["nodes"] = row.nodes;
    }
    return json;
}

std::string csv_quoted(const std::string& text) { return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"'; }

}  // namespace

std::string report_tables(const Report& report) {
    const Machine& machine = report.machine;
    std::string text = fmt::format(
        "CPU:      {}\n"
        "          {}, {}, {}, {} (SMT {}), {} usable; {} of memory\n"
        "Program:  ktour {}, {} kernel, {}\n"
        "Preset:   {}, version {}; the median of {} after a warm-up\n",
        machine.cpu, amount_of(machine.sockets, "socket"), amount_of(machine.numa_nodes, "NUMA node"),
        amount_of(machine.cores, "core"), amount_of(machine.hardware_threads, "thread"),
        has_smt(machine) ? "on" : "off", machine.usable_threads, describe_bytes(static_cast<double>(machine.memory)),
        version(), report.kernel, report.compiler, report.preset, workloads_version, amount_of(report.repeats, "run"));
    for (const Series& series : report.series) text += series_table(series);
    return text;
}

std::string report_text(const Report& report) {
    std::string text = report_tables(report) + '\n';
    for (const Series& series : report.series) {
        text += fmt::format("{} rate: {:.3e} tours/s, on {}\n", engine_name(series.workload.engine), series.best().rate,
                            amount_of(series.best().threads, "thread"));
    }
    return text;
}

std::string report_json(const Report& report) {
    const Machine& machine = report.machine;
    nlohmann::ordered_json json = {{"version", version()},
                                   {"preset", report.preset},
                                   {"workloads_version", workloads_version},
                                   {"repeats", report.repeats},
                                   {"kernel", report.kernel},
                                   {"compiler", report.compiler},
                                   {"machine",
                                    {{"cpu", machine.cpu},
                                     {"sockets", machine.sockets},
                                     {"numa_nodes", machine.numa_nodes},
                                     {"cores", machine.cores},
                                     {"hardware_threads", machine.hardware_threads},
                                     {"smt", has_smt(machine)},
                                     {"usable_threads", machine.usable_threads},
                                     {"memory", machine.memory}}}};
    for (const Series& series : report.series) json["workloads"].push_back(series_json(series));
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

std::string report_csv(const Report& report) {
    const Machine& machine = report.machine;
    // Each row stands alone, so that the files of several machines can be joined.
    const std::string setting =
        fmt::format("{},{},{},{},{},{},{},{},{},{},{}", report.repeats, report.preset, workloads_version, version(),
                    report.kernel, csv_quoted(report.compiler), csv_quoted(machine.cpu), machine.sockets,
                    machine.numa_nodes, machine.cores, machine.hardware_threads);
    std::string text =
        "workload,threads,seconds,spread,rate,speedup,efficiency,idle,count,repeats,preset,workloads_version,version,"
        "kernel,compiler,cpu,sockets,numa_nodes,cores,hardware_threads\n";
    for (const Series& series : report.series) {
        for (const Row& row : series.rows) {
            text +=
                fmt::format("{},{},{:.6f},{:.4f},{:.6g},{:.4f},{:.4f},{:.4f},{},{}\n",
                            engine_name(series.workload.engine), row.threads, row.seconds, row.spread, row.rate,
                            row.speed_up, row.efficiency, row.idle, series.workload.timed.answer.to_string(), setting);
        }
    }
    return text;
}

std::string report_svg(const Report& report) {
    ScalingPlot plot{report.machine.cpu,
                     fmt::format("ktour {}, preset {} (version {}), {} kernel, {} usable threads", version(),
                                 report.preset, workloads_version, report.kernel, report.machine.usable_threads),
                     "threads", "speed-up over " + amount_of(report.series.front().rows.front().threads, "thread")};
    for (const Series& series : report.series) {
        plot.curves.push_back(
            {fmt::format("{}: at best {:.3e} tours/s", engine_name(series.workload.engine), series.best().rate)});
        for (const Row& row : series.rows) {
            plot.curves.back().points.push_back({static_cast<double>(row.threads), row.speed_up,
                                                 fmt::format("{} threads: {:.3f} s", row.threads, row.seconds)});
        }
    }
    return svg_plot(plot);
}

}  // namespace ktour::benchmarking
