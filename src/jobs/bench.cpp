#include "ktour/bench.hpp"

#include <utility>

#include "benchmark/report.hpp"

namespace ktour {

BenchResult bench(const BenchOptions& options) {
    using namespace benchmarking;
    std::vector<Workload> workloads = preset_workloads(options.preset);
    if (options.workload != Engine::automatic) {
        std::erase_if(workloads, [&](const Workload& workload) { return workload.engine != options.workload; });
    }
    std::size_t shown = 0;
    const auto show = [&](std::string_view text) {
        if (options.on_text) options.on_text(text.substr(std::exchange(shown, text.size())));
    };
    const Report report = sweep(workloads, options, [&](const Report& so_far) { show(report_tables(so_far)); });
    show(report_text(report));
    return {report_text(report), report_json(report), report_csv(report), report_svg(report)};
}

}  // namespace ktour
