#include "count/planning.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

#include "count/scores/scores.hpp"
#include "frontier/engine.hpp"
#include "frontier/forecast.hpp"
#include "frontier/tree.hpp"
#include "ktour/error.hpp"

namespace ktour::counting {
namespace {

using frontier::stored_figure;

/// A graph with its order takes about 250 bytes a vertex, so this many are 16 MB. A table on a long strip has millions.
constexpr std::size_t most_kept_vertices = 1 << 16;

/// The parts of all the terms, laid end to end: each with the predicted seconds up to its end.
std::vector<std::pair<double, records::TermPart>> line_of_parts(const records::Plan& plan) {
    std::vector<std::pair<double, records::TermPart>> line;
    double end = 0;
    for (std::uint32_t term = 0; term < plan.terms.size(); ++term) {
        const auto& split = plan.terms[term].split;
        if (!split) continue;
        const double seconds_per_work = plan.seconds_of(records::TermPart{term}) / split->work_of({});
        for (const auto& [part, states, work] : split->parts) {
            if (work > 0)
                line.emplace_back(end += seconds_per_work * static_cast<double>(work), records::TermPart{term, part});
        }
    }
    return line;
}

/// The largest node that the engine would count in one piece.
double largest_leaf(const frontier::GraphPlan& split) {
    return std::min(split.states_of({}), static_cast<double>(split.part_states));
}

/// Counts a piece for real, and says whether it was finished before the run stopped or its memory gave out.
std::pair<double, bool> measured_over_predicted(const records::Plan& plan, const records::TermPart& piece, Run& run) {
    const records::PlannedTerm& term = plan.terms[piece.term];
    const Seconds began = Run::process_time();
    const auto spent = [&] { return (Run::process_time() - began).count() / plan.seconds_of(piece); };
    double done = 0;
    const auto on_progress = [&](double share) {
        done = share * plan.seconds_of(records::TermPart{piece.term}) / plan.seconds_of(piece);
    };
    try {
        std::set<frontier::Part> pending{piece.part};
        if (term.has_parts()) {
            frontier::Tree(*term.graph, *term.split, run)
                .count(pending, {.on_progress = on_progress}, static_cast<double>(term.split->part_states));
        } else {
            frontier::count_whole(*term.graph, *term.split, run, on_progress);
        }
        return {spent(), true};
    } catch (const Error&) {
        // The degree diagram comes before any progress, and takes up to about half of the time. Progress then runs
        // ahead, since the first layers have many patterns and few states; its square is a guess at the least that is
        // done. That leaves a range for the whole time, and the forecast stands if it lies within.
        done = std::clamp(done, 1e-9, 1.0);
        return {std::clamp(1.0, spent() * 2 / (1 + done), spent() / (done * done)), false};
    }
}

}  // namespace

Cost cost_of(const Graph& graph, const frontier::GraphPlan& split) {
    // By judgement, parts this much smaller than planned would repeat most of each other's work.
    constexpr double most_shrinking = 100;
    // The middle of a strip has much the same states in every pass.
    constexpr double gain_of_passes_on_a_strip = 4;
    const auto fixed = static_cast<double>(frontier::overhead(1, graph.size()));
    const double tables = largest_leaf(split) * frontier::bytes_per_part_state;
    if (!split.is_whole()) return {split.seconds(), fixed + tables, fixed + tables / most_shrinking};
    const auto [seconds, diagram, states] = frontier::Forecaster(graph).of(split.order);
    const double passes = split.order.is_strip() ? gain_of_passes_on_a_strip : split.most_passes;
    return {seconds, fixed + diagram + states, fixed + diagram + states / passes, split.order.too_wide()};
}

Cost cost_of(const records::Plan& plan) {
    Cost cost;
    for (const records::PlannedTerm& term : plan.terms) {
        cost += {static_cast<double>(term.microseconds) / 1e6, static_cast<double>(term.memory_bytes),
                 static_cast<double>(term.least_memory_bytes)};
    }
    return cost;
}

void store_cost(const Cost& cost, records::PlannedTerm& term) {
    term.microseconds = stored_figure(cost.seconds * 1e6);
    term.memory_bytes = stored_figure(cost.bytes);
    term.least_memory_bytes = stored_figure(cost.least_bytes);
}

records::Plan bare_plan(const CountSum& sum, const Run& run) {
    records::Plan plan{sum.question, sum.by, sum.keys, sum.constants, sum.divisor};
    std::size_t vertices_before = 0;
    for (std::size_t source = 0; source < sum.terms.all().size(); ++source) {
        run.throw_if_stopping();
        const auto& [problem, factors] = sum.terms.all()[source];
        std::optional<Graph> graph = cycle_graph(problem);
        if (!graph) continue;  // it plainly has no tour
        plan.terms.push_back({.factors = factors, .digest = records::digest_of(*graph), .source = source});
        if (vertices_before <= most_kept_vertices) plan.terms.back().graph = std::move(graph);
        vertices_before += problem.size();
    }
    return plan;
}

bool match_terms(records::Plan& stored, const CountSum& sum, const Run& run) {
    const records::Plan bare = bare_plan(sum, run);
    const auto columns = [](const records::Plan& one) { return std::tie(one.keys, one.constants, one.divisor); };
    const auto meaning = [](const records::PlannedTerm& term) { return std::tie(term.digest, term.factors); };
    if (columns(stored) != columns(bare) || !std::ranges::equal(stored.terms, bare.terms, {}, meaning, meaning))
        return false;
    for (std::size_t at = 0; at < bare.terms.size(); ++at) stored.terms[at].source = bare.terms[at].source;
    return true;
}

frontier::GraphPlan plan_graph(const Graph& graph, Run& run, const PlanningOptions& options) {
    if (options.may_split && (options.split.least_parts > 1 || frontier::is_worth_splitting(graph, run))) {
        if (auto split = frontier::choose_split(graph, run, options.split)) return std::move(*split);
    }
    return frontier::whole_plan(graph, run, options.split.variant);
}

records::Plan plan_sum(const CountSum& sum, Run& run, PlanningOptions options, Cost& cost) {
    if (sum.is_scored()) return plan_census(sum, run, options.split.variant, cost);
    records::Plan plan = bare_plan(sum, run);
    plan.variant = options.split.variant;
    plan.deals_longest_first = true;
    const auto problem_of = [&](const records::PlannedTerm& term) -> const Problem& {
        return sum.terms.all()[term.source].problem;
    };
    // A look at each of a table's terms would take long, and none is much larger than the first.
    if (options.may_split && !options.is_for_file && !plan.terms.empty())
        options.may_split = frontier::is_worth_splitting(plan.terms.front().graph.value(), run);
    // Terms on a folded board are too small to matter. The others are of about one size, and share the parts.
    std::size_t squares = 0;
    for (const records::PlannedTerm& term : plan.terms)
        squares = std::max<std::size_t>(squares, problem_of(term).size());
    const auto is_main = [&](const records::PlannedTerm& term) { return problem_of(term).size() == squares; };
    const auto main_terms = std::max<std::size_t>(std::ranges::count_if(plan.terms, is_main), 1);
    options.split.least_parts = (options.split.least_parts + main_terms - 1) / main_terms;
    if (options.split.seconds) *options.split.seconds /= static_cast<double>(main_terms);

    std::vector<Cost> costs(plan.terms.size());
    run.for_each(plan.terms.size(), [&](std::size_t at) {
        records::PlannedTerm& term = plan.terms[at];
        const bool keeps_order = options.is_for_file || term.graph;
        if (!term.graph) term.graph = cycle_graph(problem_of(term));
        PlanningOptions own = options;
        if (!is_main(term)) own.split.least_parts = 1;
        term.split = plan_graph(term.graph.value(), run, own);
        store_cost(costs[at] = cost_of(*term.graph, *term.split), term);
        if (!keeps_order && !term.has_parts()) term.drop_order();
    });
    cost = {};
    for (const Cost& more : costs) cost += more;
    return plan;
}

Seconds probe_time(const records::Plan& plan, const Run& run) {
    double seconds = 0;
    for (std::uint32_t term = 0; term < plan.terms.size(); ++term) {
        const auto& split = plan.terms[term].split;
        if (plan.terms[term].has_parts())
            seconds = std::max(seconds, plan.seconds_of(records::TermPart{term}) * largest_leaf(*split) /
                                            std::max(split->states_of({}), 1.0));
    }
    return Seconds(seconds / run.threads());
}

Probed probe(records::Plan& plan, Run& run, Seconds effort) {
    // bench/forecast_fit finds the forecast within a factor of about 2. The 15% for a busy machine is by judgement.
    constexpr double forecast_error = 2;
    constexpr double machine_noise = 0.15;
    // Steps of this length spread any number of probes evenly along the line.
    constexpr double golden_section = 0.6180339887;
    constexpr std::size_t most_probes = 256;
    // Where forced moves leave few tours or none, a piece may be far quicker than predicted. So long ones are tried
    // too.
    constexpr double most_overrun = 30;
    const auto line = line_of_parts(plan);
    // A census does not run in the tree that a probe times.
    if (plan.by == Breakdown::values || !plan.question.where.empty()) return {forecast_error};
    if (line.empty() || effort <= Seconds{} || probe_time(plan, run) > effort * most_overrun) return {forecast_error};

    Run brief({.threads = run.threads(), .memory = run.memory(), .time_limit = effort, .cancel = run.options().cancel});
    std::map<records::TermPart, double> known;
    std::vector<double> ratios;
    for (double place = 0.5; ratios.size() < std::min(2 * line.size(), most_probes);
         place = std::fmod(place + golden_section, 1)) {
        const records::TermPart& piece =
            std::ranges::lower_bound(line, place * line.back().first, {}, [](const auto& entry) {
                return entry.first;
            })->second;
        const Seconds before = brief.elapsed();
        const auto [ratio, is_finished] =
            known.contains(piece) ? std::pair(known[piece], true) : measured_over_predicted(plan, piece, brief);
        run.throw_if_stopping();
        // A probe that was cut short says little. But if it has had most of the time, the others may be the odd ones.
        if (is_finished || ratios.empty() || before < effort / 2) ratios.push_back(ratio);
        if (!is_finished) break;
        known[piece] = ratio;
        run.set_progress(brief.elapsed() / effort);
    }

    const auto count = static_cast<double>(ratios.size());
    const double mean = std::accumulate(ratios.begin(), ratios.end(), 0.0) / count;
    // A probe is taken to be half off until others show otherwise.
    double squares = 0.25;
    for (const double ratio : ratios) squares += (ratio / mean - 1) * (ratio / mean - 1);
    for (records::PlannedTerm& term : plan.terms)
        term.microseconds = stored_figure(static_cast<double>(term.microseconds) * mean);
    return {known.empty() ? forecast_error : 1 + machine_noise + 2 * std::sqrt(squares) / count, known.size()};
}

}  // namespace ktour::counting
